"""A guess at the number of dichotomies, to choose between listing them and doing without."""

import math

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.families.packed import words_for
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route

_FIRST_SAMPLE = 8
_FEW_LABELS = 10**7
"""In the listing of a sample."""


def forecast_count(route: Route, points: PointSet) -> int:
    """Ever larger random samples are counted while that is quick. From there on it is taken to grow as a power of n.

    >>> from shatterkit.questions.scopes import on_points
    >>> scope = on_points("intervals", "grid(10000)")
    >>> round(forecast_count(scope.route, scope.points) / scope.route.count(scope.points))
    1
    """
    n, counts = len(points), [1, 1]
    order = np.random.default_rng(0).permutation(n)
    # Each sample is √2 times the last, and the one at step 0 is the whole.
    for step in range(round(2 * math.log2(max(1, n / _FIRST_SAMPLE))), -1, -1):
        size = round(n / math.sqrt(2) ** step)
        try:
            counts.append(route.count(points.take(order[:size])))
        except LimitError:
            return 1 << n
        # The next count, if it grows as the last did, is too long. The first few grow too fast to go by.
        if len(counts) > 4 and size * counts[-1] ** 2 > _FEW_LABELS * counts[-2]:
            break
    forecast: int = math.isqrt(counts[-1] ** (2 + step) // max(counts[-3], 1) ** step)
    return forecast


def forecast_bytes(route: Route, points: PointSet) -> int:
    return 8 * words_for(len(points)) * forecast_count(route, points)
