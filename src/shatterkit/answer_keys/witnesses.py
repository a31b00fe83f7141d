"""The points that a claim about a VC dimension says are shattered."""

import math
from collections.abc import Iterable, Sequence

from shatterkit.answer_keys.posed_questions import PosedQuestion
from shatterkit.answer_keys.verdicts import ClaimedValue, Judgement, ProvedRange, Verdict
from shatterkit.errors import InputError
from shatterkit.files.point_sources import PointsLike, as_points
from shatterkit.points.pointset import PointSet
from shatterkit.questions.realization import shatters
from shatterkit.questions.scopes import OnFamily, OnPoints, Scope, scope_of
from shatterkit.runtime import schedule
from shatterkit.wording import counted, quoted, show_point


def judge_witness(
    question: PosedQuestion, witness: PointsLike, claimed: Sequence[ClaimedValue], most: float = math.inf
) -> Judgement:
    """Right if the points are shattered, and as many as are claimed. No more than `most` can be."""
    hypotheses, given = question.arguments["hypotheses"], question.arguments.get("points")
    scope = scope_of(hypotheses, given or (witness if question.series() else None))
    points = _read(witness, scope)
    if fault := _misplaced(points, scope):
        return Judgement(Verdict.WRONG, fault)
    size, at = counted(len(points), "point"), scope.hypotheses.options_in(scope.dimension)
    if isinstance(scope, OnPoints):
        at["n"] = len(scope.points)
    for value in claimed:
        asks_for_points = value.relation not in ("<", "<=") and not value.is_infinite
        if asks_for_points and value.verdict(ProvedRange(0, len(points)), at) == Verdict.WRONG:
            return Judgement(Verdict.WRONG, f"the witness has only {size}")
    if len(points) > most:
        return Judgement(Verdict.WRONG, f"the witness has {size}, and no {len(points)} are shattered")
    with schedule.within(schedule.A_WITNESS):
        missing = shatters(OnPoints(scope.hypotheses, scope.dimension, points)).missing
    if missing is not None:
        return Judgement(Verdict.WRONG, f"the witness is not shattered: the class cannot give {missing}")
    return Judgement(Verdict.RIGHT, f"the witness of {size} is shattered")


def _read(witness: PointsLike, scope: Scope) -> PointSet:
    if not isinstance(scope, OnFamily):
        return as_points(witness, on_line=scope.dimension == 1)
    names = list(map(str, scope.listed.names))
    if not isinstance(witness, Iterable):
        raise InputError(f"the witness must list elements of the family, not {quoted(witness)}")
    if strays := [name for name in witness if str(name) not in names]:
        raise InputError(f"the witness must list elements of the family, not {quoted(strays[0])}")
    return scope.points.take([names.index(str(name)) for name in witness])


def _misplaced(points: PointSet, scope: Scope) -> str | None:
    if len(points) and points.dimension != scope.dimension:
        return f"the witness lies in {counted(points.dimension, 'dimension')}, and the class in {scope.dimension}"
    if isinstance(scope, OnPoints) and (strays := set(points).difference(scope.points)):
        return f"the witness has the point {show_point(min(strays))}, which is not among those given"
    try:
        scope.hypotheses.check(points)
    except InputError as error:
        return f"the witness is outside the class's domain: {error}"
    return None
