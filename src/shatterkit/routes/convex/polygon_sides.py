"""Polygons, strips and rectangles in any position, as the hulls that their sides can cut off. See `cutting_arcs`."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import Integers, Labels, scalar
from shatterkit.exact.grouping import repeats
from shatterkit.exact.irrationals import halfway
from shatterkit.exact.linalg import over_one_denominator, products
from shatterkit.families.packed import Blocks, columns
from shatterkit.formulas.exact_values import lifted
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.polynomial import ONE, Polynomial
from shatterkit.formulas.variables import Variable
from shatterkit.points.pointset import PointSet
from shatterkit.routes.composed.compositions import Joined
from shatterkit.routes.convex.compass import Compass
from shatterkit.routes.convex.cutting_arcs import Arcs, Piercing, arcs_around
from shatterkit.routes.convex.plane_hulls import compass_among, hull_blocks
from shatterkit.routes.general.parameter_cells import ParameterCells
from shatterkit.routes.planner import route_for
from shatterkit.routes.route import Fitted, Fitter, Gains
from shatterkit.separability.cone import Dependency, solve_cone
from shatterkit.shapes.convex_polygons import ConvexPolygon
from shatterkit.shapes.shape_kinds import HalfSpace

_FEW_POINTS = 50
_MOST_FITTED_SIDES = 8
_POINTS_PER_ROUND = 32
_LEAST_MARGINS_PER_CIRCLE = 16

Normal = tuple[int, int]


class PolygonSides(ParameterCells):
    """It needs no solver. Strips on many points are listed as cells, since those hardly outnumber them."""

    method = "turning sides around convex hulls"
    takes_irrationals = True

    def __init__(self, shape: ConvexPolygon) -> None:
        super().__init__(shape.form)
        self.polygon = shape

    def lists_by_solver(self) -> bool:
        return False

    def blocks(self, points: PointSet) -> Blocks:
        if not len(points) or (len(self.polygon.sides) == 2 and len(points) > _FEW_POINTS):
            return super().blocks(points)
        plane = self._plane(points)
        first, places = repeats(plane)
        compass = compass_among(plane[first])
        blocks = hull_blocks(compass, self._piercing(compass, len(first)))
        return blocks if len(first) == len(points) else (columns(block, places) for block in blocks)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        def fit(shown: list[int], fresh: list[int]) -> Parameters | None:
            return self._fit(points.take(shown), labels[shown])

        return self.by_mistakes(points, labels, fit, lambda shown: _POINTS_PER_ROUND + shown // 2)

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        """From half-planes that are fitted freely, wherever the shape can give their labels."""
        half_plane = route_for(half_planes(self.polygon.axes))
        sides = min(len(self.polygon.sides), _MOST_FITTED_SIDES)
        for labels, _ in Joined("and", [half_plane] * sides).fitted_by_parts(points, gains, fit):
            if (parameters := self.realize(points, labels)) is not None:
                yield Fitted(labels, parameters)

    def _plane(self, points: PointSet) -> Integers:
        values = lifted(self.polygon.axes, points)
        return over_one_denominator(values.numerators, values.denominators)

    def _piercing(self, compass: Compass, n: int) -> Piercing:
        sides = len(self.polygon.sides)
        if self.polygon.is_rigid:
            return Piercing(1, compass.turn // sides, compass.turn // sides)
        # A side for each point, and three to close the polygon, always suffice.
        return Piercing(min(sides, n + 3), compass.turn, compass.half - 1 if self.polygon.is_bounded else compass.turn)

    def _fit(self, points: PointSet, labels: Labels) -> Parameters | None:
        plane = self._plane(points).astype(object)
        # Where a label is not used, a point far away takes it.
        far = math.ceil(abs(plane).max(initial=0)) + 1
        inside = plane[labels] if labels.any() else np.array([[far, 0]], dtype=object)
        outside = plane[~labels] if not labels.all() else np.array([[-far, 0]], dtype=object)
        if (normals := self._normals(inside, outside)) is None:
            return None
        offsets = [_offset(normal, inside, outside) for normal in normals]
        scales = self._scales(normals, offsets)
        unit = math.lcm(*lifted(self.polygon.axes, points).denominators)
        sides = [
            (scale * u, scale * v, scale * offset)
            for (u, v), offset, scale in zip(normals, offsets, scales, strict=True)
        ]
        return self.polygon.parameters_for([(u * unit, v * unit, offset) for u, v, offset in sides])

    def _normals(self, inside: Integers, outside: Integers) -> list[Normal] | None:
        """One for each side, pointing inward."""
        if (inside[:, None] == outside).all(axis=2).any():
            return None
        compass = Compass(inside, outside)
        arcs = arcs_around(compass.bearings[:1], compass)
        for bearings in compass.bearings[1:]:
            arcs = arcs.with_corner(bearings, compass)
        piercing = self._piercing(compass, len(outside))
        if not arcs.lengths.all() or (headings := piercing.headings_for(arcs)) is None:
            return None
        # Headings well inside their arcs give shorter numbers and a better picture.
        margin = min(int(arcs.lengths.min()) // 3, piercing.circle // _LEAST_MARGINS_PER_CIRCLE)
        roomy = piercing if self.polygon.is_rigid else piercing._replace(longest_step=piercing.longest_step - margin)
        headings = roomy.headings_for(Arcs(arcs.starts + margin, arcs.lengths - 2 * margin)) or headings
        sides = len(self.polygon.sides)
        if self.polygon.is_rigid:
            headings = [headings[0] + side * piercing.circle for side in range(sides)]
        normals = [(-y, x) for x, y in map(compass.direction, headings)]
        return normals + normals[-1:] * (sides - len(normals))

    def _scales(self, normals: list[Normal], offsets: list[Fraction]) -> list[Fraction]:
        """Positive factors for the sides, with which their normals sum to zero or their width is right."""
        if self.polygon.is_bounded:
            vectors = np.array([*normals, tuple(map(sum, zip(*normals, strict=True)))], dtype=object)
            found = solve_cone(vectors, np.arange(len(vectors)) == len(normals))
            assert isinstance(found, Dependency)
            return [Fraction(found.weights[len(normals)] + found.weights.get(i, 0)) for i in range(len(normals))]
        width = offsets[0] + offsets[len(offsets) // 2]
        return [self.polygon.width / width if self.polygon.width else Fraction(1)] * len(normals)


def half_planes(axes: Sequence[Polynomial]) -> HalfSpace:
    return HalfSpace(Polynomial.sum(axis * Variable(f"w{index}") for index, axis in enumerate([*axes, ONE])))


def _offset(normal: Normal, inside: Integers, outside: Integers) -> Fraction:
    """Of the side that lies halfway between the hull and the nearest point that it can cut off."""
    lowest, heights = scalar(products(inside, normal).min()), products(outside, normal)
    below = scalar(max(heights[heights < lowest], default=lowest - 2))
    return -halfway(below, lowest)
