"""Labels that are the sum modulo 2 of any chosen features, so that the dichotomies are a linear code."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from shatterkit.errors import LimitError
from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import BLOCK_WORDS, Blocks, pack, words_for
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime.work import in_time, progress

_MOST_WORDS_HELD = 5_000_000

_Code = tuple[int, ...]
"""A reduced echelon basis. The pivot of a word is its lowest bit, and the pivots rise."""


class LinearCode(Route):
    """`features` gives a row of values for each of the `names`. The one `parameter` lists those that are chosen."""

    method = "linear algebra modulo 2"

    def __init__(self, parameter: str, names: Sequence[object], features: Callable[[PointSet], Labels]) -> None:
        self.parameter, self.names, self.features = parameter, names, features

    def _basis(self, points: PointSet) -> list[tuple[Labels, Labels]]:
        """An echelon basis, each word with the features that sum to it."""
        rows = self.features(points)
        basis: list[tuple[Labels, Labels]] = []
        for row, used in zip(rows, np.eye(len(rows), dtype=np.bool_), strict=True):
            if (reduced := _reduce(row, used, basis))[0].any():
                basis.append(reduced)
        return basis

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        names = self.names
        rest, used = _reduce(labels, np.zeros(len(names), dtype=np.bool_), self._basis(points))
        return None if rest.any() else {self.parameter: [names[index] for index in np.flatnonzero(used).tolist()]}

    def vc_bound(self, points: PointSet) -> int:
        return len(self._basis(points))

    def quick_count(self, points: PointSet) -> int:
        return 1 << self.vc_bound(points)

    def shattered_counts(self, points: PointSet) -> list[int]:
        """Point by point. Choosing one leaves the words that are −1 there; choices that leave one code go on alike."""
        words = [int.from_bytes(pack(word).tobytes(), "little") for word, _ in self._basis(points)]
        whole: _Code = reduce(_with_word, words, ())
        ways = Counter({(whole, 0): 1})
        with progress("points", len(points)) as advance:
            for _ in range(len(points)):
                earlier, ways = ways, Counter()
                for (code, size), count in in_time(earlier.items()):
                    later = tuple(word >> 1 for word in code)
                    if code and code[0] & 1:
                        ways[later[1:], size + 1] += count
                        later = _with_word(later[1:], later[0])
                    ways[later, size] += count
                if len(ways) * len(words) > _MOST_WORDS_HELD:
                    raise LimitError(f"the shattered subsets of {len(points):,} points take too much memory to count")
                advance(1)
        return [ways[(), size] for size in range(len(words) + 1)]

    def missing(self, points: PointSet) -> Labels | None:
        """A non-zero word is +1 at some pivot."""
        free = np.setdiff1d(np.arange(len(points)), [word.argmax() for word, _ in self._basis(points)])
        return np.arange(len(points)) == free[0] if len(free) else None

    def blocks(self, points: PointSet) -> Blocks:
        words = [pack(word) for word, _ in self._basis(points)]
        block = np.zeros((1, words_for(len(points))), dtype=np.uint64)
        while words and block.size < BLOCK_WORDS:
            block = np.concatenate([block, block ^ words.pop()])
        yield block
        for step in range(1, 1 << len(words)):
            block = block ^ words[(step & -step).bit_length() - 1]  # A Gray code changes one word at a time.
            yield block


def _with_word(code: _Code, word: int) -> _Code:
    """The span of the code and one more word."""
    for other in code:
        if word & _pivot(other):
            word ^= other
    if not word:
        return code
    return tuple(sorted([word, *(other ^ word if other & _pivot(word) else other for other in code)], key=_pivot))


def _pivot(word: int) -> int:
    return word & -word


def _reduce(row: Labels, used: Labels, basis: list[tuple[Labels, Labels]]) -> tuple[Labels, Labels]:
    for word, sources in basis:
        if row[word.argmax()]:
            row, used = row ^ word, used ^ sources
    return row, used
