"""The VC dimension: the size of the largest shattered set, among given points or all, or for every d or k."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import cast

from shatterkit.errors import argument, for_caller
from shatterkit.families.shattered_sets import largest_shattered
from shatterkit.formulas.variables import Variable
from shatterkit.points.labels import all_labellings
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.closed_forms import as_printed
from shatterkit.proofs.constructions import Construction
from shatterkit.proofs.growth_polynomials import conjecture
from shatterkit.proofs.prover import Prover
from shatterkit.proofs.rules.finite_classes import by_logarithm
from shatterkit.proofs.steps import Step, by_search
from shatterkit.proofs.theorem_statements import Theorem
from shatterkit.questions.counts_and_listings import witness_table
from shatterkit.questions.for_every_value import ForEvery, SeriesRow, series_table
from shatterkit.questions.plain_witnesses import plain_witnesses
from shatterkit.questions.scopes import Everywhere, OnPoints, Selection
from shatterkit.records import record
from shatterkit.results import NumericResult, Report, ReportTable, Status
from shatterkit.routes.route import Witnesses
from shatterkit.runtime import schedule
from shatterkit.search.both_ends import SearchAndProof, efforts
from shatterkit.search.shattered_subsets import ProofAndExample, SubsetSearch
from shatterkit.wording import Paragraph, counted

_MOST_POINTS_WITH_WITNESSES = 6
_EXAMPLE_SIZE = 3
_MOST_COORDINATES_SHOWN = 200
_MOST_POINTS_WITH_TOTAL_IN_FULL = 20


@record
class Conjecture:
    formula: str
    start: int
    """The value of the option from which the rows follow it."""


@dataclass(frozen=True)
class VCDimension(NumericResult):
    """The answer of `vc_dimension`.

    Attributes
    ----------
    lower, upper : int or math.inf
        Proved bounds. `upper` is None where none is known.
    proved : bool
        Whether they meet, so that `lower` is the VC dimension.
    points : PointSet or tuple
        A shattered set of `lower` points; for a finite family, the names of its elements.
    indices : tuple of int or None
        Their places among the given points.
    witnesses : dict or None
        Parameters for each labelling of `points`, where they are few or were found by sampling.
    proof : Step or None
        Of the upper bound, unless it comes from going through the given points.
    construction : Construction or None
        Of shattered sets of every size.
    theorem : Theorem or None
        The theorem in d or k that gives the answer, if one does.
    formula : str or None
        For a class with open options, such as "2*d". It is a `conjecture` unless there is a `theorem`.
    conjecture : Conjecture or None
        A polynomial that the rows follow with values to spare.
    rows : tuple of SeriesRow
        For such a class, the `options`, `lower`, `upper` and `proved` of each value tried. The answer's own `lower`
        and `upper` are then None, and `proved` says that there is a theorem, or that every row of a range is proved.
    """

    scope: Everywhere | OnPoints | ForEvery
    lower: int | float | None
    upper: int | float | None
    proved: bool
    points: Selection = ()
    indices: tuple[int, ...] | None = None
    witnesses: Witnesses | None = None
    proof: Step | None = None
    construction: Construction | None = None
    theorem: Theorem | None = None
    formula: str | None = None
    conjecture: Conjecture | None = None
    rows: tuple[SeriesRow, ...] = ()

    def proved_number(self) -> int | float:
        if not self.proved:
            raise self.unproved()
        if self.lower is None:
            raise TypeError("this VC dimension is one for each value of an option; read `formula` or `rows`")
        return self.lower

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.proved else Status.UNDECIDED

    @property
    def headline(self) -> str:
        if isinstance(self.scope, ForEvery):
            return self._series_headline(self.scope)
        what = "VC dimension on these points" if isinstance(self.scope, OnPoints) else "VC dimension"
        if self.proved:
            return f"{what}: {self.lower}"
        upper = "with no upper bound known" if self.upper is None else f"and at most {self.upper}"
        return f"{what}: undecided. It is at least {self.lower}, {upper}."

    def _series_headline(self, scope: ForEvery) -> str:
        what = "VC dimension" if scope.points is None else "VC dimension on these points"
        if self.theorem:
            exception = f"; but {self.theorem.exception}" if self.theorem.exception else ""
            return f"{what}: {as_printed(self.theorem.formula)}, {scope.extent}{exception}."
        if scope.is_endless:
            return f"{what}: undecided {scope.extent}. No theorem here covers them all."
        remark = "" if self.proved else " (a range is undecided)"
        return f"{what} {scope.extent}: {', '.join(row.value for row in self.rows)}{remark}"

    def report(self) -> Report:
        yield self.headline
        if isinstance(self.scope, ForEvery):
            yield from self._series(self.scope)
        else:
            yield from self._both_halves(self.scope)

    def _series(self, scope: ForEvery) -> Report:
        if self.theorem:
            yield from self.theorem.argument()
        yield series_table(self.rows, "VC dimension")
        if self.conjecture:
            formula, start = as_printed(self.conjecture.formula), f"{scope.options[0]} >= {self.conjecture.start}"
            yield f"Conjecture, fitted to the table and not proved: it is {formula} for every {start}."

    def _both_halves(self, scope: Everywhere | OnPoints) -> Report:
        yield from self._subset(scope) if isinstance(scope, OnPoints) else self._example(scope)
        if self.theorem:
            yield from self.theorem.argument()
        elif self.proof:
            yield f"At most {self.upper}:"
            yield from (Paragraph(f"  {sentence}") for sentence in self.proof.sentences(scope.coordinates))
        elif self.upper is None and scope.bounding_form is None:
            yield "The class has no formula, so no rule can bound it from above."
        if not self.proved:
            larger = counted(len(self.points) + 1, "point")
            yield f"The search shattered no set of {larger}, which does not prove that there is none."

    def _subset(self, scope: OnPoints) -> Report:
        if self.indices:
            yield "This subset is shattered" + (", and no larger one is:" if self.proved else ":")
            yield ReportTable(("index", "point"), [(index, scope.show(index)) for index in self.indices])

    def _example(self, scope: Everywhere) -> Report:
        assert isinstance(self.points, PointSet)
        if self.construction:
            yield Paragraph(self.construction.reason)
        if not (n := len(self.points)):
            return
        opening = "For example" if self.construction else f"At least {n}"
        total = 1 << n if n <= _MOST_POINTS_WITH_TOTAL_IN_FULL else f"2^{n}"
        yield f"{opening}: the class gives {'both' if n == 1 else f'all {total}'} labellings of {counted(n, 'point')}."
        shown = max(2, _MOST_COORDINATES_SHOWN // self.points.dimension)
        whole = for_caller(python="`points`", command_line="--json")
        yield f"  {self.points[:shown]}" + (f"; and {n - shown:,} more, which {whole} lists" if n > shown else "")
        if self.witnesses and n <= _MOST_POINTS_WITH_WITNESSES:
            yield witness_table(self.witnesses)
        elif scope.formula:
            listing = for_caller(python="`listing`", command_line="`shatter list`")
            yield f"  ({listing} on these points, with {argument('witnesses', True)}, gives parameters for each.)"


def vc_dimension(scope: Everywhere | OnPoints | ForEvery) -> VCDimension:
    """Prove both halves, or give the bounds reached by the deadline."""
    if isinstance(scope, ForEvery):
        return _for_every(scope)
    return vc_on_points(scope) if isinstance(scope, OnPoints) else _illustrated(_everywhere(scope), scope)


def vc_ceiling(scope: OnPoints, points: PointSet) -> int | None:
    """A bound on some of the points that takes no search: their route's own, or else a theorem's for the class."""
    if (bound := scope.route.vc_bound(points)) is not None or (form := scope.bounding_form) is None:
        return bound
    prover = Prover(form)
    with schedule.turn(schedule.THEOREMS_ON_POINTS):
        prover.bound_dimension(below=len(points))
    return proof.bound if (proof := prover.known()) else None


def vc_on_points(scope: OnPoints, enough: int | None = None) -> VCDimension:
    """The search may stop once `enough` points are shattered."""
    proof = None
    if scope.listed is not None:
        lower, upper, indices = largest_shattered(scope.listed)
    else:
        prover = Prover(form) if (form := scope.bounding_form) else None
        search = SubsetSearch(scope.route, scope.points, prover, partial(_proof_and_example, scope))
        lower, upper, indices = search.largest_shattered(enough or len(scope.points))
        if lower < upper and (size := scope.hypotheses.size_in(scope.dimension)):
            upper = min(upper, size.bit_length() - 1)
        proof = search.proof if search.proof and search.proof.bound == upper else None
    indices = tuple(sorted(indices))
    return VCDimension(scope, lower, upper, lower == upper, scope.select(indices), indices, proof=proof)


def _proof_and_example(scope: OnPoints) -> ProofAndExample:
    if (wider := scope.everywhere()) is None:
        return None, None
    found = _everywhere(wider)
    return found.proof, cast(PointSet, found.points)


def _everywhere(scope: Everywhere) -> VCDimension:
    if scope.theorem and scope.theorem.value({}) > _MOST_POINTS_WITH_WITNESSES:
        return _by_theorem(scope, scope.theorem)
    if (unplaced := scope.construction()) and (construction := unplaced.placed_somewhere(scope.dimension)):
        points = construction.points(_EXAMPLE_SIZE, scope.dimension)
        return VCDimension(scope, math.inf, math.inf, True, points, construction=construction)
    if finite := scope.on_domain():
        found = vc_on_points(finite)
        return replace(found, scope=scope, indices=None, proof=proof_on_domain(scope, finite, int(found.upper or 0)))
    both = SearchAndProof(scope.hypotheses, scope.dimension)
    with schedule.turn(schedule.SEARCH_AND_PROOF):
        both.settle_dimension(efforts())
    with schedule.turn(schedule.TIDYING):
        both.search.tidy(both.lower)
    shattered, proof = both.search.shattered, both.proof()
    lower, upper = len(shattered.points), proof.bound if proof else None
    return VCDimension(scope, lower, upper, lower == upper, shattered.points, None, shattered.witnesses, proof)


def proof_on_domain(scope: Everywhere, finite: OnPoints, bound: int) -> Step:
    """Of the VC dimension that a search found among finitely many points. An argument is told where one reaches it."""
    theorem, size, n = scope.theorem, scope.hypotheses.size_in(scope.dimension), len(finite.points)
    argument = ""
    if bound == n:
        argument = f"The class is defined on {counted(n, 'point')} only."
    elif theorem and theorem.value({}) == bound:
        argument = theorem.at_most_here
    elif size and size.bit_length() - 1 == bound:
        argument = f"There are at most {counted(size, 'hypothesis', 'hypotheses')}. {by_logarithm(size)}"
    return by_search(bound, n, argument)


def _by_theorem(scope: Everywhere, theorem: Theorem) -> VCDimension:
    """A rule's proof is kept too, if there is one, since a certificate can then do without the theorem."""
    value, proof = theorem.value({}), None
    with schedule.turn(schedule.THEOREMS_ON_POINTS):
        proof = Prover(form).best() if (form := scope.bounding_form) else None
    proof = proof if proof and proof.bound == value else None
    return VCDimension(scope, value, value, True, theorem.shattered({}), proof=proof, theorem=theorem)


