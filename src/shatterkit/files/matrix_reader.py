"""Families from tables of labels, in any format that points are read from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError, argument
from shatterkit.families.family import Family
from shatterkit.families.packed import pack, stacked
from shatterkit.files.column_roles import data_columns, selected_columns
from shatterkit.files.number_tables import number_table
from shatterkit.files.raw_table import BATCH_CELLS, Column, RawTable, first_batch
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.sheets import Row, Sheet
from shatterkit.files.table_formats import FORMATS, read_array, table_format
from shatterkit.points.labels import sign_of
from shatterkit.runtime.output_files import FilePath
from shatterkit.runtime.work import progress
from shatterkit.syntax.numerals import MINUS_SIGNS
from shatterkit.wording import counted, quoted

_LabelBatch = tuple[Sequence[int], NDArray[np.int8]]
"""Row numbers, and the labels in those rows as 1, 0 or −1."""

_NO_LABEL = 2
_STRING = re.compile(r"[-+]+|[01]{2,}")
_EMPTY = "it holds no hypotheses; write one a row, like 0,1,1 or -++"
_HEAD_ROWS = 5
_LETTERS_PER_CELL = 32
"""A batch may hold this many labels of a word like +-+ for the memory of one cell."""


def matrix_family(stream: BinaryIO, path: FilePath, options: ReadOptions) -> Family:
    options.allow_only("a matrix", "format", "header", "columns")
    read = table_format(path, options.format)
    if read is FORMATS["npy"] and options.columns is None:
        return Family.from_array(read_array(stream))
    sheet = read(stream)
    if isinstance(sheet, Sheet):
        titles = 1 if options.header else 0
        words = [cells[0].translate(MINUS_SIGNS) for _, cells in sheet.head[titles:_HEAD_ROWS] if len(cells) == 1]
        if string := next(filter(_STRING.fullmatch, words), None):
            options.allow_only("rows like +-+", "format", "header")
            return _family(_strings(islice(sheet.rows, titles, None), len(string)), len(string))
    return _from_table(number_table(sheet, options.header), options)


def _strings(rows: Iterator[Row], n: int) -> Iterator[_LabelBatch]:
    """From lines like +-+ or 101."""
    while batch := list(islice(rows, 1 + _LETTERS_PER_CELL * BATCH_CELLS // n)):
        texts = [" ".join(cells).translate(MINUS_SIGNS) for _, cells in batch]
        for (number, _), text in zip(batch, texts, strict=True):
            if len(text) != n or not _STRING.fullmatch(text):
                raise InputError(
                    f"row {number}: {quoted(text)} is not {counted(n, 'label')} like the other rows; "
                    "start a title with #"
                )
        characters = np.frombuffer("".join(texts).encode(), dtype=np.uint8).reshape(len(batch), n)
        yield [number for number, _ in batch], np.isin(characters, list(b"+1")).view(np.int8)


def _from_table(table: RawTable, options: ReadOptions) -> Family:
    (numbers, start), batches = first_batch(table)
    if not numbers:
        raise InputError(_EMPTY)
    if table.flat:
        raise InputError("a flat list may be one hypothesis or one point; give a list of rows")
    if options.columns is None:
        has_row_names = table.header and table.width > 1 and (_signs(start[0]) == _NO_LABEL).all()
        chosen = data_columns(table.header, range(1 if has_row_names else 0, table.width), start.__getitem__)
    else:
        chosen = selected_columns(options.columns, table.header, table.width)
    if not chosen:
        raise InputError(_EMPTY)

    def checked(numbers: Sequence[int], columns: Sequence[Column]) -> _LabelBatch:
        signs = np.column_stack([_signs(columns[index]) for index in chosen])
        if signs.max() == _NO_LABEL:
            row, place = divmod(int(signs.argmax()), len(chosen))
            raise InputError(
                f"row {numbers[row]}, column {chosen[place] + 1}: {quoted(columns[chosen[place]][row])} "
                "is not a label; write 0 and 1, or -1 and 1. "
                f"A matrix of more labels has dimensions, with {argument('values')}"
            )
        return numbers, signs

    names = [table.header[index] for index in chosen] if table.header else None
    family = _family((checked(*batch) for batch in batches), len(chosen), names)
    family.notes = table.notes
    return family


def _signs(column: Column) -> NDArray[np.int8]:
    return np.fromiter(map(_sign, map(str, column)), dtype=np.int8, count=len(column))


@lru_cache
def _sign(cell: str) -> int:
    sign = sign_of(cell.replace(",", "."))
    return _NO_LABEL if sign is None else sign


def _family(batches: Iterable[_LabelBatch], n: int, names: Sequence[str] | None = None) -> Family:
    blocks = []
    first_row: dict[int, int] = {}
    with progress("Reading hypotheses") as advance:
        for numbers, signs in batches:
            for minus in (0, -1):
                if minus not in first_row and (holds := (signs == minus).any(axis=1)).any():
                    first_row[minus] = numbers[int(holds.argmax())]
            if len(first_row) == 2:
                raise InputError(
                    f"row {first_row[0]} has a 0 and row {first_row[-1]} a -1; write only 0 and 1, or only ±1"
                )
            blocks.append(pack(signs == 1))
            advance(len(numbers))
    return Family(stacked(blocks, n), n, names)
