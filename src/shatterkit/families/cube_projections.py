"""Every shattered subset of a few points at once, in 3ⁿ steps of which numpy takes thousands at a time."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import Indices
from shatterkit.families.family import Family
from shatterkit.runtime.work import check_time

Tables = NDArray[Any]
"""A column for each family, and a row for each labelling or subset of the points."""

_POINTS = range(13, 23)
_STEPS_PER_PAIR_OF_ROWS = 4_000
"""A search takes about as long for each pair of rows as this many steps do here."""
_ENTRIES_AT_ONCE = 1 << 17


def is_worth_projecting(family: Family) -> bool:
    return family.n in _POINTS and 3**family.n <= _STEPS_PER_PAIR_OF_ROWS * len(family) ** 2


def shattered_masks(family: Family) -> Indices:
    """In rising order, with bit i set where a subset holds point i. There must be at least four points.

    >>> shattered_masks(Family.from_sets([[], [0], [1], [0, 1], [1, 2]], range(4))).tolist()
    [0, 1, 2, 3, 4]
    """
    present = np.zeros(1 << family.n, dtype=np.bool_)
    present[family.rows[:, 0]] = True
    # The first four points lie within 16 bits, and are looked up.
    words = np.packbits(present, bitorder="little").view(np.uint16)
    found = _shattered(words[:, None], _on_four_points().take)
    return np.flatnonzero(np.unpackbits(found.view(np.uint8), bitorder="little"))


def _shattered(present: Tables, look_up: Callable[[Tables], Tables]) -> Tables:
    """A set with the last point is shattered if the rest of it is both where that point is +1 and where it is −1."""
    if len(present) == 1:
        return look_up(present)
    minus, plus = present[: len(present) // 2], present[len(present) // 2 :]
    parts = [minus | plus, minus, plus]
    if present.size > _ENTRIES_AT_ONCE:
        check_time()
        without, if_minus, if_plus = (_shattered(part, look_up) for part in parts)
    else:
        without, if_minus, if_plus = np.hsplit(_shattered(np.hstack(parts), look_up), 3)
    return np.vstack([without, if_minus & if_plus])


@cache
def _on_four_points() -> Tables:
    """For each of their 2¹⁶ families, a bit for each subset."""
    places = np.arange(16, dtype=np.uint16)[:, None]
    found = _shattered(np.arange(1 << 16, dtype=np.uint16) >> places & 1, np.asarray)
    table: Tables = np.bitwise_or.reduce(found << places)
    return table
