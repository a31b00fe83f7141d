"""The growth function of a finite family."""

from itertools import combinations

from shatterkit.families.extremum import Extremum
from shatterkit.families.family import Family


def most_traces(family: Family, n: int, upper: int | None = None) -> Extremum:
    best = max(combinations(range(family.n), n), key=lambda subset: len(family.trace(subset)))
    count = len(family.trace(best))
    return Extremum(count, count, best)
