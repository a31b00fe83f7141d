"""Sets that are closed upward in every coordinate. Each is known by its minimal points, which are an antichain."""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import INT64_SAFE, Indices, Labels
from shatterkit.exact.grouping import axis_ranks, repeats
from shatterkit.families.packed import BLOCK_WORDS, Blocks, first_of_run, pack, row_hashes, to_masks, words_for
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Conflict, Gains, Route
from shatterkit.runtime.work import check_time, in_time, progress

MAX_STATE_BYTES = 1 << 29
_BYTES_PER_STATE = 120
"""Beside one bit for each point."""
_MOST_POINTS_MATCHED = 10_000
_UNCUT = 1 << 30
"""SciPy's flows are in 32 bits."""


class UpSets(Route):
    """The one parameter, `minimal`, lists the least points of the set."""

    method = "the order of the points"
    takes_irrationals = True

    def labels(self, parameters: Parameters, points: PointSet) -> Labels:
        ranks = _ranks(PointSet.of([*points, *parameters["minimal"]], points.dimension))
        labels = np.zeros(len(points), dtype=np.bool_)
        for least in in_time(ranks[len(points) :]):
            labels |= (ranks[: len(points)] >= least).all(axis=1)
        return labels

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        minimal = []
        for index, above in _generators(points, labels):
            if not labels[above].all():
                return None
            minimal.append(index)
        return {"minimal": points.take(minimal)}

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        """A −1 point above a +1 point."""
        pairs = ((index, int(high)) for index, above in _generators(points, labels) for high in above[~labels[above]])
        return Conflict(tuple(sorted(next(pairs))))

    def missing(self, points: PointSet) -> Labels | None:
        """Points are shattered exactly when none is above another."""
        everything = np.ones(len(points), dtype=np.bool_)
        low = next((index for index, above in _generators(points, everything) if len(above) > 1), None)
        return None if low is None else np.arange(len(points)) == low

    def vc_bound(self, points: PointSet) -> int | None:
        return len(_largest_antichain(points)) if len(points) <= _MOST_POINTS_MATCHED else None

    def likely_shattered(self, points: PointSet) -> list[int]:
        return _largest_antichain(points) if len(points) <= _MOST_POINTS_MATCHED else []

    def is_ample(self, points: PointSet) -> bool:
        return len(repeats(points.numerators)[0]) == len(points)

    def best_labels(self, points: PointSet, gains: Gains) -> Labels | None:
        if len(points) > _MOST_POINTS_MATCHED or abs(gains).sum(dtype=object) >= _UNCUT:
            return None
        order = _dominance(points)
        return _best_closed_set(order.lows, order.highs, gains[order.first])[order.places]

    def quick_count(self, points: PointSet) -> int:
        """From the lowest point up. Labellings so far that force the same later points to be +1 go on alike."""
        ranks = np.unique(_ranks(points), axis=0)
        forced, ways = np.zeros((1, words_for(len(ranks))), dtype=np.uint64), np.ones(1, dtype=np.int64)
        with progress("points", len(ranks)) as advance:
            for index, point in enumerate(ranks):
                if ways.dtype != object and ways.sum() >= INT64_SAFE // 2:
                    ways = ways.astype(object)
                word, bit = index // 64, np.uint64(1 << index % 64)
                is_free = forced[:, word] & bit == 0
                forced = np.concatenate([forced | pack((ranks >= point).all(axis=1)), forced[is_free]])
                forced[:, word] &= ~bit
                order = np.argsort(row_hashes(forced))  # Equal rows that it leaves apart cost only time.
                forced, ways = forced.take(order, axis=0), np.append(ways, ways[is_free])[order]
                starts = np.flatnonzero(first_of_run(forced))
                forced, ways = forced.take(starts, axis=0), np.add.reduceat(ways, starts)
                if len(ways) * (_BYTES_PER_STATE + len(ranks) // 8) > MAX_STATE_BYTES:
                    raise LimitError(f"counting the monotone labellings of {len(points):,} points takes over 512 MB")
                advance(1)
        return int(ways.sum())

    def blocks(self, points: PointSet) -> Blocks:
        """From the lowest point up, a labelling branches at each point that it does not yet force to be +1."""
        n, ranks = len(points), _ranks(points)
        upward = np.unique(ranks, axis=0, return_index=True)[1].tolist()
        pending = [(np.zeros((1, words_for(n)), dtype=np.uint64), 0)]
        while pending:
            check_time()
            rows, done = pending.pop()
            if done == len(upward):
                yield rows
            elif rows.size > BLOCK_WORDS:
                pending += [(half.copy(), done) for half in np.array_split(rows, 2)]
            else:
                word, bit = divmod(upward[done], 64)
                is_free = rows[:, word] & np.uint64(1 << bit) == 0
                raised = rows[is_free] | pack((ranks >= ranks[upward[done]]).all(axis=1))
                pending.append((np.concatenate([rows, raised]), done + 1))


def _ranks(points: PointSet) -> Indices:
    return axis_ranks(points.numerators)


def _generators(points: PointSet, members: Labels) -> Iterator[tuple[int, Indices]]:
    """Each minimal member, with all the points at or above it."""
    ranks, is_covered = _ranks(points), ~members
    for index in np.lexsort(ranks.T).tolist():
        if not is_covered[index]:
            check_time()
            above = np.flatnonzero((ranks >= ranks[index]).all(axis=1))
            is_covered[above] = True
            yield index, above


class _Dominance(NamedTuple):
    """Among the distinct points, each of the `lows` is under its `high`, with none between them."""

    lows: Indices
    highs: Indices
    first: Indices
    """For each distinct point, one of those that were given."""
    places: Indices
    """For each given point, its distinct one."""


@lru_cache(maxsize=1)
def _dominance(points: PointSet) -> _Dominance:
    ranks, first, places = np.unique(_ranks(points), axis=0, return_index=True, return_inverse=True)
    axes, lows, highs = np.ascontiguousarray(ranks.T), array("q"), array("q")
    at_or_under: list[int] = []
    for high, point in in_time(enumerate(ranks), every=16):
        (left,) = to_masks(pack((axes[:, :high] <= point[:, None]).all(axis=0))[None])
        at_or_under.append(left | 1 << high)
        while left:
            low = left.bit_length() - 1  # The points are sorted, so the last that is left is under no other.
            lows.append(low)
            highs.append(high)
            left ^= left & at_or_under[low]
    return _Dominance(np.array(lows), np.array(highs), first, places.ravel())


def _best_closed_set(tails: Indices, heads: Indices, gains: Gains) -> Labels:
    """Of the sets of nodes that no arc leaves, the one that gains most. It is one side of a least cut."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    n = len(gains)
    source, sink = n, n + 1
    gainers, losers = np.flatnonzero(gains > 0), np.flatnonzero(gains < 0)
    room = np.concatenate([gains[gainers], np.full(len(tails), _UNCUT), -gains[losers]], dtype=np.int32)
    tails = np.concatenate([np.full(len(gainers), source), tails, losers], dtype=np.int32)
    heads = np.concatenate([gainers, heads, np.full(len(losers), sink)], dtype=np.int32)
    network = csr_array((room, (tails, heads)), shape=(n + 2, n + 2))
    unused = network - maximum_flow(network, source, sink).flow > 0
    return np.isin(np.arange(n), breadth_first_order(unused, source, return_predecessors=False))


@lru_cache(maxsize=1)
def _largest_antichain(points: PointSet) -> list[int]:
    """An up-set gains 1 for each of its points, and loses 1 for each that is above another: its minimal ones remain.

    Node i says that point i is in the set, and node n + i that it is above one that is.
    """
    if not len(points):
        return []
    lows, highs, first, _ = _dominance(points)
    n = len(first)
    tails, heads = np.append(lows, n + np.arange(n)), np.append(n + highs, np.arange(n))
    is_in, is_above = _best_closed_set(tails, heads, np.repeat([1, -1], n)).reshape(2, n)
    return sorted(first[is_in & ~is_above].tolist())
