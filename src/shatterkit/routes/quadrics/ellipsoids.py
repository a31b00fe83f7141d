"""Filled ellipsoids: the sets x'Ax + w·x + b <= 0 in which A is positive definite.

The points' conditions are linear in A, w and b. So is v'Av >= t |v|², which for some t > 0 holds of every v exactly
when A is positive definite. Such cuts are added one by one, until A is definite or nothing is left.
"""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from shatterkit.exact.arrays import Integers, Labels, narrowed
from shatterkit.exact.grouping import repeats
from shatterkit.exact.irrationals import ratio
from shatterkit.exact.linalg import over_one_denominator
from shatterkit.families.packed import Blocks, columns
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.exact_values import lifted, values_on
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.variables import Variable, coordinates
from shatterkit.points.pointset import PointSet
from shatterkit.routes.convex.convex_hulls import ConvexHulls
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.half_spaces import HalfSpaces
from shatterkit.routes.quadrics.ellipsoid_flats import EllipsoidFlats, UnsettledFlat
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time
from shatterkit.separability.cone import Dependency, Direction, solve_cone
from shatterkit.shapes.definite_quadrics import Ellipsoid, completed_squares, matrix_of, quadric_terms
from shatterkit.shapes.shape_kinds import HalfSpace

_CUTS_PER_ENTRY = 30
_THIN = 1 << 10
"""A ratio of variances."""
_BITS_OF_A_FLOAT = 52


