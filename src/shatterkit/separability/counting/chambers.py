"""The route from vectors to their number of chambers."""

import math
from contextlib import suppress

import numpy as np

from shatterkit.points.pointset import Integers, narrowed
from shatterkit.separability.counting import structure
from shatterkit.separability.counting.cost import check_cost, check_size, steps
from shatterkit.separability.counting.pieces import Arrangement
from shatterkit.separability.counting.plain import Allowance, Spent, evaluate, in_plane
from shatterkit.separability.counting.structure import Frame, Indices
from shatterkit.separability.counting.workers import add_up, setting
from shatterkit.separability.linalg import magnitude

_TINY = 200
"""Steps that plain Python takes in the time that it takes to call the kernel."""
_TEXTBOOK = 300_000
_before_compiling = Allowance(130_000)
"""Plain steps that a process takes before it loads the kernel: about as long as loading takes."""
_WORTH_A_LOOK = 10**7
"""Steps beside which a search for components and symmetry costs next to nothing."""


def count_chambers(vectors: Integers) -> int:
    """The number of sign patterns of v·w over the w that make no product zero.

    These are the chambers into which the hyperplanes normal to the vectors cut the space. The vectors are the
    rows of an integer array; they may repeat, and need not span.

    >>> count_chambers(np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]))
    14
    >>> count_chambers(np.array([[1, 2], [-2, -4]])), count_chambers(np.array([[1, 2], [0, 0]]))
    (2, 0)
    """
    if checkpoint := setting.get().checkpoint:
        checkpoint.expect(vectors)
    return _count(vectors) if vectors.astype(bool).any(axis=1).all() else 0


def _count(vectors: Integers) -> int:
    if len(vectors) <= 2 or (len(vectors) < 8 and vectors.shape[1] < 100):
        return evaluate(((row, 1) for row in vectors.tolist()), 0, Allowance())
    vectors = structure.parallels(narrowed(vectors)).shortest()
    n, width = vectors.shape
    if width <= 2:
        return 2 * n
    if width < n and (count := _plainly(vectors)) is not None:
        return count
    if 2 * width <= n:
        vectors = structure.in_span(vectors)
        if vectors.shape[1] <= 2:
            return 2 * n
        if steps(*vectors.shape) < _WORTH_A_LOOK + 2000 * vectors.size:
            return _compiled(Arrangement(vectors))
    check_size(vectors)
    framed = structure.frame(vectors)
    parts = list(structure.components(framed))
    if len(parts) > 1:
        return math.prod(map(_count, parts))
    if 2 * len(framed.basis) > n:
        return _by_duality(framed)
    return _by_symmetry(framed, vectors)


def _plainly(vectors: Integers, sizes: Indices | None = None) -> int | None:
    """g(0), or g(2) if sizes are given, unless the kernel is the quicker way."""
    work = steps(*vectors.shape)
    rows = zip(
        vectors.tolist() if work <= _TEXTBOOK else [],
        [1] * len(vectors) if sizes is None else sizes.tolist(),
        strict=True,
    )
    q = 0 if sizes is None else 2
    if work <= _TINY:
        return evaluate(rows, q, Allowance())
    if work <= _TEXTBOOK and _before_compiling.steps > 0 and setting.get().executor is None:
        with suppress(Spent):
            return evaluate(rows, q, _before_compiling)
    return None


def _compiled(arrangement: Arrangement) -> int:
    _before_compiling.steps = 0
    return add_up(arrangement)


def _by_duality(framed: Frame) -> int:
    """Few vectors in many dimensions have few dependencies, so their dual has a low rank."""
    lines = structure.parallels(structure.dual(framed))
    rank = lines.directions.shape[1]
    value = in_plane(lines.sizes.tolist(), 2) if rank <= 2 else _plainly(lines.directions, lines.sizes)
    if value is None:
        check_cost(lines.directions)
        value = _compiled(Arrangement(lines.directions, lines.sizes))
    return abs(value)


def _by_symmetry(framed: Frame, given: Integers) -> int:
    from shatterkit.separability.counting.symmetry import Symmetry

    n, rank = framed.vectors.shape
    if steps(n, rank) < _WORTH_A_LOOK:
        return _count(framed.vectors)
    symmetry = Symmetry(framed)
    order = symmetry.order()
    check_cost(framed.vectors, order)
    if order >= rank:
        return add_up(symmetry.arrangement, symmetry.improve)
    smaller = given.shape[1] == rank and magnitude(given) < magnitude(framed.vectors)
    return _compiled(Arrangement(given if smaller else framed.vectors))
