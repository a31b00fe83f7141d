"""The best decision tree: for each dichotomy of the test, the best of each side on its own points."""

from collections.abc import Callable, Iterator

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import Rows, unpack
from shatterkit.learning.optimum.by_listing import Leaders
from shatterkit.learning.optimum.incumbent import Incumbent, SearchSteps, Weights
from shatterkit.shapes.shape_kinds import Pool, Shape, TreeNode, WithIdleParameters

Listings = Callable[[Shape], Rows]
"""The dichotomies of a part of the tree."""

_GAINS_PER_BATCH = 1 << 21


def search_branch(incumbent: Incumbent, branch: TreeNode, listing: Listings) -> SearchSteps:
    n = len(incumbent.wanted)

    def best_by_test(node: TreeNode, gains: Weights) -> Iterator[Labels]:
        """For some tests at a time, the best labelling under any of them."""
        tests = listing(node.test)
        step = 1 if is_deep(node.passed) or is_deep(node.failed) else max(1, _GAINS_PER_BATCH // n)
        for start in range(0, len(tests), step):
            passes = unpack(tests[start : start + step], n)
            joined = np.where(passes, best(node.passed, gains * passes), best(node.failed, gains * ~passes))
            yield joined[(joined @ gains).argmax()]

    def contenders(shape: Shape, gains: Weights) -> Iterator[Labels]:
        for case in _cases(shape):
            yield from best_by_test(case, gains) if isinstance(case, TreeNode) else best(case, gains[None])

    def best(shape: Shape, gains: Weights) -> Labels:
        """For each row of gains."""
        if is_deep(shape):
            return np.array([max(contenders(shape, row), key=row.dot) for row in gains])
        leaders = Leaders(gains)
        leaders.consider(listing(shape))
        return unpack(leaders.rows, n)

    for labels in best_by_test(branch, incumbent.gains):
        incumbent.offer(labels != incumbent.wanted)
        yield
    incumbent.lower = incumbent.loss


def _cases(shape: Shape) -> list[Shape]:
    if isinstance(shape, WithIdleParameters):
        return _cases(shape.inner)
    return [inner for case in shape.cases for inner in _cases(case)] if isinstance(shape, Pool) else [shape]


def _nodes(shape: Shape) -> list[TreeNode]:
    return [case for case in _cases(shape) if isinstance(case, TreeNode)]


def is_deep(shape: Shape) -> bool:
    """It has a test below its own, and so far more labellings than are worth listing."""
    return any(_nodes(node.passed) or _nodes(node.failed) for node in _nodes(shape))
