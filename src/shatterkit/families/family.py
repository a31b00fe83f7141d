"""A finite family of labellings, which is the same thing as a set system."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatterkit.errors import InputError, LimitError
from shatterkit.families.packed import BLOCK_WORDS, Blocks, Rows, distinct, pack, unpack, words_for
from shatterkit.families.writing import as_text
from shatterkit.points.pointset import Labels
from shatterkit.runtime.work import check_time

if TYPE_CHECKING:
    import networkx as nx


class Family:
    def __init__(self, rows: Rows, n: int, names: Sequence[Hashable] | None = None) -> None:
        self.rows = distinct(rows)
        self.n = n
        self.names = range(n) if names is None else tuple(names)

    @classmethod
    def from_sets(cls, sets: Iterable[Iterable[Hashable]]) -> Family:
        sets = [list(members) for members in sets]
        names = list(dict.fromkeys(name for members in sets for name in members))
        labels = np.array([[name in members for name in names] for members in sets], dtype=np.bool_)
        return cls(pack(labels.reshape(len(sets), len(names))), len(names), names)

    @classmethod
    def from_array(cls, array: ArrayLike) -> Family:
        labels = np.asarray(array) > 0
        return cls(pack(labels), labels.shape[1])

    @classmethod
    def from_graph(cls, graph: nx.Graph) -> Family:
        return cls.from_sets([vertex, *graph[vertex]] for vertex in graph)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(as_text(self.rows, self.n).decode().splitlines())

    def __contains__(self, labels: Any) -> bool:
        from shatterkit.points.labels import as_labels

        return bool((self.rows == pack(as_labels(labels, self.n))).all(axis=1).any())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Family) and self.n == other.n and np.array_equal(self.rows, other.rows)

    def to_numpy(self) -> NDArray[np.int8]:
        return 2 * unpack(self.rows, self.n).view(np.int8) - 1

    def trace(self, indices: Sequence[int]) -> Family:
        labels = unpack(self.rows, self.n)[:, list(indices)]
        return Family(pack(labels), len(indices), [self.names[i] for i in indices])

    def missing(self) -> Blocks:
        if self.n > 40:
            raise LimitError(f"cannot list the missing labellings of {self.n} points; the limit is 40")
        for start in range(0, 1 << self.n, BLOCK_WORDS):
            block = np.arange(start, min(start + BLOCK_WORDS, 1 << self.n), dtype=np.uint64)
            yield np.setdiff1d(block, self.rows)[:, None]

    def first_missing(self) -> Labels | None:
        present = set(self)
        for code in range(min(len(self) + 1, 1 << self.n)):
            labels = np.array([code >> i & 1 for i in range(self.n)], dtype=np.bool_)
            if "".join("-+"[int(label)] for label in labels) not in present:
                return labels
        return None

    def shattered_subsets(self) -> Iterator[tuple[int, ...]]:
        level: list[tuple[int, ...]] = [()]
        while level := [subset for subset in level if len(self.trace(subset)) == 1 << len(subset)]:
            check_time()
            yield from level
            level = [(*s, i) for s in level for i in range(max(s, default=-1) + 1, self.n)]
