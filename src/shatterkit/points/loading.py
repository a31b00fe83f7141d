"""From anything that a user calls points to a `PointSet`."""

from collections.abc import Iterable
from typing import Any

from shatterkit.errors import InputError
from shatterkit.points.generators import CALL, generate
from shatterkit.points.inline import split_inline
from shatterkit.points.numbers import as_ratio
from shatterkit.points.options import ReadOptions
from shatterkit.points.pointset import Axis, PointSet

__all__ = ["ReadOptions", "as_points"]


def as_points(source: Any, *, on_line: bool = False, reading: ReadOptions | None = None) -> PointSet:
    """Exact points."""
    if isinstance(source, PointSet):
        return source
    if isinstance(source, str):
        if CALL.fullmatch(source):
            return generate(source)
        source = split_inline(source)
    rows = list(source)
    if rows and all(isinstance(row, str) or not isinstance(row, Iterable) for row in rows):
        if not on_line and len(rows) > 1:
            raise InputError('a flat list is ambiguous; write "1; 2; 3" or "(1,2,3)"')
        rows = [[row] for row in rows]
    if len({len(row) for row in rows}) > 1:
        raise InputError("ragged rows")
    axes = [Axis.of([as_ratio(value) for value in column]) for column in zip(*rows, strict=True)]
    return PointSet.from_axes(axes, len(rows))
