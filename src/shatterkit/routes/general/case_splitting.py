"""One labelling under a condition that is linear in the parameters, by linear programs alone.

To the solver an irrational coefficient is one more unknown, so nothing is linear any more. Here each `or` is split
only once the parameters so far fail it, and a dead end goes back to the last choice that its proof uses.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.exact.irrationals import ratio
from shatterkit.exact.linalg import Vector
from shatterkit.formulas.conditions import Atom, Condition, all_of, as_inequalities, fold, rewrite
from shatterkit.formulas.exact_values import coefficients_on
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.variables import Variable
from shatterkit.points.pointset import PointSet
from shatterkit.runtime.work import check_time
from shatterkit.separability.cone import Dependency, Direction, solve_cone


class _LinearDemand(NamedTuple):
    vector: Vector
    is_strict: bool


class _Alternatives(NamedTuple):
    """Some option must hold, in all of its parts."""

    options: Sequence[Sequence[_LinearDemand | _Alternatives]]


_Demands = Sequence[_LinearDemand | _Alternatives]


def realize_by_cases(form: NormalForm, points: PointSet, labels: Labels) -> Parameters | None:
    """The parameters must be real, and the form linear in them and without pieces."""
    parameters = sorted(form.parameters)
    unit = _LinearDemand((0,) * len(parameters) + (1,), is_strict=True)
    demands = [
        unit,
        *_demands(form.where, parameters, PointSet.of([()])),
        *_demands(all_of(form.body, form.proviso), parameters, points.take(np.flatnonzero(labels))),
        *_demands(all_of(~form.body, form.proviso), parameters, points.take(np.flatnonzero(~labels))),
    ]
    if not isinstance(found := _search([demands]), Direction):
        return None
    return {each.name: ratio(value, found.w[-1]) for each, value in zip(parameters, found.w, strict=False)}


def _demands(condition: Condition, parameters: Sequence[Variable], points: PointSet) -> _Demands:
    """For the condition to hold at every point. The fold carries those of each point apart."""

    def of_atom(atom: Atom) -> list[_Demands]:
        rows = coefficients_on(atom, parameters, points).tolist()
        return [[_LinearDemand(tuple(row), atom.relation == ">")] for row in rows]

    def combine(word: str, parts: list[list[_Demands]]) -> list[_Demands]:
        at_points = [[part[index] for part in parts] for index in range(len(points))]
        return [_joined(here) if word == "and" else [_Alternatives(here)] for here in at_points]

    return _joined(fold(rewrite(condition, as_inequalities), of_atom, combine))


def _joined(parts: Iterable[_Demands]) -> _Demands:
    return [demand for part in parts for demand in part]


def _holds(demand: _LinearDemand | _Alternatives, w: Vector) -> bool:
    if isinstance(demand, _Alternatives):
        return any(all(_holds(part, w) for part in option) for option in demand.options)
    value: int = sum(map(mul, demand.vector, w))
    return value > 0 if demand.is_strict else value >= 0


def _search(levels: Sequence[_Demands]) -> Direction | set[int]:
    """Each level after the first is an option that was chosen. If they cannot all hold, some that already cannot."""
    check_time()
    placed = [(level, demand) for level, demands in enumerate(levels) for demand in demands]
    rows = [(level, demand) for level, demand in placed if isinstance(demand, _LinearDemand)]
    vectors = np.array([row.vector for _, row in rows], dtype=object)
    found = solve_cone(vectors, np.array([row.is_strict for _, row in rows]))
    if isinstance(found, Dependency):
        return {rows[index][0] for index in found.weights}
    # The latest first: a choice that has been split fails only through another, inside the option that it took.
    choices = ((level, demand) for level, demand in reversed(placed) if isinstance(demand, _Alternatives))
    if (failed := next((pair for pair in choices if not _holds(pair[1], found.w)), None)) is None:
        return found
    blamed = {failed[0]}
    for option in failed[1].options:
        outcome = _search([*levels, option])
        if isinstance(outcome, Direction) or len(levels) not in outcome:
            return outcome
        blamed |= outcome - {len(levels)}
    return blamed
