"""The exact tableau behind the floats of `filtered`, modulo primes whose product exceeds every minor.

Nothing is computed until an entry is asked for. Then its column alone takes the pivots that it has missed, and
Garner's algorithm turns the residues back into an integer: zero, or a sign and a size.

Primes are just below 2⁴⁸, and residues stay within ±⅝ of theirs.
"""

from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.runtime.compiler import jitable
from shatterkit.separability.bases import Branch
from shatterkit.separability.counting.primes import prime

Ints = NDArray[np.int64]

MOST_PRIMES = 256
"""Garner's algorithm is quadratic, so beyond this Python's own integers do as well."""
ACCURACY = 2.0**-40
"""The relative error of a size: a few roundings for each prime."""
_BITS = 48
_CHOICE, _TOP = range(2)


class Residues(NamedTuple):
    """The tableaus on the way down from a branch. Ranks and rows are as in `filtered.Stack`."""

    columns: Ints  # [rank, vector, row, prime]
    reached: Ints  # [vector]: the lowest rank at which its column is up to date
    pivots: Ints  # [rank, _CHOICE or _TOP]
    weights: Ints  # [rank, row, of itself or of the top row, prime]: what the pivot makes of each row
    inverses: Ints  # [rank, prime]: of the scale
    primes: Ints
    reciprocals: NDArray[np.float64]
    garner: Ints  # [prime, later prime]: the inverse of the one modulo the other
    scratch: Ints  # [prime]