class Ellipsoids(Route):
    """Where the cuts do not come to an end, the solver decides."""

    method = "lifted to half-spaces, with only the quadrics that are ellipsoids"
    takes_irrationals = True

    def __init__(self, shape: Ellipsoid) -> None:
        self.ellipsoid, self.dimension, self.solver = shape, len(shape.axes), BySolver(shape.form)
        self.entries = list(combinations_with_replacement(range(self.dimension), 2))
        self.features = [Polynomial([(term, Fraction(1))]) for term in quadric_terms(shape.axes)]
        terms = (feature * Variable(f"c{index}") for index, feature in enumerate(self.features))
        self.quadrics = HalfSpaces(HalfSpace(Polynomial.sum(terms)))

    def labels(self, parameters: Parameters, points: PointSet) -> Labels | None:
        return self.solver.labels(parameters, points)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        frame = _even_frame(self.ellipsoid.axes, points)
        vectors = self._vectors(_in_frame(points, frame))
        found = self._definite(np.where(labels[:, None], -vectors, vectors), np.ones(len(points), dtype=np.bool_))
        if found is None:
            on_axes = lifted(list(map(Polynomial.of, self.ellipsoid.axes)), points)
            return None if ConvexHulls().realize(on_axes, labels) is None else self.solver.realize(points, labels)
        if isinstance(found, Dependency):
            return None
        if not frame:
            return self.ellipsoid.parameters_for(list(map(ratio, found.w[:-1])))
        quadric = Polynomial.sum(each.substitute(frame) * w for each, w in zip(self.features, found.w, strict=False))
        terms = quadric_terms(self.ellipsoid.axes)
        return self.ellipsoid.parameters_for([quadric.terms.get(term, Fraction(0)) for term in terms])

    def vc_bound(self, points: PointSet) -> int:
        """That of quadrics, less one for the scale of A."""
        return min(self.quadrics.vc_bound(points), len(self.features) - 1)

    def missing(self, points: PointSet) -> Labels | None:
        """If no ellipsoid passes through all the points, the signs in the proof of that spell a missing labelling."""
        points = self._evened(points)
        if (labels := self.quadrics.missing(points)) is not None:
            return labels
        if (found := self._through(points)) is None:
            return super().missing(points)
        if isinstance(found, Direction):
            return None
        n = len(points)
        return np.array([found.weights.get(i, 0) < found.weights.get(n + i, 0) for i in range(n)], dtype=np.bool_)

    def blocks(self, points: PointSet) -> Blocks:
        """On an ellipsoid, any quadric becomes one when enough of its equation is added."""
        points = self._evened(points)
        if isinstance(self._through(points), Direction):
            return self.quadrics.blocks(points)
        if not points.is_rational:
            return super().blocks(points)
        first, places = repeats(points.numerators[:, [x.axis for x in self.ellipsoid.axes]])
        distinct = points.take(first)
        flats = EllipsoidFlats(
            self._vectors(distinct),
            self.dimension,
            through=lambda some: self._through(distinct.take(some)),
            quadrics_on=lambda some: self.quadrics.blocks(distinct.take(some)),
        )

        def labellings() -> Blocks:
            try:
                yield from flats.labellings()
            except UnsettledFlat:
                yield from Route.blocks(self, distinct)

        return (columns(block, places) for block in merged_blocks(labellings(), len(distinct)))

    def quick_count(self, points: PointSet) -> int | None:
        is_on_one = isinstance(self._through(self._evened(points)), Direction)
        return self.quadrics.quick_count(points) if is_on_one else None

    def _evened(self, points: PointSet) -> PointSet:
        return _in_frame(points, _even_frame(self.ellipsoid.axes, points))

    def _vectors(self, points: PointSet) -> Integers:
        values = lifted(self.features, points)
        return over_one_denominator(values.numerators, values.denominators)

    def _through(self, points: PointSet) -> Direction | Dependency | None:
        """An ellipsoid through all n points. In a proof that there is none, rows i and n + i belong to point i."""
        vectors = self._vectors(points)
        return self._definite(np.concatenate([vectors, -vectors]), np.zeros(2 * len(points), dtype=np.bool_))

    def _definite(self, vectors: Integers, strict: Labels) -> Direction | Dependency | None:
        """Solve these conditions for the entries of a positive definite A, then w, b and t. None if undecided."""
        vectors = np.column_stack([vectors, np.zeros(len(vectors), dtype=np.int64)])
        rows = [[0] * len(self.features) + [1], *map(self._cut, np.eye(self.dimension, dtype=int).tolist())]
        for _ in range(_CUTS_PER_ENTRY * len(self.entries)):
            check_time()
            system = np.concatenate([vectors, narrowed(np.array(rows, dtype=object))])
            found = solve_cone(system, np.concatenate([strict, np.arange(len(rows)) == 0]))
            if (
                isinstance(found, Dependency)
                or len(completed_squares(matrix_of(found.w, self.dimension))) == self.dimension
            ):
                return found
            if (cut := self._cut_against(found)) is None:
                break
            rows.append(cut)
        return None

    def _cut(self, v: list[int]) -> list[int]:
        return [*(v[i] * v[j] for i, j in self.entries), *[0] * (self.dimension + 1), -sum(x * x for x in v)]

    def _cut_against(self, found: Direction) -> list[int] | None:
        """A short v that these parameters fail by half of t or more. Floats only propose it."""
        matrix = np.array(matrix_of(found.w, self.dimension), dtype=object)
        lowest = np.linalg.eigh((matrix / abs(matrix).max()).astype(float))[1][:, 0]
        lowest /= abs(lowest).max()
        for bits in range(_BITS_OF_A_FLOAT):
            # The cuts end only if they hit a critical direction exactly, so round as a continued fraction does.
            near = [Fraction(x).limit_denominator(1 << bits) for x in lowest.tolist()]
            common = math.lcm(*(x.denominator for x in near))
            cut = self._cut([int(x * common) for x in near])
            if 2 * sum(a * b for a, b in zip(cut, found.w, strict=True)) <= cut[-1] * found.w[-1]:
                return cut
        return None


def _even_frame(axes: list[Variable], points: PointSet) -> dict[Variable, Polynomial]:
    """New axes for a thin cloud of points, along which it is round. Floats cannot see a thin ellipsoid."""
    if not (len(points) and points.is_rational):
        return {}

    def covariance(*pair: Polynomial) -> Fraction:
        (first, unit), (second, other_unit) = (values_on(each, points) for each in pair)
        first, second = first.astype(object), second.astype(object)
        return Fraction(len(points) * (first @ second) - first.sum() * second.sum(), unit * other_unit)

    frame: dict[Variable, tuple[Polynomial, Fraction]] = {}
    for x in axes:
        axis = Polynomial.of(x)
        axis -= Polynomial.sum(other * (covariance(axis, other) / spread) for other, spread in frame.values() if spread)
        frame[x] = axis, covariance(axis, axis)
    widest = max(covariance(each, each) for each in map(Polynomial.of, axes))
    if not any(0 < spread * _THIN < widest for _, spread in frame.values()):
        return {}
    return {x: axis * math.isqrt(widest // spread) if spread else axis for x, (axis, spread) in frame.items()}


def _in_frame(points: PointSet, frame: dict[Variable, Polynomial]) -> PointSet:
    return lifted([frame.get(x, Polynomial.of(x)) for x in coordinates(points.dimension)], points) if frame else points
