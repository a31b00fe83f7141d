"""The largest shattered subset of given points."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from shatterkit.errors import LimitError, Undecided
from shatterkit.exact.grouping import repeats
from shatterkit.families.extremum import Extremum
from shatterkit.families.shattered_sets import largest_shattered
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.prover import Prover
from shatterkit.proofs.steps import Step
from shatterkit.routes.route import Route
from shatterkit.runtime import schedule
from shatterkit.runtime.work import check_time
from shatterkit.search.point_exchange import Subset, exchanges

ProofAndExample = tuple[Step | None, PointSet | None]

_FEW_POINTS = 24
"""So few are soon listed, so one guess is enough."""
_GUESSES = 100
_POINTS_PER_GUESS = 1_000
_PATIENCE = 30
_FEW_SUBSETS = 10**7
"""So few are soon gone through, with no help from slow proofs."""


class SubsetSearch:
    """A `prover` for the whole class bounds the search, and ends it once its bound is met.

    `prove_everywhere` works harder at such a bound, and may take seconds. It also gives points that are shattered.
    """

    def __init__(
        self,
        route: Route,
        points: PointSet,
        prover: Prover | None,
        prove_everywhere: Callable[[], ProofAndExample],
    ) -> None:
        self.route, self.points, self.prover, self.prove_everywhere = route, points, prover, prove_everywhere
        self._slow_proof: Step | None = None
        self.best: Subset = ()
        self.upper = self._enough = len(points)

    @property
    def _is_open(self) -> bool:
        return len(self.best) < min(self.upper, self._enough)

    @property
    def proof(self) -> Step | None:
        proofs = filter(None, [self.prover.known() if self.prover else None, self._slow_proof])
        return min(proofs, key=lambda proof: proof.bound, default=None)

    def largest_shattered(self, enough: int) -> Extremum:
        """If time runs out, or `enough` points are shattered, the bounds reached."""
        self._enough = enough
        try:
            self._search()
        except Undecided:
            self._bound_by(self.proof.bound if self.proof else None)
        return Extremum(len(self.best), self.upper, self.best)

    def _search(self) -> None:
        self._bound_by(self.route.vc_bound(self.points))
        if self.prover:
            with schedule.turn(schedule.THEOREMS_ON_POINTS):
                self.prover.bound_dimension(below=self.upper)
            self._bound_by(self.proof.bound if self.proof else None)
        check_time()
        candidates = distinct_indices(self.points)
        self._bound_by(len(candidates))
        with schedule.turn(schedule.GUESSING_SUBSETS):
            self._keep_largest(self._first_guesses(candidates))
        if self._is_open and len(candidates) > _FEW_POINTS:
            with schedule.turn(schedule.GUESSING_AGAIN):
                self._keep_largest(self._random_guesses(candidates))
        if self._is_open and math.comb(len(candidates), len(self.best) + 1) > _FEW_SUBSETS:
            model = None
            with schedule.turn(schedule.BOUNDS_EVERYWHERE):
                self._slow_proof, model = self.prove_everywhere()
            self._bound_by(self.proof.bound if self.proof else None)
            with schedule.turn(schedule.EXCHANGING_POINTS):
                self._keep_largest(self._by_exchanges(candidates, model))
        if self._is_open:
            self._exhaust(candidates)

    def _bound_by(self, bound: int | None) -> None:
        self.upper = self.upper if bound is None else min(self.upper, bound)

    def _keep_largest(self, subsets: Iterable[Subset]) -> None:
        for subset in subsets:
            self.best = max(self.best, subset, key=len)
            if not self._is_open:
                return

    def _exhaust(self, candidates: list[int]) -> None:
        among = sorted(candidates)
        try:
            found = largest_shattered(self.route.family(self.points.take(among)), self.upper)
        except LimitError:
            self._keep_largest(self._all_shattered((), candidates))
            if self._is_open:
                self.upper = len(self.best)
        else:
            self._keep_largest([tuple(among[index] for index in found.indices)])
            self._bound_by(found.upper)

    def _is_shattered(self, subset: Sequence[int]) -> bool:
        check_time()
        return self.route.missing(self.points.take(subset)) is None

    def _first_guesses(self, candidates: list[int]) -> Iterator[Subset]:
        yield ()
        if (likely := tuple(self.route.likely_shattered(self.points))) and self._is_shattered(likely):
            yield likely
        yield from self._grown(candidates)

    def _random_guesses(self, candidates: list[int]) -> Iterator[Subset]:
        chooser = random.Random(0)
        for _ in range(_GUESSES):
            yield from self._grown(chooser.sample(candidates, min(len(candidates), _POINTS_PER_GUESS)))

    def _grown(self, order: list[int]) -> Iterator[Subset]:
        """Shattered subsets, each with the next point that can be added."""
        subset: Subset = ()
        failures = 0
        for index in order:
            if self._is_shattered((*subset, index)):
                subset, failures = (*subset, index), 0
                yield subset
            elif (failures := failures + 1) == _PATIENCE:
                return

    def _by_exchanges(self, candidates: list[int], model: PointSet | None) -> Iterator[Subset]:
        """Ever larger shattered subsets, from the best so far."""
        subset: Subset | None = self.best
        while subset is not None:
            yield subset
            larger = (*subset, next(index for index in candidates if index not in subset))
            walk = exchanges(self.route, self.points, candidates, larger, model)
            subset = next((tried for tried, count in walk if count == 1 << len(tried)), None)

    def _all_shattered(self, subset: Subset, later: list[int]) -> Iterator[Subset]:
        """Every shattered subset that extends this one, for where the dichotomies are too many to list."""
        extensions: list[int] = []
        for index in later:
            if self._is_shattered((*subset, index)):
                yield (*subset, index)
                yield from self._all_shattered((*subset, index), list(extensions))
                extensions.append(index)


def distinct_indices(points: PointSet) -> list[int]:
    """One index for each point, those at the ends of the axes first: they are the likeliest to be shattered."""
    rows = points.numerators
    ends = np.column_stack([rows.argmin(axis=0), rows.argmax(axis=0)]).ravel().tolist() if len(rows) else []
    first, _ = repeats(rows)
    return list(dict.fromkeys([*ends, *first.tolist()]))
