"""VC dimension and growth, on given points or over all point sets."""

from typing import Any

from shatterkit.classes.instance import Instance
from shatterkit.classes.naming import ClassLike
from shatterkit.questions.growth import Growth, growth_on_points
from shatterkit.questions.vc import VCDimension, vc_on_points
from shatterkit.runtime.work import DEFAULT_TIMEOUT, limits


def vc_dimension(hypotheses: ClassLike, points: Any = None, *, timeout: float | None = DEFAULT_TIMEOUT) -> VCDimension:
    """The size of the largest shattered subset of the points. If time runs out, the bounds reached.

    >>> vc_dimension("affine", "0,0; 1,1; 2,2").lower
    2
    """
    with limits(timeout):
        return vc_on_points(Instance.on_points(hypotheses, points))


def growth(hypotheses: ClassLike, points: Any = None, *, max_n: int, timeout: float | None = DEFAULT_TIMEOUT) -> Growth:
    """The most dichotomies on any n of the points, for n from 1 to `max_n`.

    >>> [row.lower for row in growth("affine", "grid(3,3)", max_n=5).growth]
    [2, 4, 8, 14, 22]
    """
    with limits(timeout):
        return growth_on_points(Instance.on_points(hypotheses, points), max_n)
