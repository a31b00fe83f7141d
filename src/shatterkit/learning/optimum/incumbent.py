"""The state that searches share: the best hypothesis so far, and a proved bound on how good one can be."""

import heapq
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import LimitError, OutOfTime, Undecided
from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import Rows, pack
from shatterkit.runtime import schedule
from shatterkit.runtime.work import progress

Weights = NDArray[np.int64]

SearchSteps = Iterator[None]
"""Works on an incumbent, and yields often enough to take turns with others."""
Subproblem = Callable[[], Iterable[tuple[int, "Subproblem"]]]
"""A set of hypotheses. Calling it splits it into parts, each with a lower bound on its loss."""

MAX_OPEN_NODES = 200_000


class Incumbent:
    """Each point wants a label, and costs its weight if it does not get it."""

    def __init__(self, wanted: Labels, weights: Weights) -> None:
        self.wanted, self.weights = wanted, weights
        self.wrong: Labels | None = None
        """The points that the best hypothesis so far gets wrong."""
        self.loss = int(weights.sum()) + 1
        self.lower = 0

    @property
    def gains(self) -> Weights:
        """What each point saves by being +1."""
        return np.where(self.wanted, self.weights, -self.weights)

    def losses(self, wrong: Rows) -> Weights:
        """Of each column of packed errors. Weights are summed a binary digit at a time."""
        losses = np.zeros(wrong.shape[1], dtype=np.int64)
        for place, digit in enumerate(self._digits):
            losses += np.bitwise_count(wrong & digit).sum(axis=0, dtype=np.int64) << place
        return losses

    @cached_property
    def _digits(self) -> list[Rows]:
        places = range(int(self.weights.max(initial=0)).bit_length())
        return [pack(self.weights >> place & 1 == 1)[:, None] for place in places]

    def offer(self, wrong: Labels) -> None:
        """Some hypothesis is known to get exactly these points wrong."""
        if (loss := int(self.weights[wrong].sum())) < self.loss:
            self.wrong, self.loss = wrong, loss


def best_first(incumbent: Incumbent, root: Subproblem) -> SearchSteps:
    """Branch and bound. It turns to depth first where open nodes would fill the memory."""
    ticks = count(0, -1)
    heap = [(0, next(ticks), root)]
    stack: list[tuple[int, int, Subproblem]] = []
    while stack or (heap and heap[0][0] < incumbent.loss):
        if not stack:
            stack.append(heapq.heappop(heap))
            incumbent.lower = max(incumbent.lower, stack[0][0])
        bound, _, node = stack.pop()
        for lower, child in node() if bound < incumbent.loss else ():
            entry = (max(bound, lower), next(ticks), child)
            if len(heap) >= MAX_OPEN_NODES:
                stack.append(entry)
            elif lower < incumbent.loss:
                heapq.heappush(heap, entry)
        yield
    incumbent.lower = incumbent.loss


def race(incumbent: Incumbent, searches: Sequence[SearchSteps]) -> None:
    """Share the time among searches until the incumbent is proved best. One that gives up leaves the others."""
    spent = {search: place * schedule.HEAD_START_OF_A_SEARCH.seconds for place, search in enumerate(searches)}
    failure: Exception = Undecided("no search could settle the least risk")
    with progress("search steps") as advance:
        while incumbent.lower < incumbent.loss:
            if not spent:
                raise failure
            search, start = min(spent, key=spent.__getitem__), time.perf_counter()
            try:
                next(search)
                spent[search] += time.perf_counter() - start
            except StopIteration:
                del spent[search]
            except OutOfTime:
                raise
            except (LimitError, Undecided) as error:
                failure = error
                del spent[search]
            advance(1)
