"""Parameters under which one polynomial in the coordinates is a positive multiple of another."""

from fractions import Fraction

from shatterkit.formulas.conditions import Atom, Condition, all_of, compare, substitute
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.satisfy import satisfy

_SCALE = "#scale"


def match(atom: Atom, where: Condition, target: Polynomial) -> dict[str, Fraction] | None:
    """Rational parameters, allowed by `where`, if any are found.

    >>> a, p, x = map(Polynomial.of, ("a", "p", "x1"))
    >>> found = match(Atom(a * (x - p) ** 2 - 1, ">="), compare(a, ">"), x * x - x * 2 - 3)
    >>> found["a"], found["p"]
    (Fraction(1, 4), Fraction(1, 1))
    """
    scale = Polynomial.of(_SCALE)
    equations = list((atom.polynomial - scale * target).coefficients(atom.coordinates).values())
    solved = {name: Polynomial.of(name) for name in atom.parameters | where.parameters | {_SCALE}}
    # The solver is slow to see that these equations are triangular, so substitute first.
    while step := _solve_one(equations):
        equations = [_without_scale(equation.substitute(step)) for equation in equations]
        solved = {name: value.substitute(step) for name, value in solved.items()}
    constraints = substitute(all_of(where, compare(scale, ">")), solved)
    model = satisfy(all_of(constraints, *(compare(equation, "==") for equation in equations)))
    if model is None:
        return None
    rational = {name: value for name in solved if isinstance(value := model.get(name, Fraction(0)), Fraction)}
    if len(rational) < len(solved):
        return None
    return {name: value.substitute(rational).constant for name, value in solved.items() if name != _SCALE}


def _solve_one(equations: list[Polynomial]) -> dict[str, Polynomial]:
    """A parameter that one of the equations gives outright."""
    for equation in sorted(equations, key=Polynomial.degree):
        for name in sorted(equation.variables - {_SCALE}):
            if [monomial for monomial in equation.terms if name in monomial] == [(name,)]:
                return {name: Polynomial.of(name) - equation * (1 / equation.terms[name,])}
    return {}


def _without_scale(equation: Polynomial) -> Polynomial:
    powers = equation.coefficients([_SCALE])
    return next(iter(powers.values())) if len(powers) == 1 else equation
