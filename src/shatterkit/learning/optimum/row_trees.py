"""Branch and bound over listings: the best row of one, or the best combination of a row from each of several.

Rows that agree on a random sample of the points agree on most others, if the class is simple. So a listing is sorted
into a tree by ever more of a sample. A node knows which labels its rows can give each point, and that bounds the loss.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Indices, Labels
from shatterkit.families.packed import Rows, columns, pack, unpack
from shatterkit.learning.optimum.incumbent import Incumbent, Weights
from shatterkit.runtime.work import check_time

_BRANCHING = 3
_WORDS_AT_ONCE = 1 << 14


class _TreeLevel(NamedTuple):
    """Its nodes are the columns, since numpy is slow along a short row."""

    all_plus: Rows
    some_plus: Rows
    first_child: Indices
    """With one more entry, at which the children of the last node end."""


class RowTree:
    """Level 0 is the root, and the last has a node for each row. There must be a row."""

    def __init__(self, rows: Rows, n: int) -> None:
        keys = columns(rows, np.random.default_rng(0).permutation(n)[:64])[:, 0]
        order = np.argsort(keys)
        keys, leaves = keys[order], np.ascontiguousarray(rows.take(order, axis=0).T)
        # The higher the first bit in which two neighbours differ, the nearer to the root they part.
        gaps = keys[1:] ^ keys[:-1]
        self.levels = [_TreeLevel(leaves, leaves, np.zeros(0, dtype=np.intp))]
        while len(gaps):
            check_time()
            joined = len(gaps) - len(gaps) // _BRANCHING - 1
            cuts = np.flatnonzero(gaps > np.partition(gaps, joined)[joined])
            below, gaps, starts = self.levels[0], gaps[cuts], np.append(0, cuts + 1)
            all_plus = np.bitwise_and.reduceat(below.all_plus, starts, axis=1)
            some_plus = np.bitwise_or.reduceat(below.some_plus, starts, axis=1)
            self.levels.insert(0, _TreeLevel(all_plus, some_plus, np.append(starts, below.all_plus.shape[1])))

    def is_like(self, other: "RowTree") -> bool:
        return np.array_equal(self.levels[-1].all_plus, other.levels[-1].all_plus)


class _Choices(NamedTuple):
    """Choices of a node from each tree, which are the columns of `nodes`, by rising bound."""

    step: int
    nodes: Indices
    bounds: Weights


def search_trees(
    incumbent: Incumbent, trees: Sequence[RowTree], table: Labels, is_allowed: Callable[[Labels], bool] | None = None
) -> Iterator[int]:
    """`table` has an axis for each tree, and says which label a point gets from those that the rows give it.

    With `is_allowed`, only the labellings that it accepts count. Each step gives a lower bound on the loss.
    """
    depths = _descent(trees)
    is_twin = [
        index > 0 and np.array_equal(table, table.swapaxes(index - 1, index)) and tree.is_like(trees[index - 1])
        for index, tree in enumerate(trees)
    ]
    wanted, causes = pack(incumbent.wanted)[:, None], [_least_causes(table, label) for label in (False, True)]
    size = max(1, _WORDS_AT_ONCE // len(wanted))

    def surely_wrong(step: int, nodes: Indices) -> Rows:
        levels = [tree.levels[depth] for tree, depth in zip(trees, depths[step], strict=True)]
        sure = [
            (~level.some_plus.take(own, axis=1), level.all_plus.take(own, axis=1))
            for level, own in zip(levels, nodes, strict=True)
        ]
        wrong = np.zeros((len(wanted), nodes.shape[1]), dtype=np.uint64)
        for label, unwanted in enumerate((wanted, ~wanted)):
            for cause in causes[label]:
                wrong |= reduce(np.bitwise_and, (sure[part][own] for part, own in cause), unwanted)
        return wrong

    def children(step: int, nodes: Indices) -> tuple[Indices, int]:
        """Of about a batch of the first choices, and how many of those that was."""
        part = int(np.argmax(depths[step + 1] - depths[step]))
        first_child = trees[part].levels[depths[step][part]].first_child
        first, stop = first_child[nodes[part]], first_child[nodes[part] + 1]
        ends = np.cumsum(stop - first)
        taken = max(1, int(np.searchsorted(ends, size)))
        owners = np.repeat(np.arange(taken), (stop - first)[:taken])
        nodes = nodes.take(owners, axis=1)
        nodes[part] = np.arange(len(owners)) + (stop - ends)[owners]
        return nodes[:, nodes[part - 1] <= nodes[part]] if is_twin[part] else nodes, taken

    def bounded(step: int, nodes: Indices) -> _Choices:
        bounds = incumbent.losses(surely_wrong(step, nodes))
        hopeful = np.flatnonzero(bounds < incumbent.loss)
        hopeful = hopeful[np.argsort(bounds[hopeful])]
        return _Choices(step, nodes.take(hopeful, axis=1), bounds[hopeful])

    pending = [bounded(0, np.zeros((len(trees), 1), dtype=np.intp))]
    while pending:
        step, nodes, bounds = pending.pop()
        if not (hopeful := int(np.searchsorted(bounds, incumbent.loss))):
            continue
        if step + 1 < len(depths):
            below, taken = children(step, nodes[:, : min(hopeful, size)])
            pending += [_Choices(step, nodes[:, taken:], bounds[taken:]), bounded(step + 1, below)]
        else:
            wrong = unpack(surely_wrong(step, nodes[:, :1])[:, 0], len(incumbent.wanted))
            if is_allowed is None or is_allowed(wrong != incumbent.wanted):
                incumbent.offer(wrong)
            pending.append(_Choices(step, nodes[:, 1:], bounds[1:]))
        yield min([incumbent.loss, *(int(batch.bounds[0]) for batch in pending if len(batch.bounds))])


def _descent(trees: Sequence[RowTree]) -> Indices:
    """The level of each tree at each step. They take turns to go down."""
    depths = [[0] * len(trees)]
    for depth, (index, tree) in product(range(1, max(len(tree.levels) for tree in trees)), enumerate(trees)):
        if depth < len(tree.levels):
            depths.append([*depths[-1][:index], depth, *depths[-1][index + 1 :]])
    return np.array(depths)


def _least_causes(table: Labels, label: bool) -> list[set[tuple[int, int]]]:
    """The least sets of pairs (part, its label) that force this label: the prime implicants.

    >>> _least_causes(np.array([[False, False], [False, True]]), False)
    [{(1, 0)}, {(0, 0)}]
    """
    found: list[set[tuple[int, int]]] = []
    options: list[slice | int] = [slice(None), 0, 1]
    for choice in product(options, repeat=table.ndim):
        cause = {(part, own) for part, own in enumerate(choice) if isinstance(own, int)}
        if (table[choice] == label).all() and not any(earlier <= cause for earlier in found):
            found.append(cause)
    return found
