"""Formulas of no particular shape, for which the solver has the last word."""
