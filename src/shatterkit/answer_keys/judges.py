"""How each kind of result is held against a claimed answer."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from shatterkit.answer_keys.reading.answer_forms import Region
from shatterkit.answer_keys.reading.truths import truth_of
from shatterkit.answer_keys.stated_regions import is_in_class, sides_of
from shatterkit.answer_keys.verdicts import ClaimedValue, Judgement, ProvedRange, Verdict, all_of_them, judge_truth
from shatterkit.errors import InputError, Undecided, unknown
from shatterkit.files.point_sources import as_points
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.learning.bounds.bound_evaluation import BoundValue, SampleSize
from shatterkit.learning.erm import LeastRisk
from shatterkit.learning.rademacher.rademacher_result import Rademacher
from shatterkit.points.labels import as_labels, show_labels
from shatterkit.points.numbers import as_exact
from shatterkit.points.pointset import PointSet
from shatterkit.questions.counts_and_listings import Listing
from shatterkit.questions.realization import Realization
from shatterkit.questions.scopes import OnPoints
from shatterkit.questions.vc import VCDimension
from shatterkit.records import record
from shatterkit.results import Result, Status
from shatterkit.separability.radon import Radon, radon
from shatterkit.wording import counted, quoted, rounded_up, show_point


@record
class ClaimContext:
    """What an answer is about."""

    at: Mapping[str, int]
    """The values of the variables, in the result that is judged."""
    open_variables: tuple[str, ...] = ()
    """Those that the answer names and the class leaves open, so that it speaks of all their values."""
    min_n: int = 1


Judge = Callable[[Any, object, ClaimContext], Judgement]
"""From its own type of result, and the claimed answer."""

_NOT_ALLOWED = Judgement(Verdict.WRONG, "the class does not allow this hypothesis")


@record
class ByFields:
    """Judges by the result's fields. A table of answers names them; a lone answer means the first of its type."""

    wording: Mapping[str, str]
    """For each field; a truth has {} where "not " may go."""

    def __call__(self, result: Result, answer: object, context: ClaimContext) -> Judgement:
        if not isinstance(answer, dict):
            truths = [name for name in self.wording if isinstance(getattr(result, name), bool)]
            answer = {truths[0] if truths and isinstance(answer, bool) else next(iter(self.wording)): answer}
        judgements = []
        for name, part in answer.items():
            if name not in self.wording:
                raise unknown("part of the answer,", name, self.wording)
            judgements.append(self.judge_field(result, name, part, context))
        return all_of_them(judgements)

    def judge_field(self, result: Result, name: str, answer: object, context: ClaimContext) -> Judgement:
        value, what = getattr(result, name), self.wording[name]
        if value is None and result.status == Status.UNDECIDED:
            raise Undecided(f"{what.format('')} could not be settled in the time and memory allowed")
        if isinstance(value, bool):
            said = truth_of(answer) if isinstance(answer, str) else None
            return judge_truth(answer if said is None else said, value, what.format("" if value else "not "))
        if isinstance(result, BoundValue):
            return _bound(result, ClaimedValue(answer), what, context)
        proved = ProvedRange.of(value)
        if isinstance(result, SampleSize):
            proved = proved._replace(may_be_rounded=True)
        return ClaimedValue(answer).judge(what, proved, context.at)


def _bound(result: BoundValue, claimed: ClaimedValue, what: str, context: ClaimContext) -> Judgement:
    """The figure that `shatter bound` prints is right too, though it is rounded up and not to the nearest."""
    proved = ProvedRange.of(result.value if result.exact is None else result.exact)
    has_printed_figure = proved.may_be_rounded and proved.low > 0
    if has_printed_figure and claimed.is_rounded and claimed.value({}) == Decimal(rounded_up(result.value)):
        return Judgement(Verdict.RIGHT, f"{what} is {proved}")
    return claimed.judge(what, proved, context.at)


def vc(result: VCDimension, answer: object, context: ClaimContext) -> Judgement:
    proved = ProvedRange.between(result.lower or 0, result.upper)
    return ClaimedValue(answer).judge("the VC dimension", proved, context.at)


def other_dimension(name: str, what: str, result: Result, answer: object, context: ClaimContext) -> Judgement:
    found = getattr(result, name)
    return ClaimedValue(answer).judge(what, ProvedRange.between(found.lower, found.upper), context.at)


