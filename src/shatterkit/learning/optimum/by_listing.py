"""The best labellings of any class, by going through them all."""

import numpy as np

from shatterkit.exact.arrays import FLOAT32_EXACT, FLOAT64_EXACT
from shatterkit.families.packed import Rows, pack, unpack, words_for
from shatterkit.learning.optimum.incumbent import Incumbent, SearchSteps, Weights
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time

_CELLS = 1 << 19


def search_listing(incumbent: Incumbent, route: Route, points: PointSet) -> SearchSteps:
    wanted = pack(incumbent.wanted)
    for block in route.blocks_with_repeats(points):
        if len(wrong := block ^ wanted):
            incumbent.offer(unpack(wrong[incumbent.losses(wrong.T).argmin()], len(points)))
        yield
    incumbent.lower = incumbent.loss


class Leaders:
    """For each row of `gains`, the labelling so far whose + points gain the most."""

    def __init__(self, gains: Weights) -> None:
        # Floats add whole numbers exactly, as long as every partial sum fits in their digits.
        largest = int(np.abs(gains).sum(axis=1).max())
        if largest < FLOAT32_EXACT:
            self._gains = gains.astype(np.float32)
        else:
            self._gains = gains.astype(np.float64 if largest < FLOAT64_EXACT else np.int64)
        self._totals = np.full(len(gains), -largest - 1, dtype=np.int64)
        self.rows = np.zeros((len(gains), words_for(gains.shape[1])), dtype=np.uint64)

    def consider(self, block: Rows) -> None:
        step = max(64, _CELLS // max(self._gains.shape))
        for start in range(0, len(block), step):
            check_time()
            rows = block[start : start + step]
            totals = unpack(rows, self._gains.shape[1]).astype(self._gains.dtype) @ self._gains.T
            best = totals.max(axis=0).astype(np.int64)
            better = np.flatnonzero(best > self._totals)
            self._totals[better], self.rows[better] = best[better], rows[totals[:, better].argmax(axis=0)]
