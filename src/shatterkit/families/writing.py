"""Listings of labellings as text and as files, streamed block by block."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError
from shatterkit.families.packed import Rows, pieces, signs, unpack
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


def _sign_lines(rows: Rows, n: int) -> NDArray[np.uint8]:
    lines = unpack(rows, n + 1).view(np.uint8)
    lines += lines
    np.subtract(ord("-"), lines, out=lines)  # "+" is two before "-"
    lines[:, -1] = ord("\n")
    return lines


def _csv_lines(rows: Rows, n: int) -> NDArray[np.uint8]:
    lines = np.tile(np.frombuffer(b"+1," * n or b" ", dtype=np.uint8), (len(rows), 1))
    lines[:, : 3 * n : 3] = _sign_lines(rows, n)[:, :n]
    lines[:, -1] = ord("\n")
    return lines


_ENCODERS: dict[str, Encoder] = {".npy": signs, ".csv": _csv_lines, ".txt": _sign_lines}
