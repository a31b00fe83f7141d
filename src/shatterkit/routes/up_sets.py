"""Sets that are closed upward in every coordinate. Each is known by its minimal points, which are an antichain."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import INT64_SAFE, Indices, Labels
from shatterkit.exact.grouping import axis_ranks, repeats
from shatterkit.families.packed import BLOCK_WORDS, Blocks, first_of_run, pack, row_hashes, words_for
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Conflict, Route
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

    def best_labels(self, points: PointSet, gains: NDArray[np.int64]) -> Labels | None:
        """A least cut between the points that gain and those above them that lose."""
        if len(points) > _MOST_POINTS_MATCHED or abs(gains).sum(dtype=object) >= _UNCUT:
            return None
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import breadth_first_order, maximum_flow

        ranks, n = _ranks(points), len(points)
        source, sink = n, n + 1
        gainers, losers = np.flatnonzero(gains > 0), np.flatnonzero(gains < 0)
        lower, upper = _pairs_in_order(ranks[gainers], ranks[losers])
        tails = np.concatenate([np.full(len(gainers), source), gainers[lower], losers], dtype=np.int32)
        heads = np.concatenate([gainers, losers[upper], np.full(len(losers), sink)], dtype=np.int32)
        room = np.concatenate([gains[gainers], np.full(len(lower), _UNCUT), -gains[losers]], dtype=np.int32)
        network = csr_array((room, (tails, heads)), shape=(n + 2, n + 2))
        unused = network - maximum_flow(network, source, sink).flow > 0
        kept = np.isin(np.arange(n), breadth_first_order(unused, source, return_predecessors=False))
        labels = np.zeros(n, dtype=np.bool_)
        for _, above in _generators(points, kept):
            labels[above] = True
        return labels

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


def _pairs_in_order(lows: Indices, highs: Indices) -> tuple[Indices, Indices]:
    """The indices of each of the `lows` with each of the `highs` that is at or above it."""
    is_above = np.ones((len(lows), len(highs)), dtype=np.bool_)
    for low, high in in_time(zip(lows.T, highs.T, strict=True), every=1):
        is_above &= low[:, None] <= high
    lower, upper = np.nonzero(is_above)
    return lower, upper


def _generators(points: PointSet, members: Labels) -> Iterator[tuple[int, Indices]]:
    """Each minimal member, with all the points at or above it."""
    ranks, is_covered = _ranks(points), ~members
    for index in np.lexsort(ranks.T).tolist():
        if not is_covered[index]:
            check_time()
            above = np.flatnonzero((ranks >= ranks[index]).all(axis=1))
            is_covered[above] = True
            yield index, above


@lru_cache(maxsize=1)
def _largest_antichain(points: PointSet) -> list[int]:
    """By Dilworth's theorem, from a largest matching of points with points above them, as in König's proof."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    ranks, first = np.unique(_ranks(points), axis=0, return_index=True)
    if not (n := len(ranks)):
        return []
    above = [
        np.flatnonzero((ranks[low + 1 :] >= ranks[low]).all(axis=1)).astype(np.int32) + low + 1
        for low in in_time(range(n))
    ]
    ends = np.cumsum([0, *map(len, above)], dtype=np.int32)
    graph = csr_array((np.ones(ends[-1], dtype=np.bool_), np.concatenate(above), ends), shape=(n, n))
    matched_below = maximum_bipartite_matching(graph, perm_type="row")
    # Follow the alternating paths from each point that has no match above it.
    reached_low, reached_high = set(range(n)) - set(matched_below.tolist()), np.zeros(n, dtype=np.bool_)
    pending = list(reached_low)
    while pending:
        highs = above[pending.pop()]
        highs = highs[~reached_high[highs]]
        reached_high[highs] = True
        lows = matched_below[highs].tolist()
        reached_low.update(lows)
        pending += lows
    return sorted(int(first[low]) for low in reached_low if not reached_high[low])
