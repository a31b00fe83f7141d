"""The checks that a certificate is made of. Each raises `Invalid`, or notes what its claim rests on."""

import json
from collections.abc import Sequence
from functools import cached_property

from shatterkit.certificates import CONSTRUCTION, THEOREM, plain_step
from shatterkit.certificates.certificate_reader import JsonObject, indices, labelling
from shatterkit.certificates.proof_replay import ProofReplay
from shatterkit.certificates.rational_checks import Invalid, check_in_hull, check_witness, require
from shatterkit.errors import Undecided, argument
from shatterkit.exact.irrationals import rational
from shatterkit.formulas.conditions import ALWAYS, Atom
from shatterkit.formulas.expansion import expanded_if_few
from shatterkit.formulas.expressions import TRUE
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.labels import as_labels
from shatterkit.points.pointset import Point, PointSet
from shatterkit.proofs.goals import Size
from shatterkit.proofs.steps import FINITE_DOMAIN, Step
from shatterkit.proofs.theorem_statements import Theorem
from shatterkit.questions.growth_function import growth
from shatterkit.questions.scopes import Everywhere, OnPoints
from shatterkit.questions.vc import vc_dimension
from shatterkit.records import record
from shatterkit.runtime import schedule
from shatterkit.runtime.work import check_time, in_time
from shatterkit.wording import counted, shortened, show_count

FRACTIONS = "fractions alone"
RULE = "rules, their premises checked"


@record
class CheckMade:
    claim: str
    rests_on: str


def by_arithmetic(points: PointSet) -> str:
    return FRACTIONS if points.is_rational else "exact arithmetic with roots"


def by_theorem(theorem: Theorem) -> str:
    return f"the theorem on {theorem.name}, the class's shape checked"


def check_overlap(overlap: JsonObject, points: PointSet, plus: Sequence[int], minus: Sequence[int]) -> None:
    overlap.holds_only("point", "plus", "minus")
    exact, point = list(points), overlap.point("point", points.dimension)
    check_in_hull(point, overlap.weights("plus"), exact, plus)
    check_in_hull(point, overlap.weights("minus"), exact, minus)


