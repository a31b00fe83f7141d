"""Floats propose hypotheses of any formula, so that the solver is asked only what is left."""
