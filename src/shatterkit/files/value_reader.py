"""Matrices of classes or numbers, from a table in any format that points are read from."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain, islice

import numpy as np
from numpy.typing import ArrayLike

from shatterkit.errors import InputError, placed_at
from shatterkit.exact.arrays import Indices
from shatterkit.families.value_matrix import Cell, ValueMatrix
from shatterkit.files.column_roles import data_columns, is_axis_name, is_row_name, name_pattern, selected_columns
from shatterkit.files.decimal_marks import DecimalMarks, is_number
from shatterkit.files.first_rows import counts_from, header_or_data, with_corner
from shatterkit.files.input_streams import file_name, opened
from shatterkit.files.label_column import label_meaning
from shatterkit.files.number_tables import number_table, skipped_titles
from shatterkit.files.point_sources import names_file
from shatterkit.files.raw_table import Column, RawTable, batches, first_batch, python_values, table_of
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.sheets import SPREADSHEET_ERROR, Row, Sheet, sheet_of
from shatterkit.files.table_formats import table_format
from shatterkit.points.numbers import as_number
from shatterkit.runtime.output_files import FilePath
from shatterkit.runtime.work import check_time, in_time
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import in_full, quoted

ValuesLike = FilePath | ArrayLike | Iterable[object]

_MISSING = re.compile(rf"|\?|(?i:na|n/a|<na>|nan|null)|{SPREADSHEET_ERROR.pattern}")
_RUN_TOGETHER = re.compile(r"[-+]{2,}|0\d+")
_EMPTY = "it holds no hypotheses; write one a row, like 1,2,3 or cat,dog,cat"


def as_values(source: ValuesLike, options: ReadOptions) -> ValueMatrix:
    """From a file, rows typed as "1,2; 3,2", or a Python table.

    >>> print(as_values("cat,dog; dog,dog; cat,dog", ReadOptions()))
    Read 2 distinct rows over 2 points (no header): 0, 1.
    Classes: cat, dog.
    """
    options.allow_only("a matrix of values", "format", "header", "columns")
    if isinstance(source, os.PathLike) or (isinstance(source, str) and names_file(source)):
        with opened(source) as stream:
            return _matrix(table_format(source, options.format)(stream), options, file_name(source))
    if isinstance(source, str):
        lines = (re.sub(r"[][()]", "", line).strip() for line in re.split(r"[;\n]|[])]\s*,", source))
        return _matrix(sheet_of(enumerate((line.split("," if "," in line else None) for line in lines), 1)), options)
    return _matrix(table_of(source), options)


def _matrix(sheet: Sheet | RawTable, options: ReadOptions, source: str | None = None) -> ValueMatrix:
    table = _table(sheet, options.header)
    (numbers, start), parts = first_batch(table)
    if table.flat:
        raise InputError("a flat list may be one hypothesis or one point; give a list of rows")
    if not numbers:
        raise InputError(_EMPTY)
    notes = list(table.notes)
    if isinstance(sheet, Sheet) and not table.header:
        notes.append("no header")
    if options.columns is None:
        chosen = data_columns(table.header, range(1 if _has_row_names(start) else 0, table.width), start.__getitem__)
        notes += [f"column {index + 1} names the rows" for index in sorted({*range(table.width)} - {*chosen})]
    else:
        chosen = selected_columns(options.columns, table.header, table.width)
    if not chosen:
        raise InputError(_EMPTY)
    if table.width == 1 and (word := next(filter(_RUN_TOGETHER.fullmatch, _texts(start[0])), None)):
        raise InputError(f"{quoted(word)} may be one value or several; put commas between the values of a row")
    cells = _CellCodes(table.delimiter)
    blocks = [np.column_stack([cells.add(rows, index, columns[index]) for index in chosen]) for rows, columns in parts]
    values, ranks = cells.in_order()
    names = [table.header[index] for index in chosen] if table.header else list(map(str, range(len(chosen))))
    return ValueMatrix(ranks[np.concatenate(blocks)], values, names, source, notes)


def _table(sheet: Sheet | RawTable, has_header: bool | None) -> RawTable:
    """In a table of numbers, a word can only name a row or stand above the data, and none comes twice."""
    if isinstance(sheet, RawTable):
        return number_table(sheet, has_header)
    head = sheet.head
    later = (cell for _, cells in head[len(head) // 2 :] for cell in cells[1:] or cells)
    words = Counter(cell for _, cells in head for cell in set(cells) if cell and not is_number(cell))
    if words.keys().isdisjoint(later) and max(words.values(), default=1) == 1:
        return number_table(sheet, has_header)
    return _word_table(sheet, has_header)


def _word_table(sheet: Sheet, has_header: bool | None) -> RawTable:
    head = sheet.head
    width = max(len(cells) for _, cells in head[len(head) // 2 :])
    titles = 0
    while len(head[titles].cells) == 1 < width and _is_new(head[titles], head[titles + 1 :]):
        titles += 1
    first, *below = head[titles:]
    if has_header is None:
        has_header = _starts_with_header(first, below)
    header = with_corner(first.cells, below) if has_header else None
    width = len(header) if header else width
    rows = islice(sheet.rows, titles + 1 if header else titles, None)
    notes = [*sheet.notes, *skipped_titles(titles)]
    return RawTable(width, batches(rows, width, are_trimmed=True), header, delimiter=sheet.delimiter, notes=notes)


def _starts_with_header(first: Row, below: list[Row]) -> bool:
    """A first row is data if its values recur below. Otherwise it is a header, or may be one."""
    names = first.cells
    if is_row_name(names[0]):
        return True
    if not _is_new(first, below) or (all(map(is_number, names)) and not counts_from(0, names)):
        return False
    if all(map(is_axis_name, names[1:] or names)):
        return True
    if not below:
        return False
    # The first column may name the rows.
    for start in (0, 1):
        values = (cell for _, cells in below for cell in cells[start:])
        if not is_number(names[-1]) and _is_series(names[start:], values):
            return True
    raise header_or_data(first, "a header")


def _is_series(names: Sequence[str], others: Iterable[str]) -> bool:
    """Are they like h1, h2, h3 or a, b, c, and unlike all the others?"""
    patterns = set(map(name_pattern, names))
    return len(set(names)) == len(names) > 1 and len(patterns) == 1 and patterns.isdisjoint(map(name_pattern, others))


def _is_new(row: Row, below: list[Row]) -> bool:
    """Do most of its values occur nowhere below?"""
    return 2 * len({*row.cells}.difference(*(cells for _, cells in below))) > len(row.cells)


def _has_row_names(columns: Sequence[Column]) -> bool:
    """Is the first column of words that occur nowhere else, beside numbers or in a series?"""
    first, *others = map(_texts, columns)
    rest = set(chain.from_iterable(others))
    if not rest or len(set(first) - rest) < len(first) or any(map(is_number, first)):
        return False
    return _is_series(first, rest) or all(map(is_number, rest))


def _texts(column: Column) -> list[str]:
    values = (int(value) if isinstance(value, bool | np.bool_) else value for value in python_values(column))
    return ["" if value is None else in_full(value).strip() for value in values]


def _rounded_down(number: Fraction) -> int:
    """In units of 2^−64. Sorting by this first leaves few of the slow comparisons between fractions."""
    return (number.numerator << 64) // number.denominator


class _CellCodes:
    """Gives each value a code as it is first seen. Spellings of one number, such as 0.5 and 1/2, share theirs."""

    def __init__(self, delimiter: str | None) -> None:
        self._marks = DecimalMarks(delimiter) if delimiter else None
        self._by_text: dict[str, int] = {}
        self._by_value: dict[Cell, int] = {}
        self._word_places: dict[str, str] = {}

    def add(self, numbers: Sequence[int], column: int, cells: Column) -> list[int]:
        def place(index: int) -> str:
            return f"row {numbers[index]}, column {column + 1}"

        check_time()
        typed = _texts(cells)
        pointed = self._marks.with_points(typed, place) if self._marks else typed
        for index, text in enumerate(typed):
            if text not in self._by_text:
                value = self._value(pointed[index] if looks_numeric(pointed[index]) else text, place(index))
                self._by_text[text] = self._by_value.setdefault(value, len(self._by_value))
        return [self._by_text[text] for text in typed]

    def _value(self, text: str, place: str) -> Cell:
        if _MISSING.fullmatch(text):
            what = f"{quoted(text)} marks a missing value" if text else "the cell is empty"
            raise InputError(f"{place}: {what}; give every hypothesis a value at every point")
        if not looks_numeric(text):
            word = str(label_meaning(text))
            self._word_places.setdefault(word, place)
            return word
        with placed_at(place):
            return as_number(text)

    def in_order(self) -> tuple[list[Cell], Indices]:
        """The values, and the place among them of each code."""
        if self._marks:
            self._marks.finish()
        coded = in_time(self._by_value.items())
        numbers = sorted((_rounded_down(value), value, code) for value, code in coded if isinstance(value, Fraction))
        self._check_for_slips([value for _, value, _ in numbers])
        words = sorted(self._word_places)
        codes = [code for _, _, code in numbers] + [self._by_value[word] for word in words]
        return [*(value for _, value, _ in numbers), *words], np.argsort(codes)

    def _check_for_slips(self, numbers: list[Fraction]) -> None:
        """A mistyped number or word would pass for one more class."""
        are_whole = all(number.denominator == 1 for number in numbers)
        spellings: dict[str, str] = {}
        for word, place in self._word_places.items():
            if numbers and (not are_whole or any(map(str.isdigit, word))):
                raise InputError(
                    f"{place}: {quoted(word)} is not a number, as other cells are; write one like 3 or 1/3"
                )
            other = spellings.setdefault(word.casefold(), word)
            if other != word and len(word) > 1:
                raise InputError(
                    f"{place}: {quoted(word)} and {quoted(other)} may be one class; spell them alike or apart"
                )
