"""Labellings by v·w ≥ 0, where a vector on the boundary counts as +.

The w that give one labelling form a convex cone. The vectors that vanish on all of it form a flat that they
span positively, and its interior is a chamber of the other vectors modulo that flat. So the labellings are
the chambers of those quotients, over all positively spanned flats, and none arises twice.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from shatterkit.arrangements.counting import count_chambers
from shatterkit.arrangements.counting.chamber_count import is_plain_count
from shatterkit.arrangements.counting.subcounts import Arrangement, PartialSum, Subcount
from shatterkit.arrangements.listing import chamber_blocks
from shatterkit.exact.arrays import Indices, Integers, Labels, is_rational, narrowed, scalar
from shatterkit.exact.binomial_sums import cover_bound
from shatterkit.exact.grouping import lines
from shatterkit.exact.linalg import echelon, independent_rows, null_space, products, quotient
from shatterkit.families.packed import Blocks, all_plus, pack, words_for
from shatterkit.runtime.work import check_time
from shatterkit.separability.cone import Dependency, solve_cone

_SECONDS_PER_TURN = 0.1


def count_closed(
    vectors: Integers, positive: Integers | Sequence[int] | None = None, chambers: int | None = None
) -> int:
    """How many labellings v·w ≥ 0 gives, over all w or over those with positive·w > 0.

    `chambers` are those of the non-zero vectors together with `positive`, where they have been counted already.

    >>> count_closed(np.array([[1, 0], [-1, 1], [-1, -1]]))
    7
    >>> count_closed(np.array([[0, -1], [2, -1], [3, -1]]), positive=[1, 0])
    4
    """
    extended, total = _extended(vectors, positive), 0
    zeros = np.flatnonzero(~(vectors != 0).any(axis=1))
    for members in _positive_flats(vectors):
        flat = np.concatenate([zeros, members])
        normals = null_space(vectors[members]) if len(members) else []
        if chambers is not None and not len(members):
            total += chambers
        elif len(normals) == 1 and len(flat) < len(vectors):
            # Most flats are hyperplanes, and only `positive` can vanish modulo one.
            if positive is None or products(extended[-1], normals[0]):
                total += 2
        else:
            total += count_chambers(_modulo(np.delete(extended, flat, axis=0), vectors[members]))
    return total if positive is None else total // 2


def closed_blocks(vectors: Integers, positive: Integers | Sequence[int] | None = None) -> Blocks:
    """The labellings that `count_closed` counts."""
    n, extended = len(vectors), _extended(vectors, positive)
    zero = ~(vectors != 0).any(axis=1)
    for members in _positive_flats(vectors):
        flat = zero.copy()
        flat[members] = True
        if positive is None and flat.all():
            yield all_plus(n)[None]
            continue
        # The flat is + throughout. Until then, copies of some other vector keep its places.
        sources = np.arange(len(extended))
        sources[:n][flat] = n if flat.all() else flat.argmin()
        for rows in chamber_blocks(_modulo(extended[sources], vectors[members])):
            if positive is not None:
                rows = rows[(rows[:, n // 64] >> np.uint64(n % 64)) == 1, : words_for(n)] & all_plus(n)
            yield rows | pack(flat) if flat.any() else rows


def is_pointed(vectors: Integers) -> bool:
    """Is some w positive on all but the zero vectors? Then it moves any boundary clear of them, and no label changes.

    >>> is_pointed(np.array([[0, 0], [0, 1], [1, 0]])), is_pointed(np.array([[0, -1], [0, 1], [1, 0]]))
    (True, False)
    """
    return not len(_lineality(vectors[(vectors != 0).any(axis=1)]))


def _extended(vectors: Integers, positive: Integers | Sequence[int] | None) -> Integers:
    if positive is None:
        return vectors
    extra = narrowed(np.array([list(map(scalar, positive))], dtype=object))
    return np.concatenate([vectors, extra]) if len(vectors) else extra


def _modulo(vectors: Integers, spanning: Integers) -> Integers:
    return quotient(vectors, spanning) if len(spanning) else vectors


def _positive_flats(vectors: Integers) -> Iterator[Indices]:
    """The non-zero members of each flat that its members span positively."""
    non_zero = np.flatnonzero((vectors != 0).any(axis=1))
    yield non_zero[:0]
    largest = non_zero[_lineality(vectors[non_zero])]
    if not len(largest):
        return
    yield largest
    inside = vectors[largest]
    inside = inside[:, echelon(inside[independent_rows(inside)]).leads]
    first, line, opposed = lines(inside)
    has_opposite = np.isin(line, line[opposed])
    is_large = not is_plain_count(len(first), inside.shape[1])
    for flat in _flats_above(inside, np.arange(len(inside)), np.zeros(len(inside), np.bool_), is_large):
        if has_opposite[flat].all() or len(_lineality(inside[flat])) == len(flat):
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


def _flats_above(vectors: Integers, names: Indices, barred: Labels, is_large: bool) -> Iterator[Indices]:
    """Proper flats with no barred member, among them all that are positively spanned.

    Such a flat has a line with both of its directions, or else dependent lines, one of which is a culprit. It is
    reached once, by taking the first of those lines and passing to the quotient.
    """
    rank = vectors.shape[1]
    if rank < 2:
        return
    check_time()
    first, line, opposed = lines(vectors)
    allowed = np.bincount(line[barred], minlength=len(first)) == 0
    two_sided = np.bincount(line[opposed], minlength=len(first)) > 0
    one_sided = np.flatnonzero(allowed & ~two_sided)
    culprits = one_sided[_culprits(vectors[first[one_sided]], is_large)]
    for chosen in np.concatenate([np.flatnonzero(allowed & two_sided), culprits]):
        on_line = line == chosen
        if two_sided[chosen]:
            yield names[on_line]
        if rank > 2:
            others = quotient(vectors[~on_line], vectors[[first[chosen]]])
            for flat in _flats_above(others, names[~on_line], barred[~on_line], is_large):
                yield np.concatenate([names[on_line], flat])
            barred = barred | on_line


def _culprits(vectors: Integers, is_large: bool) -> Indices:
    """Some of the pairwise non-parallel vectors, without which the rest are in general position.

    By Cover's theorem, a run of vectors makes no tie with those before it exactly if it adds the most chambers.
    """
    n, rank = vectors.shape
    kept = np.arange(n)
    if rank < 3 or n < 3 or count_chambers(vectors) == cover_bound(n, rank):
        return kept[:0]
    if not is_large or n < 2 * rank or not is_rational(vectors):
        return kept
    arrangement, start, run = Arrangement(vectors), 0, 2 * rank
    while start < len(kept):
        stop = min(start + run, len(kept))
        if _added(arrangement, start, stop) == cover_bound(stop, rank) - cover_bound(start, rank):
            start, run = stop, 2 * run
        elif stop - start > 1:
            run = (stop - start + 3) // 4
        else:
            kept = np.delete(kept, start)
            arrangement = Arrangement(vectors[kept])
    return np.delete(np.arange(n), kept)


def _added(arrangement: Arrangement, start: int, stop: int) -> Fraction:
    """How many chambers a run of vectors adds to those of the earlier ones."""
    total, subcounts = PartialSum(Fraction(0), [Subcount(path=(start, stop))])
    while subcounts:
        check_time()
        part, subcounts = arrangement.work(subcounts, seconds=_SECONDS_PER_TURN)
        total += part
    return total
