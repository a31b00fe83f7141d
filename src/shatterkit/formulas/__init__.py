"""Formulas: parsing, exact evaluation, normal form, and their translation for the solver."""
