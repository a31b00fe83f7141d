"""Upper bounds: applying the rules to find a proof, and applying them again to check one."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from shatterkit.formulas.normal_form import NormalForm
from shatterkit.proofs.rules import AIMED_DIMENSION_RULES, AIMED_GROWTH_RULES, DIMENSION_RULES, GROWTH_RULES
from shatterkit.proofs.steps import Goal, NoBound, Step
from shatterkit.runtime.work import check_time

MAX_COUNTED_DIMENSION = 4_096

Premises = Callable[[NormalForm, int], Step | None]


def apply_rule(
    name: str, form: NormalForm, n: int, premises: Premises, aim: int = 0, hint: Mapping[str, Any] | None = None
) -> Step | None:
    """One rule's bound on the labellings of n points, or for n = 0 on the VC dimension. None if it declines."""
    used: list[Step] = []

    def premise(other: NormalForm, size: int) -> int:
        if (step := premises(other, size)) is None:
            raise NoBound
        used.append(step)
        return step.bound

    check_time()
    rule = (GROWTH_RULES | AIMED_GROWTH_RULES if n else DIMENSION_RULES | AIMED_DIMENSION_RULES).get(name)
    try:
        finding = rule(Goal(form, n, premise, aim, hint)) if rule else None
    except NoBound:
        return None
    return Step(name, finding, tuple(used)) if finding else None


class Prover:
    """The best proofs known for one formula and its parts.

    >>> from shatterkit.formulas.formula import Formula
    >>> from shatterkit.formulas.normal_form import normal_form
    >>> step = Prover(normal_form(Formula.parse("x >= a and y >= b"))).best(0)
    >>> step.rule, step.bound
    ('nested', 2)
    """

    def __init__(self, form: NormalForm) -> None:
        self.form = form
        self._known: dict[tuple[NormalForm, int], Step] = {}
        self._tried: set[tuple[NormalForm, int]] = set()

    def best(self, n: int) -> Step | None:
        """For n points, or for n = 0 the VC dimension. Only the cheap rules run, but earlier searches count."""
        return self._best(self.form, n)

    def known(self, n: int) -> Step | None:
        """The best that has been found so far. This does no work, so it is safe past the deadline."""
        return self._known.get((self.form, n))

    def tabulate(self, sizes: Iterable[int]) -> None:
        """Bound each size in turn. One that falls short of 2ⁿ bounds the VC dimension, and so the later sizes."""
        for n in sizes:
            self.attempt("sauer", n, 0)
            if (dimension := self.known(0)) is None or n <= dimension.bound:
                self.attempt("counting", 0, n - 1)

    def _best(self, form: NormalForm, n: int) -> Step | None:
        if (form, n) not in self._tried:
            for name in GROWTH_RULES if n else DIMENSION_RULES:
                self._keep(form, n, apply_rule(name, form, n, self._best))
            self._tried.add((form, n))
        return self._known.get((form, n))

    def _keep(self, form: NormalForm, n: int, step: Step | None) -> None:
        """At once, so that a deadline in a later rule does not lose it."""
        if step and step.bound < self._known.setdefault((form, n), step).bound:
            self._known[form, n] = step

    def attempt(self, name: str, n: int, aim: int) -> Step | None:
        """Try one rule for a bound, and keep what it finds if that is an improvement."""
        self.best(n)
        self._keep(self.form, n, step := apply_rule(name, self.form, n, self._best, aim))
        return step

    def count_cells(self) -> None:
        """A rough bound on the VC dimension, from the one count that never splits a long formula into its cases."""

        def is_bound(aim: int) -> bool:
            step = apply_rule("counting", self.form, 0, partial(apply_rule, "arrangement", premises=self._best), aim)
            self._keep(self.form, 0, step)
            return step is not None

        bisect_left(range(MAX_COUNTED_DIMENSION), True, key=is_bound)

    def count_out(self) -> None:
        """Bound the VC dimension by the least n, near enough, at which the cheap rules allow under 2ⁿ labellings."""
        known = self.best(0)
        fails, aim = -1, known.bound - 1 if known else 1
        while aim > fails and not self.attempt("counting", 0, aim):
            if known or aim >= MAX_COUNTED_DIMENSION:
                return
            fails, aim = aim, 2 * aim
        while aim - fails > 1:
            middle = (aim + fails) // 2
            fails, aim = (fails, middle) if self.attempt("counting", 0, middle) else (middle, aim)
