"""The growth function: the most dichotomies on any n points, among given points or all, or for every d or k."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, product, takewhile
from typing import cast

from shatterkit.errors import argument, whole_number
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.families.extremum import Extremum
from shatterkit.points.pointset import PointSet, check_size
from shatterkit.proofs.closed_forms import ClosedForm
from shatterkit.proofs.constructions import Construction
from shatterkit.proofs.growth_polynomials import GrowthPolynomial, closed_form_of, fit
from shatterkit.proofs.steps import Step, by_search
from shatterkit.questions.for_every_value import ForEvery, SeriesRow, series_table
from shatterkit.questions.scopes import Everywhere, OnPoints, Selection
from shatterkit.questions.vc import proof_on_domain, vc_on_points
from shatterkit.results import Report, ReportTable, Result, Status, to_json
from shatterkit.routes.route import Witnesses
from shatterkit.runtime import schedule
from shatterkit.runtime.work import check_time
from shatterkit.search.both_ends import SearchAndProof
from shatterkit.search.growth_table import best_of_each_size, settle_growth
from shatterkit.search.point_search import ScoredPoints
from shatterkit.search.richest_subsets import BestEverywhere, richest_subsets
from shatterkit.wording import Paragraph, counted, first_few, show_point

MAX_N = 1_000
DEFAULT_MAX_N = 5
_MOST_POINTS_SHOWN = 12


@dataclass(frozen=True)
class GrowthRow:
    """The growth function at one n.

    Attributes
    ----------
    n : int
        The number of points.
    lower, upper : int
        Some n points have `lower` dichotomies, and none have more than `upper`.
    proved : bool
        Whether they meet, so that `lower` is the value.
    points : PointSet or tuple
        Points that reach `lower`; for a finite family, the names of its elements.
    proof : Step or None
        Of the upper bound. Without one it is 2ⁿ, or comes from going through the given points.
    witnesses : dict or None
        Parameters for each dichotomy, where they were found by sampling.
    """

    n: int
    lower: int
    upper: int
    points: Selection
    proof: Step | None = None
    witnesses: Witnesses | None = None

    @property
    def proved(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> str:
        return str(self.lower) if self.proved else f"{self.lower} to {self.upper}"

    def to_json(self) -> dict[str, object]:
        return {key: to_json(getattr(self, key)) for key in ("n", "lower", "upper", "proved", "points", "proof")}


@dataclass(frozen=True)
class Growth(Result):
    """The answer of `growth`.

    Attributes
    ----------
    growth : tuple of GrowthRow
        From n = 1. Each has `n`, `lower`, `upper`, `proved`, and the `points` that reach `lower`.
    vc_bound : int or None
        The proved bound on the VC dimension that Sauer's column uses.
    vc_proof : Step or None
        Of that bound.
    construction : Construction or None
        Of shattered sets of every size.
    fit : GrowthPolynomial or None
        The polynomial that the table follows, by a theorem or as a conjecture.
    closed_form : ClosedForm or None
        A sum of binomials that is the growth function for every n, by a theorem. `formula` is its text.
    rows : tuple of SeriesRow
        In place of `growth`, for a class with open options: `options`, `n`, `lower`, `upper` and `proved`.
    proved : bool
        Whether every row is proved; for an option with no range, whether there is a closed form.
    """

    scope: Everywhere | OnPoints | ForEvery
    growth: tuple[GrowthRow, ...]
    vc_bound: int | None
    vc_proof: Step | None = None
    construction: Construction | None = None
    fit: GrowthPolynomial | None = None
    closed_form: ClosedForm | None = None
    rows: tuple[SeriesRow, ...] = ()

    @property
    def formula(self) -> str | None:
        return self.closed_form.formula if self.closed_form else None

    @property
    def proved(self) -> bool:
        if isinstance(self.scope, ForEvery) and self.scope.is_endless:
            return self.closed_form is not None
        return all(row.proved for row in self.growth) and all(row.proved for row in self.rows)

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.proved else Status.UNDECIDED

    @property
    def break_point(self) -> int | None:
        """The least n at which no set is shattered, if the table settles it."""
        row = next((row for row in self.growth if row.lower < 1 << row.n), None)
        return row.n if row and row.upper < 1 << row.n else None

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {"break_point": self.break_point, "formula": self.formula, "proved": self.proved}

    def table(self) -> ReportTable:
        if self.rows:
            return series_table(self.rows, "growth")

        def sauer(n: int) -> int | str:
            return "-" if self.vc_bound is None else sauer_bound(n, self.vc_bound)

        rows = [(row.n, row.value, 1 << row.n, sauer(row.n), _show(row.points)) for row in self.growth]
        return ReportTable(("n", "growth", "2^n", "Sauer", "best points"), rows)

    def report(self) -> Report:
        return self._series(self.scope) if isinstance(self.scope, ForEvery) else self._one_class(self.scope)

    def _series(self, scope: ForEvery) -> Report:
        if self.closed_form:
            yield f"Growth function: {self.closed_form}, for every n >= 1 and {scope.extent.removeprefix('for ')}."
            yield f"It holds {self.closed_form.law.reason}:"
            yield Paragraph(f"  {self.closed_form.derivation}")
        elif scope.is_endless:
            yield f"Growth function: undecided {scope.extent}. No theorem here covers them all."
        else:
            yield f"Growth function {scope.extent}" + (":" if self.proved else " (a range is undecided):")
        yield self.table()

    def _one_class(self, scope: Everywhere | OnPoints) -> Report:
        remark = " (a range is undecided)" if self.status == Status.UNDECIDED else ""
        yield f"Growth function: {', '.join(row.value for row in self.growth) or 'no points'}{remark}"
        yield self.table()
        if self.break_point is not None:
            yield f"Break point: {self.break_point}."
        if isinstance(scope, OnPoints) and len(self.growth) == len(scope.points):
            yield "The table ends at the number of points."
        if self.fit and (self.fit.theorem or not self.closed_form):
            yield Paragraph(self.fit)
        if self.closed_form:
            yield Paragraph(f"In closed form: {self.closed_form} for every n >= 1, {self.closed_form.law.reason}.")
        if (law := self.closed_form or self.fit) and law.derivation:
            yield Paragraph(f"  {law.derivation}")
        if self.construction:
            yield Paragraph(self.construction.reason)
        yield from self._proofs(scope)

    def _proofs(self, scope: Everywhere | OnPoints) -> Report:
        """One for each run of rows with the same rule, leaving out what was already said."""
        told: set[str] = set()
        bounded = [(row.n, row.proof) for row in self.growth if row.proof and row.upper < 1 << row.n]
        for _, group in groupby(bounded, lambda row: row[1].rule):
            sizes, proofs = zip(*group, strict=True)
            yield f"Upper bound for n = {sizes[0]}" + (f" to {sizes[-1]}:" if len(sizes) > 1 else ":")
            sentences = proofs[-1].sentences(scope.coordinates)
            new = (sentence for sentence in sentences if sentence not in told or sentence == sentences[-1])
            yield from (Paragraph(f"  {sentence}") for sentence in new)
            told.update(sentences)


def growth(scope: Everywhere | OnPoints | ForEvery, max_n: int) -> Growth:
    """Prove each value from 1 to `max_n`, or give the bounds reached by the deadline."""
    max_n = whole_number(argument("max_n"), max_n, 1, MAX_N)
    if isinstance(scope, ForEvery):
        return _for_every(scope, max_n)
    if isinstance(scope, OnPoints):
        # No row depends on how many more than `max_n` points are shattered.
        return _on_points(scope, max_n, enough=max_n if len(scope.points) > _MOST_POINTS_SHOWN else None)
    check_size(max_n * (max_n + 1) // 2, scope.dimension, "the table of best points")
    if (unplaced := scope.construction()) and (construction := unplaced.placed_somewhere(scope.dimension)):
        points = construction.points(max_n, scope.dimension)
        rows = tuple(GrowthRow(n, 1 << n, 1 << n, points[:n]) for n in range(1, max_n + 1))
        return Growth(scope, rows, None, construction=construction)
    if finite := scope.on_domain():
        return _on_domain(scope, finite, max_n)
    return _everywhere(scope, max_n)


def _on_points(scope: OnPoints, max_n: int, enough: int | None = None) -> Growth:
    with schedule.within(schedule.DIMENSION_BEFORE_GROWTH):
        vc = vc_on_points(scope, enough)
    bounds = Extremum(int(vc.lower or 0), int(vc.upper or 0), vc.indices or ())
    proofs: dict[tuple[int, int], Step | None] = {}

    def bounds_everywhere(most: int) -> BestEverywhere:
        rows = _everywhere(wider, most).growth if (wider := scope.everywhere()) else ()
        proofs.update({(row.n, row.upper): row.proof for row in rows})
        return [(row.upper, cast(PointSet, row.points)) for row in rows]

    best = richest_subsets(scope.route, scope.points, max_n, bounds, bounds_everywhere)
    rows = (
        GrowthRow(n, lower, upper, scope.select(sorted(indices)), proofs.get((n, upper)))
        for n, (lower, upper, indices) in enumerate(best, start=1)
    )
    return Growth(scope, tuple(rows), bounds.upper, vc.proof)


def _on_domain(scope: Everywhere, finite: OnPoints, max_n: int) -> Growth:
    """Past the size of the domain, points must repeat and the count stands still."""
    found, size = _on_points(finite, max_n), len(finite.points)
    choices, rows = scope.hypotheses.size_in(scope.dimension), []
    for n in range(1, max_n + 1):
        row = found.growth[min(n, size) - 1]
        assert isinstance(row.points, PointSet)
        points = ScoredPoints(row.points, row.lower).resized(n, row.lower).points
        argument = f"There are only {counted(row.upper, 'hypothesis', 'hypotheses')}." if row.upper == choices else ""
        rows.append(replace(row, n=n, points=points, proof=by_search(row.upper, size, argument)))
    return Growth(scope, tuple(rows), found.vc_bound, proof_on_domain(scope, finite, found.vc_bound or 0))


def _everywhere(scope: Everywhere, max_n: int) -> Growth:
    both, sizes = SearchAndProof(scope.hypotheses, scope.dimension), range(1, max_n + 1)
    with schedule.turn(schedule.SEARCH_AND_PROOF):
        settle_growth(both, sizes)
    rows = []
    for n, best in zip(sizes, best_of_each_size(both.search, sizes), strict=True):
        upper = both.most_labellings(n)
        proof = both.proof(n) if upper < 1 << n else None
        rows.append(GrowthRow(n, best.labellings, upper, best.points, proof, best.witnesses))
    vc_proof = both.proof()
    result = Growth(scope, tuple(rows), vc_proof.bound if vc_proof else None, vc_proof, fit=_fitted(scope, rows))
    with schedule.turn():
        closed_form = closed_form_of(scope.bounding_form) if scope.hypotheses.takes_generic_points else None
        return replace(result, closed_form=closed_form or (scope.theorem.closed_form if scope.theorem else None))
    return result


def _for_every(scope: ForEvery, max_n: int) -> Growth:
    sizes, theorem = range(1, max_n + 1), scope.theorem
    rows: list[SeriesRow] = []
    if theorem and (closed_form := theorem.closed_form):
        for values, n in product(scope.values(), sizes):
            check_time()
            count = closed_form.law.count(n, theorem.value(values))
            rows.append(SeriesRow(values, count, count, n))
        return Growth(scope, (), None, closed_form=closed_form, rows=tuple(rows))
    for values, found in scope.answers(partial(growth, max_n=max_n)):
        if found is None:
            rows += (SeriesRow(values, 1, 1 << n, n) for n in sizes)
        else:
            rows += (SeriesRow(values, row.lower, row.upper, row.n, found) for row in found.growth)
    return Growth(scope, (), None, rows=tuple(rows))


def _fitted(scope: Everywhere, rows: list[GrowthRow]) -> GrowthPolynomial | None:
    proved = [row.lower for row in takewhile(lambda row: row.proved, rows)]
    polynomial = None
    with schedule.turn():
        polynomial = fit(proved, scope.bounding_form if scope.hypotheses.takes_generic_points else None)
    if polynomial and all(row.lower <= polynomial.at(row.n) <= row.upper for row in rows[polynomial.start - 1 :]):
        return polynomial
    return None


def _show(points: Selection) -> str:
    return first_few(map(show_point, points) if isinstance(points, PointSet) else points, _MOST_POINTS_SHOWN, "; ")
