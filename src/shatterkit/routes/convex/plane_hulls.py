"""The subsets of distinct points in the plane whose hulls hold no other point: listed and sifted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices, Integers, Labels
from shatterkit.families.packed import Blocks, pack
from shatterkit.routes.batched_trees import choices_in, depth_first
from shatterkit.routes.convex.compass import Compass
from shatterkit.routes.convex.cutting_arcs import Arcs, Piercing, arcs_around
from shatterkit.runtime.work import on_whole_arrays

MAX_POINTS = 2_000

_ARCS_PER_BATCH = 1 << 18
_ARCS_AT_ALL_DEPTHS = 1 << 24


def compass_among(plane: Integers) -> Compass:
    if len(plane) > MAX_POINTS:
        raise LimitError(f"cannot list convex shapes on {len(plane):,} points; the limit is {MAX_POINTS:,}")
    return on_whole_arrays(len(plane) ** 2, lambda: Compass(plane, plane))


class _Hulls(NamedTuple):
    """Each is walked counterclockwise from its lowest corner to its last."""

    first: Indices
    last: Indices
    arcs: Arcs
    is_listed: Labels
    corners: Labels
    """The points that may come next."""


def hull_blocks(compass: Compass, piercing: Piercing | None = None) -> Blocks:
    """Each hull once, or only those whose arcs allow this piercing. There must be a point.

    A hull grows by one more corner beyond the edge that closes it. The points that can no longer be corners stay
    outside, and their arcs only shrink. So a hull is given up once those cannot be pierced, and until then it has
    a descendant that is listed.
    """
    bearings, n = compass.bearings, len(compass.bearings)
    is_higher = bearings < compass.half
    batch = max(1, min(_ARCS_PER_BATCH, _ARCS_AT_ALL_DEPTHS // n) // n)

    def are_pierced(arcs: Arcs, ignored: Labels) -> Labels:
        if piercing is None:
            return np.ones(len(ignored), dtype=np.bool_)
        lengths = np.maximum(arcs.lengths, ignored * arcs.lengths.dtype.type(compass.turn))
        return piercing.first_headings(Arcs(arcs.starts, lengths)) >= 0

    def examined(first: Indices, last: Indices, last_edge: Integers, arcs: Arcs) -> _Hulls:
        arcs.lengths[np.arange(len(last)), last] = 0
        inside, onward, closing = arcs.lengths == 0, bearings[last], bearings[last, first]
        corners = is_higher[first] & ~inside & (onward > last_edge[:, None]) & (onward < closing[:, None])
        is_listed = are_pierced(arcs, inside)
        doubtful = np.flatnonzero(~is_listed & corners.any(axis=1))
        corners[doubtful] &= are_pierced(arcs.take(doubtful), inside[doubtful] | corners[doubtful])[:, None]
        return _Hulls(first, last, arcs, is_listed, corners)

    def grown(hulls: _Hulls) -> Iterator[_Hulls]:
        for parents, last in choices_in(hulls.corners, batch):
            arcs = hulls.arcs.take(parents).with_corner(bearings[last], compass)
            yield examined(hulls.first[parents], last, bearings[hulls.last[parents], last], arcs)

    yield pack(np.zeros((1, n), dtype=np.bool_))
    singles = np.split(np.arange(n), range(batch, n, batch))
    roots = (examined(each, each, np.full(len(each), -1), arcs_around(bearings[each], compass)) for each in singles)
    for hulls in depth_first(roots, grown):
        if hulls.is_listed.any():
            yield pack(hulls.arcs.lengths == 0)[hulls.is_listed]
