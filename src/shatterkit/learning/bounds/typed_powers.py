"""Quantities that are typed as powers, such as `3^10`."""

import unicodedata
from contextlib import suppress
from fractions import Fraction

from shatterkit.errors import InputError, LimitError
from shatterkit.points.numbers import as_number
from shatterkit.syntax.dialects import QUANTITY
from shatterkit.syntax.nodes import Node, Power
from shatterkit.syntax.parser import parse
from shatterkit.syntax.spans import GrammarError
from shatterkit.wording import quoted

MAX_POWER_BITS = 2**21
MAX_DIVISOR_BITS = 4096


def read_power(text: str) -> Fraction:
    """Text that is no power is read, or refused, as any other number is."""
    with suppress(GrammarError):
        if isinstance(tree := parse(text, QUANTITY), Power):
            return _power(tree)
    return as_number(text)


def _power(node: Node) -> Fraction:
    if not isinstance(node, Power):
        return as_number(unicodedata.normalize("NFKC", node.span.text).strip("()"))
    base, exponent = _power(node.base), _power(node.exponent)
    if base.denominator != 1 or exponent.denominator != 1 or base < 1:
        raise InputError(f"{quoted(node.span.source)} is not a power of whole numbers, such as 3^10")
    if abs(exponent) * (base.numerator - 1).bit_length() > (MAX_POWER_BITS if exponent > 0 else MAX_DIVISOR_BITS):
        raise LimitError(f"{quoted(node.span.source)} has too many digits")
    return base**exponent.numerator
