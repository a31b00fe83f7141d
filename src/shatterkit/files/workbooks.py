"""The rows of an xlsx workbook."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from shatterkit.errors import InputError
from shatterkit.files.input_streams import parsed_by_library, whole, zip_archive
from shatterkit.files.sheets import NumberedCells, Sheet, sheet_of
from shatterkit.runtime.work import check_time
from shatterkit.wording import quoted

if TYPE_CHECKING:
    from openpyxl import Workbook

_DAMAGED = "it is not an xlsx workbook, or it is damaged; save it again"
_VALUE = re.compile(r"\W?\d[\d.,/eE+-]*|True|False")
_UNCALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)|calcOnSave=["'](0|false)""")


def workbook_sheet(stream: BinaryIO) -> Sheet:
    """The first visible worksheet that starts with any numbers or booleans."""
    tabs = worksheets(stream)
    for tab, rows in tabs:
        sheet = sheet_of(rows)
        if any(_VALUE.fullmatch(cell) for row in sheet.head for cell in row.cells):
            return replace(sheet, notes=[f"sheet {quoted(tab)}"] if len(tabs) > 1 else [])
    return sheet_of([])


def worksheets(stream: BinaryIO, keeps_formulas: bool = False) -> list[tuple[str, Iterator[NumberedCells]]]:
    """The name and the rows of each; a hidden one has no rows.

    A formula with no saved value is refused, unless it `keeps_formulas` as their text.
    """
    from openpyxl import load_workbook

    content = whole(stream)
    with parsed_by_library(_DAMAGED), warnings.catch_warnings(action="ignore"):
        archive = zip_archive(content)
        # openpyxl reports fullCalcOnLoad as set wherever a file leaves it out.
        settings = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        is_uncalculated = any(map(_UNCALCULATED.search, settings))
        typed = load_workbook(io.BytesIO(content), read_only=True)
        saved = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [(tab.title, _rows(typed, saved, tab.title, is_uncalculated, keeps_formulas)) for tab in typed.worksheets]


def _rows(
    typed: Workbook, saved: Workbook, tab: str, is_uncalculated: bool, keeps_formulas: bool
) -> Iterator[NumberedCells]:
    """A writer that calculates nothing saves no value for a formula, or 0."""
    if typed[tab].sheet_state != "visible":
        return
    placeholders = (None, 0) if is_uncalculated else (None,)
    with parsed_by_library(_DAMAGED):
        for workbook in (typed, saved):
            workbook[tab].reset_dimensions()  # Some writers declare too small a range.
        saved_rows = enumerate(saved[tab].iter_rows(), 1)
        for number, row in enumerate(typed[tab].iter_rows(), 1):
            check_time()
            values = [cell.value for cell in row]
            if formulas := [index for index, cell in enumerate(row) if cell.data_type == "f"]:
                saved_row = next(cells for place, cells in saved_rows if place == number)
                for index in formulas:
                    if saved_row[index].value not in placeholders:
                        values[index] = saved_row[index].value
                    elif not keeps_formulas:
                        raise InputError(
                            f"row {number}, column {index + 1}: the formula has no saved value; "
                            "open the workbook in a spreadsheet, recalculate it and save it"
                        )
            yield number, ["" if value is None else str(value) for value in values]
