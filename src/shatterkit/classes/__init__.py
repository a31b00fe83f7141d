"""Hypothesis classes: the catalog, combinations, plug-ins, and the routes to their dichotomies."""
