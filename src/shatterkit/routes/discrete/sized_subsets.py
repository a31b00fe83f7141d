"""Every set of points whose size lies in a range."""

from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import Labels
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.exact.grouping import repeats
from shatterkit.families.packed import BLOCK_WORDS, Blocks, pack
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import Point, PointSet
from shatterkit.routes.route import Conflict, Route


class SizedSubsets(Route):
    """The one parameter, `chosen`, lists from `least` to `most` points of the `universe`, or else of all space.

    The universe has no repeats, and holds every point that is asked about.
    """

    method = "counting the chosen points"
    takes_irrationals = True

    def __init__(self, least: int, most: int | None, universe: PointSet | None) -> None:
        self.least, self.most, self.universe = least, most, universe

    def _sizes(self, distinct: int) -> range:
        """How many of so many points may be +1. The rest of the universe can make up the least size."""
        least = 0 if self.universe is None else max(0, self.least - (len(self.universe) - distinct))
        return range(least, 1 + (distinct if self.most is None else min(self.most, distinct)))

    def labels(self, parameters: Parameters, points: PointSet) -> Labels:
        chosen = set(parameters["chosen"])
        return np.array([point in chosen for point in points], dtype=np.bool_)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        first, places = repeats(points.numerators)
        if (labels[first][places] != labels).any() or int(labels[first].sum()) not in self._sizes(len(first)):
            return None
        chosen = points.take(first[labels[first]])
        if len(chosen) < self.least:
            chosen = PointSet.of([*chosen, *self._others(points, self.least - len(chosen))])
        return {"chosen": chosen}

    def _others(self, points: PointSet, wanted: int) -> list[Point]:
        candidates = self.universe
        if candidates is None:
            candidates = PointSet.of([[step] * points.dimension for step in range(len(points) + wanted)])
        taken = set(points)
        return list(islice((point for point in candidates if point not in taken), wanted))

    def quick_count(self, points: PointSet) -> int:
        distinct = len(repeats(points.numerators)[0])
        sizes = self._sizes(distinct)
        return sauer_bound(distinct, sizes[-1]) - (sauer_bound(distinct, sizes[0] - 1) if sizes[0] else 0)

    def vc_bound(self, points: PointSet) -> int:
        """All of a shattered set can be chosen, and all of it left out."""
        most = self._sizes(len(repeats(points.numerators)[0]))[-1]
        return most if self.universe is None else min(most, len(self.universe) - self.least)

    def likely_shattered(self, points: PointSet) -> list[int]:
        return list(map(int, repeats(points.numerators)[0][: self.vc_bound(points)]))

    def best_labels(self, points: PointSet, gains: NDArray[np.int64]) -> Labels:
        sizes, labels = self._sizes(len(points)), np.zeros(len(points), dtype=np.bool_)
        size = min(max(int((gains > 0).sum()), sizes[0]), sizes[-1])
        labels[np.argsort(-gains, kind="stable")[:size]] = True
        return labels

    def missing(self, points: PointSet) -> Labels | None:
        n = len(points)
        first, places = repeats(points.numerators)
        if len(first) < n:
            return np.asarray(np.arange(n) == np.argmax(first[places] != np.arange(n)))
        return next((np.full(n, size == n) for size in (0, n) if size not in self._sizes(n)), None)

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        """Two labels for one point; or one point too many that is chosen, or left out."""
        first, places = repeats(points.numerators)
        for index in np.flatnonzero(labels[first][places] != labels)[:1].tolist():
            return Conflict((int(first[places[index]]), index))
        chosen, others = first[labels[first]].tolist(), first[~labels[first]].tolist()
        if self.most is not None and len(chosen) > self.most:
            return Conflict(tuple(chosen[: self.most + 1]))
        assert self.universe is not None
        return Conflict(tuple(others[: len(self.universe) - self.least + 1]))

    def blocks(self, points: PointSet) -> Blocks:
        first, places = repeats(points.numerators)
        for size in self._sizes(len(first)):
            choices = combinations(range(len(first)), size)
            while batch := list(islice(choices, 1 + BLOCK_WORDS // (1 + len(points)))):
                labels = np.zeros((len(batch), len(first)), dtype=np.bool_)
                np.put_along_axis(labels, np.array(batch, dtype=np.intp), True, axis=1)
                yield pack(labels[:, places])
