"""The best hypothesis of a class whose label follows from those of a few independent parts, each of which is listed."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import field
from functools import cache, partial
from itertools import chain

import numpy as np

from shatterkit.errors import LimitError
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
from shatterkit.routes.convex.polygon_sides import half_planes
from shatterkit.routes.count_forecast import forecast_bytes
from shatterkit.routes.planner import route_for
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
        if any(forecast_bytes(part, self.points) > MAX_FAMILY_BYTES for part in set(self.parts) - self.held.keys()):
            raise LimitError("a part has too many dichotomies to list")
        if self.is_allowed:
            # The best of all the combinations is far quicker to find, and is often allowed.
            wider = copy(incumbent)
            for _ in self._search(wider, None):
                incumbent.lower = wider.lower
                yield
            assert wider.wrong is not None
            if self.is_allowed(wider.wrong != wider.wanted):
                incumbent.offer(wider.wrong)
            incumbent.lower = wider.loss
            yield
        yield from self._search(incumbent, self.is_allowed)

    def _search(self, incumbent: Incumbent, is_allowed: Callable[[Labels], bool] | None) -> SearchSteps:
        tree = cache(partial(self._tree, incumbent.wanted))
        for number, table in enumerate(self.tables, start=1):
            directions = _directions(table)
            on_used = table[tuple(slice(None) if axis in directions else 0 for axis in range(table.ndim))]
            # A row that errs less may not be allowed, so then none can be left out.
            trees = [
                tree(self._first_alike(self.parts[axis]), 0 if is_allowed else direction)
                for axis, direction in directions.items()
            ]
            for lower in search_trees(incumbent, trees, on_used, is_allowed):
                if number == len(self.tables):
                    incumbent.lower = max(incumbent.lower, lower)
                yield
        incumbent.lower = incumbent.loss

    def _tree(self, wanted: Labels, part: Route, direction: int) -> RowTree:
        """Of the rows that are needed, given the direction in which the whole follows the part."""

        def needed(rows: Rows) -> Rows:
            return _undominated(rows, wanted ^ (direction < 0)) if direction else rows

        n = len(self.points)
        if part not in self.held:
            batches = in_batches(part.blocks_to_hold(self.points), n)
            first, second = next(batches), next(batches, None)
            if second is not None:
                return RowTree(needed(stacked(map(needed, chain([first, second], batches)), n)), n)
            self.held[part] = first
        return RowTree(needed(self.held[part]), n)

    def _first_alike(self, part: Route) -> Route:
        """Parts that are known to have one listing share a tree."""
        own = self.held.get(part)
        return part if own is None else next(other for other, rows in self.held.items() if np.array_equal(rows, own))


def combination_search(shape: shapes.Shape, points: PointSet) -> CombinationSearch | None:
    """None unless the shape has a few parts that need no solver."""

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
    if any(route.lists_by_solver() for route in routes):
        return None
    return CombinationSearch(routes, tables, points, is_allowed)


def _most_units(top: shapes.Shape) -> int:
    """A top with parameters has a hundred tables on three units, and thousands on four."""
    return _MOST_PARTS if isinstance(top, shapes.FixedSet) else 3


def _connective(word: str, parts: int) -> Labels:
    """The one table of `and` or of `or`."""
    return np.asarray(np.indices([2] * parts).sum(axis=0) >= (parts if word == "and" else 1))[None]


def _directions(table: Labels) -> dict[int, int]:
    """For each part that matters, or else the first: 1 if the whole only rises with it, −1 if it only falls, or 0.

    >>> _directions(np.array([[True, False], [True, False]]))
    {1: -1}
    """
    directions = {}
    for axis in range(table.ndim):
        minus, plus = np.moveaxis(table, axis, 0)
        rises, falls = (plus > minus).any(), (plus < minus).any()
        if rises or falls:
            directions[axis] = int(rises) - int(falls)
    return directions or {0: 0}


def _undominated(rows: Rows, wanted: Labels) -> Rows:
    """Without most of the rows that err wherever some other row does.

    Of those that agree on the points that want one label, each is compared with the one that errs least.
    """
    target = pack(wanted)
    for side in (target, ~target):
        groups = row_hashes(rows & side)
        errors = np.einsum("ij->i", np.bitwise_count(rows ^ target), dtype=np.uint64)
        # One key sorts by group and then by errors. Groups that collide only keep a few more rows.
        spare_bits = np.uint64(len(wanted).bit_length())
        order = np.argsort(groups << spare_bits | errors)
        rows, is_least = rows.take(order, axis=0), first_of_run(groups[order, None])
        wrong = rows ^ target
        least = wrong[is_least].take(np.cumsum(is_least) - 1, axis=0)
        rows = rows[is_least | any_in_row(least & ~wrong != 0)]
    return rows
