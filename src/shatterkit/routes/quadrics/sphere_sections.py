"""Every way in which some affine functions can be positive, zero and negative on a sphere.

Each face of their picture lies on the section that one of them cuts, or beside it. So go down to circles, and walk
round those.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import Indices, Integers
from shatterkit.exact.grouping import lines
from shatterkit.exact.linalg import magnitude, null_space, primitive
from shatterkit.runtime.work import check_time

SignTable = NDArray[np.int8]
"""A row for each of some places, and a column for each function."""

_SIGNS_PER_BATCH = 1 << 20
_FIRST_SCALE = 1 << 16

_isqrt = np.frompyfunc(math.isqrt, 1, 1)


class SphereWithFunctions(NamedTuple):
    """The sphere is Σ weights[i]·s[i]² = size. A function is its factors of s, then its constant."""

    weights: Integers
    size: int
    functions: Integers

    @classmethod
    def along(cls, basis: Integers, measure: Integers, size: int, functions: Integers) -> "SphereWithFunctions":
        """The part of the sphere s'·measure·s = size that these vectors span. Gram and Schmidt make them orthogonal."""
        axes: list[Integers] = []
        for vector in basis:
            for axis in axes:
                vector = vector * (axis @ measure @ axis) - axis * (axis @ measure @ vector)
            axes.append(np.array(primitive(vector.tolist()), dtype=object))
        weights = np.array([axis @ measure @ axis for axis in axes], dtype=object)
        return cls(weights, size, np.column_stack([functions[:, :-1] @ np.array(axes).T, functions[:, -1]]))

    def section(self, function: Integers) -> "SphereWithFunctions":
        """Where this function is zero: about its own centre, and scaled up to keep the numbers whole."""
        normal, constant = function[:-1], function[-1]
        towards = normal * (math.lcm(*self.weights) // self.weights)
        steps, scale = Fraction(-constant, normal @ towards).as_integer_ratio()
        centre = towards * steps
        moved = self.functions.copy()
        moved[:, -1] = moved[:, -1] * scale + moved[:, :-1] @ centre
        size = self.size * scale**2 - self.weights @ centre**2
        return self.along(np.array(null_space(normal[None]), dtype=object), np.diag(self.weights), size, moved)

    def every_sign(self) -> Iterator[SignTable]:
        """With repeats. The size must not be negative."""
        at_centre = np.sign(self.functions[:, -1]).astype(np.int8)
        varying = np.flatnonzero((self.functions[:, :-1] != 0).any(axis=1))
        if self.size == 0 or not len(varying):
            yield at_centre[None]
        elif len(self.weights) == 2:
            yield from _round_the_circle(self, at_centre)
        else:
            yield from self._at_sections(varying, at_centre)

    def _at_sections(self, varying: Indices, at_centre: SignTable) -> Iterator[SignTable]:
        first, line, opposed = lines(self.functions[varying])
        is_cut = False
        for index, leader in enumerate(varying[first]):
            check_time()
            if (section := self.section(self.functions[leader])).size == 0:
                yield from section.every_sign()
            elif section.size > 0:
                is_cut, beside = True, np.zeros_like(at_centre)
                beside[varying[line == index]] = np.where(opposed[line == index], -1, 1)
                vanishes = (section.functions == 0).all(axis=1)
                for signs in section.every_sign():
                    clear = signs[((signs != 0) | vanishes).all(axis=1)]
                    yield np.concatenate([signs, clear + beside, clear - beside])
        if not is_cut:
            yield at_centre[None]


def _round_the_circle(circle: SphereWithFunctions, at_centre: SignTable) -> Iterator[SignTable]:
    (p, q), (u, v, w) = circle.weights, circle.functions.T
    norms = q * u * u + p * v * v
    discriminants = circle.size * norms - p * q * w * w
    meets = np.flatnonzero((discriminants >= 0) & (norms != 0))
    crossings = _crossings(circle._replace(functions=circle.functions[meets]), norms[meets], discriminants[meets])
    # Places are numbered counterclockwise: the crossings are even, and the arcs between them odd.
    places = np.arange(2 * crossings.max(initial=0) + 2, dtype=np.int32)
    rises, falls = np.full((2, len(norms)), -1, dtype=np.int32)
    rises[meets], falls[meets] = 2 * crossings
    at_the_end = np.where(rises == falls, at_centre, np.sign(rises - falls)).astype(np.int8)
    step = max(1, _SIGNS_PER_BATCH // len(norms))
    for batch in np.split(places[:, None], range(step, len(places), step)):
        check_time()
        is_flipped = (batch > rises) ^ (batch > falls)
        yield at_the_end * (1 - 2 * is_flipped.view(np.int8)) * ((batch != rises) & (batch != falls))


def _crossings(circle: SphereWithFunctions, norms: Integers, discriminants: Integers) -> Integers:
    """For each function, the ranks counterclockwise of the places where it turns positive, and negative again."""
    (p, q), (u, v, w) = circle.weights, circle.functions.T
    ways, diameter = np.array([[1], [-1]], dtype=object), 2 * math.isqrt(circle.size) + 2
    is_below = _rounded_down(-p * v * w, -ways * u, discriminants) < 0
    # Times their two norms, the difference of two values of s is an algebraic integer. It has at most three
    # conjugates, which are such differences too. So at the second scale, values that round alike are equal.
    for scale in (_FIRST_SCALE, magnitude(norms) ** 8 * diameter**3):
        s = _rounded_down(-q * scale * u * w, ways * scale * v, discriminants) // norms
        places, ranks = np.unique(np.where(is_below, s + 2 * diameter * scale, -s).ravel(), return_inverse=True)
        if len(places) == s.size:
            break
    return ranks.reshape(2, -1)


def _rounded_down(whole: Integers, factor: Integers, square: Integers) -> Integers:
    """whole + factor·√square, rounded down."""
    under_root = factor * factor * square
    root = _isqrt(under_root)
    rounded: Integers = whole + np.where(factor < 0, -root - (root * root != under_root), root)
    return rounded
