"""The best intervals on a line, by dynamic programming, and the best box, by branch and bound over them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shatterkit.exact.arrays import Indices, Labels
from shatterkit.learning.optimum.incumbent import Incumbent, SearchSteps, Subproblem, Weights, best_first
from shatterkit.points.pointset import PointSet
from shatterkit.routes.boxes.box_sweep import depths_of
from shatterkit.shapes.thresholds import Box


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

    def __init__(self, box: Box, points: PointSet, runs: int = 1) -> None:
        swept, *others = box.sides
        bisected = [side for side in others if side.axis != swept.axis or side.is_lower == swept.is_lower]
        self.runs = runs if len(bisected) < len(others) else 0
        self.levels = depths_of(swept, points)
        self.depths = np.array([depths_of(side, points) for side in bisected], np.intp).reshape(-1, len(points))

    def __call__(self, incumbent: Incumbent) -> SearchSteps:
        incumbent.offer(incumbent.wanted)  # the empty box
        ends = self.depths.min(axis=1), self.depths.max(axis=1)
        return best_first(incumbent, partial(self._split, incumbent, incumbent.gains, *ends))

    def _split(
        self, incumbent: Incumbent, gains: Weights, near: Indices, far: Indices
    ) -> Iterator[tuple[int, Subproblem]]:
        """The boxes whose sides lie from `near` to `far`, each touching a point that the box gains from."""
        targets = self.depths[:, self._within(far) & (gains > 0)]
        reachable = targets >= near[:, None]
        if not (targets.shape[1] and reachable.any(axis=1).all()):
            return
        far = targets.max(axis=1)
        near = np.where(reachable, targets, far[:, None]).min(axis=1)
        inner, outer = self._within(near), self._within(far)
        hopeful = np.where(gains > 0, outer, inner) * gains
        chosen = self._sweep(hopeful)
        bound = int(gains[gains > 0].sum() - hopeful[chosen].sum())
        if bound >= incumbent.loss:
            return
        for box in (inner, outer):
            incumbent.offer((chosen & box) != incumbent.wanted)
        if bound < incumbent.loss:
            # Cut the side that leaves most in doubt, among the points that gave the bound.
            doubtful = (self.depths > near[:, None]) & (chosen & outer)
            side = int((doubtful @ np.abs(gains)).argmax())
            places = np.sort(self.depths[side, doubtful[side]])
            middle, is_cut = places[len(places) // 2], np.arange(len(near)) == side
            yield bound, partial(self._split, incumbent, gains, near, np.where(is_cut, middle - 1, far))
            yield bound, partial(self._split, incumbent, gains, np.where(is_cut, middle, near), far)

    def _within(self, cuts: Indices) -> Labels:
        return np.asarray((self.depths <= cuts[:, None]).all(axis=0))

    def _sweep(self, gains: Weights) -> Labels:
        by_level = np.zeros(self.levels.max() + 1, dtype=np.int64)
        np.add.at(by_level, self.levels, gains)
        if self.runs:
            return best_runs(by_level, self.runs)[self.levels]
        return self.levels < int(np.concatenate([[0], np.cumsum(by_level)]).argmax())
