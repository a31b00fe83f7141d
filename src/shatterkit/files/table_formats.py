"""The formats of tables. A new one is a function from bytes to a `Sheet` or a `RawTable`, and a line in `FORMATS`."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable
from itertools import repeat
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError, unknown
from shatterkit.files.input_streams import (
    extension,
    lines,
    parsed_by_library,
    whole,
    without_repeated_keys,
    zip_archive,
)
from shatterkit.files.raw_table import LEAST_BATCH_ROWS, RawTable, batches, table_of
from shatterkit.files.sheets import Sheet, text_sheet
from shatterkit.files.workbooks import workbook_sheet
from shatterkit.points.pointset import check_size
from shatterkit.runtime.output_files import FilePath
from shatterkit.runtime.work import in_time
from shatterkit.wording import quoted

if TYPE_CHECKING:
    from scipy.sparse import coo_array

TableFormat = Callable[[BinaryIO], Sheet | RawTable]

_FEATURE = re.compile(r"([0-9]{1,18}):(\S+)")
_BAD_MATRIX_MARKET = "it is not a whole Matrix Market file; write it again with scipy.io.mmwrite"


def _json(stream: BinaryIO) -> RawTable:
    text = whole(stream).decode("utf-8-sig")
    steps = in_time(repeat(None))

    def as_text(number: str) -> str:
        next(steps)  # Only here can the parser be stopped.
        return number

    try:
        value = json.loads(
            text, parse_float=as_text, parse_int=as_text, parse_constant=str, object_pairs_hook=without_repeated_keys
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: broken JSON ({error.msg})") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply; write points like [[0, 0], [1, 0]]") from None
    return table_of(value)


def _npy(stream: BinaryIO) -> RawTable:
    return table_of(read_array(stream))


def read_array(stream: BinaryIO) -> NDArray[np.generic]:
    content = io.BytesIO(whole(stream))
    try:
        return np.lib.format.read_array(content, allow_pickle=False)
    except Exception as error:  # numpy parses the header as Python, which fails in many ways.
        if "allow_pickle" in str(error):
            raise InputError("it holds pickled objects, which could run code; save numbers") from None
        raise InputError("it is not a whole .npy file; write it again with numpy.save") from None


def _npz(stream: BinaryIO) -> RawTable:
    """One array; a table and its labels; columns by name; or a sparse matrix as scipy saves it."""
    content = whole(stream)
    with parsed_by_library("it is not a whole .npz file; write it again with numpy.savez"):
        archive = zip_archive(content)
        arrays = {name.removesuffix(".npy"): read_array(io.BytesIO(archive.read(name))) for name in archive.namelist()}
        if {"format", "shape", "data"} <= arrays.keys():
            from scipy.sparse import coo_array, load_npz

            return _filled_in(coo_array(load_npz(io.BytesIO(content))))
    by_rank = sorted(arrays.values(), key=np.ndim)
    if len(arrays) == 1:
        return table_of(by_rank[0])
    if [array.ndim for array in by_rank] == [1, 2]:
        return table_of({"points": by_rank[1], "labels": by_rank[0]})
    return table_of(arrays)


def _matrix_market(stream: BinaryIO) -> RawTable:
    return _filled_in(sparse_matrix(whole(stream)))


def sparse_matrix(content: bytes) -> coo_array:
    """From a Matrix Market file."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    # scipy makes room for as many entries as are announced, reads 1/3 as 1, and needs a newline at the end.
    with parsed_by_library(_BAD_MATRIX_MARKET):
        _, _, entries, _, field, _ = mminfo(io.BytesIO(content))
        strays = rb"[^\d\s+-]" if field == "integer" else rb"[^\d\s.eE+-]"
        if entries > 2 * len(content) or re.search(strays, re.sub(rb"(?m)^ *%.*", b"", content)):
            raise InputError(_BAD_MATRIX_MARKET)
        return coo_array(mmread(io.BytesIO(content + b"\n")))


def _filled_in(matrix: coo_array) -> RawTable:
    _check_filled_size(*matrix.shape)
    return table_of(matrix.toarray())


def _check_filled_size(rows: int, columns: int) -> None:
    """However few the rows, a column takes the memory of some."""
    check_size(max(rows, LEAST_BATCH_ROWS), columns, "with its zeros filled in, the table")


def _libsvm(stream: BinaryIO) -> RawTable:
    """A label, then index:value pairs. Absent values are 0, and indices start from 1 unless a 0 occurs."""
    rows: list[tuple[int, str, dict[int, str]]] = []
    least, most = 1, 0
    for number, line in enumerate(lines(stream), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        if ":" in words[0]:
            raise InputError(f"row {number} starts with {quoted(words[0])}; put its label first")
        features: dict[int, str] = {}
        for word in words[1:]:
            if not (pair := _FEATURE.fullmatch(word)) or int(pair[1]) in features:
                raise InputError(f"row {number}: {quoted(word)} is not index:value with a new index")
            features[int(pair[1])] = pair[2]
        rows.append((number, words[0], features))
        least, most = min([least, *features]), max([most, *features])
        _check_filled_size(len(rows), most)
    axes = range(least, max(least, most) + 1)
    dense = ((number, [*(found.get(axis, 0) for axis in axes), label]) for number, label, found in rows)
    return RawTable(len(axes) + 1, batches(dense, len(axes) + 1), [*map(str, axes), "label"])


FORMATS: dict[str, TableFormat] = {
    **dict.fromkeys(["csv", "tsv", "txt", "whitespace"], text_sheet),
    **dict.fromkeys(["xlsx", "xlsm"], workbook_sheet),
    "json": _json,
    "npy": _npy,
    "npz": _npz,
    "mtx": _matrix_market,
    **dict.fromkeys(["libsvm", "svm", "svmlight"], _libsvm),
}
"""By name or extension."""

_UNREAD = {"xls", "ods", "numbers", "mat", "parquet", "pkl", "xz", "zip", "tar"}


def table_format(path: FilePath, name: str | None) -> TableFormat:
    """The named format, or else that of the file's extension. An unknown extension means text."""
    if name is None:
        if extension(path) in _UNREAD:
            raise InputError(f".{extension(path)} files are not read; unpack it, or save it as CSV, xlsx or .npy")
        return FORMATS.get(extension(path), text_sheet)
    if (key := name.lower().lstrip(".")) not in FORMATS:
        raise unknown("format", name, FORMATS)
    return FORMATS[key]
