"""Listings of labellings as text and as files, streamed block by block."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError
from shatterkit.families.packed import Rows, pieces, signs
from shatterkit.runtime.files import whole_file
from shatterkit.runtime.work import check_time

Encoder = Callable[[Rows, int], NDArray[np.uint8] | NDArray[np.int8]]


def as_text(rows: Rows, n: int) -> bytes:
    r"""One line of signs for each row.

    >>> as_text(np.array([[5], [0]], dtype=np.uint64), 3)
    b'+-+\n---\n'
    """
    return _sign_lines(rows, n).tobytes()


def write_listing(blocks: Iterable[Rows], n: int, path: str | os.PathLike[str]) -> int:
    """Stream labellings to a file, whole or not at all, and return how many there were.

    The extension chooses the format: `.npy` holds int8 ±1, `.csv` lines like `+1,-1` and `.txt` like `+-`.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in _ENCODERS:
        raise InputError(f"cannot write {path}: end the name with {' or '.join(_ENCODERS)}")
    count = 0
    with whole_file(path) as stream:
        _write_header(stream, suffix, count, n)
        for block in blocks:
            for rows in pieces(block):
                check_time()
                stream.write(_ENCODERS[suffix](rows, n).data)
            count += len(block)
        _write_header(stream, suffix, count, n)
    return count


def _write_header(stream: BinaryIO, suffix: str, count: int, n: int) -> None:
    """numpy leaves room in its header for the count to grow, so it can be written again at the end."""
    if suffix == ".npy":
        stream.seek(0)
        header = {"descr": "|i1", "fortran_order": False, "shape": (count, n)}
        np.lib.format.write_array_header_1_0(stream, header)


def _lines(rows: Rows, n: int, minus: bytes, plus: bytes, separator: bytes) -> NDArray[np.uint8]:
    """Spell eight labels at a time, from a table of every octet."""
    cells = np.frombuffer(minus + separator + plus + separator, dtype=np.uint8).reshape(2, -1)
    octets = np.ascontiguousarray(rows).view(np.uint8)[:, : n // 8 + 1]
    spelled = np.take(cells[_OCTET_BITS].reshape(256, -1), octets, axis=0)
    width = max(0, n * cells.shape[1] - len(separator))
    lines = np.empty((len(rows), width + 1), dtype=np.uint8)
    lines[:, :-1] = spelled.reshape(len(rows), octets.shape[1] * 8 * cells.shape[1])[:, :width]
    lines[:, -1] = ord("\n")
    return lines


_OCTET_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_sign_lines = partial(_lines, minus=b"-", plus=b"+", separator=b"")
_csv_lines = partial(_lines, minus=b"-1", plus=b"+1", separator=b",")
_ENCODERS: dict[str, Encoder] = {".npy": signs, ".csv": _csv_lines, ".txt": _sign_lines}