class ClaimChecker:
    """For the certificates that are about a class."""

    def __init__(self, scope: Everywhere | OnPoints, formula: Formula | None, checks: list[CheckMade]) -> None:
        self.scope, self.formula, self.checks = scope, formula, checks
        self.proofs: list[Step] = []
        """As they were replayed."""
        self._replay = ProofReplay()
        self._searched: dict[Size, tuple[int, int]] = {}

    def passed(self, claim: str, rests_on: str) -> None:
        self.checks.append(CheckMade(claim, rests_on))

    @property
    def rerun(self) -> str:
        return f"exact search, run again ({self.scope.route.method})"

    @property
    def given(self) -> PointSet:
        if not isinstance(self.scope, OnPoints):
            raise Invalid("there are no points")
        return self.scope.points

    @cached_property
    def _domain(self) -> set[Point] | None:
        return set(self.scope.points) if isinstance(self.scope, OnPoints) else None

    def points(self, stated: JsonObject) -> PointSet:
        """Points that the question allows."""
        points = stated.points("points", self.scope.dimension)
        require(self._domain is None or self._domain.issuperset(points), "a point is not among the given ones")
        self.scope.hypotheses.check(points)
        return points

    def gives(self, points: PointSet, labels: str, stated: JsonObject, key: str) -> str:
        """Check one labelling by the parameters under `key`, or else by solving. Says what that rests on."""
        check_time()
        if stated.has(key):
            if self.formula is None:
                raise Invalid("there are parameters, but no formula to put them in")
            parameters = stated.numbers(key)
            check_witness(self.formula, in_time(points, every=1), labels, parameters)
            # A proviso holds at every given point, and not just at those that a witness labels.
            if not self._proviso_binds or self.formula.allows(parameters, in_time(self.given, every=1)):
                return by_arithmetic(points)
        found = self.scope.route.witness(points, as_labels(labels, len(points)))
        require(found is not None, f"the class cannot give {shortened(labels)}")
        return self.rerun

    @cached_property
    def _proviso_binds(self) -> bool:
        scope = self.scope
        has_proviso = scope.formula is not None and scope.formula.proviso != TRUE
        return (
            has_proviso and isinstance(scope, OnPoints) and scope.hypotheses.formula_on(scope.points) != scope.formula
        )

    @property
    def _theorem(self) -> Theorem | None:
        return self.scope.theorem if isinstance(self.scope, Everywhere) else None

    def has_labellings(self, points: PointSet, count: int, stated: JsonObject) -> None:
        n, claim = len(points), f"{counted(len(points), 'point')} with {show_count(count)} labellings"
        if stated.has("witnesses"):
            witnesses = stated.part("witnesses")
            require(len(witnesses.fields) == count, f"{claim}: there are {len(witnesses.fields)} witnesses")
            means = {self.gives(points, labelling(labels, n), witnesses, labels) for labels in witnesses.fields}
            self.passed(claim, "; ".join(sorted(means, reverse=True)) or FRACTIONS)
        elif (theorem := self._theorem) and count == 1 << n and list(points) == list(theorem.shattered({})):
            self.passed(claim, by_theorem(theorem))
        else:
            route = self.scope.route
            holds = route.missing(points) is None if count == 1 << n else route.count(points) >= count
            require(holds, f"{claim}: they have fewer")
            self.passed(claim, self.rerun)

    def cannot_give(self, labels: str, conflict: JsonObject) -> None:
        """If some of the points cannot take their labels, neither can all of them."""
        conflict.holds_only("indices", "overlap")
        points = self.given
        chosen = indices(conflict.fields.get("indices"), len(points))
        claim = f"no hypothesis labels {counted(len(chosen), 'of the points', 'of the points')} so"
        if conflict.has("overlap"):
            plus, minus = ([index for index in chosen if labels[index] == sign] for sign in "+-")
            check_overlap(conflict.part("overlap"), points, plus, minus)
            self.passed("the hulls of the + and the - points meet", by_arithmetic(points))
            form = expanded_if_few(normal_form(self.formula)) if self.formula else None
            body = form.body if form else None
            if isinstance(body, Atom) and body.is_inequality and body.polynomial.degree(body.coordinates) <= 1:
                self.passed("both sides of every hypothesis are convex", RULE)
                return
        part = as_labels("".join(labels[index] for index in chosen), len(chosen))
        require(
            self.scope.route.realize(points.take(chosen), part) is None, "the points in conflict can take their labels"
        )
        self.passed(claim, self.rerun)

    def constructs(self, points: PointSet, stated: JsonObject, bound: int | str) -> bool:
        """Is the stated proof a construction? If so, check it, and that the points come from it."""
        if not stated.has("proof") or (proof := stated.part("proof")).get("rule", str) != CONSTRUCTION:
            return False
        found = self.scope.construction() if isinstance(self.scope, Everywhere) else None
        evidence = proof.part("evidence")
        if found and found.demand != ALWAYS:
            require(evidence.has("centre"), "the class has no such construction")
            parameters = {name: rational(value) for name, value in evidence.numbers("parameters").items()}
            found = found.placed(evidence.point("centre", self.scope.dimension), parameters)
        if found is None or not _is_plain(proof, CONSTRUCTION, bound, **found.to_json()):
            raise Invalid("the class has no such construction")
        require(len(points) and found.shatters(points), "the construction has other points")
        require(not stated.has("witnesses"), "a construction has no witnesses")
        self.passed("sets of every size are shattered", f"the construction '{found.name}'")
        return True

    def at_most(self, size: Size, bound: int, proof: JsonObject, rows: int = 0) -> None:
        """The number of labellings of so many points, in a table of so many `rows`; or else the VC dimension."""
        claim = f"VC dimension at most {bound}"
        if size is not None:
            claim = f"{counted(size, 'point')} with at most {show_count(bound)} labellings"
        require(proof.count("bound") == bound, f"{claim}: the proof is of another bound")
        rule = proof.get("rule", str)
        if rule == FINITE_DOMAIN:
            require(_is_plain(proof, FINITE_DOMAIN, bound), "a search has no evidence and no premises")
            self._search_again(size, bound, rows, claim)
            return
        if rule == THEOREM:
            theorem = self._theorem if size is None else None
            if not theorem or not _is_plain(proof, THEOREM, theorem.value({}), name=theorem.name):
                raise Invalid(f"{claim}: no such theorem covers the class")
            self.passed(claim, by_theorem(theorem))
            return
        if (form := normal_form(self.formula) if self.formula else self.scope.bounding_form) is None:
            raise Invalid("the class has no formula for a rule to reason about")
        step = self._replay.step(form, size, proof)
        self.proofs.append(step)
        rules = ", ".join(dict.fromkeys(each.rule for each in step.walk()))
        self.passed(claim, "; ".join([*step.searches(), f"{RULE} ({rules})"]))

    @cached_property
    def _finite(self) -> OnPoints:
        if (finite := self.scope if isinstance(self.scope, OnPoints) else self.scope.on_domain()) is None:
            raise Invalid("the class is not confined to finitely many points")
        return finite

    def _search_again(self, size: Size, bound: int, rows: int, claim: str) -> None:
        n = len(self._finite.points)
        size = size and min(size, n)
        # A bound that was left undecided is confirmed long before the search would end.
        for allowance in (schedule.FIRST_LOOK_AT_A_BOUND, schedule.THE_REST):
            if size not in self._searched or self._searched[size][0] <= bound < self._searched[size][1]:
                with schedule.within(allowance):
                    self._searched |= _bounds_on(self._finite, rows)
        lower, upper = self._searched[size]
        require(lower <= bound, f"{claim}: the search finds {lower}")
        if upper > bound:
            raise Undecided(f"ran out of time before confirming {claim}; raise {argument('timeout')}")
        self.passed(claim, f"exhaustive search of {counted(n, 'point')}, run again")


def _is_plain(proof: JsonObject, rule: str, bound: object, **evidence: object) -> bool:
    """Is it just this `plain_step`? They are compared as JSON, in which 1 is neither 1.0 nor true."""
    return json.dumps(proof.fields, sort_keys=True) == json.dumps(plain_step(rule, bound, **evidence), sort_keys=True)


def _bounds_on(finite: OnPoints, rows: int) -> dict[Size, tuple[int, int]]:
    """For each row of a table of growth; or, with no rows, for the VC dimension."""
    if rows:
        return {row.n: (row.lower, row.upper) for row in growth(finite, rows).growth}
    found = vc_dimension(finite)
    return {None: (int(found.lower or 0), int(found.upper or 0))}
