"""What each operator and function of a claim does to numbers. An irrational one is enclosed between two fractions."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import TypeVar

from shatterkit.errors import InputError, LimitError
from shatterkit.exact.binomial_sums import cover_bound, sauer_bound
from shatterkit.learning.bounds.interval import Interval

MAX_BITS = 100_000
MAX_TERMS = 2_000
_PRECISION = 128
"""Bits."""

RealNumber = Fraction | Interval

Evaluated = TypeVar("Evaluated")
Arithmetic = Mapping[str, Callable[..., Evaluated]]
"""What each operator and function does to one type of value. "number" makes such a value from a fraction."""


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def ends(number: RealNumber) -> tuple[Fraction, Fraction]:
    return (number.low, number.high) if isinstance(number, Interval) else (number, number)


def whole(value: RealNumber) -> int:
    if isinstance(value, Interval) or value.denominator != 1:
        raise InputError("the limits of a sum, and the arguments of comb, sauer, cover and !, must be whole numbers")
    return value.numerator


def whole_power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) * bit_length(base) > MAX_BITS:
        raise LimitError("a power has too many digits")
    return base ** whole(exponent)


def _power(base: Fraction, exponent: Fraction) -> RealNumber:
    if exponent.denominator == 1:
        return whole_power(base, exponent)
    if exponent.denominator == 2:
        return _sqrt(whole_power(base, 2 * exponent))
    return _exp(_ln(base) * exponent)


def _sqrt(value: Fraction) -> Interval:
    if value < 0:
        raise InputError("the answer takes the root of a negative number")
    return Interval.of(value, _PRECISION).sqrt()


def _ln(value: Fraction) -> Interval:
    if value <= 0:
        raise InputError("the answer takes the logarithm of a number that is not positive")
    return Interval.of(value, _PRECISION).ln()


def _exp(power: RealNumber) -> Interval:
    low, high = ends(power)
    if max(-low, high) > MAX_TERMS:
        raise LimitError("a power has too many digits")
    return Interval(low, high, _PRECISION).exp()


def _logarithm(base: int) -> Callable[[Fraction], RealNumber]:
    def logarithm(value: Fraction) -> RealNumber:
        near = _ln(value) / _ln(Fraction(base))
        power = round(near.low)
        return Fraction(power) if Fraction(base) ** power == value else near

    return logarithm


def _counting(function: Callable[[int, int], int]) -> Callable[[RealNumber, RealNumber], Fraction]:
    def checked(top: RealNumber, chosen: RealNumber) -> Fraction:
        n, k = whole(top), whole(chosen)
        terms = min(n, k)
        if terms > MAX_TERMS or terms * n.bit_length() > MAX_BITS:
            raise LimitError("a binomial coefficient or a factorial has too many digits")
        return Fraction(function(n, k) if terms >= 0 else 0)

    return checked


def _factorial(value: RealNumber) -> Fraction:
    if whole(value) < 0:
        raise InputError("the answer takes the factorial of a negative number")
    return _counting(math.perm)(value, value)


def _monotone(function: Callable[..., RealNumber]) -> Callable[..., RealNumber]:
    """Extend a function of fractions that, away from 0, takes its extremes at the ends of each argument's range."""

    def extended(*arguments: RealNumber) -> RealNumber:
        if any(isinstance(each, Interval) and each.low <= 0 <= each.high for each in arguments):
            raise LimitError("a part of the answer is too near to 0 to tell its sign")
        values = [end for corner in product(*({*ends(each)} for each in arguments)) for end in ends(function(*corner))]
        low, high = min(values), max(values)
        if bit_length(high) > 2 * MAX_BITS:
            raise LimitError("the answer has too many digits")
        return low if low == high else Interval(low, high, _PRECISION)

    return extended


def _raised(base: RealNumber, exponent: RealNumber) -> RealNumber:
    if isinstance(exponent, Interval) and ends(base)[0] < 0:
        raise InputError("the answer raises a negative number to a power that is not whole")
    return _monotone(_power)(base, exponent)


_MONOTONE: Arithmetic[RealNumber] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": lambda dividend, divisor: Fraction(dividend // divisor),
    "floor": lambda value: Fraction(math.floor(value)),
    "ceil": lambda value: Fraction(math.ceil(value)),
    "abs": abs,
    "sqrt": _sqrt,
    "exp": _exp,
    "ln": _ln,
    "log2": _logarithm(2),
    "log10": _logarithm(10),
}
REAL_ARITHMETIC: Arithmetic[RealNumber] = {
    **{name: _monotone(function) for name, function in _MONOTONE.items()},
    "number": Fraction,
    "^": _raised,
    "comb": _counting(math.comb),
    "sauer": _counting(sauer_bound),
    "cover": _counting(cover_bound),
    "factorial": _factorial,
    "min": lambda *parts: reduce(_monotone(min), parts),
    "max": lambda *parts: reduce(_monotone(max), parts),
}
