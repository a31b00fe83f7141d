"""All convex sets."""

from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Integers, Labels
from shatterkit.exact.grouping import repeats
from shatterkit.exact.linalg import independent_rows
from shatterkit.families.packed import Blocks, Rows, columns, pack, unpack
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.variable_names import numbered_names
from shatterkit.points.pointset import PointSet
from shatterkit.routes.batched_trees import choices_in, depth_first
from shatterkit.routes.convex.hull_walks import MAX_WEIGHED_POINTS, HullWalks
from shatterkit.routes.convex.plane_hulls import MAX_POINTS, compass_among, hull_blocks
from shatterkit.routes.planner import plan
from shatterkit.routes.route import Gains, Route
from shatterkit.runtime.work import progress

_WORDS_PER_BATCH = 1 << 18
_SMALL_GAINS = 1 << 58
"""No sum along a walk can then overflow."""


class ConvexHulls(Route):
    """The one parameter, `hull`, lists points whose convex hull is the set."""

    method = "growing convex hulls"
    takes_irrationals = True

    def labels(self, parameters: Parameters, points: PointSet) -> Labels:
        hull = set(parameters["hull"])
        together = [*points, *parameters["hull"]]
        inside = np.array([point in hull for point in together], dtype=np.bool_)
        inside[list(_enclosed(PointSet.of(together), inside))] = True
        return inside[: len(points)]

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        return {"hull": points.take(np.flatnonzero(labels))} if next(_enclosed(points, labels), None) is None else None

    def missing(self, points: PointSet) -> Labels | None:
        """Points are shattered exactly when they are in convex position."""
        inner = next((index for index in range(len(points)) if not is_vertex(points, index)), None)
        return None if inner is None else np.arange(len(points)) != inner

    def quick_count(self, points: PointSet) -> int | None:
        if walks := _walks(points, MAX_POINTS):
            return walks.count()
        return 1 << len(points) if self.missing(points) is None else None

    def vc_bound(self, points: PointSet) -> int | None:
        return len(_most_corners(points)) or None

    def likely_shattered(self, points: PointSet) -> list[int]:
        return _most_corners(points)

    def is_ample(self, points: PointSet) -> bool:
        """A hull is known by its corners."""
        return len(repeats(points.numerators)[0]) == len(points)

    def best_labels(self, points: PointSet, gains: Gains) -> Labels | None:
        if abs(gains).sum(dtype=object) >= _SMALL_GAINS or (walks := _walks(points, MAX_WEIGHED_POINTS)) is None:
            return None
        first, places = repeats(points.numerators)
        return walks.best(gains[first])[places]

    def blocks(self, points: PointSet) -> Blocks:
        if not len(points):
            return super().blocks(points)
        first, places = repeats(points.numerators)
        if (plane := _in_a_plane(points.numerators[first])) is not None:
            blocks = hull_blocks(compass_among(plane))
        else:
            blocks = _hulls_in_space(points.take(first))
        return blocks if len(first) == len(points) else (columns(block, places) for block in blocks)


@lru_cache(maxsize=1)
def _walks(points: PointSet, most: int) -> HullWalks | None:
    """Among the distinct points, if there are at most so many and they lie in a plane."""
    distinct = points.numerators[repeats(points.numerators)[0]]
    return HullWalks(plane) if 0 < len(distinct) <= most and (plane := _in_a_plane(distinct)) is not None else None


@lru_cache(maxsize=1)
def _most_corners(points: PointSet) -> list[int]:
    """Empty where that is not known."""
    walks = _walks(points, MAX_WEIGHED_POINTS)
    return sorted(repeats(points.numerators)[0][walks.most_corners()].tolist()) if walks else []


def _in_a_plane(points: Integers) -> Integers | None:
    """Two coordinates that place the points within their plane, if they lie in one."""
    axes = independent_rows((points - points[0]).T)
    return np.column_stack([points[:, axes], np.zeros((len(points), 2), np.int64)])[:, :2] if len(axes) <= 2 else None


class _HeldHulls(NamedTuple):
    members: Labels
    holders: Rows
    """A bit for each half-space that holds the hull."""


def _hulls_in_space(points: PointSet) -> Blocks:
    """The hull of some distinct points is the intersection of the half-spaces that hold them.

    The last point of a hull in lexicographic order is a corner, so each is an earlier hull and one later point.
    """
    n, ranks = len(points), np.lexsort(points.numerators.T).argsort()
    holders_of = pack(unpack(_needed_half_spaces(points), n).T)
    batch = max(1, _WORDS_PER_BATCH // holders_of.size)

    def grown(hulls: _HeldHulls) -> Iterator[_HeldHulls]:
        sizes, latest = hulls.members.sum(axis=1), np.where(hulls.members, ranks, -1).max(axis=1)
        for parents, added in choices_in(ranks > latest[:, None], batch):
            holders = hulls.holders[parents] & holders_of[added]
            cut_off = (own[:, None] & ~others for own, others in zip(holders.T, holders_of.T, strict=True))
            members = reduce(np.bitwise_or, cut_off) == 0
            if (is_child := members.sum(axis=1) == sizes[parents] + 1).any():
                yield _HeldHulls(members[is_child], holders[is_child])

    empty = _HeldHulls(np.zeros((1, n), dtype=np.bool_), np.bitwise_or.reduce(holders_of)[None])
    return (pack(hulls.members) for hulls in depth_first([empty], grown))


def _needed_half_spaces(points: PointSet) -> Rows:
    """One that can take in either of two more points is the intersection of those two, so it is left out."""
    rows = _half_spaces(points.dimension).family(points).rows
    ways_to_grow = np.zeros(len(rows), dtype=np.int64)
    for point in pack(np.eye(len(points), dtype=np.bool_)):
        is_listed = repeats(np.concatenate([rows, rows | point]))[1][len(rows) :] < len(rows)
        ways_to_grow += is_listed & ~(rows & point).any(axis=1)
    return rows[ways_to_grow < 2]


def half_space_formula(dimension: int) -> Formula:
    return Formula.parse(" + ".join(f"w_{x}*{x}" for x in numbered_names(dimension)) + " + b >= 0")


@cache
def _half_spaces(dimension: int) -> Route:
    return plan(half_space_formula(dimension))


def _enclosed(points: PointSet, members: Labels) -> Iterator[int]:
    """The other points that lie in the convex hull of the members. A hyperplane that cuts off one cuts off many."""
    inside, pending = np.flatnonzero(members), ~members
    with progress("points", int(pending.sum())) as advance:
        while inside.size and (left := np.flatnonzero(pending)).size:
            index = int(left[0])
            separator = _half_spaces(points.dimension).realize(
                points.take(np.append(index, inside)), np.arange(len(inside) + 1) == 0
            )
            if separator is None:
                yield index
            elif (beyond := _half_spaces(points.dimension).labels(separator, points)) is not None:
                pending &= ~beyond
            pending[index] = False
            advance(len(left) - int(pending.sum()))


def is_vertex(points: PointSet, index: int) -> bool:
    return _half_spaces(points.dimension).realize(points, np.arange(len(points)) == index) is not None
