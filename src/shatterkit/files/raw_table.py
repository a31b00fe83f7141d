"""Columns of values that are not yet numbers: the form that every source of points passes through."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError
from shatterkit.points.labels import label_values
from shatterkit.points.pointset import check_size
from shatterkit.records import record
from shatterkit.runtime.work import in_time
from shatterkit.wording import counted, quoted

BATCH_CELLS = 1 << 15
LEAST_BATCH_ROWS = 64

Column = Sequence[Any] | NDArray[Any]
Batch = tuple[Sequence[int], Sequence[Column]]
"""The numbers of some rows, and each column's values in them."""


@record
class RawTable:
    width: int
    batches: Iterable[Batch]
    """Read once, so that a large file is never held as text."""
    header: Sequence[str] | None = None
    flat: bool = False
    """One list of numbers, which may mean many points on a line or a single point."""
    delimiter: str | None = None
    """What separated the cells, if they came from a sheet. It bears on the decimal mark."""
    notes: Sequence[str] = ()
    """What a report should say about how the table was found."""


def table_of(value: Any) -> RawTable:
    """From rows, records, a mapping of columns, an array or a data frame."""
    if hasattr(value, "columns"):
        return _named({name: value[name] for name in value.columns})
    if isinstance(value, Mapping):
        return _from_mapping(value)
    if hasattr(value, "__array__"):
        return _from_array(np.asanyarray(value))
    if not _is_sequence(value):
        raise InputError(f"{quoted(value)} is not a list of points; write one like [[0, 0], [1, 0]]")
    rows = list(in_time(value))
    if rows and not any(map(_is_sequence, rows)):
        return replace(table_of([[cell] for cell in rows]), flat=True)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        check_size(len(rows), len(names), "the table")
        return _named({name: [row.get(name) for row in rows] for name in names})
    cells = [row if type(row) is list else _as_row(row) for row in in_time(rows)]
    if cells and not cells[0]:
        raise InputError("row 1 has no coordinates")
    width = len(cells[0]) if cells else 0
    return RawTable(width, batches(enumerate(cells, 1), width))


def batches(rows: Iterator[tuple[int, list[Any]]], width: int, are_trimmed: bool = False) -> Iterator[Batch]:
    """Rows that `are_trimmed` get back their last empty cells, so that each is judged in its own column."""
    while batch := list(islice(rows, _batch_rows(width))):
        numbers, cells = zip(*batch, strict=True)
        if set(map(len, cells)) != {width}:
            for number, row in batch:
                if len(row) > width or (len(row) < width and not are_trimmed):
                    raise InputError(f"row {number} has {counted(len(row), 'value')}, not {width}; give all as many")
                row += [""] * (width - len(row))
        yield numbers, list(zip(*cells, strict=True))


def first_batch(table: RawTable) -> tuple[Batch, Iterator[Batch]]:
    """A look at the first batch, which is empty if there is none, and then all of them."""
    remaining = iter(table.batches)
    first = next(remaining, ((), [()] * table.width))
    return first, chain([first], remaining)


def python_values(column: Column) -> Sequence[Any]:
    """Python values. A float32 becomes the text that it prints as, before widening could add digits."""
    if not isinstance(column, np.ndarray):
        return column
    plain = column.dtype.kind in "biuO" or column.dtype == np.float64
    values: list[Any] = (column if plain else column.astype(str)).tolist()
    return values


def _batch_rows(width: int) -> int:
    return max(LEAST_BATCH_ROWS, BATCH_CELLS // max(width, 1))


def _as_row(value: Any) -> list[Any]:
    return list(value) if _is_sequence(value) and not isinstance(value, Mapping) else [value]


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _from_mapping(mapping: Mapping[Any, Any]) -> RawTable:
    if "points" not in mapping:
        return _named(mapping)
    table = table_of(mapping["points"])
    if mapping.get("labels") is None:
        return table
    labels = label_values(mapping["labels"])
    parts = list(table.batches)
    if len(labels) != (n := sum(len(numbers) for numbers, _ in parts)):
        raise InputError(f"{counted(len(labels), 'label')} for {counted(n, 'point')}; give one for each point")
    header = [*(table.header or map(str, range(1, table.width + 1))), "labels"]
    labelled = [(numbers, [*columns, labels[numbers[0] - 1 : numbers[-1]]]) for numbers, columns in parts]
    return replace(table, width=table.width + 1, batches=labelled, header=header)


def _from_array(array: NDArray[Any]) -> RawTable:
    if array.dtype.names:
        return _named({name: array[name] for name in array.dtype.names})
    if array.dtype == object or array.shape == (0,):
        return table_of(array.tolist())
    if array.ndim not in (1, 2) or (len(array) and not array.size):
        raise InputError(f"an array of shape {array.shape} is not points; give it the shape (n, d)")
    check_size(max(len(array), 1), math.prod(array.shape[1:]), "the array")
    if hasattr(array, "filled"):
        array = np.ma.filled(array.astype(str), "")  # A masked value is a missing one.
    columns = [array] if array.ndim == 1 else list(np.asarray(array).T)
    return RawTable(len(columns), _slices(columns), flat=array.ndim == 1)


def _named(columns: Mapping[Any, Any]) -> RawTable:
    """Columns by name. Each is a sequence or, as pandas writes JSON, a mapping from row names."""
    keys = dict.fromkeys(key for column in columns.values() if isinstance(column, Mapping) for key in column)
    found: list[Column] = []
    for name, column in columns.items():
        if isinstance(column, Mapping):
            found.append([column.get(key) for key in keys])
        elif _is_sequence(column) and getattr(column, "ndim", 1) == 1:
            found.append(np.asarray(column) if hasattr(column, "__array__") else list(column))
        else:
            raise InputError(f'{quoted(name)} is not one column of values; or put the rows under "points"')
        if len(found[-1]) != len(found[0]):
            raise InputError(f"column {quoted(name)} has {len(found[-1])} values, not {len(found[0])}")
    return RawTable(len(found), _slices(found), [str(name).strip() for name in columns])


def _slices(columns: Sequence[Column]) -> Iterator[Batch]:
    numbers, step = range(1, len(columns[0]) + 1 if columns else 0), _batch_rows(len(columns))
    for start in range(0, len(numbers), step):
        yield numbers[start : start + step], [column[start : start + step] for column in columns]
