"""Where a sheet's table of numbers starts, and which row names its columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from shatterkit.errors import InputError, argument
from shatterkit.files.column_roles import LABEL_NAMES, is_axis_name, is_row_name
from shatterkit.files.first_rows import (
    check_column_numbers,
    check_counts,
    claimed_counts,
    counts_from,
    header_or_data,
    with_corner,
)
from shatterkit.files.raw_table import RawTable, batches
from shatterkit.files.sheets import Row, Sheet
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import counted

_WORDS_FOR_VALUES = {"true", "false", "+", "-", "−", "na", "n/a", "#n/a", "null", "none", "?"}


def number_table(sheet: Sheet | RawTable, has_header: bool | None) -> RawTable:
    """Skip a title and take a header. A row that might be data is never skipped unasked: it is read or refused."""
    if isinstance(sheet, RawTable):
        if has_header is not None and has_header != bool(sheet.header):
            raise InputError(f"{argument('header', has_header)} applies only to text files and workbooks")
        return sheet
    start = _first_data_row(sheet.head)
    above, data = sheet.head[:start], sheet.head[start:]
    if not data:
        return RawTable(0, ())
    width = len(data[0].cells)
    named = None if has_header is False else _header_row(above, width)
    header = _names(named, data, sheet.delimiter) if named else None
    if header and named:
        strays = [row for row in above if row.number > named.number and not _is_remark(row.cells, width)]
    else:
        strays = [row for row in above if not _is_title(row.cells, width, has_header)]
    notes = [*sheet.notes, *skipped_titles(len(above) - len(strays) - (1 if header else 0))]
    if not header and has_header is not False:
        header = _comment_header(sheet, data[0], has_header)

    # Names in a comment may be chance words, and so settle nothing about the row below them.
    is_settled = header is not None and (bool(named) or all(map(_has_role, header)) or bool(_claims(header)))
    rows: Iterator[Row] = chain(strays, islice(sheet.rows, start, None))
    if has_header and not is_settled and (not header or _may_be_header(data[0])):
        number, first = next(rows)
        width = len(data[1].cells) if len(data) > 1 else width
        header = first if len(first) == width and _names_columns(first, is_header=True) else None
        notes.append(f"row {number} is the header")
    elif has_header is None and not is_settled:
        notes += _check_first_row(data)
        rows = _unless_counted(rows, width) if claimed_counts(data[0]) else rows
    width = len(header) if header else width
    return RawTable(width, batches(rows, width, are_trimmed=True), header, delimiter=sheet.delimiter, notes=notes)


def skipped_titles(rows: int) -> list[str]:
    """A note, if there were any."""
    return [f"{counted(rows, 'title row')} skipped"] if rows else []


def _is_value(cell: str) -> bool:
    """Several numbers in one cell are a row with the wrong delimiter, which must not pass for a title."""
    parts = re.findall(r"[^\s,;]+", cell) or [cell]
    return looks_numeric(cell) or all(map(looks_numeric, parts)) or cell.lower() in _WORDS_FOR_VALUES


def _has_role(name: str) -> bool:
    return name.lower() in LABEL_NAMES or is_axis_name(name) or is_row_name(name)


def _claims(names: list[str]) -> list[int]:
    """The columns that these names would keep from being data."""
    return [place for place, name in enumerate(names) if name.lower() in LABEL_NAMES or is_row_name(name)]


def _first_data_row(head: list[Row]) -> int:
    """The first that is all numbers, or has them in the same places as most rows."""
    shapes = [tuple(place for place, cell in enumerate(cells) if _is_value(cell)) for _, cells in head]
    usual = Counter(filter(None, reversed(shapes))).most_common(1)
    if not usual:
        return min(1, len(head))
    has_digits = any(map(looks_numeric, head[-1].cells))
    for index, (shape, (_, cells)) in enumerate(zip(shapes, head, strict=True)):
        if has_digits and set(cells) == {"-"}:  # A row of units, not of labels.
            continue
        if (shape == usual[0][0] or len(shape) == len(cells)) and not _names_columns(cells):
            return index
    return len(head)


def _names_columns(cells: list[str], is_header: bool = False) -> bool:
    """All words; or 0, 1, 2, … as pandas names columns, beside row numbers or labels."""
    values = [cell for cell in cells if _is_value(cell)]
    is_header = is_header or is_row_name(cells[0]) or any(cell.lower() in LABEL_NAMES for cell in cells)
    return not values or (is_header and counts_from(0, values))


def _header_row(above: list[Row], width: int) -> Row | None:
    """Of several rows of words, the one that is most like a header, and then the last."""

    def likeness(row: Row) -> tuple[bool, bool, bool, int]:
        number, cells = row
        fits = len(cells) == width
        return fits and any(map(_has_role, filter(None, cells))), fits, not _is_remark(cells, width), number

    return max((row for row in above if _names_columns(row.cells)), key=likeness, default=None)


def _names(row: Row, data: list[Row], delimiter: str) -> list[str] | None:
    """None if the row is a title after all."""
    names, width = with_corner(row.cells, data), len(data[0].cells)
    if len(names) == width or (len(names) > width and delimiter != " "):
        return names
    if len(names) == 1 and (width > 2 or " " in names[0]):
        return None
    if len(names) == width - 1 or delimiter != " ":
        raise InputError(
            f"row {row.number} has {counted(len(names), 'name')} but row {data[0].number} has {width} values; "
            "name every column, or start a title with #"
        )
    return None


def _is_remark(cells: list[str], width: int) -> bool:
    """Units in brackets, a ruled line or a caption: what may stand between a header and its data."""
    caption = len(cells) == 1 < width and not _is_value(cells[0])
    return caption or all(re.fullmatch(r"[(\[]\D*[)\]]|[-=]*", cell) for cell in cells)


def _is_title(cells: list[str], width: int, has_header: bool | None) -> bool:
    values = sum(map(_is_value, cells))
    if len(cells) == width:
        return not values and has_header is not False
    return not values or (bool(cells[0]) and 2 * values < len(cells))


def _comment_header(sheet: Sheet, first: Row, has_header: bool | None) -> list[str] | None:
    """A comment with a name for each column. Between spaces it may be prose, which must not claim a column."""
    if not sheet.comment or len(sheet.comment.cells) != len(first.cells) or not _names_columns(sheet.comment.cells):
        return None
    names = sheet.comment.cells
    claims = _claims(names)
    are_usual = len(names) > 1 and all(map(_has_role, names))
    end_in_labels = len(names) > 2 and claims == [len(names) - 1]
    if has_header or not claims or sheet.delimiter != " " or are_usual or end_in_labels:
        return names
    if claims == [0] and len(names) <= 2:  # As in "class A".
        return None
    raise header_or_data(sheet.comment, "a header", "a comment")


def _may_be_header(row: Row) -> bool:
    return bool(claimed_counts(row)) or counts_from(0, row.cells)


def _check_first_row(data: list[Row]) -> list[str]:
    first, *below = data
    number, cells = first
    if not below and len(cells) > 1 and all("," in cell for cell in cells):
        raise InputError(f"row {number} may be one point or several; put one on each line, with decimal points")
    if not below:
        return []
    counts, width = claimed_counts(first), len(below[0].cells)
    if counts and len(counts) < width and counts[1:] in ([], [width]):
        raise InputError(f"row {number} is too short; if it is a line of counts, give {argument('header', True)}")
    return check_column_numbers(first, below)


def _unless_counted(rows: Iterator[Row], width: int) -> Iterator[Row]:
    """Only the end of the file shows whether its first row counts the others."""
    yield (first := next(rows))
    count = 0
    for row in rows:
        count += 1
        yield row
    check_counts(first, count, [width])
