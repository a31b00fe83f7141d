"""For each n, the n of some given points that have the most dichotomies."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, islice

from shatterkit.errors import LimitError
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.families.extremum import Extremum
from shatterkit.families.most_traces import most_traces
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime import schedule
from shatterkit.runtime.work import check_time
from shatterkit.search.point_exchange import Subset, exchanges
from shatterkit.search.shattered_subsets import distinct_indices

BestEverywhere = Sequence[tuple[int, PointSet]]
"""From n = 1, an upper bound over all sets of n points, and the best such set that is known."""

_TRIES_PER_POINT = 8
_FEW_SUBSETS = 10**6
"""So few are soon gone through, with no help from theorems."""


def richest_subsets(
    route: Route,
    points: PointSet,
    max_n: int,
    vc: Extremum,
    bounds_everywhere: Callable[[int], BestEverywhere],
) -> list[Extremum]:
    """From n = 1, given the bounds on the VC dimension. If time runs out, the bounds reached.

    `bounds_everywhere` goes up to a size, and may take seconds.
    """
    max_n = min(max_n, len(points))
    # Repeats of a point come last, and only as many as it takes to make up the numbers.
    order = list(dict.fromkeys([*vc.indices, *distinct_indices(points), *range(max_n)]))
    best = [
        Extremum(sauer_bound(min(n, len(vc.indices)), vc.lower), sauer_bound(n, vc.upper), tuple(order[:n]))
        for n in range(max_n + 1)
    ]
    table = _GrowthOnSubsets(route, points, best)
    with schedule.turn(schedule.GUESSING_GROWTH):
        table.guess(order)
    if (sizes := table.open_sizes()) and max(math.comb(len(order), n) for n in sizes) > _FEW_SUBSETS:
        models: dict[int, PointSet] = {}
        with schedule.turn(schedule.BOUNDS_EVERYWHERE):
            for n, (bound, model) in enumerate(bounds_everywhere(sizes[-1]), start=1):
                models[n] = model
                table.bound(n, bound)
        with schedule.turn(schedule.EXCHANGING_POINTS):
            table.exchange(order, models)
    with schedule.turn():
        table.exhaust(sorted(order))
    for n in range(1, len(best)):
        before, (lower, upper, indices) = best[n - 1], best[n]
        # One more point loses no dichotomy, and at most doubles their number.
        if lower < before.lower:
            added = next(index for index in order if index not in before.indices)
            lower, indices = before.lower, (*before.indices, added)
        best[n] = Extremum(lower, min(upper, 2 * before.upper), indices)
    return best[1:]


class _GrowthOnSubsets:
    def __init__(self, route: Route, points: PointSet, best: list[Extremum]) -> None:
        self.route, self.points, self.best = route, points, best

    def open_sizes(self) -> list[int]:
        return [n for n, (lower, upper, _) in enumerate(self.best) if lower < upper]

    def bound(self, n: int, most: int) -> None:
        self.best[n] = self.best[n]._replace(upper=min(self.best[n].upper, most))

    def guess(self, order: Sequence[int]) -> None:
        """Add to each best set the best of a few more points. For generic points that often meets a bound."""
        best = self.best
        for n in range(1, len(best)):
            if (bound := self.route.growth_bound(self.points, n)) is not None:
                self.bound(n, bound)
            taken = best[n - 1].indices
            for index in islice((index for index in order if index not in taken), _TRIES_PER_POINT):
                if self._settles((*taken, index)):
                    break

    def exchange(self, among: Sequence[int], models: dict[int, PointSet]) -> None:
        """The open sizes take turns, a step each."""
        walks = {
            n: exchanges(self.route, self.points, among, self.best[n].indices, models.get(n)) for n in self.open_sizes()
        }
        while steps := [step for n in self.open_sizes() if (step := next(walks[n], None))]:
            for subset, count in steps:
                self._keep(subset, count)

    def _keep(self, subset: Subset, count: int) -> None:
        if count > (known := self.best[len(subset)]).lower:
            self.best[len(subset)] = Extremum(count, known.upper, subset)

    def _settles(self, subset: Subset) -> bool:
        """Keep the subset if it is the best of its size, and say whether that size is settled."""
        check_time()
        n = len(subset)
        if self.best[n].lower < self.best[n].upper:
            self._keep(subset, self.route.count(self.points.take(subset)))
        return self.best[n].lower == self.best[n].upper

    def exhaust(self, among: list[int]) -> None:
        best = self.best
        open_sizes = self.open_sizes()
        try:
            family = self.route.family(self.points.take(among)) if open_sizes else None
        except LimitError:
            family = None
        for n in open_sizes:
            if family is None:
                for subset in combinations(among, n):
                    if self._settles(subset):
                        break
                best[n] = best[n]._replace(upper=best[n].lower)
            else:
                check_time()
                found = most_traces(family, n, best[n].upper)
                found = found._replace(indices=tuple(among[index] for index in found.indices))
                best[n] = max(found, best[n], key=lambda known: known.lower)._replace(upper=found.upper)
