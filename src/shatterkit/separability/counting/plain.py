"""Deletion and restriction in Python's own integers."""

from collections.abc import Iterable, Sequence
from math import gcd


def count_plainly(vectors: Iterable[Sequence[int]]) -> int:
    """Each hyperplane cuts as many chambers in two as the earlier ones make inside it."""
    lines: dict[tuple[int, ...], None] = {}
    for vector in vectors:
        if not any(vector):
            return 0
        unit = gcd(*vector) * (1 if next(filter(None, vector)) > 0 else -1)
        lines[tuple(entry // unit for entry in vector)] = None
    rows = list(lines)
    if rows and len(rows[0]) <= 2:
        return 2 * len(rows)
    total = 1
    for index, pivot in enumerate(rows):
        axis = next(axis for axis, entry in enumerate(pivot) if entry)
        others = [other for other in range(len(pivot)) if other != axis]
        total += count_plainly(
            [row[other] * pivot[axis] - pivot[other] * row[axis] for other in others] for row in rows[:index]
        )
    return total
