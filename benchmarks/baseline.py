"""The plain-Python counter that speed ratios are measured against. Making it faster would change every ratio."""

from fractions import Fraction
from math import gcd, lcm


def count_affine(points):
    return count_chambers([(*point, 1) for point in points])


def count_chambers(normals):
    """Deletion and restriction: each hyperplane adds the chambers that the earlier ones cut out of it."""
    distinct = set()
    for normal in normals:
        denominator = lcm(*(Fraction(entry).denominator for entry in normal))
        integers = [int(Fraction(entry) * denominator) for entry in normal]
        if not any(integers):
            return 0
        divisor = gcd(*integers) * (1 if next(entry for entry in integers if entry) > 0 else -1)
        distinct.add(tuple(entry // divisor for entry in integers))
    planes = sorted(distinct)
    if planes and len(planes[0]) <= 2:
        return 2 * len(planes)
    chambers = 1
    for index, plane in enumerate(planes):
        lead = next(axis for axis, entry in enumerate(plane) if entry)
        chambers += count_chambers(
            [
                [other[axis] * plane[lead] - plane[axis] * other[lead] for axis in range(len(plane)) if axis != lead]
                for other in planes[:index]
            ]
        )
    return chambers
