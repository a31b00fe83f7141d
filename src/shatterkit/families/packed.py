"""Labellings as packed rows: bit i % 64 of word i // 64 is set where point i is +1. Spare bits are zero."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError, LimitError
from shatterkit.exact.arrays import Indices, Labels
from shatterkit.runtime.work import in_time
from shatterkit.wording import first_few

Rows = NDArray[np.uint64]
"""Shape (labellings, words), or (words,) for a single one."""
Blocks = Iterator[Rows]
"""A stream of rows in which no labelling occurs twice."""

BLOCK_WORDS = 1 << 20
"""The size that a block aims for: 8 MB."""
MAX_FAMILY_BYTES = 1 << 29
"""The most rows to hold in memory at once."""
MAX_CELLS = 10**10
"""The most sets × elements that a sparse family is written out for."""
_SMALL_BLOCK_WORDS = 1 << 13
_SPREADING_FACTOR, _MIXING_FACTOR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
"""Odd numbers with irregular bits, so that multiplying by one loses nothing and scatters a word."""


def words_for(n: int) -> int:
    return max(1, -(-n // 64))


def check_cells(sets: int, elements: int) -> None:
    if sets * elements > MAX_CELLS:
        raise LimitError(
            f"{sets:,} sets over {elements:,} elements are too many to write out, as this needs: "
            f"the limit on their product is {MAX_CELLS:,}"
        )


def pack(labels: Labels) -> Rows:
    """Labellings as rows of bits, which is the form that a plug-in's `blocks` gives them in.

    Parameters
    ----------
    labels : ndarray of bool
        Of shape (labellings, n), or (n,) for one. True is +1. Numbers must be 0 and 1, or ±1.

    Returns
    -------
    ndarray of uint64
        One row for each labelling. Bit i % 64 of word i // 64 is set where point i is +1.

    Examples
    --------
    >>> pack(np.array([[True, False, True]])).tolist()
    [[5]]
    """
    if labels.dtype != np.bool_:
        labels = _as_booleans(labels)
    *leading, n = labels.shape
    octets = np.zeros((*leading, 8 * words_for(n)), dtype=np.uint8)
    octets[..., : -(-n // 8)] = np.packbits(labels, axis=-1, bitorder="little")
    return octets.view(np.uint64)


def _as_booleans(values: NDArray[np.generic]) -> Labels:
    plus: Labels = values == 1
    if not any((plus | (values == minus)).all() for minus in (0, -1)):
        raise InputError(f"pack takes two labels, not {first_few(np.unique(values), 5)}; give it booleans")
    return plus


def from_masks(masks: Iterable[int], n: int) -> Rows:
    """Pack Python integers whose bit i is set where point i is +1."""
    words = words_for(n)
    octets = bytearray().join([mask.to_bytes(8 * words, "little") for mask in masks])
    return np.frombuffer(octets, dtype=np.uint64).reshape(-1, words)


def to_masks(rows: Rows) -> list[int]:
    """The inverse of `from_masks`."""
    if rows.shape[1] == 1:
        masks: list[int] = rows[:, 0].tolist()
        return masks
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def unpack(rows: Rows, n: int) -> Labels:
    octets = np.ascontiguousarray(rows).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=n, bitorder="little").view(np.bool_)


def signs(rows: Rows, n: int) -> NDArray[np.int8]:
    """Unpack as ±1."""
    values = unpack(rows, n).view(np.int8)
    values += values
    values -= 1
    return values


def small_blocks(rows: Rows) -> Blocks:
    """Runs of rows that are small enough to stay in the processor's cache once unpacked."""
    step = max(1, _SMALL_BLOCK_WORDS // rows.shape[1])
    return (np.ascontiguousarray(rows[start : start + step]) for start in range(0, len(rows), step))


def all_plus(n: int) -> Rows:
    return pack(np.ones(n, dtype=np.bool_))


def stacked(blocks: Iterable[Rows], n: int) -> Rows:
    return np.concatenate([np.empty((0, words_for(n)), dtype=np.uint64), *blocks])


def columns(rows: Rows, indices: Indices) -> Rows:
    """The labels of the points at `indices`, in that order."""
    octet, bit = indices >> 3, (1 << (indices & 7)).astype(np.uint8)
    chosen = (np.take(block.view(np.uint8), octet, axis=1) & bit for block in small_blocks(rows))
    return stacked((pack(labels != 0) for labels in chosen), len(indices))


def column_run(rows: Rows, start: int, count: int) -> Rows:
    """`columns`, for so many neighbouring points."""
    (word, bit), words = divmod(start, 64), words_for(count)
    run = rows[:, word : word + words] >> np.uint64(bit)
    if bit:
        following = rows[:, word + 1 : word + 1 + words]
        run[:, : following.shape[1]] |= following << np.uint64(64 - bit)
    run &= all_plus(count)
    return run


def transposed(rows: Rows, n: int) -> Rows:
    """One row for each point, with a bit for each labelling."""
    flipped = np.zeros((n, words_for(len(rows))), dtype=np.uint64)
    step = max(1, _SMALL_BLOCK_WORDS // rows.shape[1] // 64)
    for word in in_time(range(0, -(-len(rows) // 64), step), every=1):
        flipped[:, word : word + step] = pack(unpack(rows[64 * word : 64 * (word + step)], n).T)
    return flipped


def column_counts(rows: Rows, n: int) -> NDArray[np.int64]:
    """For each point, the number of rows in which it is +1."""
    counts = np.zeros(n, dtype=np.int64)
    for block in small_blocks(rows):
        counts += unpack(block, n).sum(axis=0, dtype=np.uint16)  # a block has under 2^16 rows
    return counts


def distinct(rows: Rows) -> Rows:
    """Each row once, in an order that depends only on which rows occur: by value if one word long, else by hash."""
    if rows.shape[1] == 1:
        rows = np.sort(rows, axis=0)
        return rows[first_of_run(rows)]
    # Sorting one hash is far quicker than sorting whole rows, and rows are still compared in full.
    hashes = row_hashes(rows)
    order = np.argsort(hashes)
    rows, hashes = rows.take(order, axis=0), hashes[order]
    first = first_of_run(rows)
    have_collided = first.sum() != first_of_run(hashes[:, None]).sum()
    if have_collided:
        rows = rows[np.lexsort([*rows.T, hashes])]
        first = first_of_run(rows)
    return rows[first]


def row_hashes(rows: Rows) -> Rows:
    hashes: Rows = np.einsum("ij->i", word_hashes(rows, np.arange(rows.shape[1])))
    return hashes


def word_hashes(words: Rows, places: NDArray[np.integer]) -> Rows:
    """Of words that stand at these places in their rows."""
    mixed: Rows = words * _SPREADING_FACTOR + places.astype(np.uint64)
    for _ in range(2):
        mixed ^= mixed >> np.uint64(32)
        mixed *= _MIXING_FACTOR
    # A row's hash is a sum, out of which a last multiplication would factor, so the last step must be another.
    mixed ^= mixed >> np.uint64(32)
    return mixed


def first_of_run(rows: NDArray[np.integer]) -> Labels:
    first = np.ones(len(rows), dtype=np.bool_)
    first[1:] = any_in_row(rows[1:] != rows[:-1])
    return first


def any_in_row(flags: Labels) -> Labels:
    """`flags.any(axis=1)`, which takes four times as long on short rows. So does `sum`."""
    found: Labels = np.einsum("ij->i", flags)
    return found
