"""Real numbers enclosed between fractions, so that no rounding decides a comparison."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import lru_cache

from shatterkit.errors import Undecided
from shatterkit.records import record

_PRECISIONS = (128, 512, 2048, 8192)


@record
class Interval:
    """Arithmetic is exact. Only `ln`, `exp` and `sqrt` widen an interval, by about 2^-bits.

    >>> third = Interval.of(Fraction(1, 9), bits=64).sqrt()
    >>> third.low == third.high == Fraction(1, 3)
    True
    """

    low: Fraction
    high: Fraction
    bits: int

    @classmethod
    def of(cls, value: Fraction | int, bits: int) -> Interval:
        return cls(Fraction(value), Fraction(value), bits)

    def like(self, value: IntervalLike) -> Interval:
        return value if isinstance(value, Interval) else Interval.of(value, self.bits)

    def __add__(self, other: IntervalLike) -> Interval:
        other = self.like(other)
        return Interval(self.low + other.low, self.high + other.high, self.bits)

    def __mul__(self, other: IntervalLike) -> Interval:
        other = self.like(other)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(corners), max(corners), self.bits)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: IntervalLike) -> Interval:
        return self + -1 * other

    def __truediv__(self, positive: IntervalLike) -> Interval:
        divisor = self.like(positive)
        return self * Interval(1 / divisor.high, 1 / divisor.low, self.bits)

    def __rtruediv__(self, dividend: IntervalLike) -> Interval:
        return self.like(dividend) / self

    @property
    def exact(self) -> Fraction | None:
        return self.low if self.low == self.high else None

    def positive_part(self) -> Interval:
        return Interval(max(self.low, Fraction(0)), max(self.high, Fraction(0)), self.bits)

    def sqrt(self) -> Interval:
        square = self.positive_part()
        return Interval(_sqrt(square.low, self.bits)[0], _sqrt(square.high, self.bits)[1], self.bits)

    def ln(self) -> Interval:
        return Interval(_ln(self.low, self.bits).low, _ln(self.high, self.bits).high, self.bits)

    def exp(self) -> Interval:
        """`decimal` rounds it to the nearest, whatever the context says."""
        if self.exact == 0:
            return self.like(1)
        down, up = (Context(prec=self.bits // 3, rounding=way) for way in (ROUND_FLOOR, ROUND_CEILING))
        low = down.next_minus(down.exp(down.divide(self.low.numerator, self.low.denominator)))
        high = up.next_plus(up.exp(up.divide(self.high.numerator, self.high.denominator)))
        return Interval(Fraction(low), Fraction(high), self.bits)


IntervalLike = Interval | Fraction | int


def is_at_most(enclose: Callable[[int], Interval], limit: Fraction) -> bool:
    """Compare a number with `limit`, asking `enclose` for more bits until the answer is certain."""
    for bits in _PRECISIONS:
        interval = enclose(bits)
        if interval.high <= limit or interval.low > limit:
            return interval.high <= limit
    raise Undecided(f"the bound and its target agree to {_PRECISIONS[-1]} bits")


def narrow(enclose: Callable[[int], Interval]) -> Interval:
    """An enclosure whose ends are as near to each other as a float can tell."""
    for bits in _PRECISIONS:
        interval = enclose(bits)
        if (interval.high - interval.low) * 2**64 <= abs(interval.high):
            break
    return interval


def _sqrt(value: Fraction, bits: int) -> tuple[Fraction, Fraction]:
    scale = value.denominator << bits
    square = int(value * scale * scale)
    below = math.isqrt(square)
    above = below if below * below == square else below + 1
    return Fraction(below, scale), Fraction(above, scale)


def _ln(value: Fraction, bits: int) -> Interval:
    """Through value = (m + r) · 2^shift with 0 ≤ r < 1, so that ln(m + r) exceeds ln m by under 1/m."""
    if value == 1:
        return Interval.of(0, bits)
    shift = value.numerator.bit_length() - value.denominator.bit_length() - bits
    m = (value.numerator << max(-shift, 0)) // (value.denominator << max(shift, 0))
    return _ln_integer(m, bits) + Interval(Fraction(0), Fraction(1, m), bits) + shift * _ln_integer(2, bits)


@lru_cache(maxsize=64)
def _ln_integer(value: int, bits: int) -> Interval:
    """`decimal` rounds logarithms correctly, so the true one lies between the result's neighbours."""
    context = Context(prec=bits // 3)
    nearest = context.ln(value)
    return Interval(Fraction(context.next_minus(nearest)), Fraction(context.next_plus(nearest)), bits)
