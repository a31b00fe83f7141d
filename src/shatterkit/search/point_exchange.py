"""A walk over the subsets of given points, towards those with many dichotomies."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from shatterkit.exact.arrays import Floats
from shatterkit.exact.grouping import axis_ranks
from shatterkit.exact.linalg import approximated, over_one_denominator
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time

Subset = tuple[int, ...]

_ROUNDS, _LIKENESSES_PER_ROUND, _EXCHANGES_PER_ROUND = 6, 50, 500
_NEIGHBOURS = 10
_CHANCE_OF_A_STEP_DOWN = 0.05


def exchanges(
    route: Route, points: PointSet, among: Sequence[int], start: Subset, model: PointSet | None = None
) -> Iterator[tuple[Subset, int]]:
    """Each subset tried, with its count. One point at a time gives way to any other, or to one near the rest.

    A `model` is a good set of points from anywhere. If it has enough, each round begins with likenesses of it.
    """
    chooser, ranks, others = random.Random(0), axis_ranks(points.numerators), np.array(among)

    def near(index: int) -> int:
        distances = np.abs(ranks[others] - ranks[index]).max(axis=1)
        return int(others[np.argsort(distances)[chooser.randrange(min(_NEIGHBOURS, len(others)))]])

    likenesses = _likenesses(model, points.take(among), len(start)) if model and len(model) >= len(start) else iter(())
    subset = start
    for _ in range(_ROUNDS):
        count = 0
        for places in islice(likenesses, _LIKENESSES_PER_ROUND):
            check_time()
            tried = tuple(others[places].tolist())
            yield tried, (reached := route.count(points.take(tried)))
            if reached > count:
                subset, count = tried, reached
        for _ in range(_EXCHANGES_PER_ROUND):
            check_time()
            new = chooser.choice(among) if chooser.getrandbits(1) else near(chooser.choice(subset))
            if new not in subset:
                moved = (*chooser.sample(subset, len(subset) - 1), new)
                yield moved, (reached := route.count(points.take(moved)))
                if reached >= count or chooser.random() < _CHANCE_OF_A_STEP_DOWN:
                    subset, count = moved, reached


def _likenesses(model: PointSet, points: PointSet, size: int) -> Iterator[list[int]]:
    """Distinct points that lie as so many of the model's do: by turns in the order along each axis, and in shape."""
    generator = np.random.default_rng(0)
    for wanted, given in cycle(zip(_views(model), _views(points), strict=True)):
        scale = generator.uniform(0.7, 1)
        moved = scale * wanted + generator.uniform(0, 1 - scale, model.dimension)
        chosen: list[int] = []
        for target in generator.permutation(moved)[:size]:
            distances = np.abs(given - target).max(axis=1)
            distances[chosen] = np.inf
            chosen.append(int(distances.argmin()))
        yield chosen


def _views(points: PointSet) -> list[Floats]:
    """Their ranks and their coordinates, each moved and scaled into the unit cube."""
    coordinates = approximated(over_one_denominator(points.numerators, points.denominators))
    moved = (values - values.min(axis=0) for values in (axis_ranks(points.numerators), coordinates))
    return [(values / (values.max() or 1)).astype(float) for values in moved]
