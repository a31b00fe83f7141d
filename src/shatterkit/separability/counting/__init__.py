"""Counting the chambers of a central arrangement of hyperplanes, exactly.

`chambers` picks the route. Small input stays in `plain` Python. Other input is simplified (`structure`), priced
(`cost`), merged by `symmetry`, and cut into `pieces` that `workers` run through the compiled `kernel`.
"""

from shatterkit.separability.counting.chambers import count_chambers
from shatterkit.separability.counting.workers import distributed

__all__ = ["count_chambers", "distributed"]
