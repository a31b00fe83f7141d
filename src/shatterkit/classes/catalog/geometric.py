"""The classes that have a formula. Keyword arguments are the options that a user may type."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from shatterkit.classes.hypothesis_class import FormulaClass, HypothesisClass
from shatterkit.classes.indexed_formula import instantiated, shape_of_template
from shatterkit.errors import InputError, whole_number
from shatterkit.formulas.expressions import MAX_DEGREE, Operation, chosen_by, replaced
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.templates import Template
from shatterkit.formulas.variable_names import coordinate_names
from shatterkit.formulas.variables import Variable, coordinate, coordinates
from shatterkit.points.pointset import PointSet
from shatterkit.shapes.general_shapes import GeneralShape, Pattern

MAX_TERMS = 1_000


class _FromTemplate(FormulaClass):
    """Its `formula` has indices. So its theorem, like a typed formula's, comes from the pattern of that text."""

    formula: str
    k = 1

    def _sizes(self, dimension: int) -> tuple[tuple[str, int], ...]:
        return ("d", dimension), ("k", self.k)

    def formula_in(self, dimension: int) -> Formula:
        return instantiated(Template.parse(self.formula), self._sizes(dimension), plain_names=True)

    def general_shape(self) -> GeneralShape | None:
        return shape_of_template(Template.parse(self.formula), {"k": self.k})


class Thresholds(FormulaClass):
    """Rays to the right."""

    name = "thresholds"
    formula = "x >= t"
    dimension = 1


class Intervals(_FromTemplate):
    """Unions of at most k closed intervals."""

    name = "intervals"
    formula = "any(a[j] <= x <= b[j] for j in 1..k)"
    dimension = 1

    def __init__(self, k: int = 1) -> None:
        self.k = whole_number("k", k, 1, MAX_TERMS)


class Rectangles(_FromTemplate):
    """Closed axis-aligned boxes."""

    name = "rectangles"
    formula = "all(a[i] <= x[i] <= b[i])"


class Squares(_FromTemplate):
    """Closed axis-aligned boxes with all sides equal."""

    name = "squares"
    formula = "all(a[i] <= x[i] <= a[i] + s)"


class OriginCircles(_FromTemplate):
    """Spheres about the origin, with the inside labelled −1."""

    name = "origin-circles"
    formula = "sum(x[i]^2) >= r where r >= 0"


class Rings(_FromTemplate):
    """Rings about the origin, with the ring labelled −1."""

    name = "rings"
    formula = "not (a <= sum(x[i]^2) < b)"


class Affine(_FromTemplate):
    """Closed half-spaces."""

    name = "affine"
    formula = "sum(w[i]*x[i]) + b >= 0"


class Linear(_FromTemplate):
    """Closed half-spaces through the origin; if strict, those with no point on the boundary."""

    name = "linear"
    formula = "sum(w[i]*x[i]) >= 0"

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        if strict:
            self.formula = "sum(w[i]*x[i]) > 0"

    def formula_in(self, dimension: int) -> Formula:
        formula = super().formula_in(dimension)
        assert isinstance(formula.body, Operation)
        return replace(formula, proviso=Operation("!=", formula.body.operands)) if self.strict else formula

    def general_shape(self) -> GeneralShape | None:
        return GeneralShape(Pattern.HOMOGENEOUS_OFF_THE_POINTS) if self.strict else super().general_shape()

    def rule_in(self, dimension: int) -> str:
        convention = "no point on the boundary" if self.strict else "all weights may be 0"
        return f"{super().formula_in(dimension)} (through the origin; {convention})"

    def check(self, points: PointSet) -> None:
        super().check(points)
        origins = np.flatnonzero((points.numerators == 0).all(axis=1))
        if self.strict and len(origins):
            raise InputError(
                f"the point at index {origins[0]} is the origin, which is on every boundary; "
                "leave it out, or use `linear`"
            )


class Discs(_FromTemplate):
    """Closed balls."""

    name = "discs"
    formula = "sum((x[i] - c[i])^2) <= r^2"


class Polynomials(FormulaClass):
    """Where a polynomial of at most this degree is not negative."""

    name = "polynomials"

    def __init__(self, degree: int = 2) -> None:
        self.degree = whole_number("degree", degree, 1, MAX_DEGREE - 1)

    def formula(self, d: int) -> str:
        whole_number("the number of coefficients", math.comb(d + self.degree, d), 1, MAX_TERMS)
        monomials = (
            "".join(f"*{x}^{power}" if power > 1 else f"*{x}" for x, power in Counter(factors).items())
            for degree in range(self.degree + 1)
            for factors in combinations_with_replacement(coordinate_names(d), degree)
        )
        return " + ".join(f"c{i}{monomial}" for i, monomial in enumerate(monomials)) + " >= 0"

    def general_shape(self) -> GeneralShape:
        return GeneralShape(Pattern.POLYNOMIALS, {"degree": self.degree})


class Stumps(HypothesisClass):
    """A threshold on any one axis, facing either way."""

    name = "stumps"

    def formula_in(self, dimension: int) -> Formula:
        return _on_any_axis(Formula.parse("s >= 0 and x >= t or s < 0 and x < t"), dimension)


@cache
def _on_any_axis(on_a_line: Formula, dimension: int) -> Formula:
    bodies = [replaced(on_a_line.body, {coordinate(0): axis}) for axis in coordinates(dimension)]
    return Formula.of(dimension, chosen_by(Variable("axis"), bodies))


class Polygons(_FromTemplate):
    """Bounded convex polygons with at most k sides: half-planes whose normals sum to zero."""

    name = "polygons"
    formula = "all(a[j]*x + b[j]*y + c[j] >= 0 for j in 1..k) where sum(a[j]) == 0 and sum(b[j]) == 0"
    dimension = 2

    def __init__(self, k: int = 4) -> None:
        self.k = whole_number("k", k, 3, MAX_TERMS)


class Triangles(Polygons):
    """Filled triangles."""

    name = "triangles"

    def __init__(self) -> None:
        super().__init__(k=3)
