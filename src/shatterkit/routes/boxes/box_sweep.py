"""Intersections of independent thresholds: rays, intervals, boxes, and their like in any features."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices, Labels, scalar
from shatterkit.exact.irrationals import ratio
from shatterkit.families.intersecting import intersections
from shatterkit.families.packed import (
    BLOCK_WORDS,
    MAX_FAMILY_BYTES,
    Blocks,
    Rows,
    all_plus,
    small_blocks,
    unpack,
    words_for,
)
from shatterkit.formulas.exact_values import values_on
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.boxes.rectangle_count import count_rectangles
from shatterkit.routes.route import Route
from shatterkit.runtime.compiler import PlainAllowance
from shatterkit.runtime.work import check_time
from shatterkit.shapes.thresholds import Box, Threshold

Ranks = Indices
_FEW_SIDES = 4
_PLAIN_POINTS = PlainAllowance(99)


def depths_of(side: Threshold, points: PointSet) -> Ranks:
    """The order in which the points come in as the side moves out, from 0 and with ties."""
    return np.unique(-values_on(side.feature, points).numerators, return_inverse=True)[1]


def rows_within(depths: Ranks) -> list[Rows]:
    """For each side's row of depths, the points inside it at each of its places."""
    n = depths.shape[1]
    if (int(depths.max(axis=1).sum()) + len(depths)) * words_for(n) * 8 > MAX_FAMILY_BYTES:
        raise LimitError(f"the dichotomies of {n:,} points are too long to list; they can still be counted")
    words, bits = np.divmod(np.arange(n, dtype=np.uint64), np.uint64(64))
    within = [np.zeros((depth.max() + 1, words_for(n)), dtype=np.uint64) for depth in depths]
    for rows, depth in zip(within, depths, strict=True):
        np.bitwise_or.at(rows, (depth, words), np.uint64(1) << bits)
        np.bitwise_or.accumulate(rows, out=rows)
    return within


class BoxSweep(Route):
    """A non-empty labelling belongs to exactly one box that touches a +1 point with every side."""

    method = "sweeping independent thresholds"
    takes_irrationals = True

    def __init__(self, box: Box) -> None:
        self.box, self.sides = box, box.sides

    def vc_bound(self, points: PointSet) -> int:
        """Each point of a shattered set needs a side that cuts off that point alone."""
        return len(self.sides)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        levels = []
        inside = np.full(len(points), labels.any())
        placed = set()
        for side in self.sides:
            values, unit = values_on(side.feature, points)
            if labels.any():
                least = scalar(values[labels].min())
                inside &= values >= least
                below = scalar(values[values < least].max()) if values.min() < least else least - unit
                if side.relation == ">":
                    level = ratio(below, unit)
                else:
                    level = ratio(least + below, 2 * unit) if self.box.needs_width else ratio(least, unit)
            else:
                # A box past the last point, of no width unless it needs some.
                low, high = (scalar(values.min()), scalar(values.max())) if len(values) else (0, 0)
                step = abs(Fraction(side.feature.leading, side.axis.leading))
                if (side.axis, not side.is_lower) in placed:
                    level = ratio(low, unit) - (2 * step if self.box.needs_width else step)
                else:
                    level = ratio(high, unit) + step
                placed.add((side.axis, side.is_lower))
            levels.append(-level)
        return self.box.levels.parameters_for(levels) if np.array_equal(inside, labels) else None

    def missing(self, points: PointSet) -> Labels | None:
        """Every subset is an intersection of those that lack one point, so only these need trying."""
        indices = np.arange(len(points))
        cut_alone = np.zeros(len(points), dtype=np.bool_)
        for side in self.sides:
            values = values_on(side.feature, points).numerators
            if len(values) and (is_last := values == values.min()).sum() == 1:
                cut_alone |= is_last
        return None if cut_alone.all() else np.asarray(indices != cut_alone.argmin())

    def quick_count(self, points: PointSet) -> int | None:
        if self.missing(points) is None:
            return 1 << len(points)
        axes = self.box.axes.values()
        ends = [len({side.is_lower for side in sides}) for sides in axes]
        if ends == [1]:
            return int(depths_of(self.sides[0], points).max()) + 2
        if ends == [2]:
            return math.comb(int(depths_of(self.sides[0], points).max()) + 2, 2) + 1
        if ends == [2, 2] and not _PLAIN_POINTS.covers(len(points)):
            return count_rectangles(*(depths_of(sides[0], points) for sides in axes))
        return None

    def shattered_counts(self, points: PointSet) -> list[int]:
        from shatterkit.routes.boxes.box_subsets import count_shattered_by_sides

        return count_shattered_by_sides(np.array([depths_of(side, points) for side in self.sides]), len(self.sides))

    def blocks(self, points: PointSet) -> Blocks:
        n = len(points)
        yield np.zeros((1, words_for(n)), dtype=np.uint64)
        if not n:
            return
        depths = np.array([depths_of(side, points) for side in self.sides])
        within = rows_within(depths)
        if len(depths) > max(_FEW_SIDES, depths.max()) and (rows := _intersections(within, n)) is not None:
            yield from small_blocks(rows[rows.any(axis=1)])
            return
        pending: list[Iterator[tuple[Rows, Ranks]]] = [iter([(within[0], np.arange(len(within[0]))[:, None])])]
        while pending:
            check_time()
            if (state := next(pending[-1], None)) is None:
                pending.pop()
            elif (placed := state[1].shape[1]) == len(depths):
                yield state[0]
            else:
                pending.append(_place_side(*state, depths[: placed + 1], within[placed]))


def _intersections(within: Sequence[Rows], n: int) -> Rows | None:
    """Every box, if they fit in memory. With many sides and few depths, this is far quicker than placing sides."""
    rows = all_plus(n)[None]
    for cuts in within:
        if rows.nbytes * len(cuts) > MAX_FAMILY_BYTES // 2:
            return None
        if len(rows) < 1 << n:
            rows = intersections(rows, cuts, n)
    return rows


def _place_side(rows: Rows, cuts: Ranks, depths: Ranks, within: Rows) -> Iterator[tuple[Rows, Ranks]]:
    """Place the last side of `depths` in every way that touches a point and leaves the others touching one."""
    n = depths.shape[1]
    *earlier, depth = depths[:, (order := np.argsort(depths[-1]))]
    starts = np.flatnonzero(np.diff(depth, prepend=-1))
    step = max(1, BLOCK_WORDS // (n * rows.shape[1]))
    for first in range(0, len(rows), step):
        some_rows, some_cuts = rows[first : first + step], cuts[first : first + step]
        members = unpack(some_rows, n)[:, order]
        nearest = np.zeros(len(members), dtype=np.intp)
        for other, cut in zip(earlier, some_cuts.T, strict=True):
            nearest = np.maximum(nearest, depth[(members & (other == cut[:, None])).argmax(axis=1)])
        touching = members if len(starts) == n else np.logical_or.reduceat(members, starts, axis=1)
        box, cut = np.nonzero(touching & (np.arange(len(starts)) >= nearest[:, None]))
        yield some_rows[box] & within[cut], np.column_stack([some_cuts[box], cut])
