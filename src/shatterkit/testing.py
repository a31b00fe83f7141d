"""The contracts that every hypothesis class keeps, as a suite that its author can run.

>>> import shatterkit as sk
>>> class Miscounted(sk.FormulaClass):
...     formula = "x >= t"
...     def quick_count(self, points):
...         return len(points) + 1
>>> check_class(Miscounted)  # doctest: +ELLIPSIS
Traceback (most recent call last):
shatterkit.testing.BrokenContract: Miscounted breaks count_matches_listing on the points "0; 0": ...
"""

import random
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from shatterkit.classes.class_names import ClassLike, as_class
from shatterkit.classes.class_series import one_class
from shatterkit.classes.hypothesis_class import FiniteClass, HypothesisClass
from shatterkit.classes.plugin_guards import FaultyPlugin
from shatterkit.classes.plugin_loading import describe_failure
from shatterkit.errors import InputError
from shatterkit.families.packed import Rows, all_plus, stacked, unpack
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.labels import all_labellings, as_labels, show_labels
from shatterkit.points.pointset import PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.route import Route

__all__ = ["CONTRACTS", "BrokenContract", "Contract", "check_class", "sample_points"]

_HUGE = 10**20
"""Past 64 bits, and past the whole numbers that a float can tell apart."""

Faults = Iterator[str]
Contract = Callable[[HypothesisClass, PointSet], Faults]


class BrokenContract(AssertionError):
    """A fault that `check_class` found.

    Attributes
    ----------
    contract : Contract
        The check that failed.
    points : PointSet
        Points on which it fails, of which none can be dropped.
    """

    def __init__(self, hypotheses: HypothesisClass, contract: Contract, points: PointSet, fault: str) -> None:
        super().__init__(f'{hypotheses} breaks {contract.__name__} on the points "{points}": {fault}')
        self.contract, self.points = contract, points