def primes_for(branch: Branch) -> int:
    """So many primes exceed four times any entry below the branch, by Hadamard's inequality.

    Such an entry is the scale times a minor of `rows / scale`, taken from the leads' rows and one more.
    """
    order, scale_bits = len(branch.leads) + 1, branch.scale.bit_length()
    excesses = sorted(max(0, max(map(abs, row)).bit_length() - scale_bits) + 1 for row in branch.rows)
    bits = scale_bits + sum(excesses[-order:]) + (order**order).bit_length() // 2 + 3
    return -(-bits // (_BITS - 1))


def reduced(branch: Branch, used: int, attempt: int = 0) -> Residues:
    """The branch modulo `used` primes, which are other ones at each attempt."""
    rank, height, n = len(branch.leads), len(branch.rows), branch.n
    primes = tuple(islice((p for p in map(prime, count(attempt * used)) if branch.scale % p), used))
    moduli = np.array(primes, dtype=np.int64)
    residues = Residues(
        np.empty((rank + 1, n, height, used), np.int64),
        np.full(n, rank),
        np.full((rank + 1, 2), -1),
        np.empty((rank + 1, height, 2, used), np.int64),
        np.empty((rank + 1, used), np.int64),
        moduli,
        1 / moduli,
        _garner(primes),
        np.empty(used, np.int64),
    )
    if used:
        residues.columns[rank] = 0
        for index, row in enumerate(branch.rows):
            remainders = (np.array(row, dtype=object)[:, None] % moduli.astype(object)).astype(np.int64)
            residues.columns[rank, : len(row), index] = _balanced(remainders, moduli)
        residues.inverses[rank] = _balanced(np.array([pow(branch.scale, -1, p) for p in primes]), moduli)
    return residues


@lru_cache(maxsize=32)
def _garner(primes: tuple[int, ...]) -> Ints:
    table = np.array([[pow(p, -1, q) if q < p else 0 for q in primes] for p in primes], dtype=np.int64)
    return _balanced(table.reshape(len(primes), len(primes)), np.array(primes, dtype=np.int64))


def _balanced(remainders: Ints, moduli: Ints) -> Ints:
    return np.where(2 * remainders > moduli, remainders - moduli, remainders)


@jitable
def _combined(x: int, a: int, y: int, b: int, p: int, reciprocal: float) -> int:
    """x·a − y·b modulo p. The float quotient is off by under ⅛, and the overflows of int64 cancel."""
    quotient = np.rint((float(x) * float(a) - float(y) * float(b)) * reciprocal)
    return x * a - y * b - int(quotient) * p


@jitable
def follow(residues: Residues, rank: int, top: int, choice: int, negative: bool) -> bool:
    """Take the pivot at a rank, once those above it are taken. False if one of the primes divides it."""
    columns, reached, pivots, weights, inverses, primes, reciprocals, _, _ = residues
    if pivots[rank, _CHOICE] == choice:
        return True
    pivots[rank, _CHOICE], pivots[rank, _TOP], pivots[rank - 1, _CHOICE] = choice, top, -1
    if rank > 2:
        for i in range(len(reached)):
            reached[i] = max(reached[i], rank)
    _update(residues, rank, choice)
    sign = -1 if negative else 1
    for k in range(len(primes)):
        p, reciprocal, inverse = primes[k], reciprocals[k], sign * inverses[rank, k]
        own = _combined(columns[rank, choice, top, k], inverse, 0, 0, p, reciprocal)
        for row in range(columns.shape[2] if rank > 2 else 1):
            weights[rank, row, 0, k] = own
            weights[rank, row, 1, k] = _combined(columns[rank, choice, row, k], inverse, 0, 0, p, reciprocal)
        weights[rank, top, 0, k], weights[rank, top, 1, k] = sign, 0
        inverses[rank - 1, k] = 1
        residues.scratch[k] = sign * columns[rank, choice, top, k]
        if own == 0 and rank > 2:
            return False
    # Fermat's little theorem. The primes take turns, so that their multiplications overlap.
    for bit in range(_BITS if rank > 2 else 0):
        for k in range(len(primes)):
            p, reciprocal, power = primes[k], reciprocals[k], residues.scratch[k]
            factor = power if (p - 2) >> bit & 1 else 1
            inverses[rank - 1, k] = _combined(inverses[rank - 1, k], factor, 0, 0, p, reciprocal)
            residues.scratch[k] = _combined(power, power, 0, 0, p, reciprocal)
    return True


@jitable
def _update(residues: Residues, rank: int, i: int) -> None:
    """Bring a column down to a rank. At rank 1 only the first row counts, and it is not kept."""
    columns, reached, pivots, weights, _, primes, reciprocals, _, _ = residues
    for above in range(reached[i], rank, -1):
        top = pivots[above, _TOP]
        for row in range(columns.shape[2] if above > 2 else 1):
            new_row = above - 1 if row == top else row - (top < row < above)
            for k in range(len(primes)):
                x, y = columns[above, i, row, k], columns[above, i, top, k]
                a, b = weights[above, row, 0, k], weights[above, row, 1, k]
                columns[above - 1, i, new_row, k] = _combined(x, a, y, b, primes[k], reciprocals[k])
    reached[i] = max(2, min(reached[i], rank))


@jitable
def entry(residues: Residues, rank: int, row: int, i: int) -> tuple[float, int]:
    """An entry as m·2ᵉ, in which the sign of m is exact."""
    _update(residues, rank, i)
    columns, _, _, _, _, primes, reciprocals, garner, rest = residues
    unfinished = 0
    for k in range(len(primes)):
        rest[k] = columns[rank, i, row, k]
        unfinished |= rest[k]
    # The digits in the mixed radix of the primes. The last that is not zero outweighs all before it.
    mantissa, place, digits = 0.0, 1.0, 0
    while unfinished:
        digit, unfinished = rest[digits], 0
        mantissa = mantissa * 2.0**-_BITS + digit * place
        place *= primes[digits] * 2.0**-_BITS
        for k in range(digits + 1, len(primes)):
            rest[k] = _combined(rest[k] - digit, garner[digits, k], 0, 0, primes[k], reciprocals[k])
            unfinished |= rest[k]
        digits += 1
    return mantissa, _BITS * (digits - 1)
