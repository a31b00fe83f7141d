"""The VC dimension over all point sets."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace

import numpy as np

from shatterkit.classes.instance import Instance
from shatterkit.errors import LimitError, OutOfTime, Undecided
from shatterkit.formulas.names import coordinate_names
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.lower import Search
from shatterkit.proofs.rules import AIMED_GROWTH_RULES, OPEN_ENDED
from shatterkit.proofs.steps import Finding, Step
from shatterkit.proofs.subject import form_of, trusted
from shatterkit.proofs.unbounded import Construction, construction_for
from shatterkit.proofs.upper import Prover
from shatterkit.questions.dichotomies import Witnesses, find_witnesses, witness_table
from shatterkit.questions.realization import all_labellings
from shatterkit.questions.vc import VCDimension, vc_on_points
from shatterkit.results import Report, counted
from shatterkit.runtime.work import check_time, limits, progress, seconds_left

FINITE_DOMAIN = "finite-domain"
MOST_POINTS_WITH_WITNESSES = 6
SEARCHING_SHARE = 0.95
"""The rest of the time is for tidying what was found."""
_MOST_ROUNDS = 20
_ROUNDS_WITHOUT_A_DEADLINE = 5
_SECONDS_PER_EFFORT = 1.5
_SECONDS_FOR_A_CEILING = 0.2
_EXAMPLE_SIZE = 3
_FEW_POINTS = 6
_MOST_COORDINATES_SHOWN = 200


@dataclass(frozen=True)
class Dimension(VCDimension):
    """`witnesses` give parameters for each labelling of `points`, where they are few or were found by sampling."""

    points: PointSet
    witnesses: Witnesses | None = None
    proof: Step | None = None
    """Of the upper bound."""
    construction: Construction | None = None
    """Of shattered sets of every size."""

    def report(self) -> Report:
        yield self.headline("VC dimension")
        n = len(self.points)
        if self.construction:
            yield self.construction.reason
        if n:
            opening = "For example" if self.construction else f"At least {n}"
            total = f"2^{n}" if n > 20 else 1 << n
            yield f"{opening}: the class gives all {total} labellings of {counted(n, 'point')}."
            yield f"  {_abridged(self.points)}"
        if self.witnesses and 0 < n <= MOST_POINTS_WITH_WITNESSES:
            yield witness_table(self.witnesses)
        elif n and self.instance.hypotheses.formula_in(self.instance.dimension):
            yield "  (`shatter list` on these points, with --witnesses, gives parameters for each.)"
        if self.proof:
            yield f"At most {self.upper}:"
            yield from (f"  {sentence}" for sentence in self.proof.sentences(coordinates_of(self.instance)))
        elif not self.construction and form_of(self.instance) is None:
            yield "The class has no formula, so no rule can bound it from above."
        if not self.proved:
            yield f"The search shattered no set of {counted(n + 1, 'point')}, which does not prove that there is none."


def _abridged(points: PointSet) -> str:
    shown = max(2, _MOST_COORDINATES_SHOWN // points.dimension)
    rest = f"; and {len(points) - shown:,} more, which --json lists" if len(points) > shown else ""
    return f"{points.take(range(min(shown, len(points))))}{rest}"


def coordinates_of(instance: Instance) -> tuple[str, ...]:
    formula = instance.hypotheses.formula_in(instance.dimension)
    return formula.coordinates if formula else coordinate_names(instance.dimension)


def ceiling(instance: Instance) -> int | None:
    """A bound for the whole class, if the cheap rules give one at once."""
    if (form := form_of(instance)) is not None:
        with suppress(Undecided, LimitError), limits(timeout=_SECONDS_FOR_A_CEILING):
            return step.bound if (step := Prover(form).best(0)) else None
    return None


def on_domain(instance: Instance) -> Instance | None:
    """The same class on all the points there are, if they are finitely many."""
    domain = instance.hypotheses.domain(instance.dimension)
    if domain is None:
        return None
    # Searches take the points in order, and those on the axes are the likeliest to be shattered.
    is_off_the_axes = np.count_nonzero(domain.numerators, axis=1) != 1
    return Instance(trusted(instance), domain.take(np.argsort(is_off_the_axes, kind="stable")))


def domain_step(bound: int, domain: PointSet) -> Step:
    reason = f"The class is defined on {len(domain):,} points only, so this is a question about those points."
    return Step(FINITE_DOMAIN, Finding(bound, reason))


def vc_everywhere(instance: Instance) -> Dimension:
    """Prove both halves, or give the bounds reached by the deadline."""
    if construction := construction_for(instance.hypotheses, instance.dimension):
        points = construction.points(_EXAMPLE_SIZE, instance.dimension)
        return _illustrated(Dimension(instance, math.inf, math.inf, True, points, construction=construction))
    if finite := on_domain(instance):
        found = vc_on_points(finite, ceiling(instance))
        proof = domain_step(int(found.upper or 0), finite.points)
        points = finite.points.take(found.indices)
        return _illustrated(Dimension(instance, found.lower, found.upper, found.proved, points, proof=proof))
    attempt = Attempt(instance)
    with suppress(Undecided), part_of_the_time(SEARCHING_SHARE):
        attempt.settle_dimension(efforts())
    with suppress(Undecided):
        attempt.search.tidy(attempt.lower)
    (points, _, witnesses, _), step = attempt.search.shattered, attempt.proof(0)
    lower, upper = len(points), step.bound if step else None
    return _illustrated(Dimension(instance, lower, upper, lower == upper, points, witnesses, step))


def _illustrated(result: Dimension) -> Dimension:
    """With witnesses, if the set is small and time allows."""
    n = len(result.points)
    if result.witnesses is None and n <= MOST_POINTS_WITH_WITNESSES:
        with suppress(Undecided):
            found = find_witnesses(trusted(result.instance), result.points, all_labellings(n))
            return replace(result, witnesses=found)
    return result


def part_of_the_time(share: float) -> AbstractContextManager[None]:
    return limits(timeout=max(seconds_left() * share, 1e-3))


def efforts() -> Iterator[int]:
    """For rounds of search that double in length, until the deadline."""
    return (1 << bits for bits in range(_MOST_ROUNDS if seconds_left() < math.inf else _ROUNDS_WITHOUT_A_DEADLINE))


class Attempt:
    """A search from below and a prover from above, for one class."""

    def __init__(self, instance: Instance) -> None:
        form = form_of(instance)
        self.search, self.prover = Search(instance), Prover(form) if form else None
        self.was_cut_short = False
        """Whether a rule might succeed with more time."""
        self._finished: set[tuple[str, int, int]] = set()

    @property
    def lower(self) -> int:
        return len(self.search.shattered.points)

    @property
    def upper(self) -> float:
        return step.bound if (step := self.proof(0)) else math.inf

    def proof(self, n: int) -> Step | None:
        return self.prover.known(n) if self.prover else None

    def settle_dimension(self, efforts: Iterator[int], enough: float = math.inf) -> None:
        """Bring the bounds on the VC dimension together, or stop once `enough` points are shattered."""
        with suppress(LimitError):
            step = self.prover.best(0) if self.prover else None
            if step:
                with suppress(OutOfTime), part_of_the_time(3 / 4):
                    self._raise_lower(0, _FEW_POINTS)
                    n = int(min(step.bound, enough))
                    self.search.try_layouts(n, 1 << n, all_or_nothing=True)
            if self.prover and self.lower < self.upper:
                self.prover.count_out()
        with progress("rounds of search") as advance:
            for effort in efforts:
                for name in AIMED_GROWTH_RULES:
                    self._raise_lower(effort if name in OPEN_ENDED else 0, enough)
                    if self.lower >= min(self.upper, enough):
                        return
                    self._bound_above(name, effort)
                advance(1)

    def _raise_lower(self, effort: int, most: float) -> None:
        while (n := self.lower + 1) <= min(self.upper, most):
            if not (self.search.try_layouts(n, 1 << n, all_or_nothing=True) or self.search.improve(n, 1 << n, effort)):
                return

    def _bound_above(self, name: str, effort: int) -> None:
        """A rule reasons about a larger class, so where it fails at one size it may still succeed at the next."""
        n = self.lower + 1
        # One point more is often far easier, so every other round goes on to that size if this one takes too long.
        may_skip = effort.bit_length() % 2 == 0
        while self.prover and n <= self.upper:
            if self.aim(name, n, (1 << n) - 1, effort):
                self.prover.attempt("counting", 0, n - 1)
            elif may_skip:
                may_skip = False
            else:
                return
            n += 1

    def aim(self, name: str, n: int, most: int, effort: int) -> bool:
        """Try to show that n points have at most `most` labellings. False if the rule declines or takes too long."""
        if self.prover is None:
            return False
        if (name, n, most) not in self._finished:
            try:
                with limits(timeout=_SECONDS_PER_EFFORT * effort if name in OPEN_ENDED else None):
                    step = self.prover.attempt(name, n, most)
            except (Undecided, LimitError) as error:
                check_time()
                step, self.was_cut_short = None, self.was_cut_short or isinstance(error, Undecided)
            if step is None:
                return False
            self._finished.add((name, n, most))
            if step.finding.example is not None:
                self.search.try_points(widened(step.finding.example, self.search.dimension))
        return True


def widened(points: PointSet, dimension: int) -> PointSet:
    return PointSet.of([(*point, *[0] * (dimension - points.dimension)) for point in points])
