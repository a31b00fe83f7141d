"""Balls and their like, through the larger class in which the radius squared may be negative. See `shapes.balls`."""

import math
from fractions import Fraction
from itertools import count

import numpy as np

from shatterkit.exact.arrays import Labels, scalar
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.exact.irrationals import Exact, ratio
from shatterkit.families.packed import Blocks
from shatterkit.formulas.exact_values import values_on
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.forwarding import Forwarding
from shatterkit.routes.route import Conflict, Route
from shatterkit.shapes.balls import Radius


class SublevelSets(Forwarding):
    """`freed` is a route for the freed inequality, and `exact` a slower one for the true inequality."""

    takes_irrationals = True

    def __init__(self, radius: Radius, freed: Route, exact: Route) -> None:
        super().__init__(freed)
        self.radius, self.exact = radius, exact

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        found = self.inner.realize(points, labels)
        if found is None:
            return None
        radius = self.radius
        centre = {each: found.get(each.name, Fraction(0)) for each in radius.distance.variables if each.is_parameter}
        distances, unit = values_on(radius.distance, points, {each.name: x for each, x in centre.items()})
        high = ratio(scalar(distances[~labels].min()), unit) if not labels.all() else None
        lowest = high - 1 if radius.is_free and high is not None else Fraction(0)
        low = ratio(scalar(distances[labels].max()), unit) if labels.any() else lowest
        if low == high:
            return self.exact.realize(points, labels)
        values = centre | {radius.parameter: _root_between(low, high, radius.power)}
        return {parameter.name: value for parameter, value in values.items()}

    def lacks_empty(self, points: PointSet) -> bool:
        return self.realize(points, np.zeros(len(points), dtype=np.bool_)) is None

    def blocks(self, points: PointSet) -> Blocks:
        lacks_empty = self.lacks_empty(points)
        return (block[block.any(axis=1)] if lacks_empty else block for block in self.inner.blocks(points))

    def quick_count(self, points: PointSet) -> int | None:
        if line := self.radius.line:
            return sauer_bound(len(np.unique(points.numerators[:, line.axis])), 2) - self.lacks_empty(points)
        freed = self.inner.quick_count(points)
        return None if freed is None else freed - self.lacks_empty(points)

    def shattered_counts(self, points: PointSet) -> list[int] | None:
        return None if self.lacks_empty(points) else self.inner.shattered_counts(points)

    def missing(self, points: PointSet) -> Labels | None:
        labels = self.inner.missing(points)
        return np.zeros(len(points), dtype=np.bool_) if labels is None and self.lacks_empty(points) else labels

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        route = self.exact if self.inner.realize(points, labels) is not None else self.inner
        return Conflict(route.refute(points, labels).indices)


def _root_between(low: Exact, high: Exact | None, power: int) -> Fraction:
    """A short fraction whose first or second power lies strictly between the two."""
    for scale in (1 << bits for bits in count()):
        whole = math.floor(low * scale**power)
        root = Fraction((math.isqrt(whole) if power == 2 else whole) + 1, scale)
        if high is None or root**power < high:
            break
    return root
