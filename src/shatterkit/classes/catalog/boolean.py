"""Classes on the cube {0,1}^d."""

from collections.abc import Sequence

import numpy as np

from shatterkit.classes.catalog.geometric import MAX_TERMS, Rectangles
from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.errors import InputError, whole_number
from shatterkit.exact.arrays import Labels
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.variable_names import numbered_names
from shatterkit.points.generators import cube
from shatterkit.points.pointset import Point, PointSet
from shatterkit.routes.discrete.linear_codes import LinearCode
from shatterkit.routes.discrete.literals import FacesOfTheCube, MonotoneTerms, UnionsOfFaces
from shatterkit.routes.route import Route
from shatterkit.shapes.general_shapes import GeneralShape, Pattern
from shatterkit.wording import counted, show_point


class _OnCube(HypothesisClass):
    def domain(self, dimension: int) -> PointSet:
        return cube(dimension)

    def check(self, points: PointSet) -> None:
        super().check(points)
        is_bit = (points.numerators == 0) | (points.numerators == np.array(points.denominators))
        if len(strays := np.flatnonzero(~is_bit.all(axis=1))):
            point = show_point(points[strays[0]])
            raise InputError(f"{self} takes coordinates 0 and 1 only, but the point at index {strays[0]} is {point}")


def _bits(point: Point) -> dict[str, bool]:
    return dict(zip(numbered_names(len(point)), map(bool, point), strict=True))


class Conjunctions(_OnCube):
    """Conjunctions of literals, the contradictory one included; if monotone, of coordinates only."""

    name = "conjunctions"
    rule = "the coordinates in `ones` are all 1 and those in `zeros` are all 0"

    def __init__(self, monotone: bool = False) -> None:
        self.is_monotone = monotone
        if monotone:
            self.rule = "the coordinates in `ones` are all 1"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        bits = _bits(point)
        return all(bits[x] for x in parameters["ones"]) and not any(bits[x] for x in parameters["zeros"])

    def size_in(self, dimension: int) -> int:
        return int(2**dimension if self.is_monotone else 3**dimension + 1)

    def general_shape(self) -> GeneralShape:
        return GeneralShape(Pattern.MONOTONE_CONJUNCTIONS if self.is_monotone else Pattern.CONJUNCTIONS)

    def definition(self, dimension: int) -> Route:
        return MonotoneTerms() if self.is_monotone else FacesOfTheCube(Rectangles().definition(dimension))


class Parities(_OnCube):
    """Parities of any subset of the coordinates."""

    name = "parities"
    rule = "an odd number of the coordinates in `subset` are 1"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        bits = _bits(point)
        return sum(bits[x] for x in parameters["subset"]) % 2 == 1

    def size_in(self, dimension: int) -> int:
        return 1 << dimension

    def general_shape(self) -> GeneralShape:
        return GeneralShape(Pattern.PARITIES)

    def definition(self, dimension: int) -> Route:
        return LinearCode("subset", numbered_names(dimension), lambda points: points.numerators.T != 0)


class Symmetric(_OnCube):
    """Functions of how many coordinates are 1."""

    name = "symmetric"
    rule = "the number of coordinates that are 1 is in `weights`"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        return sum(point) in parameters["weights"]

    def size_in(self, dimension: int) -> int:
        return 2 << dimension

    def general_shape(self) -> GeneralShape:
        return GeneralShape(Pattern.SYMMETRIC)

    def definition(self, dimension: int) -> Route:
        weights: Sequence[int] = range(dimension + 1)

        def has_weight(points: PointSet) -> Labels:
            return np.asarray((points.numerators != 0).sum(axis=1) == np.array(weights)[:, None])

        return LinearCode("weights", weights, has_weight)


class _LabelledByRoute(_OnCube):
    def predict(self, parameters: Parameters, point: Point) -> bool:
        labels = self.definition(len(point)).labels(parameters, PointSet.of([point]))
        return labels is not None and bool(labels[0])


class DecisionLists(_LabelledByRoute):
    """Lists of any length that test one literal at a time."""

    name = "decision-lists"
    rule = "the first of the `tests` to hold has + in `labels`, whose last sign is for none"

    def definition(self, dimension: int) -> Route:
        from shatterkit.routes.discrete.decision_lists import DecisionListPeeling

        return DecisionListPeeling()


class DNF(_LabelledByRoute):
    """Disjunctions of at most so many conjunctions of literals."""

    name = "dnf"
    size_counts_repeats = True

    def __init__(self, terms: int = 2) -> None:
        self.terms = whole_number("terms", terms, 1, MAX_TERMS)
        self.rule = f"one of the `terms` holds: at most {counted(self.terms, 'conjunction')} of literals"

    def size_in(self, dimension: int) -> int:
        """As for a union: each term is one choice of a conjunction, and a spare one is contradictory."""
        return int(Conjunctions().size_in(dimension) ** self.terms)

    def definition(self, dimension: int) -> Route:
        return UnionsOfFaces(dimension, self.terms)
