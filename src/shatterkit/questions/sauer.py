"""Sauer's lemma, link by link, on given points."""

import math
from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.exact.grouping import repeats
from shatterkit.exact.independent_sets import one_from_each
from shatterkit.families.family import Family
from shatterkit.families.shattered_sets import count_shattered
from shatterkit.questions.scopes import OnPoints
from shatterkit.questions.vc import vc_ceiling, vc_dimension
from shatterkit.results import Report, ReportTable, Result, Status
from shatterkit.runtime import schedule

_HEAVY_TIES = 4
_TEXTBOOK_SIZE = 12
_FEW_POINTS = 40
_UNDER_E = Fraction(2_718_281_828_459_045, 10**15)
_OVER_E = _UNDER_E + Fraction(1, 10**15)


@dataclass(frozen=True)
class Sauer(Result):
    """The answer of `sauer`: count ≤ shattered subsets ≤ bound ≤ exponential bound.

    A link that time or memory did not allow is None, as is what depends on it.

    Attributes
    ----------
    count : int or None
        The number of dichotomies on the n points.
    shattered_subsets : int or None
        How many subsets are shattered, the empty one included. By Pajor's lemma it is at least `count`.
    vc : int or None
        The size of the largest.
    bound : int or None
        Σ C(n, i) over i ≤ vc, which is the bound of Sauer and Shelah.
    exponential_bound : Decimal or None
        (en/vc)^vc rounded up to six digits, where 1 ≤ vc ≤ n.
    holds : bool or None
        Whether the chain holds.
    maximum : bool or None
        Whether the count meets the bound.
    """

    scope: OnPoints
    count: int | None
    shattered_subsets: int | None
    vc: int | None
    bound: int | None
    exponential_bound: Decimal | None
    holds: bool | None
    maximum: bool | None

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.holds is None else Status.ANSWERED

    def report(self) -> Report:
        n, vc = len(self.scope.points), _shown(self.vc)
        links = [
            (_shown(self.count), "dichotomies"),
            (_shown(self.shattered_subsets), "shattered subsets"),
            (_shown(self.bound), f"sum of C(n, i) for i <= V, with n = {n} and VC dimension V = {vc} on these points"),
        ]
        if self.exponential_bound is not None:
            links.append((self.exponential_bound, "(en/V)^V, rounded up"))
        verdict = {True: " holds", False: " fails", None: ", with links undecided"}[self.holds]
        yield f"Sauer's lemma{verdict}: {' <= '.join(str(value) for value, _ in links)}"
        yield ReportTable(("value", "what it is"), links)
        if self.holds is None:
            yield "Time or memory ran out before the values marked ? were known."
        if self.exponential_bound is None and self.vc is not None:
            yield "The form (en/V)^V does not apply: it needs 1 <= V <= n."
        if self.maximum is not None:
            yield f"The class is {'' if self.maximum else 'not '}maximum on these points."


def _shown(value: int | None) -> object:
    return "?" if value is None else value


def sauer(scope: OnPoints) -> Sauer:
    """The links that can be had by the deadline."""
    links, n = _Links(scope), len(scope.points)
    count = shattered = vc = bound = holds = rounded = None
    with schedule.turn(schedule.COUNTING_FOR_SAUER):
        count = links.count()
        if n > _TEXTBOOK_SIZE and scope.route.is_ample(scope.points):
            shattered = count
        else:
            by_size = links.shattered_by_size(count)
            shattered, vc = sum(by_size), len(by_size) - 1
    if vc is None:
        with schedule.turn():
            found = vc_dimension(scope)
            vc = int(found.lower or 0) if found.proved else None
    if vc is not None:
        bound = sauer_bound(n, vc)
        shattered = bound if count == bound else shattered
        if count is not None and shattered is not None:
            holds = count <= shattered <= bound and (vc < 1 or bound <= (_UNDER_E * n / vc) ** vc)
        if vc >= 1:
            above = (_OVER_E * n / vc) ** vc
            rounded = Context(prec=6, rounding=ROUND_CEILING).divide(above.numerator, above.denominator)
    maximum = None if count is None or bound is None else count == bound
    return Sauer(scope, count, shattered, vc, bound, rounded, holds, maximum)


class _Links:
    """The two that take work. Few points are listed once, for both."""

    def __init__(self, scope: OnPoints) -> None:
        self.scope, self.route, self.points = scope, scope.route, scope.points
        first, places = repeats(self.points.numerators)
        self.distinct, self.copies = self.points.take(first), np.bincount(places).tolist()
        self.has_heavy_ties = len(self.points) > _HEAVY_TIES * len(first)

    @cached_property
    def family(self) -> Family:
        return self.route.family(self.distinct if self.has_heavy_ties else self.points)

    def count(self) -> int:
        if len(self.distinct) > _FEW_POINTS:
            return self.route.count(self.distinct)
        known = self.route.quick_count(self.distinct)
        return len(self.family) if known is None else known

    def shattered_by_size(self, count: int) -> list[int]:
        ceiling = vc_ceiling(self.scope, self.distinct)
        if ceiling is not None and count == sauer_bound(len(self.distinct), ceiling):
            return one_from_each(self.copies, ceiling)  # The two ends of the chain meet.
        if len(self.distinct) > _TEXTBOOK_SIZE and (by_size := self.route.shattered_counts(self.points)) is not None:
            return by_size
        if self.has_heavy_ties:
            return _count_with_copies(self.family, self.copies)
        return count_shattered(self.family, ceiling)


def _count_with_copies(family: Family, copies: list[int]) -> list[int]:
    """Shattered subsets by size, where points repeat. One holds a single copy of each point, and any copy will do."""
    by_size = Counter[int]()
    for subset in family.shattered_subsets():
        by_size[len(subset)] += math.prod(copies[index] for index in cast(tuple[int, ...], subset))
    return [by_size[size] for size in range(len(by_size))]
