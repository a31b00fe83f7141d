"""The dichotomies of ellipsoids, from one ellipsoid through each set of points that has one.

The quadrics that give a labelling form a cell, and the ellipsoids a convex cone. Take a smallest face of the cell that
meets the cone. Every ellipsoid through that face's points lies in the face, since a path out of it would meet a smaller
one. So any of them, moved slightly, gives the labelling.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Indices, Integers, Labels
from shatterkit.exact.linalg import null_space
from shatterkit.families.packed import Rows, columns, pack
from shatterkit.routes.batched_trees import choices_in, depth_first
from shatterkit.routes.quadrics.definite_spans import definite_combinations, need_no_floats
from shatterkit.separability.cone import Dependency, Direction, solve_cone

_ENTRIES_PER_BATCH = 1 << 16


class UnsettledFlat(Exception):
    """The quadrics through some points come as near to an ellipsoid as one likes, in an irrational direction."""


class _Flats(NamedTuple):
    """Sets of points that are independent as conditions on a quadric."""

    members: Labels
    bases: Integers
    """Of the quadrics through each."""
    pivots: Integers
    """Of Bareiss's elimination, which keeps the bases short."""
    ellipsoids: Integers

    def take(self, rows: Indices | Labels) -> "_Flats":
        return _Flats(*(field[rows] for field in self))


class EllipsoidFlats:
    """`vectors` are distinct points as the values of their `quadric_terms`.

    `through` decides for a few of them what floats cannot: see `Ellipsoids._through`.
    `quadrics_on` lists the dichotomies that any quadrics give some of them.
    """

    def __init__(
        self,
        vectors: Integers,
        dimension: int,
        through: Callable[[Indices], Direction | Dependency | None],
        quadrics_on: Callable[[Indices], Iterator[Rows]],
    ) -> None:
        self.vectors, self.through, self.quadrics_on = vectors.astype(object), through, quadrics_on
        self.upper = np.triu_indices(dimension)
        self.entries = np.zeros((dimension, dimension), dtype=np.intp)
        self.entries[self.upper] = self.entries.T[self.upper] = np.arange(len(self.upper[0]))
        self.conflicts: list[Indices] = []

    def labellings(self) -> Iterator[Rows]:
        """With repeats."""
        n, width = self.vectors.shape
        sphere = np.zeros((1, width), dtype=object)
        sphere[0, self.entries.diagonal()] = 1
        root = _Flats(np.zeros((1, n), np.bool_), np.eye(width, dtype=object)[None], np.ones(1, dtype=object), sphere)
        tied: set[bytes] = set()
        for flats in depth_first([root], self._extended):
            values = flats.ellipsoids @ self.vectors.T
            inside, on = pack(values < 0), values == 0
            is_tied = (on != flats.members).any(axis=1)
            yield from _with_any_of(inside[~is_tied], on[~is_tied])
            for row, boundary in zip(inside[is_tied], on[is_tied], strict=True):
                if (key := row.tobytes() + boundary.tobytes()) not in tied:
                    tied.add(key)
                    places = np.maximum(boundary.cumsum() - 1, 0)
                    for block in self.quadrics_on(np.flatnonzero(boundary)):
                        yield columns(block, places) & pack(boundary) | row

    def _extended(self, flats: _Flats) -> Iterator[_Flats]:
        n, width = self.vectors.shape
        size = flats.bases.shape[1]
        is_later = ~np.logical_or.accumulate(flats.members[:, ::-1], axis=1)[:, ::-1]
        for parents, added in choices_in(is_later & (size > 1), max(1, _ENTRIES_PER_BATCH // (size * width + n))):
            larger = self._with_points(flats.take(parents), added)
            weights, is_met = definite_combinations(spans := self._matrices(larger.bases))
            larger = larger._replace(ellipsoids=(weights[:, :, None] * larger.bases).sum(axis=1))
            if not need_no_floats(spans):
                for row in self._not_refuted(larger, np.flatnonzero(~is_met)):
                    is_met[row] = self._settle(larger, row)
            yield larger.take(is_met)

    def _with_points(self, flats: _Flats, added: Indices) -> _Flats:
        """Each with one more point, unless all its quadrics pass through that already."""
        flats.members[np.arange(len(added)), added] = True
        values = (flats.bases * self.vectors[added, None]).sum(axis=2)
        is_new = (values != 0).any(axis=1)
        (members, bases, previous, ellipsoids), values = flats.take(is_new), values[is_new]
        order = np.argsort(-abs(values), axis=1, kind="stable")  # A small pivot would leave floats a poor basis.
        values, bases = np.take_along_axis(values, order, 1), np.take_along_axis(bases, order[:, :, None], 1)
        cleared = bases[:, 1:] * values[:, :1, None] - bases[:, :1] * values[:, 1:, None]
        return _Flats(members, cleared // previous[:, None, None], values[:, 0], ellipsoids)

    def _matrices(self, quadrics: Integers) -> Integers:
        """Twice the A of each."""
        matrices: Integers = quadrics[..., self.entries] * (1 + np.eye(len(self.entries), dtype=object))
        return matrices

    def _not_refuted(self, flats: _Flats, rows: Indices) -> Indices:
        """A span has no definite matrix if one is orthogonal to it."""
        for conflict in self.conflicts:
            rows = rows[~flats.members[rows][:, conflict].all(axis=1)]
        size = len(self.upper[0])
        normals = [null_space(basis[:, :size]) for basis in flats.bases[rows]]
        spans = np.zeros((len(rows), max([1, *map(len, normals)]), size), dtype=object)
        for span, vectors in zip(spans, normals, strict=True):
            span[: len(vectors)] = np.array(vectors, dtype=object).reshape(-1, size)
        return rows[~definite_combinations(spans[..., self.entries])[1]]

    def _enclosing(self, members: Indices) -> Dependency | None:
        """One of them as a mean of the others. That is the usual reason why floats cannot decide."""
        affine = self.vectors[members, len(self.upper[0]) :]
        for is_inner in np.eye(len(members), dtype=np.bool_):
            found = solve_cone(np.where(is_inner[:, None], -affine, affine), np.ones(len(members), dtype=np.bool_))
            if isinstance(found, Dependency):
                return found
        return None

    def _settle(self, flats: _Flats, row: int) -> bool:
        if any(flats.members[row, conflict].all() for conflict in self.conflicts):
            return False
        members = np.flatnonzero(flats.members[row])
        if (found := self._enclosing(members) or self.through(members)) is None:
            raise UnsettledFlat
        if isinstance(found, Dependency):
            self.conflicts.append(members[[each % len(members) for each in found.weights if each < 2 * len(members)]])
            return False
        flats.ellipsoids[row] = found.w[: self.vectors.shape[1]]
        return True


def _with_any_of(rows: Rows, optional: Labels) -> Iterator[Rows]:
    """Each row with every subset of its optional points, of which all have as many."""
    if not optional.any():
        yield rows
        return
    first = np.arange(optional.shape[1]) == optional.argmax(axis=1)[:, None]
    for block in _with_any_of(rows, optional & ~first):
        yield block
        yield block | pack(first)
