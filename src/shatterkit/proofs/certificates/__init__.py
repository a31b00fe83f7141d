"""Answers with their evidence as JSON, and the checks that someone else can run on them."""

FORMAT = "shatterkit certificate"
VERSION = 1
CONSTRUCTION = "construction"
"""The name that a certificate gives to the proof of an infinite dimension."""
