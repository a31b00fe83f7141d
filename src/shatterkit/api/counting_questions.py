"""How many dichotomies a class gives some points, and which."""

from shatterkit.classes.class_names import ClassLike
from shatterkit.families.family import Family
from shatterkit.files.point_sources import PointsLike
from shatterkit.questions.counts_and_listings import Count, Listing, count_dichotomies, list_labellings
from shatterkit.questions.scopes import on_points
from shatterkit.runtime.output_files import FilePath, reserving


def count(hypotheses: ClassLike, points: PointsLike | None = None) -> int:
    """How many dichotomies the class has on the points.

    A dichotomy is a labelling by +1 and −1 that some hypothesis gives. Repeated points always share a label.

    Parameters
    ----------
    hypotheses : ClassLike
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.

    Returns
    -------
    int
        The exact number, from 1 to 2ⁿ for n points.

    Examples
    --------
    >>> count("affine", "cube(2)"), count("thresholds", [0, 2, 2]), count("affine", [])
    (14, 3, 1)
    """
    answer = count_report(hypotheses, points)
    answer.scope.warn_of_a_tie()
    return answer.count


def count_report(hypotheses: ClassLike, points: PointsLike | None = None, *, whitney: bool = False) -> Count:
    """The number of dichotomies as a result, which also says what was read and by which rule it was labelled.

    Parameters
    ----------
    hypotheses : ClassLike
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.
    whitney : bool
        Also give the Whitney numbers of the points' hyperplanes, for a class that lifts to half-spaces.

    Returns
    -------
    Count
        Its `count` is what the function `count` returns.

    Examples
    --------
    >>> count_report("thresholds", [0, 2, 3]).count
    4
    >>> count_report("affine", "cube(2)", whitney=True).whitney
    (1, 4, 6, 3)
    """
    scope = on_points(hypotheses, points)
    if whitney:
        from shatterkit.questions.counts_by_rank import count_by_rank

        return Count(scope, *count_by_rank(scope))
    return Count(scope, count_dichotomies(scope))


def dichotomies(hypotheses: ClassLike, points: PointsLike | None = None) -> Family:
    """The labellings that some hypothesis of the class gives the points.

    Parameters
    ----------
    hypotheses : ClassLike
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.

    Returns
    -------
    Family
        Each dichotomy once.

    Raises
    ------
    LimitError
        If they are too many to hold in memory. `listing` can stream them to a file.

    Examples
    --------
    >>> family = dichotomies("thresholds", [0, 2, 3])
    >>> sorted(family), "+-+" in family
    (['+++', '-++', '--+', '---'], False)
    """
    scope = on_points(hypotheses, points)
    scope.warn_of_a_tie()
    return scope.route.family(scope.points)


def listing(
    hypotheses: ClassLike,
    points: PointsLike | None = None,
    *,
    missing: bool = False,
    witnesses: bool = False,
    output: FilePath | None = None,
) -> Listing:
    """The dichotomies with parameters for each, or the labellings that are missing, in memory or in a file.

    Parameters
    ----------
    hypotheses : ClassLike
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.
    missing : bool
        List the labellings that no hypothesis gives, in place of the dichotomies.
    witnesses : bool
        Also find parameters for each dichotomy. It goes with neither `missing` nor `output`.
    output : str or path, optional
        Stream the labellings to this file, whose extension chooses the format.

    Returns
    -------
    Listing
        The labellings and their number.

    Examples
    --------
    >>> list(listing("affine", "0; 1; 2", missing=True).dichotomies)
    ['-+-', '+-+']
    """
    with reserving(output=output):
        scope = on_points(hypotheses, points)
        return list_labellings(scope, missing=missing, witnesses=witnesses, output=output)
