"""Decision lists on the cube {0,1}^d, which test one literal at a time."""

from collections.abc import Iterator

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.merging import merged
from shatterkit.families.packed import Blocks, Rows, pack, small_blocks
from shatterkit.formulas.formula import Parameters
from shatterkit.points.labels import show_labels
from shatterkit.points.pointset import PointSet
from shatterkit.routes.discrete.literals import literal_names, literal_values
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time


class DecisionListPeeling(Route):
    """A point gets the one of `labels` that goes with the first of the `tests` it passes, and failing all, the last."""

    method = "peeling off one literal at a time"

    def labels(self, parameters: Parameters, points: PointSet) -> Labels:
        values = dict(zip(literal_names(points.dimension), literal_values(points), strict=True))
        passed = [*(values[test] for test in parameters["tests"]), np.ones(len(points), dtype=np.bool_)]
        return np.asarray(np.array([sign == "+" for sign in parameters["labels"]])[np.argmax(passed, axis=0)])

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        """Any literal whose remaining points share a label may come next: a list for the rest is still a list."""
        names, values = literal_names(points.dimension), literal_values(points)
        tests, outputs = [], []
        while labels.any() and not labels.all():
            check_time()
            has_plus, has_minus = values[:, labels].any(axis=1), values[:, ~labels].any(axis=1)
            if not (is_pure := has_plus != has_minus).any():
                return None
            literal = int(np.argmax(is_pure * values.sum(axis=1)))
            tests.append(names[literal])
            outputs.append(labels[values[literal]].any())
            labels, values = labels[~values[literal]], values[:, ~values[literal]]
        return {"tests": tests, "labels": show_labels(np.array([*outputs, labels.any()]))}

    def vc_bound(self, points: PointSet) -> int:
        """A list is a half-space, with weights that halve from one test to the next."""
        return points.dimension + 1

    def missing(self, points: PointSet) -> Labels | None:
        """Points that can be peeled off one by one are shattered."""
        values = literal_values(points)
        while values.shape[1] and (lone := values[values.sum(axis=1) == 1]).size:
            values = values[:, ~lone.any(axis=0)]
        return super().missing(points) if values.shape[1] else None

    def blocks(self, points: PointSet) -> Blocks:
        """One test after another. Lists that leave the same points undecided go on alike, so they are kept together."""
        n, literals = len(points), pack(literal_values(points))
        everything = pack(np.ones(n, dtype=np.bool_))

        def finished() -> Iterator[Rows]:
            starts: list[dict[bytes, list[Rows]]] = [{} for _ in range(n + 1)]
            starts[n][everything.tobytes()] = [np.zeros_like(everything)[None]]
            while starts:
                for key, found in starts.pop().items():
                    undecided, rows = np.frombuffer(key, dtype=np.uint64), merged(found, n)
                    yield from (rows, rows | undecided)
                    for passed in np.unique(literals & undecided, axis=0):
                        if passed.any() and (left := undecided & ~passed).any():
                            longer = starts[np.bitwise_count(left).sum()].setdefault(left.tobytes(), [])
                            longer += [rows, rows | passed]

        return small_blocks(merged(finished(), n))
