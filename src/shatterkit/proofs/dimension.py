"""The VC dimension over all point sets."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from shatterkit.classes.instance import Instance
from shatterkit.errors import LimitError, Undecided
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.attempt import SEARCHING_SHARE, Attempt, efforts
from shatterkit.proofs.finite import ceiling, domain_step, on_domain
from shatterkit.proofs.steps import Step
from shatterkit.proofs.subject import coordinates_of, form_of, trusted
from shatterkit.proofs.unbounded import Construction, find_construction
from shatterkit.questions.dichotomies import Witnesses, find_witnesses, witness_table
from shatterkit.questions.realization import all_labellings
from shatterkit.questions.vc import VCDimension, vc_on_points
from shatterkit.results import Report
from shatterkit.runtime.work import share_of_time
from shatterkit.wording import counted

MOST_POINTS_WITH_WITNESSES = 6
_EXAMPLE_SIZE = 3
_MOST_COORDINATES_SHOWN = 200


@dataclass(frozen=True)
class Dimension(VCDimension):
    """`witnesses` give parameters for each labelling of `points`, where they are few or were found by sampling."""

    points: PointSet
    witnesses: Witnesses | None = None
    proof: Step | None = None
    """Of the upper bound."""
    construction: Construction | None = None
    """Of shattered sets of every size."""

    def report(self) -> Report:
        yield self.headline("VC dimension")
        n = len(self.points)
        if self.construction:
            yield self.construction.reason
        if n:
            opening = "For example" if self.construction else f"At least {n}"
            total = f"2^{n}" if n > 20 else 1 << n
            yield f"{opening}: the class gives all {total} labellings of {counted(n, 'point')}."
            yield f"  {_abridged(self.points)}"
        if self.witnesses and 0 < n <= MOST_POINTS_WITH_WITNESSES:
            yield witness_table(self.witnesses)
        elif n and self.instance.hypotheses.formula_in(self.instance.dimension):
            yield "  (`shatter list` on these points, with --witnesses, gives parameters for each.)"
        if self.proof:
            yield f"At most {self.upper}:"
            yield from (f"  {sentence}" for sentence in self.proof.sentences(coordinates_of(self.instance)))
        elif not self.construction and form_of(self.instance) is None:
            yield "The class has no formula, so no rule can bound it from above."
        if not self.proved:
            yield f"The search shattered no set of {counted(n + 1, 'point')}, which does not prove that there is none."


def _abridged(points: PointSet) -> str:
    shown = max(2, _MOST_COORDINATES_SHOWN // points.dimension)
    rest = f"; and {len(points) - shown:,} more, which --json lists" if len(points) > shown else ""
    return f"{points.take(range(min(shown, len(points))))}{rest}"


def vc_everywhere(instance: Instance) -> Dimension:
    """Prove both halves, or give the bounds reached by the deadline."""
    if construction := find_construction(instance):
        points = construction.points(_EXAMPLE_SIZE, instance.dimension)
        return _illustrated(Dimension(instance, math.inf, math.inf, True, points, construction=construction))
    if finite := on_domain(instance):
        found = vc_on_points(finite, ceiling(instance))
        proof = domain_step(int(found.upper or 0), finite.points)
        points = finite.points.take(found.indices)
        return _illustrated(Dimension(instance, found.lower, found.upper, found.proved, points, proof=proof))
    attempt = Attempt(instance)
    with suppress(Undecided), share_of_time(SEARCHING_SHARE):
        attempt.settle_dimension(efforts())
    with suppress(Undecided):
        attempt.search.tidy(attempt.lower)
    (points, _, witnesses, _), step = attempt.search.shattered, attempt.proof(0)
    lower, upper = len(points), step.bound if step else None
    return _illustrated(Dimension(instance, lower, upper, lower == upper, points, witnesses, step))


def _illustrated(result: Dimension) -> Dimension:
    """With witnesses, if the set is small and time allows."""
    n = len(result.points)
    if result.witnesses is None and 0 < n <= MOST_POINTS_WITH_WITNESSES:
        with suppress(Undecided, LimitError):
            found = find_witnesses(trusted(result.instance), result.points, all_labellings(n))
            return replace(result, witnesses=found)
    return result
