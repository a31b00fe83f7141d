"""The subsets that a family shatters."""

from collections import Counter

from shatterkit.errors import OutOfTime
from shatterkit.families.extremum import Extremum
from shatterkit.families.family import Family


def largest_shattered(family: Family, upper: int | None = None) -> Extremum:
    best: tuple[int, ...] = ()
    try:
        for best in family.shattered_subsets():
            if len(best) == upper:
                break
    except OutOfTime:
        return Extremum(len(best), len(family).bit_length() - 1, best)
    return Extremum(len(best), len(best), best)


def count_shattered(family: Family, upper: int | None = None) -> list[int]:
    return list(Counter(map(len, family.shattered_subsets())).values())
