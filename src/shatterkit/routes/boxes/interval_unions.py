"""Unions of k intervals of one feature: every labelling with at most k runs of +1 along it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np

from shatterkit.exact.arrays import Indices, Labels
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.exact.irrationals import ratio
from shatterkit.families.packed import BLOCK_WORDS, Blocks, Rows, words_for
from shatterkit.formulas.exact_values import values_on
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.boxes.box_sweep import BoxSweep, depths_of, rows_within
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time
from shatterkit.shapes.thresholds import IntervalUnion


class RunsOnALine(Route):
    method = "choosing runs along a line"
    takes_irrationals = True

    def __init__(self, union: IntervalUnion) -> None:
        self.union = union
        self.intervals = [BoxSweep(interval) for interval in union.intervals]
        self.most_ends = 2 * len(self.intervals)

    def _ranks(self, points: PointSet) -> Indices:
        """From the left."""
        return depths_of(next(side for side in self.intervals[0].sides if not side.is_lower), points)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        ranks = self._ranks(points)
        is_plus = np.bincount(ranks[labels], minlength=len(points)) > 0
        runs = np.cumsum(np.diff(is_plus.astype(np.int8), prepend=0) > 0)
        if not np.array_equal(is_plus[ranks], labels) or runs.max(initial=0) > len(self.intervals):
            return None
        if self.union.needs_order:
            return self._with_rising_ends(points, labels)
        parameters: dict[str, object] = {}
        for number, interval in enumerate(self.intervals, start=1):
            check_time()
            parameters |= interval.realize(points, labels & (runs[ranks] == number)) or {}
        return parameters

    def _with_rising_ends(self, points: PointSet, labels: Labels) -> Parameters:
        """An end midway wherever the label changes, and the spare ones past the last point."""
        values, unit = values_on(self.union.ends[0].axis, points)
        along = sorted({(ratio(value, unit), label) for value, label in zip(values.tolist(), labels, strict=True)})
        first, last = (along[0][0], along[-1][0]) if along else (Fraction(0), Fraction(0))
        neighbours = pairwise([(first - 1, False), *along])
        changes = [(left + right) / 2 for (left, was_plus), (right, is_plus) in neighbours if was_plus != is_plus]
        spare = [last + step for step in range(1, self.most_ends - len(changes) + 1)]
        places = dict(zip(self.union.ends, changes + spare, strict=True))
        parameters: dict[str, object] = {}
        for box in self.union.intervals:
            parameters |= box.levels.parameters_for([side.level_at(places[side]) for side in box.sides])
        return parameters

    def vc_bound(self, points: PointSet) -> int:
        return self.most_ends

    def quick_count(self, points: PointSet) -> int:
        """An even number of ends among the m + 1 gaps of m values, which comes to Sauer's bound."""
        return sauer_bound(int(self._ranks(points).max(initial=-1)) + 1, self.most_ends)

    def missing(self, points: PointSet) -> Labels | None:
        """Alternating labels are the first to fail, by having too many runs or by parting a tie."""
        labels = np.zeros(len(points), dtype=np.bool_)
        labels[np.argsort(self._ranks(points), kind="stable")[: self.most_ends + 1 : 2]] = True
        return labels if self.realize(points, labels) is None else None

    def blocks(self, points: PointSet) -> Blocks:
        empty = np.zeros((1, words_for(len(points))), dtype=np.uint64)
        yield empty
        if not len(points):
            return
        before_gap = np.vstack([empty, *rows_within(self._ranks(points)[None])])
        pending = [_with_one_more_end(empty, np.array([-1]), before_gap)]
        while pending:
            check_time()
            if (state := next(pending[-1], None)) is None:
                pending.pop()
                continue
            if len(pending) % 2 == 0:
                yield state[0]
            if len(pending) < self.most_ends:
                pending.append(_with_one_more_end(*state, before_gap))


def _with_one_more_end(rows: Rows, last_gaps: Indices, before_gap: Rows) -> Iterator[tuple[Rows, Indices]]:
    """An end flips the labels to its left. The next one goes in each later gap."""
    step = max(1, BLOCK_WORDS // before_gap.size)
    for start in range(0, len(rows), step):
        row, gap = np.nonzero(np.arange(len(before_gap)) > last_gaps[start : start + step, None])
        if len(row):
            yield rows[start + row] ^ before_gap[gap], gap
