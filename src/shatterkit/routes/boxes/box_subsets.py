"""Counting the subsets that a box shatters: those in which each point is the only deepest for some side."""

from collections.abc import Iterator

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices
from shatterkit.families.packed import MAX_FAMILY_BYTES, Rows, pack, unpack, words_for
from shatterkit.runtime.work import in_time, progress

_WORDS_AT_ONCE = 1 << 17


def count_shattered_by_sides(depths: Indices, most: int) -> list[int]:
    """By size, from 0 to `most`. `depths` has a row for each side.

    >>> count_shattered_by_sides(np.array([[0, 1, 1, 2], [2, 1, 1, 0]]), 2)
    [1, 4, 5]
    """
    sides, n = depths.shape
    if 8 * (2 * sides + 1) * n * words_for(n) > MAX_FAMILY_BYTES:
        raise LimitError(f"the shattered subsets of {n:,} points take too much memory to count")
    deeper, shallower = (np.array([_above_each(sign * row) for row in depths]) for sign in (1, -1))
    later = _above_each(np.arange(n))

    def extensions(subsets: Indices) -> Rows:
        """The later points that are deepest for some side, and take from no member all the sides that it has."""
        own = depths[:, subsets]
        deepest = np.take_along_axis(subsets[None], own.argmax(axis=2)[..., None], axis=2)[..., 0]
        is_alone = (own == own.max(axis=2, keepdims=True)).sum(axis=2) == 1
        every_side = np.arange(sides)[:, None]
        fit: Rows = later[subsets[:, -1]] & np.bitwise_or.reduce(deeper[every_side, deepest])
        harmless = shallower[every_side, deepest]
        for member in subsets.T:
            fit &= np.bitwise_or.reduce(harmless * (is_alone & (deepest == member))[..., None])
        return fit

    counts = [1, n, *[0] * sides]
    step = max(1, _WORDS_AT_ONCE // (sides * words_for(n)))
    pending = [_in_steps(np.arange(n)[:, None], step)]
    with progress("counting shattered sets") as advance:
        while pending:
            if (subsets := next(pending[-1], None)) is None:
                pending.pop()
                continue
            fit, size = extensions(subsets), subsets.shape[1] + 1
            counts[size] += int(np.bitwise_count(fit).sum())
            if size < most:
                owners, points = np.nonzero(unpack(fit, n))
                pending.append(_in_steps(np.column_stack([subsets[owners], points]), step))
            advance(len(subsets))
    return [count for count in counts if count]


def _above_each(values: Indices) -> Rows:
    return np.array([pack(values > value) for value in in_time(values)])


def _in_steps(subsets: Indices, step: int) -> Iterator[Indices]:
    return (subsets[start : start + step] for start in range(0, len(subsets), step))
