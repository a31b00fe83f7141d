"""The way into the kernel: reduce modulo primes, lay out its stack, and change primes when it gives up."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.points.pointset import Integers
from shatterkit.runtime.compiler import compiled
from shatterkit.separability.counting import kernel
from shatterkit.separability.counting.kernel import CURRENT, FIRST, LEFT_FROM, LEFT_TO, STOP, Floats
from shatterkit.separability.counting.lanes import WIDTH
from shatterkit.separability.counting.primes import prime, primes_needed
from shatterkit.separability.counting.structure import Indices

Path = tuple[int, ...]

BUDGET = 10**7
"""The steps in one call of the kernel: some 30 ms."""


class _Residues(NamedTuple):
    attempt: int
    rows: Floats
    primes: Floats
    proof: int


class Walker:
    """Pairwise non-parallel vectors, ready to walk. Without sizes, only g's constant term is found."""

    def __init__(self, vectors: Integers, sizes: Indices | None) -> None:
        self._vectors, self._sizes = vectors, sizes
        self.size = len(vectors) if sizes is None else int(sizes.sum())
        self._needed = primes_needed(vectors)
        self._residues = self._reduced(0)

    def walk(self, path: Path) -> tuple[dict[int, int], list[Path]]:
        """Do some of a piece. Returns the coefficients of what was done, by power of q, and the paths left."""
        *above, start, stop = path or (0, len(self._vectors))
        weighted = self._sizes is not None
        while True:
            residues = self._residues
            stack = self._stack(residues)
            for depth, (first, end) in enumerate([*((pivot, pivot + 1) for pivot in above), (start, stop)]):
                stack.pivots[depth, FIRST] = stack.pivots[depth, CURRENT] = first
                stack.pivots[depth, STOP] = end
            if compiled(kernel.walk)(stack, len(above), residues.proof, weighted, self._budget(residues)):
                break
            if self._residues is residues:
                self._residues = self._reduced(residues.attempt + 1)
        sums = stack.sums[0, : None if weighted else 1]
        sums[0] += not path
        powers = np.flatnonzero(sums)
        left = stack.pivots[:, [LEFT_FROM, LEFT_TO]].tolist()
        paths = [(*(ahead - 1 for ahead, _ in left[:depth]), *left[depth]) for depth in range(len(left))]
        return dict(zip(powers.tolist(), sums[powers].tolist(), strict=True)), [p for p in paths if p[-2] < p[-1]]

    def _budget(self, residues: _Residues) -> int:
        steps = BUDGET * WIDTH // residues.primes.shape[1]
        # Each depth can double the coefficients, and they must fit in int64.
        return steps if self._sizes is None else min(steps, 2**58 >> self._vectors.shape[1])

    def _reduced(self, attempt: int) -> _Residues:
        """One prime is enough until a zero turns up, so the first attempt has only one."""
        used = self._needed if attempt else 1
        primes = [prime(attempt * used + index) for index in range(used)]
        lanes = np.arange(used + -used % WIDTH) % used
        rows = np.stack([(self._vectors % p).astype(np.float64) for p in primes], axis=-1).take(lanes, axis=-1)
        moduli = np.array([primes, [1 / p for p in primes]]).take(lanes, axis=-1)
        compiled(kernel.scramble)(rows, moduli, _factors(attempt, self._vectors.shape[1]))
        proof = kernel.TOO_FEW if used < self._needed else kernel.FIRST_PRIME if used == 1 else kernel.ALL_PRIMES
        return _Residues(attempt, rows, moduli, proof)

    def _stack(self, residues: _Residues) -> kernel.Stack:
        n, rank = self._vectors.shape
        depths = rank - 1
        stack = kernel.Stack(
            rows=_aligned(depths, *residues.rows.shape),
            primes=residues.primes,
            sizes=np.ones((depths, n), dtype=np.int64),
            pivots=np.zeros((depths, LEFT_TO + 1), dtype=np.int64),
            sums=np.zeros((depths, self.size + 1), dtype=np.int64),
            keys=_aligned(depths, n, WIDTH).view(np.int64),
            scales=_aligned(depths, WIDTH),
            runs=_aligned(n, WIDTH),
            table=np.zeros((3, kernel.table_size(n) + WIDTH), dtype=np.int64),
            slots=np.empty(n, dtype=np.int64),
            leaders=np.empty(n, dtype=np.int64),
        )
        stack.rows[0] = residues.rows
        if self._sizes is not None:
            stack.sizes[0] = self._sizes
        return stack


@cache
def _factors(attempt: int, rank: int) -> Floats:
    return np.random.default_rng(attempt).integers(2**47, size=(rank, rank)).astype(np.float64)


def _aligned(*shape: int) -> NDArray[Any]:
    """Unset floats, of which no group of lanes straddles two cache lines."""
    size = math.prod(shape)
    spare = np.empty(size + WIDTH)
    return spare[-spare.ctypes.data // spare.itemsize % WIDTH :][:size].reshape(shape)
