"""How rich a class is on given points, as far as a short look can tell: what generalization bounds need."""

from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.questions.scopes import OnPoints
from shatterkit.questions.vc import vc_dimension
from shatterkit.records import record
from shatterkit.routes.count_forecast import forecast_count
from shatterkit.runtime import schedule

_LISTABLE = 10**7


@record
class Capacity:
    count: int | None
    """The number of dichotomies; None if they are too many to count quickly."""
    vc_bound: int
    """No larger subset of the points is shattered."""
    growth_bound: int
    """A theorem's bound on the number of dichotomies."""


def capacity(scope: OnPoints, count: int | None = None) -> Capacity:
    """`count` is the number of dichotomies, where it is already known.

    >>> from shatterkit.questions.scopes import on_points
    >>> capacity(on_points("affine", "grid(3,3)"))
    Capacity(count=58, vc_bound=3, growth_bound=74)
    """
    route, points, n = scope.route, scope.points, len(scope.points)
    vc, growth = n, None
    with schedule.turn(schedule.CAPACITY):
        known = route.vc_bound(points)
        vc, growth = min(n, n if known is None else known), route.growth_bound(points, n)
        count = count or route.quick_count(points)
        if count is None and forecast_count(route, points) <= _LISTABLE:
            count = route.count(points)
        if known is None:
            vc = int(vc_dimension(scope).upper or 0)
    vc = min(vc, count.bit_length() - 1) if count else vc
    sauer = sauer_bound(n, vc)
    return Capacity(count, vc, min(sauer, growth or sauer))
