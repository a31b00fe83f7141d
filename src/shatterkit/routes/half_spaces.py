"""One inequality that is linear in the parameters: lift the points, and it is a half-space."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shatterkit.arrangements.affine_arrangements import deconed
from shatterkit.arrangements.closed_halfspaces import closed_blocks, count_closed, is_pointed
from shatterkit.arrangements.counting import count_chambers, whitney_numbers
from shatterkit.arrangements.listing import chamber_blocks
from shatterkit.exact.arrays import Integers, Labels, narrowed
from shatterkit.exact.binomial_sums import cover_bound
from shatterkit.exact.irrationals import ratio
from shatterkit.exact.linalg import independent_rows, null_space, over_one_denominator
from shatterkit.families.packed import Blocks, pack, words_for
from shatterkit.formulas.conditions import Atom
from shatterkit.formulas.exact_values import lifted
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.polynomial import ONE, Polynomial
from shatterkit.formulas.variables import coordinates
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Conflict, Route
from shatterkit.separability.cone import Dependency, Direction, solve_cone
from shatterkit.separability.hulls import common_point
from shatterkit.shapes.shape_kinds import HalfSpace
from shatterkit.solvers.satisfiability import coefficient_row

_lifted = lru_cache(maxsize=4)(lifted)
_POINTS_PER_RANK = 8


class CountByRank(NamedTuple):
    dichotomies: int
    whitney: tuple[int, ...]
    """Of the hyperplanes of parameters that put one of the points on the boundary."""


class HalfSpaces(Route):
    """Each point becomes the vector of the parameters' coefficients there.

    Terms without a parameter go in a last column, whose coefficient is kept positive.
    """

    method = "lifted to half-spaces"
    takes_irrationals = True

    def __init__(self, shape: HalfSpace) -> None:
        atom, self.sides = Atom(shape.polynomial, ">="), shape.sides
        self.parameters = sorted(atom.parameters.union(*(side.parameters for side in self.sides)))
        self.has_constant = () in atom.by_parameters or any(side.polynomial.constant for side in self.sides)
        monomials = [(parameter,) for parameter in self.parameters]
        self.features = tuple(atom.by_parameters.get(monomial, Polynomial()) for monomial in monomials)
        if self.has_constant:
            self.features += (atom.by_parameters.get((), Polynomial()),)

    def _vectors(self, points: PointSet) -> Integers:
        return _lifted(self.features, points).numerators

    def _free_vectors(self, points: PointSet) -> Integers:
        return self._vectors(points)[:, : len(self.parameters)]

    def _positive(self) -> Integers | None:
        return np.array([0] * len(self.parameters) + [1]) if self.has_constant else None

    def _side_vectors(self, points: PointSet) -> tuple[Integers, Labels]:
        """The side conditions as more points, with the labels that they are bound to."""
        scales = np.array(_lifted(self.features, points).denominators, dtype=object)
        rows = np.array([coefficient_row(side, self.parameters)[: len(scales)] for side in self.sides], dtype=object)
        closed = np.array([side.relation == ">=" for side in self.sides], dtype=np.bool_)
        return narrowed(rows.reshape(-1, len(scales)) * scales * np.where(closed, 1, -1)[:, None]), closed

    def system(self, points: PointSet, labels: Labels, *, clear: bool = False) -> tuple[Integers, Labels]:
        """A row for each point, then rows for the class's own conditions; and which rows are strict.

        With `clear`, no point may lie on the boundary.
        """
        sides, closed = self._side_vectors(points)
        vectors, plus = np.concatenate([self._vectors(points), sides]), np.concatenate([labels, closed])
        vectors, strict = np.where(plus[:, None], vectors, -vectors), ~plus
        strict[: len(points)] |= clear
        if (positive := self._positive()) is not None:
            vectors, strict = np.vstack([vectors, positive]), np.append(strict, True)
        return vectors, strict

    def _solve(self, points: PointSet, labels: Labels, *, clear: bool) -> Direction | Dependency:
        """Solved with every column in the same unit, so that the parameters themselves come out small."""
        vectors, strict = self.system(points, labels, clear=clear)
        return solve_cone(over_one_denominator(vectors, _lifted(self.features, points).denominators), strict)

    def _has_offset(self, points: PointSet) -> bool:
        """Can some parameter raise every point at once? Then the boundary can always be moved clear of them."""
        vectors = self._free_vectors(points)
        return not self.sides and bool(((vectors > 0).all(axis=0) | (vectors < 0).all(axis=0)).any())

    def _parameters(self, found: Direction | Dependency) -> Parameters | None:
        if not isinstance(found, Direction):
            return None
        unit = found.w[-1] if self.has_constant else 1
        return {each.name: ratio(value, unit) for each, value in zip(self.parameters, found.w, strict=False)}

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        found = self._solve(points, labels, clear=True)
        if not isinstance(found, Direction) and not self._has_offset(points):
            found = self._solve(points, labels, clear=False)
        return self._parameters(found)

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        found = self._solve(points, labels, clear=False)
        assert isinstance(found, Dependency)
        weights = {index: weight for index, weight in found.weights.items() if index < len(points)}
        affine = {ONE, *map(Polynomial.of, coordinates(points.dimension))}
        signless = {feature.primitive() * sign for feature in self.features for sign in (1, -1)}
        is_affine = affine <= signless and not self.has_constant and not self.sides
        return Conflict(tuple(sorted(weights)), common_point(points, weights, labels) if is_affine else None)

    def blocks(self, points: PointSet) -> Blocks:
        if not self.sides:
            yield from closed_blocks(self._vectors(points), self._positive())
            return
        sides, closed = self._side_vectors(points)
        is_side = np.arange(len(points) + len(sides)) >= len(points)
        mask, wanted = pack(is_side), pack(np.pad(closed, (len(points), 0)))
        for block in closed_blocks(np.concatenate([self._vectors(points), sides]), self._positive()):
            yield (block[(block & mask == wanted).all(axis=1)] & ~mask)[:, : words_for(len(points))]

    def quick_count(self, points: PointSet) -> int | None:
        return None if self.sides else count_closed(self._vectors(points), self._positive())

    def count_by_rank(self, points: PointSet) -> CountByRank:
        """The class must have no side conditions."""
        vectors, positive = self._vectors(points), self._positive()
        normals = vectors[vectors.astype(bool).any(axis=1)]
        whitney = whitney_numbers(normals if positive is None else np.vstack([normals, positive]))
        count = count_closed(vectors, positive, chambers=sum(whitney))
        return CountByRank(count, whitney if positive is None else deconed(whitney))

    def vc_bound(self, points: PointSet) -> int:
        """Dudley's theorem: the dimension of the space of functions, on these points."""
        return len(independent_rows(self._free_vectors(points)))

    def shattered_counts(self, points: PointSet) -> list[int] | None:
        """See `missing`. With few points for their rank, searching the listing is quicker."""
        if self.sides or len(points) < _POINTS_PER_RANK * self.vc_bound(points):
            return None
        from shatterkit.exact.independent_sets import count_independent

        return count_independent(self._free_vectors(points))

    def growth_bound(self, points: PointSet, n: int) -> int | None:
        is_chambers = not self.has_constant and is_pointed(self._vectors(points))
        return max(1, cover_bound(n, self.vc_bound(points))) if is_chambers else None

    def missing(self, points: PointSet) -> Labels | None:
        """A linear dependency rules out one of its two sign patterns; independent vectors take any values."""
        dependencies = null_space(self._free_vectors(points)[: len(self.parameters) + 1].T)
        if not len(dependencies):
            return super().missing(points) if self.sides else None
        signs = np.array([(weight > 0) - (weight < 0) for weight in dependencies[0]])
        patterns = (np.pad(sign * signs > 0, (0, len(points) - len(signs))) for sign in (1, -1))
        return next(labels for labels in patterns if self.realize(points, labels) is None)


class OpenHalfSpaces(HalfSpaces):
    """A homogeneous inequality, over the parameters that put no point on the boundary."""

    takes_irrationals = True

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        return self._parameters(self._solve(points, labels, clear=True))

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        found = self._solve(points, labels, clear=True)
        assert isinstance(found, Dependency)
        return Conflict(tuple(sorted(found.weights)))

    def blocks(self, points: PointSet) -> Blocks:
        return chamber_blocks(self._vectors(points))

    def quick_count(self, points: PointSet) -> int:
        return count_chambers(self._vectors(points))

    def count_by_rank(self, points: PointSet) -> CountByRank:
        whitney = whitney_numbers(self._vectors(points))
        return CountByRank(sum(whitney), whitney)

    def growth_bound(self, points: PointSet, n: int) -> int:
        return cover_bound(n, self.vc_bound(points))
