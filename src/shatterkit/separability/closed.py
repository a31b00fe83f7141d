"""Labellings by v·w ≥ 0, where a vector on the boundary counts as +.

The w that give one labelling form a convex cone. The vectors that vanish on all of it form a flat that they
span positively, and its interior is a chamber of the other vectors modulo that flat. So the labellings are
the chambers of those quotients, over all positively spanned flats, and none arises twice.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from shatterkit.families.packed import Blocks, all_plus, columns, pack, words_for
from shatterkit.families.sauer import cover_bound
from shatterkit.points.pointset import Integers, Labels, narrowed
from shatterkit.runtime.work import check_time
from shatterkit.separability.cone import Dependency, solve_cone
from shatterkit.separability.counting import count_chambers
from shatterkit.separability.linalg import echelon, independent_rows, lines, products, quotient
from shatterkit.separability.listing import chamber_blocks

Indices = NDArray[np.intp]


def count_closed(vectors: Integers, positive: Integers | Sequence[int] | None = None) -> int:
    """How many labellings v·w ≥ 0 gives, over all w or over those with positive·w > 0.

    >>> count_closed(np.array([[1, 0], [-1, 1], [-1, -1]]))
    7
    >>> count_closed(np.array([[0, -1], [2, -1], [3, -1]]), positive=[1, 0])
    4
    """
    total = sum(count_chambers(rest) for _, rest in _quotients(vectors, positive))
    return total if positive is None else total // 2


def closed_blocks(vectors: Integers, positive: Integers | Sequence[int] | None = None) -> Blocks:
    """The labellings that `count_closed` counts."""
    n = len(vectors)
    for flat, rest in _quotients(vectors, positive):
        last = len(rest) - 1
        # The flat is + throughout: its bits are copies of any bit, overwritten below.
        sources = np.maximum(np.cumsum(~flat) - 1, 0)
        for rows in chamber_blocks(rest):
            if positive is not None:
                rows = rows[rows[:, last // 64] >> np.uint64(last % 64) == 1]
            if flat.any():
                yield columns(rows, sources) | pack(flat)
            elif positive is not None:
                yield rows[:, : words_for(n)] & all_plus(n)
            else:
                yield rows


def _quotients(vectors: Integers, positive: Integers | Sequence[int] | None) -> Iterator[tuple[Labels, Integers]]:
    """Each positively spanned flat, and the other vectors modulo it, followed by `positive`."""
    extended = vectors
    if positive is not None:
        extra = narrowed(np.array([[int(entry) for entry in positive]], dtype=object))
        extended = np.concatenate([vectors, extra]) if len(vectors) else extra
    zero = ~(vectors != 0).any(axis=1)
    for members in _positive_flats(vectors, np.flatnonzero(~zero)):
        flat = zero.copy()
        flat[members] = True
        rest = np.delete(extended, np.flatnonzero(flat), axis=0)
        yield flat, quotient(rest, vectors[members]) if len(members) else rest


def _positive_flats(vectors: Integers, non_zero: Indices) -> Iterator[Indices]:
    """The non-zero members of each flat that its members span positively."""
    yield non_zero[:0]
    largest = non_zero[_lineality(vectors[non_zero])]
    if len(largest):
        yield largest
        inside = vectors[largest]
        inside = inside[:, echelon(inside[independent_rows(inside)]).leads]
        for flat in _flats_above(inside, np.arange(len(inside)), 0):
            if len(_lineality(inside[flat])) == len(flat):
                yield largest[flat]


def _lineality(vectors: Integers) -> Indices:
    """The vectors that take part in a positive dependency: those that vanish wherever all are ≥ 0."""
    kept = np.arange(len(vectors))
    while len(kept):
        part = vectors[kept]
        one_sided = (part >= 0).all(axis=0) | (part <= 0).all(axis=0)
        vanish = ~(part[:, one_sided] != 0).any(axis=1)
        if vanish.all():
            total = narrowed(products(part.T, [1] * len(part)))
            answer = solve_cone(np.vstack([part, total]), np.arange(len(part) + 1) == len(part))
            if isinstance(answer, Dependency):
                break
            vanish = products(part, answer.w) == 0
        kept = kept[vanish]
    return kept


def _flats_above(vectors: Integers, names: Indices, start: int) -> Iterator[Indices]:
    """Proper flats with no member named below `start`, among them all that are positively spanned.

    Each is reached once, by taking the line of its first member and passing to the quotient.
    """
    rank = vectors.shape[1]
    if rank < 2:
        return
    check_time()
    first, line, opposed = lines(vectors)
    two_sided = np.bincount(line[opposed], minlength=len(first)) > 0
    allowed = names[first] >= start
    rest = vectors[first[allowed]]
    if rank == 2 or count_chambers(rest) == cover_bound(len(rest), rank):
        # In general position a proper flat has independent lines, so each needs both of its directions.
        allowed &= two_sided
    for chosen in np.flatnonzero(allowed):
        on_line, leader = line == chosen, first[chosen]
        if two_sided[chosen]:
            yield names[on_line]
        if rank > 2:
            others = quotient(vectors[~on_line], vectors[[leader]])
            for flat in _flats_above(others, names[~on_line], names[leader]):
                yield np.concatenate([names[on_line], flat])
