"""Vectors that are equal, or that lie on one line."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Indices, Integers, Labels, is_rational, narrowed
from shatterkit.runtime.work import slices


def repeats(rows: Integers) -> tuple[Indices, Indices]:
    """The index of each distinct row's first appearance, in order; and for every row, its place among those.

    >>> [part.tolist() for part in repeats(np.array([[5, 0], [5, 0], [1, 2], [5, 0]]))]
    [[0, 2], [0, 0, 1, 0]]
    """
    seen: dict[Hashable, int] = {}
    leaders = np.empty(len(rows), np.intp)
    for part in slices(len(rows)):
        leaders[part] = np.fromiter(map(seen.setdefault, _keys(rows[part]), count(part.start)), np.intp)
    first = np.fromiter(seen.values(), np.intp)
    return first, np.searchsorted(first, leaders)


def _keys(rows: Integers) -> Iterable[Hashable]:
    """Bytes, where they will do: they take a fraction of a tuple's memory."""
    if rows.dtype == object or not rows.size:
        return map(tuple, rows.tolist())
    return list(np.ascontiguousarray(rows).view((np.void, rows[0].nbytes)).ravel().tolist())


class Lines(NamedTuple):
    """Vector i is a multiple of vector `first[line[i]]`: a negative one where `opposed[i]`."""

    first: Indices
    line: Indices
    opposed: Labels


def lines(vectors: Integers) -> Lines:
    """Group non-zero vectors by the line that they span, in order of first appearance.

    >>> [part.tolist() for part in lines(np.array([[1, 2], [0, 1], [-2, -4]]))]
    [[0, 1], [0, 1, 0], [False, False, True]]
    """
    if is_rational(vectors):
        multiples = _multiples(vectors)
        first, line = repeats(vectors // multiples[:, None])
    else:
        # Irrational numbers have no gcd, so some entry is made 1. A rational one is the quickest to divide by.
        columns = np.array(sorted(vectors.T, key=is_rational, reverse=True))
        multiples = columns[columns.astype(bool).argmax(axis=0), np.arange(len(vectors))]
        first, line = repeats(vectors * (Fraction(1) / multiples)[:, None])
    negative = multiples < 0
    return Lines(first, line, negative != negative[first[line]])


class Parallels(NamedTuple):
    """Vector i is ±`lengths[i]` times `directions[line[i]]`, which is primitive.

    Irrational vectors have no such measure: any one on a line is its direction, and the lengths are 1.
    """

    directions: Integers
    line: Indices
    lengths: Integers

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.line)

    def shortest(self) -> Integers:
        """The shortest vector on each line. Unlike the directions, these keep the vectors' symmetries."""
        lengths = np.full(len(self.directions), self.lengths.max(), dtype=self.lengths.dtype)
        np.minimum.at(lengths, self.line, self.lengths)
        return self.directions if (lengths == 1).all() else narrowed(self.directions * lengths[:, None])


def parallels(vectors: Integers) -> Parallels:
    """`lines` in the order that counting uses. Stored checkpoints rest on that order, so it must not change.

    >>> [part.tolist() for part in parallels(np.array([[-2, -4], [0, 3], [1, 2]]))]
    [[[0, 1], [1, 2]], [1, 0, 1], [2, 3, 1]]
    """
    if not is_rational(vectors):
        first, line, _ = lines(vectors)
        return Parallels(vectors[first], line, np.ones_like(line))
    multiples = _multiples(vectors)
    directions = narrowed(vectors // multiples[:, None])
    member, line = repeats(directions) if directions.dtype == object else _sorted_repeats(directions)
    return Parallels(directions.take(member, axis=0), line, abs(multiples))


def _multiples(vectors: Integers) -> Integers:
    """Each vector is this multiple of the primitive one on its line whose leading entry is positive."""
    # A column of small entries usually brings every divisor down to 1, and the rest need no look.
    columns = sorted(vectors.T, key=lambda column: abs(column[-1]) if len(column) else 0)
    lengths = abs(columns[0])
    for column in columns[1:]:
        if (lengths != 1).any():
            lengths = np.gcd(lengths, column)
    leading = vectors[np.arange(len(vectors)), vectors.astype(bool).argmax(axis=1)]
    return np.asarray(np.where(leading < 0, -lengths, lengths))


def _sorted_repeats(rows: Integers) -> tuple[Indices, Indices]:
    """`repeats` in lexicographic order, for int64."""
    order = np.lexsort(rows.T[::-1])
    place = np.zeros_like(order)
    place[order[1:]] = np.diff(rows.take(order, axis=0), axis=0).any(axis=1).cumsum()
    member = np.empty(place.max() + 1, dtype=np.intp)
    member[place] = np.arange(len(place))
    return member, place


def axis_ranks(rows: Integers) -> Indices:
    """Small whole numbers in the same order along each axis.

    >>> axis_ranks(np.array([[5, 0], [-3, 0], [9, -1]])).tolist()
    [[1, 1], [0, 1], [2, 0]]
    """
    return np.column_stack([np.unique(axis, return_inverse=True)[1] for axis in rows.T])
