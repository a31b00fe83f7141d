"""Rows of names, which is what lists of sets and lists of edges are made of."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from shatterkit.errors import InputError
from shatterkit.files.column_roles import data_columns, is_row_name, name_pattern
from shatterkit.files.element_names import QUOTED, are_atoms, unquoted, words_of
from shatterkit.files.first_rows import check_column_numbers, check_counts, header_or_data, with_corner
from shatterkit.files.sheets import SAMPLE, NumberedCells, Row, with_plain_comments, without_comments, without_margin
from shatterkit.records import record
from shatterkit.runtime.work import in_time
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import quoted

MAX_CHARACTERS = 10**8
"""The most text in a list of sets or an adjacency matrix, once unpacked."""

BRACKETED = r"""(?P<quote>"?)(?:(?:frozen)?set\((?:\{(.*)\})?\)|\{(.*)\}|\[(.*)\]|\((.*)\)|[∅Ø])(?P=quote)[\s,;]*"""
_BRACKETED_LINE = re.compile(rf"\s*{BRACKETED}")
_WEIGHT_WITH_A_COMMA = re.compile(r"\s*+[^,]+([;\t]) *-?\d+,\d+\s*")
_HASHED_NAME = re.compile(r"(?<!\w)#\w")
_HEADING = re.compile(
    r"((source|src|from|target|dst|destination|to|node|vertex|item|element|member|set|col|column)s?[ _.]?)+(id)?\d*",
    re.IGNORECASE,
)
_LETTERS_FOR_ENDS = (["u", "v"], ["i", "j"], ["x", "y"])
_MOST_TITLE_ROWS = 5

NumberedLine = tuple[int, str]


@record
class NameTable:
    header: list[str] | None
    rows: list[Row]
    """The cells keep their quotes, which tell a name from punctuation."""
    bracketed: set[int]
    """The numbers of the rows that stood in brackets."""
    notes: Sequence[str]


def name_table(text: Iterable[NumberedLine], has_header: bool | None, has_columns: bool) -> NameTable:
    r"""Split lines into names, and take off a header. Edges have columns, and sets do not.

    >>> name_table(enumerate(["whole milk,eggs\n", "# a comment\n", "{a b}\n"], 1), None, has_columns=False).rows
    [Row(number=1, cells=['whole milk', 'eggs']), Row(number=3, cells=['a', 'b'])]
    """
    rows, bracketed = _rows(text)
    if not rows:
        return NameTable(None, [], bracketed, [])
    notes: list[str] = []
    if has_header is None:
        has_header = _starts_with_header(rows, bracketed, has_columns)
        if not has_header and rows[0].number not in bracketed and len(rows) > 1:
            notes = check_column_numbers(rows[0], without_quotes(rows[1:SAMPLE]))
    if not has_header:
        return NameTable(None, rows, bracketed, notes)
    (number, header), *data = rows
    header = with_corner(list(map(unquoted, header)), without_quotes(data[:SAMPLE]))
    return NameTable(header, data, bracketed, [f"row {number} is the header"])


def check_not_counted(table: NameTable, has_header: bool | None, rows_below: int, names_below: int) -> None:
    """Refuse a first row that counts the rows below it, and the distinct names in them."""
    first = table.rows[0]
    if has_header is None and table.header is None and first.number not in table.bracketed:
        check_counts(first, rows_below, range(names_below, MAX_CHARACTERS))


def _rows(text: Iterable[NumberedLine]) -> tuple[list[Row], set[int]]:
    lines = [(number, with_plain_comments(line)) for number, line in text]
    hashed = (line.lstrip(' \t"') for _, line in in_time(lines) if "#" in line and not line.startswith("# "))
    has_hashed_names = any(_HASHED_NAME.search(line, 1) for line in hashed)
    bracketed: list[Row] = []

    def plain() -> Iterator[NumberedCells]:
        for number, line in in_time(lines):
            if (inside := inside_brackets(line)) is not None:
                cells = split_cells(inside)
                bracketed.append(Row(number, [cell for cell in map(str.strip, cells) if cell]))
            else:
                yield number, split_cells(line)

    kept, _ = without_comments(plain(), has_hashed_names)
    rows = list(kept)  # Only now is `bracketed` complete.
    rows = sorted([*rows, *bracketed]) if bracketed else list(without_margin(iter(rows)))
    return _split_at_spaces(rows), {number for number, _ in bracketed}


def inside_brackets(line: str) -> str | None:
    if not (match := _BRACKETED_LINE.fullmatch(line)):
        return None
    inside = "".join(match.groups("")[1:])
    return inside.replace('""', '"') if match["quote"] else inside


def delimiter_of(line: str) -> str | None:
    bare = _without_quoted_text(line)
    if weighted := _WEIGHT_WITH_A_COMMA.fullmatch(bare):
        return weighted[1]
    return next((delimiter for delimiter in ",;|\t" if delimiter in bare), None)


def split_cells(line: str) -> list[str]:
    """Split at the line's own delimiter, outside quotes."""
    if (delimiter := delimiter_of(line)) is None:
        return [line]
    if (bare := _without_quoted_text(line)) == line:
        return line.split(delimiter)
    starts = [0, *accumulate(len(cell) + 1 for cell in bare.split(delimiter))]
    return [line[start : end - 1] for start, end in pairwise(starts)]


def _without_quoted_text(line: str) -> str:
    return QUOTED.sub(lambda name: "_" * len(name[0]), line) if '"' in line or "'" in line else line


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """Spaces separate the names of a row that has no delimiter, unless other rows show that they are one name."""
    delimited = {cell for _, cells in in_time(rows) if len(cells) - cells.count("") > 1 for cell in cells}
    for number, cells in in_time(rows):
        if len(cells) - cells.count("") == 1 and cells[-1] not in delimited:
            words = words_of(cells[-1])
            if len(words) == 1:
                continue
            if delimited and not are_atoms(words):
                raise InputError(
                    f"row {number}: {quoted(cells[-1])} may be one name, several or a title; "
                    "quote it, separate its names as in the other rows, or start it with #"
                )
            cells[:] = map(sys.intern, words)
    return rows


def _starts_with_header(rows: list[Row], bracketed: set[int], has_columns: bool) -> bool:
    """Only words that name nothing below can be a header. Where they may be names too, the row is refused."""
    (number, cells), *below = rows
    if number in bracketed:
        return False
    first = list(map(unquoted, cells))
    if _has_corner(first, below, bracketed):
        return True
    cells_below = {cell for _, cells in in_time(below) for cell in cells}
    names_below = set(map(unquoted, in_time(cells_below)))
    are_new = not any(looks_numeric(name) or name in names_below for name in first)
    patterns = set(map(name_pattern, first))
    are_unlike = are_new and patterns.isdisjoint(map(name_pattern, in_time(names_below)))
    headings = sum(is_row_name(name) or bool(_HEADING.fullmatch(name)) for name in first)
    if has_columns:
        columns = zip(*(cells for _, cells in below[:SAMPLE]), strict=False)
        if are_unlike and (headings > 1 or any(all(map(looks_numeric, column)) for column in columns)):
            return True
        is_doubtful = are_unlike or (are_new and first[:2] in _LETTERS_FOR_ENDS)
    else:
        is_series = len(first) > 1 and len(patterns) == 1
        starts_with_id = is_row_name(first[0]) and first[0] not in names_below
        is_doubtful = starts_with_id or (are_unlike and (is_series or headings > 0))
    if below and (is_doubtful or _is_written_apart(first, below, bracketed)):
        raise header_or_data(rows[0], "a title or a header")
    return False


def _is_written_apart(first: list[str], below: list[Row], bracketed: set[int]) -> bool:
    """Does the row alone lack brackets, or have words above numbers?"""
    if len(below) < 2:
        return False
    later = below[min(len(below) // 2, _MOST_TITLE_ROWS) :]
    are_numbers = _has_words(first) and not any(_has_words(cells) for _, cells in in_time(later))
    return are_numbers or len(bracketed) == len(below)


def _has_corner(first: list[str], below: list[Row], bracketed: set[int]) -> bool:
    """Does the row start with the empty cell that pandas and R leave above their row numbers?"""
    if first[0] or not below:
        return False
    sample = [cells for number, cells in below[:SAMPLE] if number not in bracketed]
    return all(cells[0] for cells in sample) and max(map(len, sample), default=len(first)) == len(first)


def _has_words(cells: list[str]) -> bool:
    return any(cell and not looks_numeric(unquoted(cell)) for cell in cells)


def without_quotes(rows: Iterable[Row]) -> list[Row]:
    return [Row(number, list(map(unquoted, cells))) for number, cells in rows]


def columns_of_names(table: NameTable) -> list[int]:
    """The columns that do not name the rows."""
    sample = without_quotes(table.rows[:SAMPLE])
    width = len(table.header or sample[0].cells)
    return data_columns(
        table.header, range(width), lambda index: [row[index] if index < len(row) else "" for _, row in sample]
    )
