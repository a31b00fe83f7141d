"""The growth function over all point sets."""

from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import groupby, islice, takewhile
from typing import Any

from shatterkit.classes.instance import Instance
from shatterkit.errors import LimitError, OutOfTime, Undecided
from shatterkit.points.pointset import PointSet, check_size
from shatterkit.proofs.attempt import SEARCHING_SHARE, Attempt, efforts
from shatterkit.proofs.finite import ceiling, domain_step, on_domain
from shatterkit.proofs.lower import MAX_SEARCHED_POINTS, Specimen
from shatterkit.proofs.polynomials import Fit, fit
from shatterkit.proofs.rules import AIMED_GROWTH_RULES, OPEN_ENDED
from shatterkit.proofs.steps import Step
from shatterkit.proofs.subject import coordinates_of, form_of, takes_any_points
from shatterkit.proofs.unbounded import Construction, find_construction
from shatterkit.questions.dichotomies import Witnesses
from shatterkit.questions.growth import Growth, GrowthRow, check_max_n, growth_on_points
from shatterkit.results import Report, to_json
from shatterkit.runtime.work import progress, share_of_time


@dataclass(frozen=True)
class ProvedRow(GrowthRow):
    """`proof` is of the upper bound. Without one, the bound is 2ⁿ."""

    points: PointSet
    proof: Step | None = None
    witnesses: Witnesses | None = None
    """Kept for the certificate, where they were found by sampling."""

    def to_json(self) -> dict[str, Any]:
        return {field.name: to_json(getattr(self, field.name)) for field in fields(self) if field.name != "witnesses"}


@dataclass(frozen=True)
class GrowthFunction(Growth):
    growth: tuple[ProvedRow, ...]
    vc_proof: Step | None = None
    """Of `vc_bound`."""
    construction: Construction | None = None
    fit: Fit | None = None

    def report(self) -> Report:
        yield from super().report()
        if self.fit:
            yield str(self.fit)
        if self.construction:
            yield self.construction.reason
        told: set[str] = set()
        for _, group in groupby((row for row in self.growth if row.upper < 1 << row.n), _rule):
            first, *rest = group
            last = rest[-1] if rest else first
            if proof := last.proof:
                yield f"Upper bound for n = {first.n}" + f" to {last.n}" * bool(rest) + ":"
                sentences = proof.sentences(coordinates_of(self.instance))
                yield from (
                    f"  {sentence}" for sentence in sentences if sentence not in told or sentence == sentences[-1]
                )
                told.update(sentences)


def _rule(row: ProvedRow) -> str | None:
    return row.proof.rule if row.proof else None


def growth_everywhere(instance: Instance, max_n: int) -> GrowthFunction:
    """Prove each value from 1 to `max_n`, or give the bounds reached by the deadline."""
    check_max_n(max_n)
    check_size(max_n * (max_n + 1) // 2, instance.dimension, "the table of best points")
    sizes = range(1, max_n + 1)
    if construction := find_construction(instance):
        points = construction.points(max_n, instance.dimension)
        rows = tuple(ProvedRow(n, 1 << n, 1 << n, True, points.take(range(n))) for n in sizes)
        return GrowthFunction(instance, rows, None, construction=construction)
    if finite := on_domain(instance):
        return _on_domain(instance, finite, max_n)
    attempt = Attempt(instance)
    with suppress(Undecided), share_of_time(SEARCHING_SHARE):
        _settle(attempt, sizes)
    with suppress(Undecided):
        for n in [n for n in attempt.search.best if n <= min(max_n, MAX_SEARCHED_POINTS)]:
            attempt.search.tidy(n)
    vc_proof = attempt.proof(0)
    rows = _rows(attempt, sizes)
    proved = [row.lower for row in takewhile(lambda row: row.proved, rows)]
    fitted = None
    with suppress(Undecided):
        fitted = fit(proved, form_of(instance) if takes_any_points(instance.hypotheses) else None)
    if fitted and any(_refutes(row, fitted) for row in rows[fitted.start - 1 :]):
        fitted = None
    return GrowthFunction(instance, rows, vc_proof.bound if vc_proof else None, vc_proof, fit=fitted)


def _refutes(row: ProvedRow, fitted: Fit) -> bool:
    return not row.lower <= fitted.polynomial.substitute({"n": row.n}).constant <= row.upper


def _on_domain(instance: Instance, finite: Instance, max_n: int) -> GrowthFunction:
    """Past the size of the domain, points must repeat and the count stands still."""
    found, domain = growth_on_points(finite, max_n, ceiling(instance)), finite.points
    rows = []
    for n in range(1, max_n + 1):
        row = found.growth[min(n, len(domain)) - 1]
        assert isinstance(row.points, PointSet)
        points = Specimen(row.points, row.lower).resized(n, row.lower).points
        rows.append(ProvedRow(n, row.lower, row.upper, row.proved, points, domain_step(row.upper, domain)))
    return GrowthFunction(instance, tuple(rows), found.vc_bound, domain_step(found.vc_bound or 0, domain))


def _upper(attempt: Attempt, n: int) -> int:
    step = attempt.proof(n)
    return step.bound if step else 1 << n


def _settle(attempt: Attempt, sizes: range) -> None:
    search = attempt.search
    with suppress(Undecided), share_of_time(1 / 4):
        attempt.settle_dimension(islice(efforts(), 1), enough=len(sizes))
    for effort in efforts():
        if attempt.prover:
            with suppress(LimitError):
                attempt.prover.tabulate(sizes)
        is_laid_out = False
        with suppress(OutOfTime), share_of_time(1 / 2), progress("rows", len(sizes)) as advance:
            for n in sizes:
                search.try_layouts(n, _upper(attempt, n), all_or_nothing=n <= attempt.lower)
                advance(1)
            is_laid_out = True
        if not (unsettled := [n for n in sizes if search.count(n) < _upper(attempt, n)]):
            break
        stuck: set[str] = set()
        for n in unsettled:
            _settle_row(attempt, n, effort, stuck)
        if is_laid_out and min(unsettled) > MAX_SEARCHED_POINTS and not attempt.was_cut_short:
            break


def _settle_row(attempt: Attempt, n: int, effort: int, stuck: set[str]) -> None:
    """A rule that is `stuck` has failed to finish on fewer points in this round."""
    search = attempt.search
    for name in AIMED_GROWTH_RULES:
        if name in OPEN_ENDED:
            search.improve(n, _upper(attempt, n), effort)
        most = search.count(n)
        while name not in stuck and most < _upper(attempt, n):
            if not attempt.aim(name, n, most, effort):
                stuck.add(name)
            most = max(most + 1, search.count(n))


def _rows(attempt: Attempt, sizes: range) -> tuple[ProvedRow, ...]:
    """A size that the search did not reach borrows from a smaller set, or from part of a shattered one."""
    rows, search, shattered = [], attempt.search, attempt.search.shattered
    best = Specimen(PointSet.of([[1] * search.dimension]), 0)
    for n in sizes:
        if search.count(n) >= max(best.labellings, 1 << min(n, len(shattered.points))):
            best = search.best[n]
        elif n <= len(shattered.points):
            best = shattered.resized(n, 1 << n)
        else:
            best = best.resized(n, best.labellings)
        upper = _upper(attempt, n)
        proof = attempt.proof(n) if upper < 1 << n else None
        rows.append(ProvedRow(n, best.labellings, upper, best.labellings == upper, best.points, proof, best.witnesses))
    return tuple(rows)
