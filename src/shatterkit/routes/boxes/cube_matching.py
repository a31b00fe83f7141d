"""Listing the subsets that axis-parallel squares and cubes cut from a point set."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices, Integers, narrowed
from shatterkit.exact.grouping import axis_ranks
from shatterkit.exact.linalg import over_one_denominator
from shatterkit.families.merging import merged
from shatterkit.families.packed import BLOCK_WORDS, Blocks, Rows, first_of_run, pack, words_for
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.exact_values import lifted
from shatterkit.points.pointset import PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.runtime.work import progress
from shatterkit.shapes.shape_kinds import Cube

MAX_POINTS = 1_000


class CubeMatching(BySolver):
    """The solver still decides single labellings."""

    method = "matching side lengths across the axes"
    takes_irrationals = True

    def __init__(self, cube: Cube) -> None:
        super().__init__(cube.form)
        self.sides, self.axes = cube.sides, cube.sides.cube_axes()

    def lists_by_solver(self) -> bool:
        return False

    def vc_bound(self, points: PointSet) -> int:
        return self.sides.most_shattered

    def shattered_counts(self, points: PointSet) -> list[int] | None:
        """Squares shatter the same three points as rectangles: one can be tiny, or shun a point with one side."""
        if len(self.axes) > 2:
            return None
        from shatterkit.routes.boxes.box_subsets import count_shattered_by_sides

        ranks = axis_ranks(lifted(self.axes, points).numerators).T
        return count_shattered_by_sides(np.vstack([ranks, -ranks]), self.vc_bound(points))

    def blocks(self, points: PointSet) -> Blocks:
        return _cube_blocks(lifted(self.axes, points))


def _cube_blocks(points: PointSet) -> Blocks:
    """On each axis, a run of neighbouring coordinates is cut out by the side lengths in a range [least, limit).

    A cube is one run from each axis whose ranges meet. While they are combined, each row carries its range in
    two more words.
    """
    n = len(points)
    if n > MAX_POINTS:
        raise LimitError(f"cannot list squares on {n:,} points; the limit is {MAX_POINTS:,}")
    empty = np.zeros((1, words_for(n)), dtype=np.uint64)
    if not n:
        yield empty
        return
    scaled = over_one_denominator(points.numerators, points.denominators).astype(object)
    scaled = scaled - scaled.min(axis=0)
    subsets, ranges = zip(*(_runs(column, 2 * math.ceil(scaled.max()) + 1) for column in scaled.T), strict=True)
    lengths = np.unique(np.concatenate(ranges))
    boxes, *others = (
        np.hstack([rows, np.searchsorted(lengths, limits).astype(np.uint64)])
        for rows, limits in zip(subsets, ranges, strict=True)
    )
    for runs in others[:-1]:
        boxes = _spanning(merged(map(_spanning, _meet(boxes, runs)), n + 128))
    cubes = _squares([boxes, *others], scaled) if points.dimension == 2 else _meet(boxes, others[-1])
    yield from merged_blocks(chain([empty], (block[:, :-2] for block in cubes)), n)


def _runs(column: Integers, far: int) -> tuple[Rows, Integers]:
    values, ranks = np.unique(column, return_inverse=True)
    padded = narrowed(np.array([-far, *values, 2 * far], dtype=object))
    first, last = np.triu_indices(len(values))
    up_to = pack(ranks < np.arange(len(values) + 1)[:, None])
    least, limit = padded[last + 1] - padded[first + 1], padded[last + 2] - padded[first]
    return up_to[last + 1] ^ up_to[first], np.column_stack([least, limit])


def _spanning(boxes: Rows) -> Rows:
    """One row for each subset. A cube can shrink until it is as wide as its subset, so the ranges join up."""
    boxes = boxes[np.lexsort(boxes.T[:-2])]
    starts = np.flatnonzero(first_of_run(boxes[:, :-2]))
    ranges = np.minimum.reduceat(boxes[:, -2], starts), np.maximum.reduceat(boxes[:, -1], starts)
    return np.column_stack([boxes[starts, :-2], *ranges])


def _meet(boxes: Rows, runs: Rows) -> Blocks:
    """Two ranges meet where one starts inside the other."""
    for outer, inner in ((boxes, runs), (runs, boxes)):
        for wide, starting in _starting_inside(outer, inner):
            left, both = outer.take(wide, axis=0), inner.take(starting, axis=0)
            both[:, :-2] &= left[:, :-2]
            both[:, -1] = np.minimum(both[:, -1], left[:, -1])
            yield both[both[:, :-2].any(axis=1)]


def _squares(runs: Sequence[Rows], plane: Integers) -> Blocks:
    """A square can shrink until it has a point on each of two opposite sides. Other pairs of runs only repeat those."""
    ranks = axis_ranks(plane).T
    for tight, other in ((0, 1), (1, 0)):
        lowest, highest = np.full(ranks[tight].max() + 1, len(plane)), np.zeros(ranks[tight].max() + 1, dtype=np.intp)
        np.minimum.at(lowest, ranks[tight], ranks[other])
        np.maximum.at(highest, ranks[tight], ranks[other])
        ends = np.array(np.triu_indices(len(lowest)))
        start_by, reach = highest[ends].min(axis=0), lowest[ends].max(axis=0)
        first, last = np.triu_indices(ranks[other].max() + 1)
        for across, along in _starting_inside(runs[other], runs[tight]):
            kept = np.flatnonzero((first[across] <= start_by[along]) & (last[across] >= reach[along]))
            yield runs[other].take(across[kept], axis=0) & runs[tight].take(along[kept], axis=0)


def _starting_inside(outer: Rows, inner: Rows) -> Iterator[tuple[Indices, Indices]]:
    """The indices of each outer row, and of each inner row whose range starts within its own."""
    order = np.argsort(inner[:, -2])
    first, end = np.searchsorted(inner[order, -2], outer[:, -2:].T)
    sizes = end - first
    batches = np.cumsum(sizes) * inner.shape[1] // BLOCK_WORDS
    with progress("cubes", len(outer)) as advance:
        for batch in np.split(np.arange(len(outer)), np.flatnonzero(np.diff(batches)) + 1):
            offsets = np.repeat(first[batch] - np.cumsum(sizes[batch]) + sizes[batch], sizes[batch])
            yield np.repeat(batch, sizes[batch]), order[offsets + np.arange(len(offsets))]
            advance(len(batch))
