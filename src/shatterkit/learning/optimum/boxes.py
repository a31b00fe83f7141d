"""The best intervals on a line, by dynamic programming, and the best box, by branch and bound over them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from shatterkit.classes.routes.boxes import Side
from shatterkit.learning.optimum.record import Indices, Node, Record, Search, Weights, best_first
from shatterkit.points.pointset import Labels, PointSet


def best_runs(gains: Weights, runs: int) -> Labels:
    """At most `runs` stretches of entries with the largest sum.

    >>> best_runs(np.array([2, -1, 2, -5, 1]), 1).astype(int).tolist()
    [1, 1, 1, 0, 0]
    """
    sums = np.concatenate([[0], np.cumsum(gains)])
    # best[j][i] is the most that j runs gain among the first i entries.
    best = [np.zeros_like(sums)]
    for _ in range(runs):
        best.append(np.maximum.accumulate(sums + np.maximum.accumulate(best[-1] - sums)))
    chosen, start = np.zeros(len(gains), dtype=np.bool_), len(gains)
    for runs_left in reversed(range(runs)):
        stop = int(best[runs_left + 1][: start + 1].argmax())
        start = int((best[runs_left] - sums)[: stop + 1].argmax())
        chosen[start:stop] = True
    return chosen


class BoxSearch:
    """The first side, and its opposite if there is one, are swept; the places of the others are bisected.

    Over a range of places, no box gains more than the + points of the largest and the − points of the
    smallest do together. With no other sides, `runs` may allow a union of several intervals.
    """

    def __init__(self, sides: Sequence[Side], points: PointSet, runs: int = 1) -> None:
        swept, *others = sides
        bisected = [side for side in others if side.direction != -swept.direction]
        self.runs = runs if len(bisected) < len(others) else 0
        self.levels = swept.depths(points)
        self.depths = np.array([side.depths(points) for side in bisected], np.intp).reshape(-1, len(points))

    def __call__(self, record: Record) -> Search:
        # A best box touches a point that it gains from with every side, unless it is empty.
        gains = record.gains
        places = [np.unique(depths[gains > 0]) for depths in self.depths]
        record.offer(record.wanted)
        return best_first(record, partial(self._split, record, gains, places) if (gains > 0).any() else list)

    def _split(self, record: Record, gains: Weights, places: list[Indices]) -> Iterator[tuple[int, Node]]:
        inner, outer = (self._within([each[end] for each in places]) for end in (0, -1))
        hopeful = np.where(gains > 0, outer, inner) * gains
        chosen = self._sweep(hopeful)
        for box in (inner, outer):
            record.offer((chosen & box) != record.wanted)
        if (inner != outer).any():
            bound = int(gains[gains > 0].sum() - hopeful[chosen].sum())
            side = max(range(len(places)), key=lambda side: len(places[side]))
            middle = len(places[side]) // 2
            for half in (places[side][:middle], places[side][middle:]):
                yield bound, partial(self._split, record, gains, [*places[:side], half, *places[side + 1 :]])

    def _within(self, cuts: list[int]) -> Labels:
        return np.asarray((self.depths <= np.array(cuts)[:, None]).all(axis=0))

    def _sweep(self, gains: Weights) -> Labels:
        by_level = np.zeros(self.levels.max() + 1, dtype=np.int64)
        np.add.at(by_level, self.levels, gains)
        if self.runs:
            return best_runs(by_level, self.runs)[self.levels]
        return self.levels < int(np.concatenate([[0], np.cumsum(by_level)]).argmax())
