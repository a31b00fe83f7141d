"""Classes that shatter sets of every size, each with its construction."""

from collections.abc import Callable
from dataclasses import dataclass

from shatterkit.classes.base import HypothesisClass
from shatterkit.classes.catalog.convex import ConvexSets
from shatterkit.classes.catalog.sine import Sine
from shatterkit.classes.combinations import Combination, Either, Negation
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.subject import is_built_in


@dataclass(frozen=True)
class Construction:
    """For every n, the first n points of a sequence are shattered."""

    name: str
    point: Callable[[int], tuple[int, ...]]
    least_dimension: int
    reason: str

    def points(self, n: int, dimension: int) -> PointSet:
        padding = (0,) * (dimension - self.least_dimension)
        return PointSet.of([self.point(index) + padding for index in range(n)], dimension)

    def to_json(self) -> str:
        return self.name


_CONSTRUCTIONS: dict[type[HypothesisClass], Construction] = {
    ConvexSets: Construction(
        "parabola",
        lambda index: (index, index * index),
        2,
        "For any n, take the points (i, i^2) for i = 0, ..., n - 1. The tangent to the parabola at each one has all "
        "the others strictly above it, so the convex hull of the + points holds no - point.",
    ),
    Sine: Construction(
        "powers-of-two",
        lambda index: (1 << index,),
        1,
        "For any n, take the points 2^i for i = 0, ..., n - 1, and let omega/pi be 2^-n plus 2^-i for each point 2^i "
        "that is to be -. At 2^i, the angle over pi is then, modulo 2, between 1 and 2 for a - and between 0 and 1 "
        "for a +.",
    ),
}


def construction_for(hypotheses: HypothesisClass, dimension: int) -> Construction | None:
    """A complement shatters what its operand does, a pool what any does, and a union or intersection what all do."""
    if isinstance(hypotheses, Combination) and is_built_in(hypotheses):
        found = {construction_for(operand, dimension) for operand in hypotheses.operands}
        if isinstance(hypotheses, Either | Negation):
            return min(filter(None, found), key=Construction.to_json, default=None)
        return found.pop() if len(found) == 1 else None
    construction = _CONSTRUCTIONS.get(type(hypotheses))
    return construction if construction and dimension >= construction.least_dimension else None
