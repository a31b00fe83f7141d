"""Arrangements of n points with small whole coordinates that tend to have many labellings."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, count, islice

Coordinates = list[list[int]]
Layout = Callable[[int, int], Coordinates | None]
"""From the number of points and the dimension; None where the layout has no such size."""


def _line(n: int, d: int) -> Coordinates:
    return [[step + 1] + [0] * (d - 1) for step in range(n)]


def _simplex(n: int, d: int, skip: int = 0) -> Coordinates:
    """The origin, the unit vectors, their sums in pairs, and so on. Polynomials interpolate on these."""
    sums = (axes for size in count() for axes in combinations_with_replacement(range(d), size))
    return [[axes.count(axis) for axis in range(d)] for axes in islice(sums, skip, n + skip)]


def _cross(n: int, d: int) -> Coordinates | None:
    """Both ends of each axis."""
    return [[(-1) ** index * (axis == index // 2) for axis in range(d)] for index in range(n)] if n <= 2 * d else None


def _moment_curve(n: int, d: int, start: int = 1, sign: int = 1) -> Coordinates | None:
    """In general position for half-spaces; from t = 1, for balls too. With signs, they surround the origin."""
    if d * n.bit_length() > 400:
        return None
    return [[sign**t * t ** (axis + 1) for axis in range(d)] for t in range(start, start + n)]


def _parabola(n: int, d: int) -> Coordinates | None:
    return _moment_curve(n, d, start=-((n - 1) // 2))


def _polygon(n: int, d: int, stretch: float) -> Coordinates | None:
    """Near the corners of a regular polygon."""
    radius, angles = math.ceil(stretch * n), (2 * math.pi * corner / n for corner in range(n))
    corners = [[round(radius * math.cos(angle)), round(radius * math.sin(angle))] + [0] * (d - 2) for angle in angles]
    return corners if d > 1 else None


LAYOUTS: list[Layout] = [
    _line,
    _simplex,
    partial(_simplex, skip=1),
    _cross,
    *(partial(_polygon, stretch=stretch) for stretch in (0.2, 0.4, 0.7)),
    _parabola,
    _moment_curve,
    partial(_moment_curve, sign=-1),
    partial(_polygon, stretch=2),
]


def scaled_down(points: list[list[float]], most: int) -> Iterator[Coordinates]:
    """Ever larger whole-number likenesses of the points, up to a width of `most`."""
    columns = list(zip(*points, strict=True))
    yield [[sorted(set(column)).index(x) for x, column in zip(point, columns, strict=True)] for point in points]
    lows = [min(column) for column in columns]
    width = max(max(column) - low for column, low in zip(columns, lows, strict=True)) or 1
    for size in range(2, most + 1):
        yield [[round((x - low) * size / width) for x, low in zip(point, lows, strict=True)] for point in points]
