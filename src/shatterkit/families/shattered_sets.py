"""The subsets that a family shatters: those on which it takes every labelling."""

import math

import numpy as np

from shatterkit.errors import LimitError, OutOfTime
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.families.cube_projections import is_worth_projecting, shattered_masks
from shatterkit.families.extremum import Extremum
from shatterkit.families.family import Family
from shatterkit.families.packed import all_plus
from shatterkit.families.point_groups import point_groups
from shatterkit.families.refinement_search import RefinementSearch, by_balance, shattered_sets
from shatterkit.families.subset_kernels import find_shattered
from shatterkit.runtime.work import progress


def largest_shattered(family: Family, upper: int | None = None) -> Extremum:
    """The VC dimension, with a shattered set of that size. It is −1 for the empty family.

    `upper` is a bound known beforehand, which ends the search once it is met. If time runs out, the answer
    holds the bounds reached.

    >>> largest_shattered(Family.from_sets([[], [0], [1], [0, 1], [1, 2]]))
    Extremum(lower=2, upper=2, indices=(0, 1))
    """
    if not family:
        return Extremum(-1, -1, ())
    order, rarer = by_balance(family.plus_counts(), len(family))
    # Each of k shattered points takes either label on at least 2^(k − 1) rows.
    ceiling = sum(int(count) >= (1 << k) for k, count in enumerate(rarer[: _ceiling(family, upper)]))
    best = order[: min(ceiling, 1)].tolist()
    try:
        if is_worth_projecting(family):
            masks = shattered_masks(family)
            largest = int(masks[np.bitwise_count(masks).argmax()])
            best = [point for point in range(family.n) if largest >> point & 1]
            ceiling = len(best)
        with progress("searching for shattered sets") as advance:
            groups = point_groups(family, order, rarer, lambda: len(best) + 1)
            while len(best) < ceiling and (group := next(groups, None)):
                points, roots, rows = group
                search = RefinementSearch(find_shattered, rows, all_plus(len(points)), ceiling, roots)
                found = np.empty((1, ceiling), dtype=np.int64)
                while not search.finished and len(best) < ceiling:
                    advance(1)
                    if search.resume(len(best) + 1, found):
                        best = points[found[found >= 0]].tolist()
        ceiling = len(best)
    except (OutOfTime, LimitError):
        pass
    return Extremum(len(best), ceiling, tuple(sorted(best)))


def count_shattered(family: Family, upper: int | None = None) -> list[int]:
    """How many subsets of 0, 1, 2, … points are shattered, up to the VC dimension, which is at most `upper`.

    By Pajor's lemma they number at least len(family), so a family that meets Sauer's bound shatters them all.

    >>> count_shattered(Family.from_sets([[], [0], [1], [0, 1], [1, 2]]))
    [1, 3, 1]
    """
    if not family:
        return []
    largest = _ceiling(family, upper)
    if len(family) == sauer_bound(family.n, largest):
        return [math.comb(family.n, size) for size in range(largest + 1)]
    if is_worth_projecting(family):
        return list(map(int, np.bincount(np.bitwise_count(shattered_masks(family)))))
    counts = np.zeros(largest + 1, dtype=np.int64)
    order, rarer = by_balance(family.plus_counts(), len(family))
    with progress("counting shattered sets") as advance:
        for points, roots, rows in point_groups(family, order, rarer, lambda: 2):
            for batch in shattered_sets(rows, len(points), largest, roots):
                counts += np.bincount((batch >= 0).sum(axis=1), minlength=largest + 1)
                advance(len(batch))
    counts[1:2] = np.count_nonzero(rarer)  # The groups leave out points that are shattered only alone.
    return [1, *counts[counts > 0].tolist()]


def _ceiling(family: Family, upper: int | None) -> int:
    """Shattering k points takes 2^k rows."""
    log2 = len(family).bit_length() - 1
    return log2 if upper is None else min(upper, log2)
