"""Good hypotheses of a class made of parts: the best of one part alone, and then of each part with the others held."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Fitted, Fitter, Gains, Route

FitTop = Callable[[Labels, Gains], Fitted]
"""The best way to label points from the labels that the parts give them, which have a row for each part."""


def part_by_part(parts: Sequence[Route], top: FitTop, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
    """The first hypotheses are as good as each part alone, if the others can leave the decision to it."""
    fullest, emptiest = ([fit(part, points, np.full_like(gains, sign)) for part in parts] for sign in (1, -1))
    alone: list[Fitted] = []
    starts: list[list[Fitted]] = []
    for index, part in enumerate(parts):
        alone.append(fit(part, points, gains))
        votes = [[*fullest[:ayes], *emptiest[ayes:]] for ayes in range(len(parts) + 1)]
        with_part = [_replaced(chosen, index, alone[index]) for chosen in votes]
        deciding = max(with_part, key=lambda chosen: np.count_nonzero(_sway(chosen, index, top, gains)))
        if (_sway(deciding, index, top, gains) < 0).any():
            deciding = _replaced(deciding, index, fit(part, points, -gains))
        starts.append(deciding)
        yield _whole(deciding, top, gains)

    def gain(chosen: list[Fitted]) -> int:
        return _whole(chosen, top, gains).gain(gains)

    best, has_gained = max([*starts, alone], key=gain), True
    while has_gained:
        yield _whole(best, top, gains)
        has_gained = False
        for index, part in enumerate(parts):
            sway, labels = _sway(best, index, top, gains), _whole(best, top, gains).labels
            # A top with parameters may yet find a use for a part that it ignores, on one side of the present answer.
            for share in [sway] if sway.any() else [labels, ~labels]:
                moved = _replaced(best, index, fit(part, points, gains * share))
                if gain(moved) > gain(best):
                    best, has_gained = moved, True
                    yield _whole(best, top, gains)


def _replaced(chosen: list[Fitted], index: int, part: Fitted) -> list[Fitted]:
    return [*chosen[:index], part, *chosen[index + 1 :]]


def _whole(chosen: list[Fitted], top: FitTop, gains: Gains) -> Fitted:
    labels, parameters = top(np.array([part.labels for part in chosen]), gains)
    return Fitted(labels, {name: value for part in chosen for name, value in part.parameters.items()} | {**parameters})


def _sway(chosen: list[Fitted], index: int, top: FitTop, gains: Gains) -> Gains:
    """For each point, 1 if the whole follows this part there, −1 if it does the opposite, and 0 if it ignores it."""
    outputs = np.array([part.labels for part in chosen])
    flipped = outputs.copy()
    flipped[index] ^= True
    now, otherwise = top(np.hstack([outputs, flipped]), np.append(gains, np.zeros_like(gains))).labels.reshape(2, -1)
    return np.where(now == otherwise, 0, np.where(now == outputs[index], 1, -1))
