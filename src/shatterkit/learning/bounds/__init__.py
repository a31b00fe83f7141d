"""Generalization bounds and their inverses. Nothing here imports numpy, so an answer is instant."""
