"""A bound's value, and the least sample size that meets it."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from shatterkit.errors import InputError, LimitError, argument, unknown
from shatterkit.learning.bounds.bound_quantities import LARGEST, QUANTITIES, read_quantity
from shatterkit.learning.bounds.interval import Interval, is_at_most, narrow
from shatterkit.learning.bounds.named_bounds import BOUNDS, Bound
from shatterkit.learning.bounds.tails import Necessary, Quadratic, Realizable, Tail
from shatterkit.results import NumericResult, Report
from shatterkit.runtime.work import check_time
from shatterkit.wording import in_full, rounded_up, shortened, show_count

if TYPE_CHECKING:
    from shatterkit.questions.scopes import Scope

_LOG_FLOAT = 700
"""e to this power, and its reciprocal, fit in a float."""
_EXP_BITS = 90
_MOST_BITS_SHOWN = 20_000


@dataclass(frozen=True)
class AppliedBound(NumericResult):
    """A bound, with the quantities that it was `given`."""

    name: str
    subject: str
    formula: str
    conditions: str
    source: str
    given: dict[str, str]
    scope: Scope | None = field(default=None, kw_only=True)
    """Of the class whose VC dimension was proved, if there is one."""

    def statement(self) -> Report:
        bound = BOUNDS[self.name]
        bounded = "n" if bound.is_stated_for_n else "deviation"
        if bound.is_count:
            bounded = "count"
        yield f"Formula: {bounded} = {self.formula}"
        yield f"Given: {', '.join(f'{name} = {value}' for name, value in self.given.items())}."
        yield f"Conditions: {self.conditions}."
        yield f"Source: {self.source}."


@dataclass(frozen=True)
class BoundValue(AppliedBound):
    """The answer of `bound`.

    Attributes
    ----------
    quantity : str
        What `value` bounds: "deviation", "failure" or "count".
    value : float or int
        A count is exact. Any other value is rounded up to a float.
    vacuous : bool
        Whether that much is true without the bound.
    exact : Fraction or None
        A deviation or a failure probability itself, where fractions alone give it.
    name : str
        The name of the bound.
    subject, formula, conditions, source : str
        What it is about, what it says, when it holds, and where it is from.
    given : dict
        The quantities that it was given, as text.
    """

    quantity: str
    value: float | int
    vacuous: bool
    exact: Fraction | None = None

    def proved_number(self) -> float:
        return self.value

    def report(self) -> Report:
        shown = in_full(self.value) if self.quantity == "count" else rounded_up(self.value)
        yield f"{self.quantity.capitalize()}: at most {shown}"
        if self.quantity == "deviation":
            yield f"This bounds {self.subject}, except with probability {self.given['failure']}."
        elif self.quantity == "failure":
            yield f"This bounds the probability that {self.subject} exceeds {self.given['deviation']}."
        if self.vacuous:
            yield "The bound is vacuous here: that much is true without it."
        yield from self.statement()


@dataclass(frozen=True)
class SampleSize(AppliedBound):
    """The answer of `sample_size`.

    Attributes
    ----------
    n : int
        The least sample size from which the bound is met; for a lower bound, the least that it does not rule out.
    name : str
        The name of the bound.
    subject, formula, conditions, source : str
        What it is about, what it says, when it holds, and where it is from.
    given : dict
        The quantities that it was given, as text.
    """

    n: int

    def proved_number(self) -> int:
        return self.n

    def report(self) -> Report:
        within = f"{self.subject} within {self.given['deviation']}, except with probability {self.given['failure']}"
        if BOUNDS[self.name].is_lower:
            yield f"Sample size: at least {self.n}"
            yield f"No smaller sample keeps {within}."
        else:
            yield f"Sample size: {self.n}"
            yield f"From n = {self.n:,} on, this bound keeps {within}."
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
        failure, deviation = argument("failure"), argument("deviation")
        raise InputError(f"give {failure} to get the deviation, or {deviation} to get the failure, not both")
    bound = find_bound(name)
    if bound.is_lower:
        raise InputError(f"{name} says only how many examples are needed; ask for its sample size instead")
    if bound.is_count:
        return _count(_Application(name, typed, ["n"]))
    if "deviation" in typed:
        return _failure(_Application(name, typed, ["n", "deviation"]))
    return _deviation(_Application(name, typed, ["n", "failure"]))


def least_sample(name: str, typed: Mapping[str, object]) -> SampleSize:
    """The least n from which the bound's deviation is at most the one given. Every comparison is exact.

    >>> least_sample("finite", {"size": 100, "deviation": 0.05, "failure": 0.05}).n
    1659
    """
    if find_bound(name).is_count:
        raise InputError(f"{name} counts dichotomies, so it has no sample size; ask for its bound instead")
    applied = _Application(name, typed, ["deviation", "failure"])
    if applied.given["deviation"] <= 2 * applied.given.get("complexity", 0):
        deviation, complexity = argument("deviation"), argument("complexity")
        raise InputError(f"no sample is large enough: {deviation} must exceed twice {complexity}")

    def suffices(n: int) -> bool:
        check_time()
        if applied.bound.is_stated_for_n:
            return is_at_most(applied.size, Fraction(n))
        return is_at_most(lambda bits: applied.deviation(n, bits), applied.given["deviation"])

    too_few, enough = applied.least_n - 1, applied.least_n
    while not suffices(enough):
        if enough > LARGEST:
            raise LimitError("the sample size is past the limit of 10^100; allow a larger deviation")
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if suffices(middle):
            enough = middle
        else:
            too_few = middle
    return SampleSize(**applied.fields, n=enough)


class _Application:
    """One bound with its quantities read, and checked against its conditions."""

    def __init__(self, name: str, typed: Mapping[str, object], asked: list[str]) -> None:
        self.bound = bound = BOUNDS[name]
        values = _with_defaults(name, typed, [*asked, *bound.needs])
        self.given = {key: read_quantity(key, value) for key, value in values.items()}
        self.least_n = bound.least_n(int(self.given.get("vc", 0)))
        self.ceiling = bound.ceiling(self.given)
        if self.least_n == 0 and not bound.is_count:
            raise InputError(f"{name} needs a VC dimension of at least 1; for one classifier use hoeffding")
        if self.given.get("deviation", 0) > self.ceiling:
            ceiling, example = shortened(self.ceiling), argument("deviation", 0.05)
            raise InputError(f"no deviation exceeds {ceiling} here; for 5% write {example}")
        if "n" in self.given and self.n < self.least_n:
            raise InputError(
                f"{name} needs {argument('n')} of at least {self.least_n}, not {self.n} ({bound.conditions})"
            )
        if not bound.covers(self.given):
            raise InputError(f"{name} does not hold for these quantities; its conditions are: {bound.conditions}")
        self.fields: dict[str, Any] = {
            "name": name,
            "subject": bound.subject,
            "formula": bound.formula,
            "conditions": bound.conditions,
            "source": bound.source,
            "given": {key: _as_text(value) for key, value in values.items()},
        }
        """Of an `AppliedBound`."""

    @property
    def n(self) -> int:
        return int(self.given["n"])

    def enclosed(self, key: str, bits: int) -> Interval:
        return Interval.of(self.given[key], bits)

    def rule(self, n: int, bits: int) -> Tail | Necessary | int:
        return self.bound.rule(Interval.of(n, bits), *(self.enclosed(key, bits) for key in self.bound.needs))

    def deviation(self, n: int, bits: int) -> Interval:
        return cast(Tail, self.rule(n, bits)).deviation(Interval.of(n, bits), self.enclosed("failure", bits))

    def size(self, bits: int) -> Interval:
        stated = cast(Realizable | Necessary, self.rule(1, bits))
        return stated.size(self.enclosed("deviation", bits), self.enclosed("failure", bits))

    def log_failure(self, bits: int) -> Interval:
        tail = cast(Tail, self.rule(self.n, bits))
        return tail.log_failure(self.enclosed("n", bits), self.enclosed("deviation", bits))


def _as_text(value: object) -> str:
    """Writing out the size of a large class would take far longer than the bound does."""
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_SHOWN:
        return show_count(value)
    return in_full(value).strip()


def _with_defaults(name: str, typed: Mapping[str, object], wanted: list[str]) -> dict[str, object]:
    for key in typed:
        if key not in wanted:
            raise InputError(f"{name} does not use {argument(key)}; it takes {', '.join(map(argument, wanted))}")
    values = {key: typed.get(key, QUANTITIES[key].default) for key in wanted}
    for key, value in values.items():
        if value is None:
            choices = [key, "hypotheses"] if key == "vc" else [key]
            raise InputError(f"{name} needs {' or '.join(map(argument, choices))}: {QUANTITIES[key].meaning}")
    return values


def _count(applied: _Application) -> BoundValue:
    count = cast(int, applied.rule(applied.n, bits=0))
    return BoundValue(**applied.fields, quantity="count", value=count, vacuous=count.bit_length() > applied.n)


def _deviation(applied: _Application) -> BoundValue:
    deviation = narrow(lambda bits: applied.deviation(applied.n, bits))
    value, vacuous = _float_above(deviation.high), deviation.high >= applied.ceiling
    return BoundValue(**applied.fields, quantity="deviation", value=value, vacuous=vacuous, exact=deviation.exact)


def _failure(applied: _Application) -> BoundValue:
    log = narrow(applied.log_failure)
    exact = Fraction(1) if log.exact == 0 else None
    if isinstance(tail := applied.rule(applied.n, log.bits), Quadratic):
        exact = tail.failure(applied.enclosed("n", log.bits), applied.enclosed("deviation", log.bits)).exact
    value = _exp_above(log.high) if exact is None else _float_above(exact)
    if value < 1 and not applied.bound.covers(applied.given | {"failure": Fraction(value)}):
        raise InputError(
            f"the failure would be {rounded_up(value)}, and the conditions are: {applied.bound.conditions}"
        )
    return BoundValue(**applied.fields, quantity="failure", value=value, vacuous=log.high >= 0, exact=exact)


def _exp_above(power: Fraction) -> float:
    if power > _LOG_FLOAT:
        return math.inf
    return _float_above(Interval.of(max(power, Fraction(-_LOG_FLOAT)), _EXP_BITS).exp().high)


def _float_above(value: Fraction) -> float:
    """The first float that prints as a decimal of at least this value: 1/10 is 0.1."""
    if value > sys.float_info.max:
        return math.inf
    nearest = float(value)
    return nearest if Fraction(repr(nearest)) >= value else math.nextafter(nearest, math.inf)
