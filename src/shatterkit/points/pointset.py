"""Exact point sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterkit.results import show_point

Point = tuple[Fraction, ...]
Integers = NDArray[Any]
"""An array of int64, or of Python integers. Convert with `.astype(object)` before arithmetic can overflow."""
Labels = NDArray[np.bool_]
"""True for +1."""


@dataclass(frozen=True, eq=False, repr=False)
class PointSet:
    """Points with rational coordinates, in order and with repeats: integers over one denominator per axis.

    >>> points = PointSet.of([(0, Fraction(1, 2)), (3, Fraction(1, 3))])
    >>> points.numerators.tolist(), points.denominators
    ([[0, 3], [3, 2]], (1, 6))
    >>> print(points.take([1]))
    (3, 1/3)
    """

    numerators: Integers
    denominators: tuple[int, ...]
    source: str = ""
    """Which file and columns were read, for reports."""
    labels: Labels | None = None
    """The labels that came with the points, if any did."""

    @classmethod
    def of(cls, rows: Iterable[Sequence[Fraction | int]], dimension: int = 0) -> PointSet:
        """From exact coordinates. `dimension` matters only where there are no rows."""
        table = [tuple(row) for row in rows]
        columns = list(zip(*table, strict=True)) if table else [()] * dimension
        denominators = tuple(lcm(*{value.denominator for value in column}) for column in columns)
        numerators = np.empty((len(table), len(columns)), dtype=object)
        for axis, (column, common) in enumerate(zip(columns, denominators, strict=True)):
            numerators[:, axis] = [value.numerator * (common // value.denominator) for value in column]
        return cls(narrowed(numerators), denominators)

    @property
    def dimension(self) -> int:
        return len(self.denominators)

    def take(self, indices: Sequence[int] | NDArray[np.intp]) -> PointSet:
        rows = np.asarray(indices, dtype=np.intp)
        labels = None if self.labels is None else self.labels[rows]
        return replace(self, numerators=self.numerators[rows], labels=labels)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Point:
        return tuple(map(Fraction, self.numerators[index].tolist(), self.denominators))

    def __iter__(self) -> Iterator[Point]:
        return (self[index] for index in range(len(self)))

    def __str__(self) -> str:
        return "; ".join(map(show_point, self))

    def __repr__(self) -> str:
        return (
            f"PointSet({str(self)!r})" if len(self) <= 20 else f"<{len(self)} points in {self.dimension}-D>"
        )

    def to_json(self) -> list[list[str]]:
        return [[str(value) for value in point] for point in self]


def narrowed(integers: Integers) -> Integers:
    """The same numbers as int64, where they and their differences fit."""
    fits = integers.size == 0 or (integers.min() > -(2**62) and integers.max() < 2**62)
    return integers.astype(np.int64 if fits else object)
