"""From text to numbered rows of cells, without comments. What the cells mean is for the caller to say."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, takewhile
from typing import BinaryIO, NamedTuple, TypeVar

from shatterkit.errors import InputError
from shatterkit.files.column_roles import is_row_name
from shatterkit.files.decimal_marks import is_number
from shatterkit.files.input_streams import lines
from shatterkit.records import record
from shatterkit.syntax.numerals import closed_up

SAMPLE = 100
"""How many rows decide a table's delimiter and header."""

Item = TypeVar("Item")
NumberedCells = tuple[int, list[str]]

SPREADSHEET_ERROR = re.compile(r"#N/A\b|#[A-Z/0]+[!?]")
_COMMENT = re.compile(rf"""\s*(?:"?(?!{SPREADSHEET_ERROR.pattern})#+|%+|//|sep=|```)""")
_END_COMMENT = re.compile(r'(?:(?<=\d)\s+#(?!\d)|(?<![\s,;])\s+# )[^"]*$')
_HASHED_NAME = re.compile(r'\s*"?#\w')
DELIMITERS = "\t;,|"
"""The comma comes after those with which it may be a decimal mark."""
_QUOTED = re.compile(r'"[^"]*"')


class Row(NamedTuple):
    number: int
    """In its file, from 1."""
    cells: list[str]
    """Without padding, or empty ones at the end."""


@record
class Sheet:
    """Rows, without blank ones, comments and a margin."""

    head: list[Row]
    """The first of them."""
    rows: Iterator[Row]
    """They can be read once, while the file is open."""
    delimiter: str = ""
    comment: Row | None = None
    """The comment just above the first row, where `numpy.savetxt` puts a header."""
    notes: Sequence[str] = ()


def text_sheet(stream: BinaryIO) -> Sheet:
    r"""Cells between tabs, semicolons, commas, bars or spaces.

    >>> import io
    >>> [row.cells for row in text_sheet(io.BytesIO(b'# made today\nx;y\n\n"0,5"; 2\n')).rows]
    [['x', 'y'], ['0,5', '2']]
    """
    source = map(with_plain_comments, lines(stream))
    head = up_to(SAMPLE, source, _has_cells)
    delimiter = _delimiter([_QUOTED.sub("", line).strip() for line in head if _has_cells(line)])
    return sheet_of(split_lines(chain(head, source), delimiter), delimiter)


def up_to(most: int, items: Iterator[Item], counts: Callable[[Item], bool]) -> list[Item]:
    """The next items, until so many of them count."""
    taken = []
    for item in items:
        taken.append(item)
        if counts(item) and (most := most - 1) == 0:
            break
    return taken


def _has_cells(line: str) -> bool:
    return bool(line.strip(" \t\n;,")) and not _COMMENT.match(line)


def with_plain_comments(line: str) -> str:
    """A line of comment comes to start with `# `, unless its `#` may start a name. One at a line's end is cut."""
    if line[:1].isdigit() or not (mark := _COMMENT.match(line)):
        return _END_COMMENT.sub("", line) if "#" in line else line
    if _HASHED_NAME.match(line) and line.count('"') % 2 == 0:
        return line
    return "# " + line[mark.end() :].replace('"', "")


def sheet_of(rows: Iterable[NumberedCells], delimiter: str = "") -> Sheet:
    kept, comment = without_comments(rows)
    if comment and delimiter == " ":
        comment = Row(comment.number, list(filter(None, comment.cells)))
    kept = without_margin(kept)
    head = list(islice(kept, SAMPLE))
    return Sheet(head, chain(head, kept), delimiter, comment)


def without_comments(rows: Iterable[NumberedCells], has_hashed_names: bool = False) -> tuple[Iterator[Row], Row | None]:
    """Drop padding, blank rows and comments. Also gives the words of any comment just above the first row.

    `#2` is a name, and starts no comment, in a row of full width whose column holds names.
    """
    source = _trimmed(rows)
    head = up_to(SAMPLE, source, lambda row: not _is_hashed(row.cells[0]))
    plain = [row for row in head if not _is_hashed(row.cells[0])]
    above_ids = {len(cells): number for number, cells in plain if len(cells) > 1 and is_row_name(cells[0])}
    last = plain[-1].cells if plain else []
    starts_with_name = len(last) > 1 and bool(last[0]) and not is_number(last[0])

    def is_comment(row: Row) -> bool:
        number, cells = row
        if not _is_hashed(cells[0]):
            return False
        is_id = above_ids.get(len(cells), number) < number
        is_name = starts_with_name and len(cells) == len(last) and cells[0][1:].isdigit()
        return not (_HASHED_NAME.match(cells[0]) and (has_hashed_names or is_id or is_name))

    comment = None
    for number, cells in takewhile(is_comment, head):
        comment = Row(number, [cells[0].lstrip("# "), *cells[1:]])
    return filterfalse(is_comment, chain(head, source)), comment


def _is_hashed(cell: str) -> bool:
    return cell.startswith("#") and not SPREADSHEET_ERROR.match(cell)


def _delimiter(sample: list[str]) -> str:
    """The first that most later lines have, since a title may hold any; or else that any row of numbers has."""
    texts = [re.sub(r"([,;])\s+", r"\1", line).rstrip(";") for line in sample]
    later = texts[len(texts) // 2 :]
    numbers = "".join(text for text in texts if not re.search("[A-DF-Za-df-z]", text))
    usual = (mark for mark in DELIMITERS if 2 * sum(mark in text for text in later) > len(later))
    return next(chain(usual, (mark for mark in DELIMITERS[1:] if mark in numbers)), " ")


def split_lines(source: Iterable[str], delimiter: str, is_strict: bool = False) -> Iterator[NumberedCells]:
    """Every cell as it stands. If it `is_strict`, a quote that is left open is refused."""
    if delimiter == " ":
        source = (closed_up(" ".join(line.split())) for line in source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def _trimmed(rows: Iterable[NumberedCells]) -> Iterator[Row]:
    for number, padded in rows:
        cells = list(map(str.strip, padded))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def without_margin(rows: Iterator[Row]) -> Iterator[Row]:
    """Drop the empty columns to the left of a table."""
    head = list(islice(rows, SAMPLE))
    margins = (next(place for place, cell in enumerate(cells) if cell) for _, cells in head[len(head) // 2 :])
    margin = min(margins, default=0)
    if not margin or any(any(cells[:margin]) and len(cells) > margin for _, cells in head):
        return chain(head, rows)
    return (row if any(row.cells[:margin]) else Row(row.number, row.cells[margin:]) for row in chain(head, rows))
