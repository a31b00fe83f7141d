"""Moving the parameters until they give some labels, by damped Gauss–Newton steps on the margins that fall short."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import Floats, Labels
from shatterkit.formulas.conditions import Atom, parts_of
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.program_passes import are_signs_certain, evaluate, pull_back
from shatterkit.routes.proposals.programs import ALLOWED, BODY, LARGER, MARGIN, SMALLER, Program, program_for
from shatterkit.runtime.compiler import jitable

_STEPS = 24
_FIRST_MARGIN, _SHRINKING = 0.015, 0.6
"""A wide margin is a good start for other labellings, and a narrow one may be all there is."""
_DAMPING_PER_MARGIN = 1e-2
_PROGRESS = 0.8
"""A step is a setback unless it brings the loss below this share of the least so far."""
_SETBACKS_ON_CURVES = 4
_SOLVES_PER_STEP = 3
_PROBES_FOR_UNITS = 4
_MOST_UNITS_PER_STEP = 10
_POINTS_FOR_SCALE = 12
_LOSS_IF_NOT_ALLOWED = 1e-9
_FAR = 1e6
_NOISES = 4099


class Descent(NamedTuple):
    """A program, and room to work in."""

    program: Program
    most_setbacks: int
    is_free: Labels
    """By parameter. One that has only a few scattered values keeps the one that it starts with."""
    is_whole: Labels
    signs: Floats
    """The goal: by point, 1, −1, or 0 if either will do."""
    values: Floats
    units: Floats
    """Changes of the parameters that move a margin about equally."""
    pulls: Floats
    is_watched: Labels
    slopes: Floats
    """A row for each watched margin, in units, and then how much it lacks."""
    system: Floats
    step: Floats
    noise: Floats
    clock: NDArray[np.int64]
    """Its one entry counts the draws from the noise."""


def suits_floats(form: NormalForm) -> bool:
    """A float is seldom the root of an equation, unless that is among whole numbers."""
    equations = (part for part in parts_of(form.where, "and") if isinstance(part, Atom) and part.relation == "==")
    return bool(form.body.coordinates) and all(each.sort.is_integer for part in equations for each in part.parameters)


def descent_for(form: NormalForm, points: PointSet) -> Descent:
    program, sorts = program_for(form, points), [each.sort for each in sorted(form.parameters)]
    k, n = len(sorts), len(points)
    return Descent(
        program,
        most_setbacks=1 if form.is_linear else _SETBACKS_ON_CURVES,
        is_free=np.array([sort.values is None or sort.whole_range is not None for sort in sorts], dtype=np.bool_),
        is_whole=np.array([sort.is_integer for sort in sorts], dtype=np.bool_),
        signs=np.zeros(n),
        values=np.zeros(k),
        units=np.zeros(k),
        pulls=np.zeros(len(program.code)),
        is_watched=np.zeros(n + 1, dtype=np.bool_),
        slopes=np.zeros((n + 1, k + 1)),
        system=np.zeros((k, k + 1)),
        step=np.zeros(k),
        noise=np.random.default_rng(0).normal(size=_NOISES),
        clock=np.zeros(1, dtype=np.int64),
    )


@jitable
def draw(descent: Descent) -> float:
    """From the normal distribution."""
    descent.clock[0] += 1
    return descent.noise[descent.clock[0] % _NOISES]  # type: ignore[no-any-return]


@jitable
def draw_below(descent: Descent, limit: int) -> int:
    return int(abs(draw(descent)) * 2**40 + descent.clock[0]) % limit


@jitable
def reach(descent: Descent, start: Floats, count: int, detours: int) -> bool:
    """Look for values that give the first `count` points their signs. If so, the table has all labels, for certain.

    At a dead end it takes a *detour*, so many times: it gives up one way of meeting an `or`, and goes on.
    """
    program, values, n = descent.program, descent.values, len(descent.signs)
    seen = min(max(count, _POINTS_FOR_SCALE), n)
    for j in range(len(values)):
        values[j] = start[j]
    descent.is_watched.fill(False)
    loss, least_loss, steps, setbacks, detours_left = math.inf, math.inf, 0, 0, detours
    while True:
        evaluate(program, values, seen, True)
        loss = _loss(descent, count)
        if loss == 0:
            break
        if not loss < _PROGRESS * least_loss:
            setbacks += 1
        if setbacks > descent.most_setbacks or steps == _STEPS or loss > _FAR / 2:
            if not (detours_left and _rule_out_a_way(descent, count)):
                break
            least_loss, steps, setbacks, detours_left = math.inf, 0, 0, detours_left - 1
            continue
        if steps == 0:
            _find_units(descent, seen)
        margin = _FIRST_MARGIN * _SHRINKING**steps
        _solve_for_step(descent, _linearise(descent, count, margin), _DAMPING_PER_MARGIN * margin)
        _move(descent)
        least_loss, steps = min(loss, least_loss), steps + 1
    if detours_left < detours:
        program.offsets.fill(0.0)
    if loss != 0:
        return False
    evaluate(program, values, n, False)
    return are_signs_certain(program) and program.table[ALLOWED, _least_allowed(program, n)] > 0


@jitable
def _rule_out_a_way(descent: Descent, count: int) -> bool:
    """For some point that is wrong, give up the comparison by which it nearly meets an `or`."""
    code, table = descent.program.code, descent.program.table
    start = draw_below(descent, count)
    for turn in range(count):
        i = (start + turn) % count
        sign, node, has_other_way = descent.signs[i], code[BODY, 1], False
        if not -_FAR / 2 < sign * table[BODY, i] < 0:
            continue
        while code[node, 0] == LARGER or code[node, 0] == SMALLER:
            has_other_way |= (code[node, 0] == LARGER) == (sign > 0)
            node = code[node, 1] if table[code[node, 1], i] == table[node, i] else code[node, 2]
        if has_other_way:
            descent.program.offsets[node, i] = -sign * _FAR
            return True
    return False


@jitable
def _loss(descent: Descent, count: int) -> float:
    table, loss = descent.program.table, 0.0
    for i in range(count):
        loss += max(0.0, -descent.signs[i] * table[BODY, i])
    return loss if table[ALLOWED, _least_allowed(descent.program, count)] > 0 else loss + _LOSS_IF_NOT_ALLOWED


@jitable
def _least_allowed(program: Program, count: int) -> int:
    least = 0
    for i in range(count):
        if program.table[ALLOWED, i] < program.table[ALLOWED, least]:
            least = i
    return least


@jitable
def _find_units(descent: Descent, seen: int) -> None:
    """From the slopes of random sums of all the margins."""
    program, pulls, units = descent.program, descent.pulls, descent.units
    units.fill(0.0)
    for _ in range(_PROBES_FOR_UNITS):
        for node in range(len(pulls)):
            pulls[node] = draw(descent) if program.code[node, 0] == MARGIN else 0.0
        pull_back(program, draw_below(descent, seen), pulls)
        for j in range(len(units)):
            units[j] += abs(pulls[j]) / _PROBES_FOR_UNITS
    for j in range(len(units)):
        units[j] = 1 / units[j] if units[j] > 0 else abs(descent.values[j]) + 1
        if not descent.is_free[j]:
            units[j] = 0


@jitable
def _linearise(descent: Descent, count: int, margin: float) -> int:
    """Fill in the slopes of the margins that have ever fallen short, and give their number."""
    table, pulls, slopes, k = descent.program.table, descent.pulls, descent.slopes, len(descent.values)
    rows = 0
    for i in range(count + 1):
        node, point, sign = (
            (BODY, i, descent.signs[i]) if i < count else (ALLOWED, _least_allowed(descent.program, count), 1.0)
        )
        if sign == 0 or not (sign * table[node, point] < margin or descent.is_watched[i] or i == count):
            continue
        descent.is_watched[i] = True
        pulls.fill(0.0)
        pulls[node] = sign
        pull_back(descent.program, point, pulls)
        length = 0.0
        for j in range(k):
            slopes[rows, j] = pulls[j] * descent.units[j]
            length += slopes[rows, j] ** 2
        if length > 0:
            # A condition on the parameters alone has no scale but its slope.
            slopes[rows, k] = (margin if i < count else margin * math.sqrt(length)) - sign * table[node, point]
            shrinking = 1 / math.sqrt(length)
            for j in range(k + 1):
                slopes[rows, j] *= shrinking
            rows += 1
    return rows


@jitable
def _solve_for_step(descent: Descent, rows: int, damping: float) -> None:
    """Least squares on those that lack something. A row that the step would make lack joins them."""
    slopes, system, step, k = descent.slopes, descent.system, descent.step, len(descent.step)
    step.fill(0.0)
    last_members = -1
    for _ in range(_SOLVES_PER_STEP):
        system.fill(0.0)
        members = 0  # A bit for each row, as far as they go round.
        for row in range(rows):
            gain = 0.0
            for j in range(k):
                gain += slopes[row, j] * step[j]
            if gain < slopes[row, k] + damping:
                members += 1 << (row & 31)
                for i in range(k):
                    for j in range(k + 1):
                        system[i, j] += slopes[row, i] * slopes[row, j]
        if members == last_members:
            break
        last_members = members
        for i in range(k):
            system[i, i] += damping
        _solve(system, step)


@jitable
def _solve(system: Floats, solution: Floats) -> None:
    """Gaussian elimination, for a positive definite matrix with its right side in one more column."""
    k = len(solution)
    for pivot in range(k):
        for i in range(pivot + 1, k):
            factor = system[i, pivot] / system[pivot, pivot]
            for j in range(pivot + 1, k + 1):
                system[i, j] -= factor * system[pivot, j]
    for i in range(k - 1, -1, -1):
        rest = system[i, k]
        for j in range(i + 1, k):
            rest -= system[i, j] * solution[j]
        solution[i] = rest / system[i, i]


@jitable
def _move(descent: Descent) -> None:
    """Whole numbers are rounded at random, so that short steps still add up."""
    longest = 1.0
    for each in descent.step:
        longest = max(longest, abs(each) / _MOST_UNITS_PER_STEP)
    for j in range(len(descent.values)):
        change = descent.units[j] * descent.step[j] / longest
        if descent.is_whole[j] and change != 0:
            change = np.rint(change + draw(descent) / 3)
        descent.values[j] += change
