"""Rademacher complexity, risk minimisation and generalization bounds."""
