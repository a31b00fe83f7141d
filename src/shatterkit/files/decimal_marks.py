"""Decimal points and decimal commas. Either may instead separate thousands, so a table must settle which."""

import re
from collections.abc import Callable, Sequence

from shatterkit.errors import InputError
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import quoted

_GROUPED = re.compile(r"\W?[1-9]\d{0,2}[.,]\d{3}")


def is_number(cell: str) -> bool:
    """Is it meant as one, with either mark?"""
    return looks_numeric(_with_point(cell))


class DecimalMarks:
    """Watches the coordinates of one table, which may use one mark throughout.

    The usual mark is the comma between semicolons, and the point elsewhere. The other is accepted once some
    number, such as 0,5, shows that it does not separate thousands.
    """

    def __init__(self, delimiter: str) -> None:
        self._decimal = {"," if delimiter == ";" else "."}
        self._allows_comma = delimiter != " "  # There, a comma more likely belongs to a ragged row.
        self._first: dict[str, tuple[str, str]] = {}

    def with_points(self, cells: Sequence[str], place: Callable[[int], str]) -> Sequence[str]:
        """The cells with decimal points. `place` describes where a cell is, from its index."""
        text = "".join(cells) if self._allows_comma else ""
        for mark in ".,":
            if mark in text and not (mark in self._first and mark in self._decimal):
                self._learn(mark, cells, place)
        return [_with_point(cell) for cell in cells] if "," in text else cells

    def finish(self) -> None:
        if len(self._first) == 2:
            (_, one), (place, other) = self._first.values()
            raise InputError(
                f"{place}: {quoted(other)} and {quoted(one)} use different marks; "
                "use one decimal mark, and none for thousands"
            )
        for mark, (place, cell) in self._first.items():
            if mark not in self._decimal:
                raise InputError(f"{place}: {quoted(cell)} is ambiguous; write {cell.replace(mark, '')} or {cell}0")

    def _learn(self, mark: str, cells: Sequence[str], place: Callable[[int], str]) -> None:
        for index, cell in enumerate(cells):
            if mark in cell and is_number(cell):
                self._first.setdefault(mark, (place(index), cell))
                if mark in self._decimal or not _GROUPED.fullmatch(cell):
                    self._decimal.add(mark)
                    return


def _with_point(cell: str) -> str:
    return cell.replace(",", ".")
