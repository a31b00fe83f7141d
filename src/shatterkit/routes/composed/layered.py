"""Units and a top class: one dichotomy of each unit sorts the points into cells, and the top labels the cells."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Indices, Labels
from shatterkit.families.intersecting import MAX_PAIRS
from shatterkit.families.packed import BLOCK_WORDS, Blocks, Rows, all_plus, distinct, pack, unpack
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.formula import Parameters
from shatterkit.points.generators import cube
from shatterkit.points.pointset import PointSet
from shatterkit.routes.composed.compositions import FromParts, methods_of
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.route import Fitted, Fitter, Gains, Route
from shatterkit.runtime.work import progress
from shatterkit.shapes.shape_kinds import FixedSet

MAX_UNITS = 15
"""Under a top with no parameter. Without a formula, there is no solver to take over from there."""
_MOST_UNITS_UNDER_PARAMETERS = 4
"""A threshold top has 1,882 tables on four units, and 94,572 on five."""
_ROWS_PER_SOLVER_CALL = 1 << 17
_SOLVER_CALLS_PER_WITNESS = 16
"""A search of the choices mostly stops early, and looks at few of the tables."""


class Layered(FromParts):
    """A *choice* holds the index of one dichotomy for each unit. The solver takes over where they are too many."""

    takes_irrationals = True

    def __init__(self, units: Sequence[Route], top: Route, whole: BySolver | None) -> None:
        super().__init__(units, whole)
        self.top = top
        self.method = f"{len(units)} units combined ({methods_of(units)})"
        self._is_wide = len(units) > (MAX_UNITS if isinstance(top.shape, FixedSet) else _MOST_UNITS_UNDER_PARAMETERS)
        if self._is_wide:
            self.method = BySolver.method

    def lists_by_solver(self) -> bool:
        return self._is_wide or super().lists_by_solver()

    @cached_property
    def _tables(self) -> Labels:
        """Each way in which the top labels the corners of the cube, where unit 0 is the highest bit."""
        corners = cube(len(self.parts))
        return unpack(self.top.family(corners).rows, len(corners))

    @cached_property
    def _symmetries(self) -> tuple[list[bool], list[bool]]:
        """For each unit: do the tables stay the same if it is negated, and if it changes places with the last?"""
        k, rows = len(self.parts), distinct(pack(self._tables))
        cubes = self._tables.reshape(-1, *[2] * k)

        def is_same(moved: Labels) -> bool:
            return np.array_equal(distinct(pack(moved.reshape(self._tables.shape))), rows)

        axes = range(1, k + 1)
        negations = [is_same(np.flip(cubes, axis)) for axis in axes]
        return negations, [axis > 1 and is_same(cubes.swapaxes(axis - 1, axis)) for axis in axes]

    def _families(self, points: PointSet) -> tuple[list[Rows], list[bool]]:
        """The dichotomies of each unit that symmetry leaves, and whether it is interchangeable with the last."""
        negations, swaps = self._symmetries
        families = [
            _without_negations(rows, len(points)) if can_negate else rows
            for rows, can_negate in zip(self.listings(points), negations, strict=True)
        ]
        return families, [swaps[i] and np.array_equal(families[i - 1], rows) for i, rows in enumerate(families)]

    def _solver_for(self, points: PointSet, labellings: int) -> BySolver | None:
        """If it would find so many labellings sooner."""
        is_quick = self.whole is not None and self.whole.form.is_linear
        most = min(MAX_PAIRS, labellings * _ROWS_PER_SOLVER_CALL) if is_quick else MAX_PAIRS
        if not self._is_wide and _count_choices(*self._families(points)) * len(self._tables) <= most:
            return None
        if self.whole is None:
            raise LimitError(f"classes with no formula combine only up to {MAX_UNITS} at once, in 10^12 ways")
        return self.whole

    def blocks(self, points: PointSet) -> Blocks:
        return merged_blocks(map(distinct, self.blocks_with_repeats(points)), len(points))

    def blocks_with_repeats(self, points: PointSet) -> Blocks:
        if solver := self._solver_for(points, 1 << len(points)):
            return solver.blocks(points)
        tables = self._tables.astype(np.uint64)
        # The cells are disjoint, so their sum is their union.
        return ((tables @ cells).reshape(-1, cells.shape[-1]) for _, cells in self._cells(points, len(tables)))

    def from_listings(self, points: PointSet, labels: Labels) -> Parameters | None:
        if solver := self._solver_for(points, _SOLVER_CALLS_PER_WITNESS):
            return solver.realize(points, labels)
        target, tables = pack(labels), pack(self._tables)
        for chosen, cells in self._cells(points, len(tables)):
            plus, minus = (pack(np.asarray((cells & side).any(axis=2))) for side in (target, ~target))
            is_pure = ~(plus & minus).any(axis=1)
            fits = (tables & (plus | minus)[is_pure, None] == plus[is_pure, None]).all(axis=2).any(axis=1)
            for index in np.flatnonzero(is_pure)[fits]:
                return self._parameters(points, labels, unpack(chosen[index], len(points)))
        return None

    def fit_top(self, fit: Fitter, outputs: Labels, gains: Gains) -> Fitted:
        return fit(self.top, _as_corners(outputs), gains)

    def _parameters(self, points: PointSet, labels: Labels, outputs: Labels) -> Parameters:
        """`outputs` has a row for each unit."""
        parameters = dict(self.top.realize(_as_corners(outputs), labels) or {})
        for unit, own in zip(self.parts, outputs, strict=True):
            parameters |= unit.realize(points, own) or {}
        return parameters

    def _cells(self, points: PointSet, rows_each: int) -> Iterator[tuple[Rows, Rows]]:
        """Some choices at a time: the row of each unit, and the points at each corner of the cube."""
        families, is_like_last = self._families(points)
        everything = all_plus(len(points))
        step = max(1, BLOCK_WORDS // (len(everything) * max(rows_each, 1 << len(families))))
        with progress("choices of units", _count_choices(families, is_like_last)) as advance:
            for choices in _choices(list(map(len, families)), is_like_last, step):
                advance(len(choices))
                chosen = np.stack([rows[column] for rows, column in zip(families, choices.T, strict=True)], axis=1)
                cells = np.broadcast_to(everything, chosen[:, :1].shape)
                for unit in reversed(range(len(families))):
                    cells = np.concatenate([cells & ~chosen[:, unit, None], cells & chosen[:, unit, None]], axis=1)
                yield chosen, cells


def _as_corners(outputs: Labels) -> PointSet:
    """The points as the top sees them."""
    return PointSet(outputs.T.astype(np.int64), (1,) * len(outputs))


def _without_negations(rows: Rows, n: int) -> Rows:
    """One of each two rows that are each other's negation."""
    same_start = np.where(rows[:, :1] & 1, rows ^ all_plus(n), rows)
    return rows[np.sort(np.unique(same_start, axis=0, return_index=True)[1])]


def _count_choices(families: Sequence[Rows], is_like_last: Sequence[bool]) -> int:
    """A run of m interchangeable units chooses a multiset."""
    runs = Counter(zip(np.cumsum(np.logical_not(is_like_last)).tolist(), map(len, families), strict=True))
    return math.prod(math.comb(size + m - 1, m) for (_, size), m in runs.items())


def _choices(sizes: Sequence[int], is_like_last: Sequence[bool], step: int) -> Iterator[Indices]:
    """At most `step` at a time. Along interchangeable units the index never falls."""
    if not sizes:
        yield np.zeros((1, 0), dtype=np.intp)
        return
    for earlier in _choices(sizes[:-1], is_like_last[:-1], step):
        least = earlier[:, -1] if is_like_last[-1] else np.zeros(len(earlier), dtype=np.intp)
        ends = np.cumsum(sizes[-1] - least)
        total = int(ends[-1])
        for start in range(0, total, step):
            places = np.arange(start, min(start + step, total))
            owners = np.searchsorted(ends, places, side="right")
            yield np.column_stack([earlier[owners], places - ends[owners] + sizes[-1]])
