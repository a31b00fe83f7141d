"""Ways from a formula to its dichotomies. `planner.plan` picks the first that applies."""
