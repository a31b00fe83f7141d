"""The checks that a certificate is made of. Each raises `Invalid`, or notes what its claim rests on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from shatterkit.classes.instance import Instance
from shatterkit.errors import Undecided
from shatterkit.formulas.conditions import ALWAYS, Atom
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.labels import as_labels
from shatterkit.points.pointset import Point, PointSet
from shatterkit.proofs.certificates import CONSTRUCTION, plain_step
from shatterkit.proofs.certificates.reading import Record, indices, labelling
from shatterkit.proofs.certificates.witnesses import Invalid, check_in_hull, check_witness, require
from shatterkit.proofs.finite import FINITE_DOMAIN, ceiling, on_domain
from shatterkit.proofs.rules import RESTS_ON
from shatterkit.proofs.steps import Step
from shatterkit.proofs.subject import form_of
from shatterkit.proofs.unbounded import unplaced_construction
from shatterkit.proofs.upper import MAX_COUNTED_DIMENSION, apply_rule
from shatterkit.questions.growth import growth_on_points
from shatterkit.questions.vc import vc_on_points
from shatterkit.runtime.work import check_time, limits
from shatterkit.wording import counted, quoted

FRACTIONS = "fractions alone"
RULE = "rules, their premises checked"
_MAX_PROOF_DEPTH = 100
_SECONDS_FOR_A_FIRST_LOOK = 1.0


@dataclass(frozen=True)
class Check:
    claim: str
    rests_on: str


def check_overlap(overlap: Record, points: PointSet, plus: Sequence[int], minus: Sequence[int]) -> None:
    overlap.holds_only("point", "plus", "minus")
    exact, point = list(points), overlap.point("point", points.dimension)
    check_in_hull(point, overlap.weights("plus"), exact, plus)
    check_in_hull(point, overlap.weights("minus"), exact, minus)


class Checker:
    """For the certificates that are about a class."""

    def __init__(self, instance: Instance, checks: list[Check], scripts: list[str]) -> None:
        self.instance, self.hypotheses, self.checks, self.scripts = instance, instance.hypotheses, checks, scripts
        self.formula = self.hypotheses.formula_in(instance.dimension)
        self._replayed: dict[tuple[NormalForm, int, str], Step] = {}
        self._searched: dict[int, tuple[int, int]] = {}

    @property
    def rerun(self) -> str:
        return f"exact search, run again ({self.hypotheses.method_in(self.instance.dimension)})"

    @cached_property
    def finite(self) -> Instance | None:
        return self.instance if self.instance.is_given else on_domain(self.instance)

    @cached_property
    def _domain(self) -> set[Point] | None:
        return set(self.instance.points) if self.instance.is_given else None

    def points(self, record: Record) -> PointSet:
        """Points that the question allows."""
        points = record.points("points", self.instance.dimension)
        require(self._domain is None or self._domain.issuperset(points), "a point is not among the given ones")
        self.hypotheses.check(points)
        return points

    def gives(self, points: PointSet, labels: str, record: Record, key: str) -> str:
        """Check one labelling by the parameters under `key`, or else by solving. Says what that rests on."""
        check_time()
        if not record.has(key):
            found = self.hypotheses.witness(points, as_labels(labels, len(points)))
            require(found is not None, f"the class cannot give {labels[:40]}")
            return self.rerun
        if self.formula is None:
            raise Invalid("there are parameters, but no formula to put them in")
        check_witness(self.formula, _watched(points), labels, record.numbers(key))
        return FRACTIONS

    def has_labellings(self, points: PointSet, count: int, record: Record) -> None:
        n, claim = len(points), f"{counted(len(points), 'point')} with {_amount(count)} labellings"
        if record.has("witnesses"):
            witnesses = record.record("witnesses")
            require(len(witnesses.fields) == count, f"{claim}: there are {len(witnesses.fields)} witnesses")
            means = {self.gives(points, labelling(labels, n), witnesses, labels) for labels in witnesses.fields}
            self.checks.append(Check(claim, "; ".join(sorted(means, reverse=True)) or FRACTIONS))
        else:
            holds = (
                self.hypotheses.missing(points) is None if count == 1 << n else self.hypotheses.count(points) >= count
            )
            require(holds, f"{claim}: they have fewer")
            self.checks.append(Check(claim, self.rerun))

    def cannot_give(self, labels: str, conflict: Record) -> None:
        """If some of the points cannot take their labels, neither can all of them."""
        conflict.holds_only("indices", "overlap")
        points = self.instance.points
        chosen = indices(conflict.fields.get("indices"), len(points))
        claim = f"no hypothesis labels {counted(len(chosen), 'of the points', 'of the points')} so"
        if conflict.has("overlap"):
            check_overlap(conflict.record("overlap"), points, *([i for i in chosen if labels[i] == s] for s in "+-"))
            self.checks.append(Check("the hulls of the + and the - points meet", FRACTIONS))
            body = form.body if self.formula and (form := form_of(self.instance)) else None
            if isinstance(body, Atom) and body.is_inequality and body.polynomial.degree(body.coordinates) <= 1:
                self.checks.append(Check("both sides of every hypothesis are convex", RULE))
                return
        part = as_labels("".join(labels[index] for index in chosen), len(chosen))
        require(
            self.hypotheses.realize(points.take(chosen), part) is None, "the points in conflict can take their labels"
        )
        self.checks.append(Check(claim, self.rerun))

    def constructs(self, points: PointSet, record: Record, bound: int | str) -> bool:
        """Is the record's proof a construction? If so, check it, and that the points come from it."""
        if not record.has("proof") or (proof := record.record("proof")).get("rule", str) != CONSTRUCTION:
            return False
        found, evidence = unplaced_construction(self.instance), proof.record("evidence")
        if found and found.room != ALWAYS:
            require(evidence.has("centre"), "the class has no such construction")
            found = found.placed(evidence.point("centre", self.instance.dimension), evidence.numbers("parameters"))
        if found is None or not _is_same(proof.fields, plain_step(CONSTRUCTION, bound, **found.to_json())):
            raise Invalid("the class has no such construction")
        require(len(points) and found.shatters(points), "the construction has other points")
        require(not record.has("witnesses"), "a construction has no witnesses")
        self.checks.append(Check("sets of every size are shattered", f"the construction '{found.name}'"))
        return True

    def at_most(self, n: int, bound: int, proof: Record, rows: int = 0) -> None:
        """For n points the number of labellings, or for n = 0 the VC dimension. A table has so many `rows`."""
        claim = (
            f"{counted(n, 'point')} with at most {_amount(bound)} labellings" if n else f"VC dimension at most {bound}"
        )
        require(proof.count("bound") == bound, f"{claim}: the proof is of another bound")
        if proof.get("rule", str) == FINITE_DOMAIN:
            require(
                _is_same(proof.fields, plain_step(FINITE_DOMAIN, bound)), "a search has no evidence and no premises"
            )
            self._search_again(n, bound, rows, claim)
            return
        if (form := form_of(self.instance)) is None:
            raise Invalid("the class has no formula for a rule to reason about")
        steps = list(self._replay(form, n, proof, 0).walk())
        self.scripts += [step.finding.smtlib for step in steps if step.finding.smtlib]
        rules = dict.fromkeys(step.rule for step in steps)
        searches = [RESTS_ON[rule] for rule in rules if rule in RESTS_ON]
        self.checks.append(Check(claim, "; ".join([*searches, f"{RULE} ({', '.join(rules)})"])))

    def _search_again(self, n: int, bound: int, rows: int, claim: str) -> None:
        if (finite := self.finite) is None:
            raise Invalid("the class is not confined to finitely many points")
        n = n and min(n, len(finite.points))
        # A bound that was left undecided is confirmed long before the search would end.
        for seconds in (_SECONDS_FOR_A_FIRST_LOOK, None):
            if n not in self._searched or self._searched[n][0] <= bound < self._searched[n][1]:
                with limits(seconds):
                    self._searched |= _bounds_on(finite, rows, ceiling(self.instance))
        lower, upper = self._searched[n]
        require(lower <= bound, f"{claim}: the search finds {lower}")
        if upper > bound:
            raise Undecided(f"ran out of time before confirming {claim}; raise --timeout")
        self.checks.append(Check(claim, f"exhaustive search of {counted(len(finite.points), 'point')}, run again"))

    def _replay(self, form: NormalForm, n: int, proof: Record, depth: int) -> Step:
        """Apply the rule that is named to the form that it is asked about, with the premises that are listed."""
        key = form, n, json.dumps(proof.fields)
        if key not in self._replayed:
            require(depth < _MAX_PROOF_DEPTH and n <= 2 * MAX_COUNTED_DIMENSION, "the proof is too large")
            name, bound, evidence = proof.get("rule", str), proof.count("bound"), proof.get("evidence", dict)
            listed = iter(proof.get("premises", list))

            def premise(other: NormalForm, size: int) -> Step:
                return self._replay(other, size, Record(next(listed, None)), depth + 1)

            step, rule = apply_rule(name, form, n, premise, bound, evidence), f"the rule {quoted(name)}"
            if step is None:
                raise Invalid(f"{rule} does not give its bound here")
            require(step.bound == bound, f"{rule} gives the bound {_amount(step.bound)}, not {_amount(bound)}")
            require(_is_same(step.to_json(), proof.fields), f"{rule} gives other evidence")
            self._replayed[key] = step
        return self._replayed[key]


def _is_same(first: object, second: object) -> bool:
    """As JSON, in which 1 is neither 1.0 nor true."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _watched(points: PointSet) -> Iterator[Point]:
    for point in points:
        check_time()
        yield point


def _bounds_on(finite: Instance, rows: int, most: int | None) -> dict[int, tuple[int, int]]:
    """For each row of a table of growth; or, with no rows, for the VC dimension."""
    if rows:
        return {row.n: (row.lower, row.upper) for row in growth_on_points(finite, rows, most).growth}
    found = vc_on_points(finite, most)
    return {0: (int(found.lower), int(found.upper or 0))}


def _amount(count: int) -> str:
    return str(count) if count < 10**15 else f"{'' if count.bit_count() == 1 else 'over '}2^{count.bit_length() - 1}"
