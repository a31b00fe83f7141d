"""Which searches suit a shape, and how their answers combine."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from shatterkit.errors import LimitError, OutOfTime, Undecided
from shatterkit.exact.arrays import Labels
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.exact.grouping import repeats
from shatterkit.families.packed import stacked, unpack, words_for
from shatterkit.formulas.exact_values import lifted
from shatterkit.learning.optimum import direction_cells
from shatterkit.learning.optimum.best_boxes import BoxSearch
from shatterkit.learning.optimum.best_branches import Listings, is_deep, search_branch
from shatterkit.learning.optimum.best_combinations import combination_search
from shatterkit.learning.optimum.by_listing import Leaders, search_listing
from shatterkit.learning.optimum.conflicts import ask_class, conflict_node
from shatterkit.learning.optimum.incumbent import Incumbent, SearchSteps, Weights, best_first, race
from shatterkit.learning.optimum.inequalities import Inequalities
from shatterkit.learning.optimum.integer_programs import search_programs
from shatterkit.learning.optimum.row_trees import RowTree, search_trees
from shatterkit.points.pointset import PointSet
from shatterkit.routes.count_forecast import forecast_bytes, forecast_count
from shatterkit.routes.half_spaces import HalfSpaces
from shatterkit.routes.planner import route_for
from shatterkit.routes.route import Route
from shatterkit.runtime import schedule
from shatterkit.shapes import shape_kinds as shapes
from shatterkit.shapes.thresholds import Box, IntervalUnion

FEW_LABELLINGS = 20_000
"""Listing this many is as quick as any search."""
LISTABLE_WORDS = 10**10
"""Past this, listing is not worth a share of the time."""
BATCH_LABELS = 10**8
"""Up to this many labels in a listing, one pass for all rows of gains beats a search for each."""
_BATCH_GAINS = 1 << 22
_TREE_BYTES = 1 << 28
_STEPS_BEFORE_A_FORECAST = 20
_SOON_LISTED = 10**7
_FAST_RANK = 4
_FEW_SIDES = 4
_FEW_SWEEPS = 2
_FEW_POINTS_FOR_TREES = 50
"""On so few, one listing for many rows of gains beats a search for each."""

_Search = Callable[[Incumbent], SearchSteps]


class Optimum(NamedTuple):
    labels: Labels
    shortfall: int
    """No labelling in the class gains more than this much more. 0 proves it best."""


class _Case(NamedTuple):
    """A class is the union of its cases."""

    route: Route
    points: PointSet
    searches: Callable[[Incumbent], list[SearchSteps]]
    is_flipped: bool = False
    is_fast: bool = True
    """For many rows of gains, a search for each beats one pass over a long listing."""
    is_sweep: bool = False
    """It even beats searching a listing that is held in memory."""
    has_parts: bool = False


class Optimiser:
    """Finds the best labellings of some points, of which there is at least one.

    Slow work waits for the first question, so that a deadline finds some hypothesis to report.
    """

    def __init__(self, route: Route, points: PointSet) -> None:
        self.route = route
        first, self._places = repeats(points.numerators)
        self._first, self.points = first, points.take(first)
        is_direct = route.best_labels(self.points, np.zeros(len(first), dtype=np.int64)) is not None
        # The searches that go by shape count on whole numbers.
        self._cases = _cases(route.shape, self.points) if points.is_rational else []
        is_swept = bool(self._cases) and not any(case.has_parts for case in self._cases)
        self.is_soon_exact = is_direct or is_swept or self._size <= FEW_LABELLINGS
        """Otherwise a good start may be much of the answer."""
        if not self._cases and is_direct:
            direct = _with_fallback(partial(_directly, route, self.points), route, self.points)
            self._cases = [_Case(route, self.points, direct, is_sweep=True)]
        elif not self._cases:
            general = partial(_general_searches, route, self.points, is_short=self._size <= FEW_LABELLINGS)
            self._cases = [_Case(route, self.points, general, is_fast=False)]

    @cached_property
    def _size(self) -> int:
        """A bound on the number of dichotomies."""
        n, vc = len(self.points), self.route.vc_bound(self.points)
        return sauer_bound(n, n if vc is None else vc)

    def best(self, gains: Weights, start: Labels | None = None) -> Optimum:
        """If time runs out, the best labelling so far, from the `start`; `Undecided` only if there is none yet."""
        merged = self.merged(gains)
        records = [Incumbent((merged > 0) != case.is_flipped, np.abs(merged)) for case in self._cases]
        if start is not None:
            records[0].offer(start[self._first] != (merged > 0))
        try:
            for case, incumbent in zip(self._cases, records, strict=True):
                if (so_far := min(records, key=lambda record: record.loss).wrong) is not None:
                    incumbent.offer(so_far)
                race(incumbent, case.searches(incumbent))
        except Undecided:
            if records[0].wrong is None:
                raise
        winner = min(records, key=lambda incumbent: incumbent.loss)
        labels = (merged > 0) != winner.wrong
        return Optimum(labels[self._places], winner.loss - min(incumbent.lower for incumbent in records))

    def best_of_each(self, gains: Iterable[Weights]) -> Iterator[Labels]:
        """A best labelling for each row of gains, in turn. Raises `Undecided` where one is not proved best."""
        rows = iter(gains)
        if self._has_long_listing():
            if len(self.points) > _FEW_POINTS_FOR_TREES:
                self._cases = list(map(_from_memory, self._cases))
            if all(case.is_fast for case in self._cases):
                labels = None
                for row in rows:
                    labels, shortfall = self.best(row, start=labels)
                    if shortfall:
                        raise OutOfTime
                    yield labels
                return
        while batch := list(islice(rows, max(1, _BATCH_GAINS // len(self._places)))):
            leaders = Leaders(self.merged(np.array(batch)))
            for block in self.route.watched_blocks(self.points):
                leaders.consider(block)
            yield from unpack(leaders.rows, len(self.points))[:, self._places]

    def _has_long_listing(self) -> bool:
        most = BATCH_LABELS // len(self.points)
        if self._size <= most:
            return False
        is_soon_swept = len(self._cases) <= _FEW_SWEEPS and all(case.is_sweep for case in self._cases)
        return is_soon_swept or forecast_count(self.route, self.points) > most

    def merged(self, gains: Weights) -> Weights:
        """Repeated points share a label, so their gains add up."""
        merged = np.zeros((*gains.shape[:-1], len(self.points)), dtype=np.int64)
        np.add.at(merged.T, self._places, gains.T)
        return merged


def _from_memory(case: _Case) -> _Case:
    """For many rows of gains: with the search of a tree of its dichotomies, if those fit."""

    def search(incumbent: Incumbent) -> SearchSteps:
        for lower in search_trees(incumbent, [tree], np.array([False, True])):
            incumbent.lower = lower
            yield
        incumbent.lower = incumbent.loss

    n = len(case.points)
    with suppress(LimitError):
        if not case.is_sweep and forecast_bytes(case.route, case.points) <= _TREE_BYTES:
            tree = RowTree(stacked(case.route.blocks_to_hold(case.points, _TREE_BYTES), n), n)
            return case._replace(searches=_alone(search), is_fast=True, is_sweep=True)
    return case


def _directly(route: Route, points: PointSet, incumbent: Incumbent) -> SearchSteps:
    if (labels := route.best_labels(points, incumbent.gains)) is None:
        raise LimitError("the gains are too large")
    incumbent.offer(labels != incumbent.wanted)
    incumbent.lower = incumbent.loss
    yield


def _general_searches(
    route: Route, points: PointSet, incumbent: Incumbent, *, is_short: bool = False
) -> list[SearchSteps]:
    listing = search_listing(incumbent, route, points)
    conflicts = best_first(incumbent, conflict_node(incumbent, partial(ask_class, incumbent, route, points)))
    if is_short:
        return [listing, conflicts]
    return [_constants(incumbent, route, points), _unless_soon_listed(conflicts, route, points), listing]


def _unless_soon_listed(search: SearchSteps, route: Route, points: PointSet) -> SearchSteps:
    """After its first steps it makes way for a listing that will soon end."""
    yield from islice(search, _STEPS_BEFORE_A_FORECAST)
    with schedule.turn(schedule.FORECASTING_A_LISTING):
        if forecast_count(route, points) <= _SOON_LISTED:
            return
    yield from search


def _constants(incumbent: Incumbent, route: Route, points: PointSet) -> SearchSteps:
    """A first hypothesis, so that there is one to report however slow the other searches are."""
    for label in (False, True):
        labels = np.full(len(points), label)
        if route.realize(points, labels) is not None:
            incumbent.offer(labels != incumbent.wanted)
        yield


def _cases(shape: shapes.Shape | None, points: PointSet) -> list[_Case]:
    """The parts of a class, if each has a search of its own; otherwise none."""
    if shape is None:
        return []
    route = route_for(shape)
    new_case = partial(_Case, route, points)
    with_parts = partial(new_case, is_fast=len(points) > _FEW_POINTS_FOR_TREES, has_parts=True)
    match shape:
        case Box():
            return [new_case(_alone(BoxSearch(shape, points)), is_sweep=len(shape.sides) <= _FEW_SIDES)]
        case IntervalUnion(intervals):
            return [new_case(_alone(BoxSearch(intervals[0], points, runs=len(intervals))), is_sweep=True)]
        case shapes.HalfSpace():
            assert isinstance(route, HalfSpaces)
            return [new_case(partial(_half_space_searches, route, points), is_fast=len(route.features) <= _FAST_RANK)]
        case shapes.Ball() if route.realize(points, np.zeros(len(points), dtype=np.bool_)) is not None:
            return _cases(shape.freed, points)
        case shapes.Twin():
            return _cases(shape.quick, points)
        case shapes.Pool():
            parts = [_cases(case, points) for case in shape.cases]
            return [case for part in parts for case in part] if all(parts) else []
        case shapes.Complement():
            return [case._replace(is_flipped=not case.is_flipped) for case in _cases(shape.inner, points)]
        case shapes.TreeNode():
            listing = cache(lambda part: route_for(part).family(points).rows)
            return [with_parts(partial(_branch_searches, shape, points, listing))]
        case shapes.VoronoiCell():
            return _cases(shape.half_spaces, points)
        case shapes.OnFeatures():
            return _cases(shape.inner, lifted(shape.features, points))
        case shapes.WithIdleParameters():
            return _cases(shape.inner, points)
    if search := combination_search(shape, points):
        return [with_parts(_with_fallback(search, route, points))]
    return []


def _with_fallback(search: _Search, route: Route, points: PointSet) -> Callable[[Incumbent], list[SearchSteps]]:
    """For a search that is slow to find its first hypothesis, and that may meet a limit."""

    def steps(incumbent: Incumbent) -> SearchSteps:
        if incumbent.wrong is None:
            yield from _constants(incumbent, route, points)
        try:
            yield from search(incumbent)
        except LimitError:
            race(incumbent, _general_searches(route, points, incumbent))

    return _alone(steps)


def _alone(search: _Search) -> Callable[[Incumbent], list[SearchSteps]]:
    return lambda incumbent: [search(incumbent)]


def _branch_searches(
    branch: shapes.TreeNode, points: PointSet, listing: Listings, incumbent: Incumbent
) -> list[SearchSteps]:
    search = search_branch(incumbent, branch, listing)
    is_slow_to_start = is_deep(branch.passed) or is_deep(branch.failed)
    return [_constants(incumbent, route_for(branch), points), search] if is_slow_to_start else [search]


def _half_space_searches(route: HalfSpaces, points: PointSet, incumbent: Incumbent) -> list[SearchSteps]:
    system = Inequalities(incumbent, route, points)
    size = sauer_bound(len(points), system.rank)
    if size <= FEW_LABELLINGS:
        return [search_listing(incumbent, route, points)]
    searches = [best_first(incumbent, conflict_node(incumbent, system.conflict)), search_programs(system)]
    if system.rank <= direction_cells.MAX_RANK:
        searches.insert(0 if system.rank <= _FAST_RANK else 1, direction_cells.search_cells(system))
    if size * words_for(len(points)) <= LISTABLE_WORDS:
        searches.insert(2, search_listing(incumbent, route, points))
    return searches