def listing_is_well_formed(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """Blocks hold each dichotomy once, with no spare bit set, and there is at least one."""
    rows = stacked(_route(hypotheses, points).blocks(points), len(points))
    if (rows & ~all_plus(len(points))).any():
        yield "a row has bits set past the last point"
    if len(rows) != len(np.unique(rows, axis=0)):
        yield "a dichotomy is listed twice"
    if not len(rows):
        yield "nothing is listed, but even no points have one dichotomy"


def witnesses_give_their_labels(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """What `realize` returns is allowed by the formula, and `predict` agrees with it."""
    formula = hypotheses.formula_in(points.dimension)
    for labels in all_labellings(len(points)):
        found = _route(hypotheses, points).realize(points, as_labels(labels, len(points)))
        if found is None or _route(hypotheses, points).labels(found, points) is None:
            continue
        given = show_labels(np.array([hypotheses.says_plus(found, point) for point in points]))
        if given != labels:
            yield f"realize answers {labels} with {found}, which gives {given}"
        if formula and not formula.allows(found, list(points)):
            yield f"realize answers {labels} with {found}, which the formula does not allow"


def listing_matches_realize(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """The labellings listed are the ones that `realize` finds parameters for."""
    n = len(points)
    realized = {
        labels
        for labels in all_labellings(n)
        if _route(hypotheses, points).realize(points, as_labels(labels, n)) is not None
    }
    yield from _differences(_listed(hypotheses, points), realized, "realize")


def listing_matches_definition(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """The labellings listed are the ones that the solver alone finds from the formula, or that candidates give."""
    if formula := hypotheses.formula_in(points.dimension):
        defined = set(BySolver(normal_form(formula)).family(points))
        yield from _differences(_listed(hypotheses, points), defined, "the formula")
    elif isinstance(hypotheses, FiniteClass):
        defined = _texts(hypotheses.definition(points.dimension).blocks(points), len(points))
        yield from _differences(_listed(hypotheses, points), defined, "predict")


def count_matches_listing(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """The count is the number of labellings listed."""
    if (count := _route(hypotheses, points).count(points)) != (listed := len(_listed(hypotheses, points))):
        yield f"the count is {count}, but {listed} are listed"


def labels_depend_on_the_point_alone(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """Reordering, dropping or repeating points does the same to the labellings."""
    indices, whole = list(range(len(points))), _listed(hypotheses, points)
    for chosen in (indices[::-1], indices[1:], indices + indices[:1]):
        expected = {"".join(labels[index] for index in chosen) for labels in whole}
        if _listed(hypotheses, points, chosen) != expected:
            yield f'the dichotomies of "{points.take(chosen)}" do not follow from these'


def missing_is_missing(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """`missing` finds an impossible labelling if there is one, and `refute` keeps it impossible."""
    listed, labels = _listed(hypotheses, points), _route(hypotheses, points).missing(points)
    if labels is None:
        if len(listed) < (1 << len(points)):
            yield f"missing finds nothing, but only {len(listed)} labellings are listed"
    elif show_labels(labels) in listed:
        yield f"missing answers {show_labels(labels)}, which is listed"
    else:
        core = list(_route(hypotheses, points).refute(points, labels).indices)
        if show_labels(labels[core]) in _listed(hypotheses, points, core):
            yield f"refute blames the points at {core} for {show_labels(labels)}, but they can take those labels"


def bounds_hold(hypotheses: HypothesisClass, points: PointSet) -> Faults:
    """No subset beats `vc_bound` or `growth_bound`."""
    listed, vc = _listed(hypotheses, points), _route(hypotheses, points).vc_bound(points)
    for n in range(1, len(points) + 1):
        subsets = combinations(range(len(points)), n)
        most = max(len({tuple(labels[index] for index in subset) for labels in listed}) for subset in subsets)
        if vc is not None and n > vc and most == (1 << n):
            yield f"vc_bound is {vc}, but {n} points are shattered"
        if (bound := _route(hypotheses, points).growth_bound(points, n)) is not None and most > bound:
            yield f"growth_bound is {bound} for {n} points, but some have {most} dichotomies"


CONTRACTS: list[Contract] = [
    listing_is_well_formed,
    witnesses_give_their_labels,
    listing_matches_definition,
    listing_matches_realize,
    count_matches_listing,
    labels_depend_on_the_point_alone,
    missing_is_missing,
    bounds_hold,
]


def check_class(
    hypotheses: ClassLike, samples: Iterable[PointSet] | None = None, contracts: Iterable[Contract] = CONTRACTS
) -> None:
    """Hold a class, and every method that it overrides, to its own definition.

    Parameters
    ----------
    hypotheses : ClassLike
        The class to check.
    samples : iterable of PointSet, optional
        Small point sets to check it on, since every labelling of each is tried. By default those of `sample_points`.
    contracts : iterable of Contract
        The checks to run, by default all of `CONTRACTS`. Each takes the class and points, and yields its faults.

    Raises
    ------
    BrokenContract
        At the first fault, on points of which none can be dropped.

    Examples
    --------
    >>> check_class("thresholds", contracts=[count_matches_listing])
    """
    chosen, checks = one_class(as_class(hypotheses)), list(contracts)
    for points in sample_points(chosen) if samples is None else samples:
        for contract in checks:
            if _fault(contract, chosen, points) is not None:
                smallest = _shrunk(contract, chosen, points)
                raise BrokenContract(chosen, contract, smallest, str(_fault(contract, chosen, smallest)))


def sample_points(hypotheses: HypothesisClass, most: int = 5) -> Iterator[PointSet]:
    """Awkward point sets on which the class is defined: empty, repeated, collinear, huge and tiny ones.

    Parameters
    ----------
    hypotheses : HypothesisClass
        The class. If it has a `domain`, the points are taken from that.
    most : int
        The most points in a set.

    Yields
    ------
    PointSet
        The same sets each time, the smallest first.

    Examples
    --------
    >>> [len(points) for points in sample_points(as_class("thresholds"), most=1)]
    [0, 1, 1, 1, 1, 1, 1]
    """
    d, chooser = hypotheses.default_dimension, random.Random(0)
    domain = hypotheses.domain(d)
    for n in range(most + 1):
        scattered = [[chooser.randint(-3, 3) for _ in range(d)] for _ in range(n)]
        shapes: list[list[list[Fraction]] | list[list[int]]] = [
            [[i // 2] * d for i in range(n)],
            [[i * (axis + 1) + 1 for axis in range(d)] for i in range(n)],
            [[chooser.randint(-1, 1) for _ in range(d)] for _ in range(n)],
            scattered,
            [[_HUGE + x for x in point] for point in scattered],
            [[Fraction(x, _HUGE) for x in point] for point in scattered],
        ]
        for shape in shapes if n else shapes[:1]:
            points = PointSet.of(shape, d) if domain is None else domain.take(chooser.choices(range(len(domain)), k=n))
            try:
                hypotheses.check(points)
            except FaultyPlugin:
                raise
            except InputError:
                continue
            yield points


def _fault(contract: Contract, hypotheses: HypothesisClass, points: PointSet) -> str | None:
    try:
        return next(contract(hypotheses, points), None)
    except FaultyPlugin as error:
        return str(error)
    except InputError:
        return None  # Refusing input, with a reason, breaks no contract.
    except Exception as error:
        return describe_failure(error)


def _shrunk(contract: Contract, hypotheses: HypothesisClass, points: PointSet) -> PointSet:
    for dropped in range(len(points)):
        fewer = points.take([index for index in range(len(points)) if index != dropped])
        if _fault(contract, hypotheses, fewer) is not None:
            return _shrunk(contract, hypotheses, fewer)
    return points


def _route(hypotheses: HypothesisClass, points: PointSet) -> Route:
    return hypotheses.route_on(points)


def _texts(blocks: Iterable[Rows], n: int) -> set[str]:
    return {show_labels(labels) for labels in unpack(stacked(blocks, n), n)}


def _listed(hypotheses: HypothesisClass, points: PointSet, indices: list[int] | None = None) -> set[str]:
    """The dichotomies of these among the given points."""
    asked = points if indices is None else points.take(indices)
    return _texts(_route(hypotheses, points).blocks(asked), len(asked))


def _differences(listed: set[str], expected: set[str], source: str) -> Faults:
    yield from (f"{labels} is not listed, but {source} gives it" for labels in sorted(expected - listed))
    yield from (f"{labels} is listed, but {source} does not give it" for labels in sorted(listed - expected))
