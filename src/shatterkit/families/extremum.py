"""What a search over subsets of the points returns."""

from typing import NamedTuple


class Extremum(NamedTuple):
    """The points at `indices` reach `lower`, and none exceed `upper`. The two differ only if time ran out."""

    lower: int
    upper: int
    indices: tuple[int, ...]