def _for_every(scope: ForEvery) -> VCDimension:
    if theorem := scope.theorem:
        rows = tuple(SeriesRow(values, theorem.value(values), theorem.value(values)) for values in scope.values())
        return VCDimension(scope, None, None, True, theorem=theorem, formula=theorem.formula, rows=rows)
    rows = tuple(
        SeriesRow(values, found.lower or 0, found.upper, answer=found) if found else SeriesRow(values, 0, None)
        for values, found in scope.answers(vc_dimension)
    )
    is_proved, guess = not scope.is_endless and all(row.proved for row in rows), _conjecture(scope, rows)
    # Beside `proved`, a guess would pass for a theorem.
    formula = guess.formula if guess and not is_proved else None
    return VCDimension(scope, None, None, is_proved, formula=formula, conjecture=guess, rows=rows)


def _conjecture(scope: ForEvery, rows: tuple[SeriesRow, ...]) -> Conjecture | None:
    """Only the first value may be an exception. A dimension that rises in steps would otherwise seem to stand still."""
    if len(scope.options) > 1 or scope.points is not None:
        return None
    option, variable = scope.options[0], Variable(scope.options[0])
    if (first := rows[0].options[option]) > scope.least(option) + 1:
        return None
    proved = [int(row.lower) for row in takewhile(lambda row: row.proved and row.lower < math.inf, rows)]
    if (found := conjecture(proved, first, variable)) is None or found[1] > first + 1:
        return None
    polynomial, start = found
    for row in rows[start - first :]:
        value = polynomial.substitute({variable: Fraction(row.options[option])}).constant
        if value < row.lower or (row.upper is not None and value > row.upper):
            return None
    return Conjecture(str(polynomial), start)


def _illustrated(result: VCDimension, scope: Everywhere) -> VCDimension:
    """With plain witnesses, if the set is small and time allows."""
    points = result.points
    assert isinstance(points, PointSet)
    if 0 < len(points) <= _MOST_POINTS_WITH_WITNESSES:
        with schedule.turn():
            witnesses = result.witnesses or scope.route.witnesses(points, all_labellings(len(points)))
            return replace(result, witnesses=plain_witnesses(scope.formula, points, witnesses))
    return result
