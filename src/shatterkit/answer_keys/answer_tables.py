"""A table with a student in each row: reading it as typed, and writing marks that stay text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Context
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from shatterkit.answer_keys.key_file import SAFE_DIGITS
from shatterkit.errors import InputError
from shatterkit.files.input_streams import MAX_LINE, lines, opened
from shatterkit.files.raw_table import RawTable, python_values, table_of
from shatterkit.files.sheets import DELIMITERS, SAMPLE, SPREADSHEET_ERROR, NumberedCells, split_lines, text_sheet
from shatterkit.files.table_formats import table_format
from shatterkit.files.workbooks import workbook_sheet, worksheets
from shatterkit.records import record
from shatterkit.runtime.output_files import FilePath, whole_file
from shatterkit.wording import first_few, in_full, quoted

AnswersLike = FilePath | Iterable[Mapping[str, object]]

_DELIMITERS_BY_SUFFIX = {".csv": ",", ".tsv": "\t"}
_SIGNS_OF_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_MOST_COLUMNS_SHOWN = 12

_NO_ANSWER = re.compile(r"[-–—?.]?|\?+|n/a|na|nan|null|blank|skip(?:ped)?|idk|(?:i )?don['’]?t know|no idea", re.I)


@record
class AnswerTable:
    header: list[str]
    rows: list[NumberedCells]
    """Each has at least as many cells as the header."""
    columns: dict[str, int]
    """For each claim's name."""
    witness_columns: dict[str, int]


def read_answers(source: AnswersLike, names: Sequence[str]) -> AnswerTable:
    if not isinstance(source, str | PathLike):
        return _under_header([list(_rows_of(table_of(source)))], names)
    with opened(source) as stream:
        return _under_header(_readings(source, stream), names)


def _readings(path: FilePath, stream: BinaryIO) -> Iterator[Iterable[NumberedCells]]:
    """The rows of each worksheet, or by each delimiter. An answer may hold any sign, so only the header can choose."""
    reader = table_format(path, None)
    if reader is workbook_sheet:
        yield from (rows for _, rows in worksheets(stream, keeps_formulas=True))
    elif reader is text_sheet:
        text = [line for line in lines(stream) if line.strip() != "```"]
        limit = csv.field_size_limit(MAX_LINE)
        try:
            yield from (split_lines(text, delimiter, is_strict=True) for delimiter in DELIMITERS)
        finally:
            csv.field_size_limit(limit)
    else:
        table = reader(stream)
        assert isinstance(table, RawTable)
        yield _rows_of(table)


def _rows_of(table: RawTable) -> Iterator[NumberedCells]:
    yield 0, list(table.header or ())
    for numbers, columns in table.batches:
        for number, *cells in zip(numbers, *map(python_values, columns), strict=True):
            yield number, [_as_text(cell) for cell in cells]


def _as_text(cell: object) -> str:
    text = in_full(cell)
    return "" if not isinstance(cell, str) and text in ("None", "nan", "<NA>", "NaT") else text


def _under_header(readings: Iterable[Iterable[NumberedCells]], names: Sequence[str]) -> AnswerTable:
    """The header is the first row that names every claim."""
    nearest: list[str] = []
    for rows in map(iter, readings):
        for header in _first_rows(rows):
            if len(columns := _columns(header, names)) == len(names):
                filled = [(number, cells) for number, cells in rows if "".join(cells).strip()]
                if not filled:
                    raise InputError("there are no answers under the header")
                padded = [(number, cells + [""] * (len(header) - len(cells))) for number, cells in filled]
                return AnswerTable(header, padded, columns, _columns(header, names, suffix="witness"))
            nearest = max(nearest, header, key=lambda cells: (len(_columns(cells, names)), len(cells)))
    lacking = next(name for name in names if name not in _columns(nearest, names))
    found = first_few(map(quoted, nearest), _MOST_COLUMNS_SHOWN) or "none"
    raise InputError(f"no column is named {quoted(lacking)}, as a claim of the key is; the columns are {found}")


def _first_rows(rows: Iterator[NumberedCells]) -> Iterator[list[str]]:
    try:
        yield from (cells for _, cells in islice(rows, SAMPLE))
    except InputError:  # Under the wrong delimiter, quotes seem misplaced.
        return


def _columns(header: Sequence[str], names: Sequence[str], suffix: str = "") -> dict[str, int]:
    """A heading may differ in case and spaces, and go on with the question after a colon."""
    found = {}
    for name in names:
        wanted = _folded(name + suffix)
        places = [place for place, cell in enumerate(header) if _folded(cell) == wanted]
        places = places or [place for place, cell in enumerate(header) if _folded(cell.partition(":")[0]) == wanted]
        if len(places) > 1:
            raise InputError(f"two columns are named {quoted(header[places[0]])}; keep one")
        if places:
            found[name] = places[0]
    return found


def _folded(heading: str) -> str:
    return re.sub(r"[\s_]", "", heading).casefold()


def is_blank(cell: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(cell.strip()))


def as_typed(cell: str) -> str:
    """Undo what a spreadsheet did to an answer, or refuse it where that cannot be done.

    >>> as_typed("0.6666666666666666"), as_typed("'+-+")
    ('0.66666666666667', '+-+')
    """
    text = cell.strip().removeprefix("'")
    if SPREADSHEET_ERROR.match(text):
        raise InputError(f"{quoted(text)} is a spreadsheet's error, in place of what was typed")
    if re.fullmatch(r"-?0\.[0-9]{15,20}", text):
        return str(Context(prec=SAFE_DIGITS).create_decimal(text))
    return text


def check_marks_format(path: FilePath) -> None:
    if Path(path).suffix.lower() not in (*_DELIMITERS_BY_SUFFIX, ".xlsx"):
        raise InputError(f"cannot write {path}: end the name with .csv, .tsv or .xlsx")


def write_marks(rows: Iterable[Sequence[str]], path: FilePath) -> None:
    """No cell becomes a formula when a spreadsheet opens the file."""
    delimiter = _DELIMITERS_BY_SUFFIX.get(Path(path).suffix.lower())
    with whole_file(path) as stream:
        if delimiter is None:
            _write_workbook(rows, stream)
        else:
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
            stream.write(text.getvalue().encode(errors="replace"))


def _inert(cell: str) -> str:
    """Where a spreadsheet expects semicolons, one inside a cell starts another."""
    signs = re.escape("".join(_SIGNS_OF_A_FORMULA))
    return re.sub(rf"(^|;)(?= *[{signs}])", r"\1'", cell)


def _write_workbook(rows: Iterable[Sequence[str]], stream: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.number_format = "s", "@"
    workbook.save(stream)
