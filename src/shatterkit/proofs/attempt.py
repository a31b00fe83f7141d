"""Sharing the time between the search from below and the rules from above."""

import math
from collections.abc import Iterator
from contextlib import suppress

from shatterkit.classes.instance import Instance
from shatterkit.errors import LimitError, OutOfTime, Undecided
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.lower import Search
from shatterkit.proofs.rules import AIMED_GROWTH_RULES, OPEN_ENDED
from shatterkit.proofs.steps import Step
from shatterkit.proofs.subject import form_of
from shatterkit.proofs.upper import Prover
from shatterkit.runtime.work import check_time, limits, progress, seconds_left, share_of_time

SEARCHING_SHARE = 0.95
"""The rest of the time is for tidying what was found."""
_MOST_ROUNDS = 20
_ROUNDS_WITHOUT_A_DEADLINE = 5
_SECONDS_PER_EFFORT = 1.5
_FEW_POINTS = 6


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
        if self.prover:
            with suppress(LimitError):
                self._start(self.prover, enough)
        with progress("rounds of search") as advance:
            for effort in efforts:
                for name in AIMED_GROWTH_RULES:
                    self._raise_lower(effort if name in OPEN_ENDED else 0, enough)
                    if self.lower >= min(self.upper, enough):
                        return
                    self._bound_above(name, effort)
                advance(1)

    def _start(self, prover: Prover, enough: float) -> None:
        """The cheap rules and the layouts. On a long formula even those can be slow, so neither gets all the time."""
        with suppress(OutOfTime), share_of_time(1 / 4):
            self._raise_lower(0, 1)
        try:
            with share_of_time(1 / 2):
                by_rule = prover.best(0)
        except OutOfTime:
            if (by_rule := self.proof(0)) is None:
                prover.count_cells()
        with suppress(OutOfTime), share_of_time(1 / 4):
            self._raise_lower(0, _FEW_POINTS if by_rule else 2)
        if self.lower < self.upper:
            with suppress(OutOfTime), share_of_time(3 / 4):
                prover.count_out()
        if by_rule and by_rule is self.proof(0):  # Such a bound is often met, unlike one from counting.
            with suppress(OutOfTime), share_of_time(3 / 4):
                n = int(min(by_rule.bound, enough))
                self.search.try_layouts(n, 1 << n, all_or_nothing=True)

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
                self.search.try_points(_widened(step.finding.example, self.search.dimension))
        return True


def _widened(points: PointSet, dimension: int) -> PointSet:
    return PointSet.of([(*point, *[0] * (dimension - points.dimension)) for point in points])
