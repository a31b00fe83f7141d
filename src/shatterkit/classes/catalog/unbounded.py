"""Classes with no formula, which shatter sets of every size."""

import operator

from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.variable_names import numbered_names
from shatterkit.points.pointset import Point, PointSet
from shatterkit.proofs.constructions import ANTICHAIN, PARABOLA, POWERS_OF_TWO, Construction
from shatterkit.routes.convex.convex_hulls import ConvexHulls, half_space_formula, is_vertex
from shatterkit.routes.route import Route
from shatterkit.routes.sine_sweep import FREQUENCY, SineSweep, has_positive_sine


class ConvexSets(HypothesisClass):
    """Convex sets. The one parameter, `hull`, lists points whose convex hull is the set."""

    name = "convex-sets"
    rule = "the point lies in a convex set"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        hull = PointSet.of([*parameters["hull"], point])
        return not is_vertex(hull, len(hull) - 1)

    def definition(self, dimension: int) -> Route:
        return ConvexHulls()

    def compared_by(self, dimension: int) -> Formula:
        return half_space_formula(dimension)

    def bounding_formula(self, dimension: int) -> Formula | None:
        """On a line, convex sets label points as intervals do."""
        return Formula.parse("a <= x <= b") if dimension == 1 else None

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        return PARABOLA if dimension > 1 else None


class Sine(HypothesisClass):
    """Sine waves of any frequency."""

    name = "sine"
    rule = "sin(omega*x) > 0"
    dimension = 1

    def predict(self, parameters: Parameters, point: Point) -> bool:
        return has_positive_sine(parameters[FREQUENCY] * point[0])

    def definition(self, dimension: int) -> Route:
        return SineSweep()

    def construction(self, dimension: int, suffix: str = "") -> Construction:
        return POWERS_OF_TWO


class Monotone(HypothesisClass):
    """Sets that are closed upward in every coordinate. The one parameter, `minimal`, lists their least points."""

    name = "monotone"
    rule = "the point is at least one of the `minimal` points in every coordinate"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        return any(all(map(operator.ge, point, least)) for least in parameters["minimal"])

    def definition(self, dimension: int) -> Route:
        from shatterkit.routes.discrete.up_sets import UpSets

        return UpSets()

    def compared_by(self, dimension: int) -> Formula:
        return Formula.parse(" and ".join(f"{x} >= t_{x}" for x in numbered_names(dimension)))

    def bounding_formula(self, dimension: int) -> Formula | None:
        return Formula.parse("x >= t") if dimension == 1 else None

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        return ANTICHAIN if dimension > 1 else None
