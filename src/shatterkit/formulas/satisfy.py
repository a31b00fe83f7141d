"""Values that make a condition true, rational wherever they can be found so."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from shatterkit.errors import OutOfTime
from shatterkit.formulas.conditions import NEVER, Atom, Condition, compare, parts_of
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.smtlib import Algebraic, Real
from shatterkit.formulas.solver import Solver, solver
from shatterkit.runtime.work import limits
from shatterkit.separability.cone import Direction, solve_cone

_SECONDS_PER_GUESS = 1.0


def linear_inequalities(condition: Condition) -> list[Atom] | None:
    """The condition as a list of inequalities that are linear in the parameters, if it is one."""
    atoms: list[Atom] = []
    for part in parts_of(condition, "and"):
        if not isinstance(part, Atom) or part.relation == "!=" or not part.is_linear:
            return None
        atoms += [part] if part.is_inequality else [Atom(part.polynomial * sign, ">=") for sign in (1, -1)]
    return atoms


def coefficient_row(atom: Atom, names: Sequence[str]) -> list[int]:
    """The coefficients of a linear atom that names no coordinate, then its constant."""
    return [int(atom.polynomial.terms.get(monomial, 0)) for monomial in [*((name,) for name in names), ()]]


def satisfy(condition: Condition) -> dict[str, Real] | None:
    """Values for a condition that names only parameters, or None if there are none.

    >>> a = Polynomial.of("a")
    >>> satisfy(compare(a * 2 - 1, "==")), satisfy(compare(a * a, "<"))
    ({'a': Fraction(1, 2)}, None)
    """
    names = sorted(condition.variables)
    if not names:
        return None if condition == NEVER else {}
    if (atoms := linear_inequalities(condition)) is None:
        with solver(linear=condition.is_linear) as z3:
            z3.require(condition)
            return rational_model(z3, names) if z3.check() else None
    rows = [*(coefficient_row(atom, names) for atom in atoms), [0] * len(names) + [1]]
    found = solve_cone(np.array(rows, dtype=object), np.array([atom.relation == ">" for atom in atoms] + [True]))
    if not isinstance(found, Direction):
        return None
    return {name: Fraction(value, found.w[-1]) for name, value in zip(names, found.w, strict=False)}


def rational_model(z3: Solver, names: Sequence[str]) -> dict[str, Real]:
    """The model of the last check, with each irrational value moved to a nearby fraction where one works."""
    model = z3.values(names)
    for name in names:
        if not isinstance(value := model[name], Algebraic):
            continue
        settled = {other: known for other, known in model.items() if isinstance(known, Fraction)}
        guesses = (Fraction(int(value.near * scale) + step, scale) for scale in (1, 10**3, 10**12) for step in (0, 1))
        attempts = (kept | {name: guess} for guess in guesses for kept in (settled, {}))
        try:
            model = next(filter(None, (_with_values(z3, names, fixed, len(settled)) for fixed in attempts)), model)
        except OutOfTime:
            break
    return model


def _with_values(z3: Solver, names: Sequence[str], fixed: dict[str, Fraction], to_beat: int) -> dict[str, Real] | None:
    with z3.scope(), limits(timeout=_SECONDS_PER_GUESS):
        z3.require(*(compare(Polynomial.of(name) - value, "==") for name, value in fixed.items()))
        model = z3.values(names) if z3.check() else {}
    return model if sum(isinstance(value, Fraction) for value in model.values()) > to_beat else None
