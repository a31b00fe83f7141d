"""Witnesses with room to spare, for any class: give each point close neighbours with its label, and ask again."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from shatterkit.classes.base import HypothesisClass
from shatterkit.classes.routes.route import Parameters
from shatterkit.errors import InputError, Undecided
from shatterkit.plots.frame import Frame, round_down
from shatterkit.points.pointset import Labels, PointSet

_SHARES = [Fraction(share, 1000) for share in (220, 150, 100, 65, 40, 20, 8)]
"""The room to try for, as a share of half the window."""
_ENOUGH = Fraction(8, 100)
_NEIGHBOURS: dict[int, list[tuple[int, ...]]] = {
    1: [(-4,), (-1,), (3,), (4,)],
    2: [(4, 0), (3, 3), (0, 4), (-3, 3), (-4, 0), (-3, -3), (0, -4), (3, -3)],
}
"""In quarters of the room."""
_MOST_POINTS = 2_000


def with_room(
    hypotheses: HypothesisClass, points: PointSet, labels: Labels, frame: Frame, witness: Parameters
) -> Parameters:
    """Parameters for the same labels as `witness`, whose boundary keeps clear of the points wherever it can.

    If time runs out, the best so far.
    """
    if hypotheses.domain(points.dimension) is not None or not 0 < len(points) <= _MOST_POINTS:
        return witness

    def attempt(share: Fraction, chosen: Labels) -> Parameters | None:
        padded, wanted = _padded(points, labels, frame, share, chosen)
        hypotheses.check(padded)
        return hypotheses.witness(padded, wanted)

    with suppress(Undecided, InputError):
        free = np.ones(len(points), dtype=np.bool_)
        if (found := attempt(_SHARES[-1], free)) is None:
            # Some points have to be on the boundary, as with an equation, or all but on it.
            free[:] = False
            for index in range(len(points)):
                free[index] = True
                found = attempt(_SHARES[-1], free)
                free[index], witness = found is not None, witness if found is None else found
        witness = witness if found is None else found
        for share in _SHARES[:-1]:
            if (found := attempt(share, free)) is not None:
                return found
    return witness


def has_room(hypotheses: HypothesisClass, points: PointSet, labels: Labels, frame: Frame, witness: Parameters) -> bool:
    if len(points) > _MOST_POINTS or hypotheses.domain(points.dimension) is not None:
        return True
    padded, wanted = _padded(points, labels, frame, _ENOUGH, np.ones(len(points), dtype=np.bool_))
    given = hypotheses.labels(witness, padded)
    return given is None or np.array_equal(given, wanted)


def _padded(points: PointSet, labels: Labels, frame: Frame, share: Fraction, chosen: Labels) -> tuple[PointSet, Labels]:
    steps = [round_down(share * span.half) / 4 for span in frame.spans]
    offsets = _NEIGHBOURS[points.dimension]
    neighbours = [
        [x + quarters * step for x, quarters, step in zip(points[index], offset, steps, strict=True)]
        for index in np.flatnonzero(chosen).tolist()
        for offset in offsets
    ]
    padded = PointSet.of([*points, *neighbours], points.dimension)
    return padded, np.concatenate([labels, labels[chosen].repeat(len(offsets))])
