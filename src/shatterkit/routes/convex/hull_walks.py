"""Hulls of distinct points in the plane as closed walks, by dynamic programming over the steps in order of bearing.

A hull's boundary rises from its lowest point and falls back to it, with bearings that go once round.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import Indices, Integers, Labels
from shatterkit.routes.convex.plane_hulls import compass_among
from shatterkit.routes.route import Gains
from shatterkit.runtime.compiler import PlainAllowance, compiled
from shatterkit.runtime.work import in_time, progress

MAX_WEIGHED_POINTS = 1_000

_STARTS_PER_WALK = 512
_STEPS_AT_ONCE = 20_000
_PLAIN_STEPS = PlainAllowance(200_000)
_UNREACHED = -(1 << 62)


class HullWalks:
    """Here the points are numbered from the lowest up. `order` has the index that each was given with."""

    def __init__(self, plane: Integers) -> None:
        self.plane, self.n, self.order = plane, len(plane), np.lexsort(plane.T)

    @cached_property
    def bearings(self) -> Indices:
        bearings: Indices = compass_among(self.plane[self.order]).bearings
        return bearings

    def _in_order(self, lows: Indices, highs: Indices) -> tuple[Indices, Indices]:
        """Sources and targets of the steps up and down between these pairs. Along a line, each leads to the next."""
        bearings = self.bearings[lows, highs]
        up, down = np.lexsort([lows, bearings]), np.lexsort([-lows, bearings])
        return np.concatenate([lows[up], highs[down]]), np.concatenate([highs[up], lows[down]])

    @cached_property
    def _short_steps(self) -> tuple[Indices, Indices]:
        """Those that pass over no point. The points are in order along each ray, so the first is the nearest."""
        nearest = [np.unique(row[low + 1 :], return_index=True)[1] + low + 1 for low, row in enumerate(self.bearings)]
        return self._in_order(np.repeat(np.arange(self.n), list(map(len, nearest))), np.concatenate(nearest))

    def count(self) -> int:
        """A segment is walked there and back, and a point in no steps. The empty set counts too.

        >>> HullWalks(np.array([[0, 0], [1, 1], [2, 2]])).count()
        7
        """
        n, (sources, targets) = self.n, self._short_steps

        def walked(ways: list[int]) -> list[int]:
            for source, target in in_time(zip(sources.tolist(), targets.tolist(), strict=True)):
                ways[target] += ways[source]
            return ways

        # One long integer holds the ways from many starts, each in a field that the ways from all of them would fit.
        field, total = max(walked([1] * n)).bit_length(), 1
        with progress("lowest corners", n) as advance:
            for low in range(0, n, _STARTS_PER_WALK):
                shifts = {start: (start - low) * field for start in range(low, min(low + _STARTS_PER_WALK, n))}
                ways = walked([1 << shifts[each] if each in shifts else 0 for each in range(n)])
                total += sum((ways[start] >> shift) % (1 << field) for start, shift in shifts.items())
                advance(len(shifts))
        return total

    def most_corners(self) -> Indices:
        """A largest subset in convex position.

        >>> len(HullWalks(np.array([[0, 0], [1, 1], [2, 2], [0, 2]])).most_corners())
        3
        """
        sources, targets = self._in_order(*np.triu_indices(self.n, 1))
        # Backward in order the bearings fall, and no step can follow another along its line.
        sources, targets = sources[::-1].copy(), targets[::-1].copy()
        walk = _heaviest_walk(sources, targets, np.ones_like(sources, np.int64), np.zeros(self.n, np.int64))
        return self.order[list(set(walk))]

    def best(self, gains: Gains) -> Labels:
        """The hull that gains most. It holds what lies on or left of its rise, but not left of its fall."""
        if (gains <= 0).all():
            return np.zeros(self.n, dtype=np.bool_)
        gains, (sources, targets) = gains[self.order], self._short_steps
        on_the_left = np.zeros((self.n, self.n), dtype=np.int64)
        for low in in_time(range(self.n), every=16):
            onward = self.bearings[low, low + 1 :]
            on_the_left[low, low + 1 :] = np.tril(onward > onward[:, None]) @ gains[low + 1 :]
        rises = on_the_left[sources, targets] + gains[targets]
        weights = np.where(sources < targets, rises, -on_the_left[targets, sources])
        walk = _heaviest_walk(sources, targets, weights, gains)
        held = np.zeros(self.n, dtype=np.bool_)
        for low, high in map(sorted, pairwise(walk)):
            held[low + 1 : high] ^= self.bearings[low, low + 1 : high] > self.bearings[low, high]
        held[walk] = True
        return held[np.argsort(self.order)]


def _heaviest_walk(sources: Indices, targets: Indices, weights: Gains, at_start: Gains) -> list[int]:
    """The points along the best closed walk that takes some of these steps, in their order."""
    totals = np.where(np.eye(len(at_start), dtype=np.bool_), at_start, _UNREACHED)
    _PLAIN_STEPS.spend(len(weights))
    kernel = _extend_walks if _PLAIN_STEPS.covers(0) else compiled(_extend_walks)
    for first in in_time(range(0, len(weights), _STEPS_AT_ONCE), every=1):
        kernel(totals, *(each[first : first + _STEPS_AT_ONCE] for each in (sources, targets, weights)))
    # Only for the best start is it worth keeping the walks themselves.
    start = int(totals.diagonal().argmax())
    best = {start: (0, [start])}
    for source, target, weight in in_time(zip(sources.tolist(), targets.tolist(), weights.tolist(), strict=True)):
        if source in best and (target not in best or best[source][0] + weight > best[target][0]):
            best[target] = best[source][0] + weight, [*best[source][1], target]
    return best[start][1]


def _extend_walks(totals: NDArray[np.int64], sources: Indices, targets: Indices, weights: Gains) -> None:
    """`totals` has a row for each point that a walk may have reached, and a column for each start."""
    for step in range(len(weights)):
        totals[targets[step]] = np.maximum(totals[targets[step]], totals[sources[step]] + weights[step])
