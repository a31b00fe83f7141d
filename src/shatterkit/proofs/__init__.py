"""VC dimension and growth over all point sets: lower bounds by search, upper bounds by rule, and certificates."""
