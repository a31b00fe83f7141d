"""Conjunctions of literals, which are the boxes of the cube {0,1}^d, and their disjunctions."""

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.intersecting import all_intersections
from shatterkit.families.packed import Blocks, pack, small_blocks
from shatterkit.formulas.exact_values import labels_on
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.variable_names import numbered_names
from shatterkit.points.pointset import PointSet
from shatterkit.routes.forwarding import Forwarding
from shatterkit.routes.planner import plan
from shatterkit.routes.route import Route

_EMPTY_TERM = "true"


def literal_names(dimension: int) -> list[str]:
    return [literal for x in numbered_names(dimension) for literal in (x, f"not {x}")]


def literal_values(points: PointSet) -> Labels:
    """A row for each literal, in the order of their names."""
    bits = points.numerators.T != 0
    return np.stack([bits, ~bits], axis=1).reshape(2 * points.dimension, len(points))


class FacesOfTheCube(Forwarding):
    """The inner route is that of boxes."""

    def vc_bound(self, points: PointSet) -> int:
        """Each shattered point needs a literal that it alone fails. Of three points, two fail x or two fail not-x."""
        return max(points.dimension, 2)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if super().realize(points, labels) is None:
            return None
        bits, names = points.numerators[labels] != 0, np.array(numbered_names(points.dimension))
        return {"ones": names[bits.all(axis=0)].tolist(), "zeros": names[~bits.any(axis=0)].tolist()}


class MonotoneTerms(Route):
    """Conjunctions of coordinates, none of them negated. The parameters are those of any conjunction."""

    method = "intersecting the coordinates"

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        bits = points.numerators != 0
        ones = bits[labels].all(axis=0)
        if bits[~labels][:, ones].all(axis=1).any():
            return None
        return {"ones": np.array(numbered_names(points.dimension))[ones].tolist(), "zeros": []}

    def vc_bound(self, points: PointSet) -> int:
        return points.dimension

    def likely_shattered(self, points: PointSet) -> list[int]:
        return list(map(int, np.flatnonzero((points.numerators == 0).sum(axis=1) == 1)))

    def missing(self, points: PointSet) -> Labels | None:
        """Points are shattered exactly when each has a coordinate that it alone fails."""
        fails = points.numerators == 0
        has_its_own = fails[:, fails.sum(axis=0) == 1].any(axis=1)
        return None if has_its_own.all() else np.arange(len(points)) != has_its_own.argmin()

    def blocks(self, points: PointSet) -> Blocks:
        return small_blocks(all_intersections(pack(points.numerators.T != 0), len(points)))


class UnionsOfFaces(Forwarding):
    """Disjunctions of at most k conjunctions. The one parameter, `terms`, spells them out."""

    def __init__(self, dimension: int, k: int) -> None:
        axes = numbered_names(dimension)
        boxes = [" and ".join(f"a{term}_{x} <= {x} <= b{term}_{x}" for x in axes) for term in range(k)]
        super().__init__(plan(Formula.parse(" or ".join(boxes))))
        self.boxes = [normal_form(Formula.parse(box)).body for box in boxes]

    def labels(self, parameters: Parameters, points: PointSet) -> Labels:
        values = dict(zip(literal_names(points.dimension), literal_values(points), strict=True))
        values[_EMPTY_TERM] = np.ones(len(points), dtype=np.bool_)
        labels = np.zeros(len(points), dtype=np.bool_)
        for term in parameters["terms"]:
            labels |= np.all([values[literal] for literal in term.split(" and ")], axis=0)
        return labels

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if (found := self.inner.realize(points, labels)) is None:
            return None
        names, values = np.array(literal_names(points.dimension)), literal_values(points)
        covers = (labels_on(box, found, points) for box in self.boxes)
        terms = (" and ".join(names[values[:, inside].all(axis=1)]) for inside in covers if inside.any())
        return {"terms": [term or _EMPTY_TERM for term in dict.fromkeys(terms)]}
