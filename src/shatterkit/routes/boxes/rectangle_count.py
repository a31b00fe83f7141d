"""Counting the subsets that axis-parallel rectangles cut from points in the plane, without listing them."""

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices
from shatterkit.runtime.compiler import compiled
from shatterkit.runtime.work import progress

MAX_POINTS = 100_000
"""Also keeps each kernel's total, which is below n³, inside int64."""


def count_rectangles(x: Indices, y: Indices) -> int:
    """The empty set, and one subset for each rectangle with a point on every side. Coordinates are ranks."""
    if len(x) > MAX_POINTS:
        raise LimitError(f"cannot count rectangles on {len(x):,} points; the limit is {MAX_POINTS:,}")
    columns, heights = np.unique(np.column_stack([x, y]), axis=0).T.copy()
    starts = np.searchsorted(columns, np.arange(x.max() + 2))
    total = 1
    with progress("rectangles", len(starts) - 1) as advance:
        for left in range(len(starts) - 1):
            total += compiled(_with_left_side)(left, starts, heights, int(y.max()) + 1)
            advance(1)
    return total


def _with_left_side(left: int, starts: Indices, heights: Indices, levels: int) -> int:
    below = np.zeros(levels + 1, dtype=np.int32)  # How many heights under each are taken, between the sides.
    total = 0
    for right in range(left, len(starts) - 1):
        for height in heights[starts[right] : starts[right + 1]]:
            if below[height + 1] == below[height]:
                above = below[height + 1 :]
                for level in range(len(above)):
                    above[level] += 1
        # Raise the top past the points of both sides. The bottom may be as high as the lower of the last two.
        i, j = starts[left], starts[right]
        last_left = last_right = top = -1
        while top < levels:
            next_left = heights[i] if i < starts[left + 1] else levels
            next_right = heights[j] if j < starts[right + 1] else levels
            new_top = min(next_left, next_right)
            total += int(below[new_top] - below[max(top, 0)]) * int(below[min(last_left, last_right) + 1])
            top = new_top
            if next_left == top:
                last_left, i = top, i + 1
            if next_right == top:
                last_right, j = top, j + 1
    return total
