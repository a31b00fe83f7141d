"""The relatives of the VC dimension."""

from collections.abc import Iterable
from fractions import Fraction

from shatterkit.classes.class_names import ClassLike
from shatterkit.errors import InputError, argument, placed_at
from shatterkit.files.point_sources import PointsLike
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.value_reader import ValuesLike, as_values
from shatterkit.points.numbers import NumberLike, as_number
from shatterkit.questions.other_dimensions import Dimensions, of_class, of_values
from shatterkit.questions.scopes import on_points
from shatterkit.runtime.work import DEFAULT_TIMEOUT, limits
from shatterkit.wording import shortened


def dimensions(
    hypotheses: ClassLike | None = None,
    points: PointsLike | None = None,
    *,
    values: ValuesLike | None = None,
    only: str | Iterable[str] | None = None,
    margin: NumberLike | None = None,
    reading: ReadOptions | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Dimensions:
    """The relatives of the VC dimension, each with its evidence.

    A class on points has `vc`, `dual_vc`, `littlestone`, `teaching`, `recursive_teaching` and `star`, and may be
    `maximum` and `ample`. A matrix of values has `natarajan`, `graph` and `ds`. One of numbers also has
    `pseudo`, and `fat` at a margin.

    Parameters
    ----------
    hypotheses : ClassLike, optional
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.
    values : path, rows, array or data frame, optional
        In place of both: one hypothesis a row, and one point a column. A cell is a word or an exact number.
    only : str or iterable of str, optional
        The names of those to find, such as "littlestone,star". By default all that apply.
    margin : NumberLike, optional
        For `fat`: the distance that a value must keep on each side of a level.
    reading : ReadOptions, optional
        The `format`, `header` and `columns` of `values`.
    timeout : float or None
        Seconds, which the searches share. One that is cut short gives bounds.

    Returns
    -------
    Dimensions
        A `Dimension` under each name, with `lower`, `upper`, `proved` and `evidence`.

    Examples
    --------
    >>> found = dimensions("thresholds", "grid(7)")
    >>> found.littlestone.lower, found.littlestone.evidence.levels
    (3, ((3,), (5, 1), (6, 4, 2, 0)))
    >>> print(dimensions(values=[[0, 0], [0, 2], [2, 0], [3, 1]], margin=1).fat)
    1
    """
    if (hypotheses is None) == (values is None) or (values is not None and points is not None):
        raise InputError(f"give a class and its points, a finite family, or else {argument('values')}")
    with limits(timeout):
        if values is not None:
            distance = None if margin is None else _positive(margin)
            return of_values(as_values(values, reading or ReadOptions()), only, distance)
        if margin is not None or reading is not None:
            stray = "reading" if margin is None else "margin"
            raise InputError(f"{argument(stray)} applies only to {argument('values')}")
        assert hypotheses is not None
        return of_class(on_points(hypotheses, points), only)


def _positive(margin: NumberLike) -> Fraction:
    with placed_at(argument("margin")):
        distance = as_number(margin)
    if distance <= 0:
        raise InputError(f"{argument('margin')} must be positive, not {shortened(distance)}; pseudo has no margin")
    return distance