def listing(result: Listing, answer: object, context: ClaimContext) -> Judgement:
    if not isinstance(answer, list):
        raise InputError('the answer must be a list of labellings, such as ["+-", "++"]')
    assert result.dichotomies is not None
    claimed = {show_labels(as_labels(labels, context.at["n"])) for labels in answer}
    for labels in sorted(claimed):
        if labels not in result.dichotomies:
            return Judgement(Verdict.WRONG, f"{labels or 'the empty labelling'} does not belong in the list")
    for labels in result.dichotomies:
        if labels not in claimed:
            return Judgement(Verdict.WRONG, f"the list leaves out {labels or 'the empty labelling'}")
    return Judgement(Verdict.RIGHT, f"the list has all {result.count}")


def realize(result: Realization, answer: object, context: ClaimContext) -> Judgement:
    if not isinstance(answer, dict | Region):
        can = "can" if result.realizable else "cannot"
        return judge_truth(answer, result.realizable, f"the class {can} give this labelling")
    if (mistakes := _mistakes(result.scope, answer, result.labels, 0)) is None:
        return _NOT_ALLOWED
    if mistakes:
        return Judgement(Verdict.WRONG, f"{_subject(answer)} mislabel the point {result.scope.show(mistakes[0])}")
    return Judgement(Verdict.RIGHT, f"{_subject(answer)} give the labelling") if result.realizable else _NOT_ALLOWED


def erm(result: LeastRisk, answer: object, context: ClaimContext) -> Judgement:
    fewest = ProvedRange.between(result.lower, result.errors)
    if not isinstance(answer, dict | Region):
        return ClaimedValue(answer).judge("the least number of errors", fewest, context.at)
    mistakes = _mistakes(result.scope, answer, result.labels, result.errors)
    if mistakes is None or len(mistakes) < result.lower:
        return _NOT_ALLOWED
    verdict = ClaimedValue(f">= {len(mistakes)}").verdict(fewest, context.at)
    return Judgement(verdict, f"{_subject(answer)} make {counted(len(mistakes), 'error')}; the least is {fewest}")


def partition(result: Radon, answer: object, context: ClaimContext) -> Judgement:
    """True or false about given `parts`; or a partition, which need not be the one that was found."""
    if not isinstance(answer, bool):
        if not isinstance(answer, str | list):
            raise InputError(f'the answer must be a partition, such as "0,3|1,2", not {quoted(answer)}')
        result, answer = radon(result.points, _by_index(answer, result.points)), True
    meet = "meet" if result.valid else "do not meet"
    return judge_truth(answer, result.valid, f"the hulls of the two parts {meet}")


def _by_index(parts: str | list[Any], points: PointSet) -> str | list[Any]:
    """The parts may list the points themselves. One part alone is set against all the other points."""
    lists_points = all(isinstance(part, list) and isinstance(part[0], list) for part in parts if part)
    if isinstance(parts, str) or not lists_points:
        return parts
    places = {point: index for index, point in enumerate(points)}
    listed = [list(as_points(part)) for part in parts]
    if strays := [point for part in listed for point in part if point not in places]:
        raise InputError(f"the point {show_point(strays[0])} is not among those given")
    sides = [[places[point] for point in part] for part in listed]
    return sides if len(sides) != 1 else [*sides, [index for index in range(len(points)) if index not in sides[0]]]


def rademacher(result: Rademacher, answer: object, context: ClaimContext) -> Judgement:
    claimed = ClaimedValue(answer)
    if result.exact and result.value is not None:
        return claimed.judge("the Rademacher complexity", ProvedRange.of(Fraction(result.value)), context.at)
    low, high = (float(end) for end in result.interval)
    return Judgement(Verdict.UNDECIDED, f"the complexity is only estimated, from about {low:.4g} to {high:.4g}")


def _subject(answer: object) -> str:
    return "the sides of this boundary" if isinstance(answer, Region) else "these parameters"


def _mistakes(scope: OnPoints, answer: Mapping[str, object] | Region, labels: str, most: int) -> list[int] | None:
    """The points that this hypothesis labels otherwise; None if it is not in the class.

    A region with over `most` mistakes is wrong in any case, so the class is not searched for it.
    """
    formula, points = scope.formula, list(scope.points)
    if formula is None:
        raise Undecided("a hypothesis can be checked only for a class with a formula")

    def mislabelled(rule: Formula, parameters: Parameters) -> list[int]:
        return [i for i, point in enumerate(points) if rule.holds(parameters, point) != (labels[i] == "+")]

    if isinstance(answer, Region):
        side = min(sides_of(answer, scope), key=lambda side: len(mislabelled(side, {})))
        mistakes = mislabelled(side, {})
        return mistakes if len(mistakes) > most or is_in_class(side, formula) else None
    if set(answer) != set(formula.parameter_names):
        raise InputError(f"the answer must give the parameters {quoted(', '.join(formula.parameter_names))}")
    parameters = {name: as_exact(value) for name, value in answer.items()}
    return mislabelled(formula, parameters) if formula.allows(parameters, points) else None
