"""A bound's value, and the least sample size that meets it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any

from shatterkit.errors import InputError, LimitError, unknown
from shatterkit.learning.bounds.interval import Interval, approximate, is_at_most
from shatterkit.learning.bounds.quantities import LARGEST, QUANTITIES, option, read_quantity
from shatterkit.learning.bounds.table import BOUNDS, Bound
from shatterkit.learning.bounds.tails import Tail
from shatterkit.results import Report, Result
from shatterkit.runtime.work import check_time
from shatterkit.wording import in_full

_LOG_FLOAT = 700
"""e to this power, and its reciprocal, fit in a float."""


@dataclass(frozen=True)
class Statement(Result):
    """A bound as it was applied."""

    name: str
    subject: str
    formula: str
    conditions: str
    source: str
    given: dict[str, str]

    def statement(self) -> Report:
        yield f"Formula: {'count' if BOUNDS[self.name].is_count else 'deviation'} = {self.formula}"
        yield f"Given: {', '.join(f'{name} = {value}' for name, value in self.given.items())}."
        yield f"Conditions: {self.conditions}."
        yield f"Source: {self.source}."


@dataclass(frozen=True)
class BoundValue(Statement):
    quantity: str
    """What `value` bounds: "deviation", "failure" or "count"."""
    value: float | int
    vacuous: bool

    def report(self) -> Report:
        shown = in_full(self.value) if self.quantity == "count" else f"{self.value:.6g}"
        yield f"{self.quantity.capitalize()}: at most {shown}"
        if self.quantity == "deviation":
            yield f"This bounds {self.subject}, except with probability {self.given['failure']}."
        elif self.quantity == "failure":
            yield f"This bounds the probability that {self.subject} exceeds {self.given['deviation']}."
        if self.vacuous:
            yield "The bound is vacuous here: that much is true without it."
        yield from self.statement()


@dataclass(frozen=True)
class SampleSize(Statement):
    n: int

    def report(self) -> Report:
        yield f"Sample size: {self.n}"
        yield (
            f"From n = {self.n:,} on, this bound keeps {self.subject} within {self.given['deviation']}, "
            f"except with probability {self.given['failure']}."
        )
        yield from self.statement()


def find_bound(name: str) -> Bound:
    if name not in BOUNDS:
        raise unknown("bound", str(name), BOUNDS)
    return BOUNDS[name]


def evaluate(name: str, typed: Mapping[str, object]) -> BoundValue:
    """The deviation at a given failure probability, the reverse, or a count.

    >>> round(evaluate("vc", {"n": 10_000, "vc": 3, "failure": 0.05}).value, 6)
    0.322045
    """
    if "deviation" in typed and "failure" in typed:
        raise InputError("give --failure to get the deviation, or --deviation to get the failure, not both")
    known = [] if find_bound(name).is_count else ["deviation" if "deviation" in typed else "failure"]
    case = _Case(name, typed, ["n", *known])
    n = int(case.given["n"])
    if n < case.least_n:
        raise InputError(f"{name} needs n of at least {case.least_n}, not {n} ({case.bound.conditions})")
    if case.bound.is_count:
        count = case.rule(n, bits=0)
        return BoundValue(*case.statement, "count", count, vacuous=count.bit_length() > n)
    if known == ["failure"]:
        deviation = approximate(lambda bits: case.deviation(n, bits))
        return BoundValue(*case.statement, "deviation", float(deviation), deviation >= case.ceiling)
    log = approximate(lambda bits: case.log_failure(n, bits))
    failure = math.inf if log > _LOG_FLOAT else _exp(max(log, Fraction(-_LOG_FLOAT)))
    return BoundValue(*case.statement, "failure", failure, vacuous=log >= 0)


def least_sample(name: str, typed: Mapping[str, object]) -> SampleSize:
    """The least n from which the bound's deviation is at most the one given. Every comparison is exact.

    >>> least_sample("finite", {"size": 100, "deviation": 0.05, "failure": 0.05}).n
    1659
    """
    if find_bound(name).is_count:
        raise InputError(f"{name} counts dichotomies, so it has no sample size; use `shatter bound {name}`")
    case = _Case(name, typed, ["deviation", "failure"])
    if case.given["deviation"] <= 2 * case.given.get("complexity", 0):
        raise InputError("no sample is large enough: --deviation must exceed twice --complexity")

    def suffices(n: int) -> bool:
        check_time()
        return is_at_most(lambda bits: case.deviation(n, bits), case.given["deviation"])

    too_few, enough = case.least_n - 1, case.least_n
    while not suffices(enough):
        if enough > LARGEST:
            raise LimitError("the sample size is past the limit of 10^100; allow a larger deviation")
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if suffices(middle) else (middle, enough)
    return SampleSize(*case.statement, enough)


class _Case:
    """One bound with its quantities read, and checked against its conditions."""

    def __init__(self, name: str, typed: Mapping[str, object], asked: list[str]) -> None:
        self.bound = bound = BOUNDS[name]
        wanted = [*asked, *bound.needs]
        for key in typed:
            if key not in wanted:
                raise InputError(f"{name} does not use {option(key)}; it takes {', '.join(map(option, wanted))}")
        values = {key: typed.get(key, QUANTITIES[key].default) for key in wanted}
        for key, value in values.items():
            if value is None:
                other = " or --class" if key == "vc" else ""
                raise InputError(f"{name} needs {option(key)}{other}: {QUANTITIES[key].meaning}")
        self.given = {key: read_quantity(key, value) for key, value in values.items()}
        self.least_n, self.ceiling = bound.least_n(int(self.given.get("vc", 0))), bound.ceiling(self.given)
        if self.least_n == 0 and not bound.is_count:
            raise InputError(f"{name} needs a VC dimension of at least 1; for one classifier use hoeffding")
        if self.given.get("deviation", 0) > self.ceiling:
            raise InputError(f"no deviation exceeds {self.ceiling} here; for 5% write --deviation 0.05")
        shown = {key: in_full(value).strip() for key, value in values.items()}
        self.statement = (name, bound.subject, bound.formula, bound.conditions, bound.source, shown)

    def rule(self, n: int, bits: int) -> Any:
        return self.bound.rule(Interval.of(n, bits), *(self._enclosed(key, bits) for key in self.bound.needs))

    def deviation(self, n: int, bits: int) -> Interval:
        tail: Tail = self.rule(n, bits)
        return tail.deviation(Interval.of(n, bits), self._enclosed("failure", bits))

    def log_failure(self, n: int, bits: int) -> Interval:
        tail: Tail = self.rule(n, bits)
        return tail.log_failure(Interval.of(n, bits), self._enclosed("deviation", bits))

    def _enclosed(self, key: str, bits: int) -> Interval:
        return Interval.of(self.given[key], bits)


def _exp(power: Fraction) -> float:
    context = Context(prec=30)
    return float(context.exp(context.divide(power.numerator, power.denominator)))
