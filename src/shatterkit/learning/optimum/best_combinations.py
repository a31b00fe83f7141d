"""The best hypothesis of a class whose label follows from those of a few independent parts, each of which is listed."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import field, replace
from functools import cache, partial
from itertools import chain

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import (
    MAX_FAMILY_BYTES,
    Rows,
    any_in_row,
    first_of_run,
    pack,
    row_hashes,
    stacked,
    unpack,
)
from shatterkit.families.streaming import in_batches
from shatterkit.learning.optimum.incumbent import Incumbent, SearchSteps
from shatterkit.learning.optimum.row_trees import RowTree, search_trees
from shatterkit.points.generators import cube
from shatterkit.points.pointset import PointSet
from shatterkit.records import unique_record
from shatterkit.routes.count_forecast import forecast_bytes
from shatterkit.routes.planner import route_for
from shatterkit.routes.polygon_sides import half_planes
from shatterkit.routes.route import Route
from shatterkit.shapes import shape_kinds as shapes
from shatterkit.shapes.convex_polygons import ConvexPolygon

_MOST_PARTS = 6


@unique_record
class CombinationSearch:
    parts: Sequence[Route]
    tables: Labels
    """Each is a way to combine the parts, and has an axis for each of them."""
    points: PointSet
    is_allowed: Callable[[Labels], bool] | None = None
    """If given, the class has only those of the combinations that this accepts."""
    held: dict[Route, Rows] = field(default_factory=dict)
    """Short listings, kept for the next search."""

    def __call__(self, incumbent: Incumbent) -> SearchSteps:
        """Raises `LimitError` if a part is too large to list."""
        if self.is_allowed:
            # The best of all the combinations is far quicker to find, and is often allowed.
            wider = copy(incumbent)
            for _ in replace(self, is_allowed=None)(wider):
                incumbent.lower = wider.lower
                yield
            assert wider.wrong is not None
            if self.is_allowed(wider.wrong != wider.wanted):
                incumbent.offer(wider.wrong)
            incumbent.lower = wider.loss
            yield
        tree = cache(partial(self._tree, incumbent.wanted))
        for number, table in enumerate(self.tables, start=1):
            changes = [np.unique(np.diff(table.astype(np.int8), axis=axis)) for axis in range(table.ndim)]
            used = [axis for axis, own in enumerate(changes) if own.any()] or [0]
            trees = [tree(self._first_alike(self.parts[axis]), int(changes[axis].sum())) for axis in used]
            on_used = table[tuple(slice(None) if axis in used else 0 for axis in range(table.ndim))]
            for lower in search_trees(incumbent, trees, on_used, self.is_allowed):
                if number == len(self.tables):
                    incumbent.lower = max(incumbent.lower, lower)
                yield
        incumbent.lower = incumbent.loss

    def _tree(self, wanted: Labels, part: Route, direction: int) -> RowTree:
        """`direction` is 1 if the whole can only rise with the part, −1 if it can only fall, and otherwise 0."""

        def needed(rows: Rows) -> Rows:
            return _undominated(rows, wanted ^ (direction < 0)) if direction and not self.is_allowed else rows

        n = len(self.points)
        if part not in self.held:
            batches = in_batches(part.blocks_to_hold(self.points), n)
            first, second = next(batches), next(batches, None)
            if second is not None:
                return RowTree(needed(stacked(map(needed, chain([first, second], batches)), n)), n)
            self.held[part] = first
        return RowTree(needed(self.held[part]), n)

    def _first_alike(self, part: Route) -> Route:
        own = self.held.get(part)
        return part if own is None else next(other for other, rows in self.held.items() if np.array_equal(rows, own))


def combination_search(shape: shapes.Shape, points: PointSet) -> CombinationSearch | None:
    """None unless the shape has a few parts that need no solver, and whose listings are likely to fit."""

    def is_polygon(labels: Labels) -> bool:
        return route_for(shape).realize(points, labels) is not None

    is_allowed = None
    match shape:
        case shapes.IndependentParts(word, parts) if len(parts) <= _MOST_PARTS:
            tables = _connective(word, len(parts))
        case shapes.Layers(parts, top) if len(parts) <= _most_units(top):
            corners = cube(len(parts))
            tables = unpack(route_for(top).family(corners).rows, len(corners)).reshape(-1, *[2] * len(parts))
        case ConvexPolygon(axes, sides) if len(sides) <= _MOST_PARTS and not shape.is_rigid:
            parts, tables = [half_planes(axes)] * len(sides), _connective("and", len(sides))
            is_allowed = is_polygon if shape.is_bounded else None
        case _:
            return None
    routes = list(map(route_for, parts))
    if any(route.lists_by_solver() or forecast_bytes(route, points) > MAX_FAMILY_BYTES for route in set(routes)):
        return None
    return CombinationSearch(routes, tables, points, is_allowed)


def _most_units(top: shapes.Shape) -> int:
    """A top with parameters has a hundred tables on three units, and thousands on four."""
    return _MOST_PARTS if isinstance(top, shapes.FixedSet) else 3


def _connective(word: str, parts: int) -> Labels:
    """The one table of `and` or of `or`."""
    return np.asarray(np.indices([2] * parts).sum(axis=0) >= (parts if word == "and" else 1))[None]


def _undominated(rows: Rows, wanted: Labels) -> Rows:
    """Without most of the rows that err wherever some other row does.

    Of those that agree on the points that want one label, each is compared with the one that errs least.
    """
    target = pack(wanted)
    for side in (target, ~target):
        groups = row_hashes(rows & side)
        errors = np.einsum("ij->i", np.bitwise_count(rows ^ target), dtype=np.uint64)
        spare_bits = np.uint64(len(wanted).bit_length())
        order = np.argsort(groups << spare_bits | errors)
        rows, is_least = rows.take(order, axis=0), first_of_run(groups[order, None])
        wrong = rows ^ target
        least = wrong[is_least].take(np.cumsum(is_least) - 1, axis=0)
        rows = rows[is_least | any_in_row(least & ~wrong != 0)]
    return rows
