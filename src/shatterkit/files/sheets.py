"""From text to numbered rows of cells, without comments. What the cells mean is for the caller to say."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from shatterkit.errors import InputError
from shatterkit.files.column_roles import is_row_name
from shatterkit.files.input_streams import lines
from shatterkit.records import record
from shatterkit.syntax.numerals import closed_up, looks_numeric

SAMPLE = 100
"""How many rows decide a table's delimiter and header."""

Row = tuple[int, list[str]]
"""A row's number in its file, from 1, and its cells without padding or empty ones at the end."""

SPREADSHEET_ERROR = re.compile(r"#N/A\b|#[A-Z/0]+[!?]")
_COMMENT = re.compile(rf"""\s*(?:"?(?!{SPREADSHEET_ERROR.pattern})#+|%+|//|sep=|```)""")
_END_COMMENT = re.compile(r'(?:(?<=\d)\s+#(?!\d)|(?<![\s,;])\s+# )[^"]*$')
_HASHED_NAME = re.compile(r'\s*"?#\w')
DELIMITERS = "\t;,|"
"""The comma comes after those with which it may be a decimal mark."""
_QUOTED = re.compile(r'"[^"]*"')


@record
class Sheet:
    """Rows, without blank ones and comments. They can be read once, while the file is open."""

    rows: Iterator[Row]
    delimiter: str = ""
    comment: Row | None = None
    """The comment just above the first row, where `numpy.savetxt` puts a header."""
    notes: Sequence[str] = ()


def text_sheet(stream: BinaryIO) -> Sheet:
    r"""Cells between tabs, semicolons, commas, bars or spaces.

    >>> import io
    >>> list(text_sheet(io.BytesIO(b'# made today\nx;y\n\n"0,5"; 2\n')).rows)
    [(2, ['x', 'y']), (4, ['0,5', '2'])]
    """
    source = map(with_plain_comments, lines(stream))
    head: list[str] = []
    sample: list[str] = []
    for line in source:
        head.append(line)
        if line.strip(" \t\n;,") and not _COMMENT.match(line):
            sample.append(_QUOTED.sub("", line).strip())
            if len(sample) == SAMPLE:
                break
    delimiter = _delimiter(sample)
    return sheet_of(split_lines(chain(head, source), delimiter), delimiter)


def with_plain_comments(line: str) -> str:
    """A line of comment comes to start with `# `, unless its `#` may start a name. One at a line's end is cut."""
    if line[:1].isdigit() or not (mark := _COMMENT.match(line)):
        return _END_COMMENT.sub("", line) if "#" in line else line
    if _HASHED_NAME.match(line) and line.count('"') % 2 == 0:
        return line
    return "# " + line[mark.end() :].replace('"', "")


def sheet_of(rows: Iterable[Row], delimiter: str = "", has_hashed_names: bool = False) -> Sheet:
    """Drop padding, blank rows and comments.

    `#2` is a name, and starts no comment, in a row of full width whose column holds names.
    """
    source = _trimmed(rows)
    head: list[Row] = []
    plain: list[Row] = []
    for row in source:
        head.append(row)
        if not _is_hashed(row[1][0]):
            plain.append(row)
            if len(plain) == SAMPLE:
                break
    above_ids = {len(cells): number for number, cells in plain if len(cells) > 1 and is_row_name(cells[0])}
    last = plain[-1][1] if plain else []
    starts_with_name = len(last) > 1 and bool(last[0]) and not looks_numeric(last[0].replace(",", "."))

    def is_comment(number: int, cells: list[str]) -> bool:
        if not _HASHED_NAME.match(cells[0]):
            return _is_hashed(cells[0])
        is_id = above_ids.get(len(cells), number) < number
        is_name = starts_with_name and len(cells) == len(last) and cells[0][1:].isdigit()
        return not (has_hashed_names or is_id or is_name) and _is_hashed(cells[0])

    comment = None
    for number, cells in head:
        if not _is_hashed(cells[0]) or not is_comment(number, cells):
            break
        words = [cells[0].lstrip("# "), *cells[1:]]
        comment = (number, list(filter(None, words)) if delimiter == " " else words)
    kept = (row for row in chain(head, source) if row[1][0][:1] != "#" or not is_comment(*row))
    return Sheet(kept, delimiter, comment)


def _is_hashed(cell: str) -> bool:
    return cell.startswith("#") and not SPREADSHEET_ERROR.match(cell)


def _delimiter(sample: list[str]) -> str:
    """The first that most later lines have, since a title may hold any; or else that any row of numbers has."""
    texts = [re.sub(r"([,;])\s+", r"\1", line).rstrip(";") for line in sample]
    later = texts[len(texts) // 2 :]
    numbers = "".join(text for text in texts if not re.search("[A-DF-Za-df-z]", text))
    usual = (mark for mark in DELIMITERS if 2 * sum(mark in text for text in later) > len(later))
    return next(chain(usual, (mark for mark in DELIMITERS[1:] if mark in numbers)), " ")


def split_lines(source: Iterable[str], delimiter: str, is_strict: bool = False) -> Iterator[Row]:
    """Every cell as it stands. If it `is_strict`, a quote that is left open is refused."""
    if delimiter == " ":
        source = (closed_up(" ".join(line.split())) for line in source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def _trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    for number, padded in rows:
        cells = list(map(str.strip, padded))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def without_margin(rows: Iterator[Row]) -> Iterator[Row]:
    """Drop the empty columns to the left of a table."""
    head = list(islice(rows, SAMPLE))
    margins = (next(place for place, cell in enumerate(cells) if cell) for _, cells in head[len(head) // 2 :])
    margin = min(margins, default=0)
    if not margin or any(any(cells[:margin]) and len(cells) > margin for _, cells in head):
        return chain(head, rows)
    return ((number, cells if any(cells[:margin]) else cells[margin:]) for number, cells in chain(head, rows))
