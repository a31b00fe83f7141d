"""Rational conditions on either side of one with irrational coefficients.

The solver is quick on rational numbers and slow on algebraic ones. A solution of the stricter condition is one of the
true condition, and if the looser has none, neither has the true. Only labellings at or near a tie fall between.
"""

import math
from collections import Counter
from fractions import Fraction

from shatterkit.exact.arrays import scalar
from shatterkit.exact.irrationals import Irrational, ratio
from shatterkit.formulas.conditions import Atom, Condition, as_inequalities, compare, rewrite
from shatterkit.formulas.exact_values import values_on
from shatterkit.formulas.pieces import Maximum, standing_for
from shatterkit.formulas.polynomial import Monomial, Polynomial
from shatterkit.points.pointset import PointSet

STRICTER, LOOSER = -1, 1


def bracket(condition: Condition, point: PointSet, side: int, scale: int) -> Condition:
    """What a condition with no piece asks of the parameters at one point, with coefficients to within 1/scale."""

    def moved(atom: Atom) -> Condition:
        terms = []
        for monomial, feature in atom.by_parameters.items():
            numerators, denominator = values_on(feature, point)
            if isinstance(value := ratio(scalar(numerators[0]), denominator), Irrational):
                value = Fraction(2 * math.floor(value * scale) + 1, 2 * scale)
                terms.append(_size_of(monomial) * Fraction(side, 2 * scale))
            terms.append(Polynomial([(monomial, value)]))
        return compare(Polynomial.sum(terms), atom.relation)

    return rewrite(rewrite(condition, as_inequalities), moved)


def _size_of(monomial: Monomial) -> Polynomial:
    value = Polynomial([(monomial, Fraction(1))])
    if all(power % 2 == 0 for power in Counter(monomial).values()):
        return value
    return standing_for(Maximum((value, -value)), f"size.{'.'.join(each.name for each in monomial)}")
