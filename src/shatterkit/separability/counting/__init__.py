"""Counting the chambers of a central arrangement of hyperplanes, exactly."""

from shatterkit.points.pointset import Integers
from shatterkit.separability.counting.plain import count_plainly

__all__ = ["count_chambers"]


def count_chambers(vectors: Integers) -> int:
    """The number of sign patterns of v·w over the w that make no product zero."""
    return count_plainly(vectors.tolist())
