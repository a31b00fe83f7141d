"""A node of a decision tree: for each dichotomy of its test, any trace of one side beside any of the other."""

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.merging import without_repeats
from shatterkit.families.packed import BLOCK_WORDS, Blocks, Rows, pack, unpack
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.composed.compositions import FromParts
from shatterkit.routes.route import Fitted, Fitter, Gains
from shatterkit.runtime.work import check_time, progress


class Branching(FromParts):
    """The parts are the test, the side of the points that pass it, and the side of those that fail."""

    method = "combining the two sides of each test"
    takes_irrationals = True

    def blocks(self, points: PointSet) -> Blocks:
        return merged_blocks(self.blocks_with_repeats(points), len(points))

    def blocks_with_repeats(self, points: PointSet) -> Blocks:
        n, (tests, passed, failed) = len(points), self.listings(points)
        with progress("tests", len(tests)) as advance:
            for test in tests:
                advance(1)
                left, right = without_repeats(passed & test, n), without_repeats(failed & ~test, n)
                step = max(1, BLOCK_WORDS // right.size)
                for start in range(0, len(left), step):
                    yield (left[start : start + step, None] | right).reshape(-1, tests.shape[1])
                if len(left) * len(right) == 1 << n:
                    return

    def fit_top(self, fit: Fitter, outputs: Labels, gains: Gains) -> Fitted:
        return Fitted(np.where(outputs[0], outputs[1], outputs[2]), {})

    def from_listings(self, points: PointSet, labels: Labels) -> Parameters | None:
        n, (tests, passed, failed) = len(points), self.listings(points)
        wrong_if_passed, wrong_if_failed = passed ^ pack(labels), failed ^ pack(labels)
        for test in tests:
            check_time()
            if _some_row_avoids(wrong_if_passed, test) and _some_row_avoids(wrong_if_failed, ~test):
                passes = unpack(test, n)
                parameters = dict(self.parts[0].realize(points, passes) or {})
                for side, reached in zip(self.parts[1:], (passes, ~passes), strict=True):
                    parameters |= side.realize(points.take(np.flatnonzero(reached)), labels[reached]) or {}
                return parameters
        return None


def _some_row_avoids(rows: Rows, mask: Rows) -> bool:
    return not (rows & mask).any(axis=1).all()
