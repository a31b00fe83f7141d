"""First rows that may be a header or data, in a table of any kind. Where both are plausible, the user chooses."""

import re
from collections.abc import Container, Iterable, Sequence

from shatterkit.errors import InputError, argument
from shatterkit.files.sheets import Row
from shatterkit.wording import quoted

_WHOLE = re.compile(r"([-+−]?\d+(/\d+)?)?")
_MOST_COUNTS = 3


def header_or_data(row: Row, header: str, otherwise: str = "data") -> InputError:
    """The refusal of a row, with its two readings."""
    return InputError(
        f"row {row.number} ({quoted(' '.join(row.cells).strip())}) may be {header}, or {otherwise}; "
        f"choose with {argument('header', True)} or {argument('header', False)}"
    )


def counts_from(first: int, cells: Sequence[str]) -> bool:
    return list(cells) == [str(number) for number in range(first, first + len(cells))]


def check_column_numbers(row: Row, below: Iterable[Row]) -> list[str]:
    """pandas heads unnamed columns 0, 1, …. Above whole numbers alone that is data, which deserves a note."""
    if not counts_from(0, row.cells):
        return []
    if not all(_WHOLE.fullmatch(cell) for _, cells in below for cell in cells):
        raise header_or_data(row, "the header that pandas gives unnamed columns")
    return [f"row {row.number} is read as data, not as a header"]


def claimed_counts(row: Row) -> list[int]:
    """The numbers of a row that is written as a line of counts would be."""
    cells = row.cells
    if len(cells) <= _MOST_COUNTS and all(re.fullmatch("[0-9]{1,18}", cell) for cell in cells):
        return list(map(int, cells))
    return []


def check_counts(row: Row, rows_below: int, sizes: Container[int]) -> None:
    """Refuse a row that gives the number of rows below it, and otherwise only numbers among `sizes`."""
    counts = claimed_counts(row)
    if rows_below > 1 and rows_below in counts:
        counts.remove(rows_below)
        if all(count in sizes for count in counts):
            raise header_or_data(row, "a line of counts")


def with_corner(header: list[str], data: Sequence[Row]) -> list[str]:
    """R leaves out the cell above its row numbers."""
    is_short = len(header) > 1 and all(len(cells) == len(header) + 1 for _, cells in data)
    return ["", *header] if data and is_short and counts_from(1, [cells[0] for _, cells in data]) else header
