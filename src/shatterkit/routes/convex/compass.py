"""The directions between points of the plane, as small whole numbers that keep their order and their right angles."""

import math
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import INT64_SAFE, Integers, is_rational
from shatterkit.exact.irrationals import Exact, halfway, ratio
from shatterkit.exact.linalg import magnitude

_LEAST_SPACING = 2
"""So that a polygon's side can turn by less than half a turn, and yet reach the stretch opposite its own."""
_ROOM_IN_TURNS = 3
"""Arithmetic on bearings stays within so many turns of zero."""


class Compass:
    """The *bearing* of a step counts counterclockwise from the x axis, up to a `turn`, which is a power of two.

    *Heading* t stands for the directions just before bearing t, so it is parallel and perpendicular to no step.

    >>> compass = Compass(np.array([[0, 0]]), np.array([[5, 0], [2, 1], [-1, 2], [-3, 0]]))
    >>> compass.bearings.tolist(), compass.turn
    ([[0, 2, 6, 8]], 16)
    """

    def __init__(self, sources: Integers, targets: Integers) -> None:
        """The steps are from each source to each target. One of no length has the bearing of half a turn."""
        kind: type = object
        self._scale = None
        if is_rational(sources) and is_rational(targets):
            longest = 4 * max(magnitude(sources), magnitude(targets), 1)
            # Two fractions with denominators up to `longest` differ by at least 1/scale.
            self._scale = longest**2
            kind = np.int64 if longest**3 < INT64_SAFE else object
        x, y = np.moveaxis(targets.astype(kind) - sources.astype(kind)[:, None], -1, 0)
        quadrants = np.select([(x > 0) & (y >= 0), y > 0, y == 0, x < 0], [0, 1, 2, 2], default=3)
        rise = abs(np.where(quadrants % 2, x, y))
        length = np.where((x == 0) & (y == 0), 1, abs(x) + abs(y))
        slopes = rise * self._scale // length if self._scale else np.frompyfunc(ratio, 2, 1)(rise, length)
        self._slopes, ranks = np.unique(np.append(slopes, 0), return_inverse=True)
        self._quarter = 1 << (_LEAST_SPACING * len(self._slopes) - 1).bit_length()
        self._spacing = self._quarter // len(self._slopes)
        self.half, self.turn = 2 * self._quarter, 4 * self._quarter
        bearings = quadrants * self._quarter + ranks[:-1].reshape(slopes.shape) * self._spacing
        self.bearings = bearings.astype(np.min_scalar_type(-_ROOM_IN_TURNS * self.turn))

    def direction(self, heading: int) -> tuple[int, int]:
        """A short vector with this heading."""
        quadrant, place = divmod((heading - 1) % self.turn, self._quarter)
        low, high = self._slope_at(place), self._slope_at(place + 1)
        rise, whole = _simplest_between(low, high).as_integer_ratio()
        x, y = whole - rise, rise
        for _ in range(quadrant):
            x, y = -y, x
        return x, y

    def _slope_at(self, place: int) -> Exact:
        """y/(x + y) in the first quadrant, spread evenly between one step's bearing and the next."""
        rank = min(place // self._spacing, len(self._slopes) - 1)
        low, is_last = self._exact_slope(rank), rank + 1 == len(self._slopes)
        high = Fraction(1) if is_last else self._exact_slope(rank + 1)
        places = self._quarter - rank * self._spacing if is_last else self._spacing
        return low + (high - low) * Fraction(place - rank * self._spacing, places)

    def _exact_slope(self, rank: int) -> Exact:
        if not self._scale:
            return ratio(self._slopes[rank])
        rounded_down = int(self._slopes[rank])
        return Fraction(2 * rounded_down + 1, 2 * self._scale).limit_denominator(math.isqrt(self._scale))


def _simplest_between(low: Exact, high: Exact) -> Fraction:
    """A fraction strictly between the two, whose denominator is within a factor of two of the least."""
    middle, limit = halfway(low, high), 1
    while not low < (near := middle.limit_denominator(limit)) < high:
        limit *= 2
    return near
