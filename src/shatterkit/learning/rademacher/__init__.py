"""Empirical Rademacher complexity: E max σ·a / n over fair signs σ, with no absolute value.

It is exact where all 2ⁿ sign vectors can be gone through. Past that it is the mean over seeded draws of σ. Flipping
sign i moves the maximum by at most the range of coordinate i, so McDiarmid's inequality gives an interval for it.
"""
