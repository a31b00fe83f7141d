"""The numbers that bounds are stated in, and the values that each may take."""

from collections.abc import Callable
from fractions import Fraction

from shatterkit.errors import InputError, LimitError, argument, placed_at
from shatterkit.points.numbers import as_number
from shatterkit.records import record
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import quoted

LARGEST = 10**100


@record
class BoundQuantity:
    meaning: str
    allowed: str
    """What `allows` asks for, in words."""
    allows: Callable[[Fraction], bool]
    default: str | None = None


def _whole(meaning: str, least: int) -> BoundQuantity:
    return BoundQuantity(meaning, f"a whole number from {least}", lambda x: x.denominator == 1 and x >= least)


def _positive(meaning: str, default: str | None = None) -> BoundQuantity:
    return BoundQuantity(meaning, "positive", lambda x: x > 0, default)


QUANTITIES = {
    "n": _whole("the sample size", 0),
    "deviation": _positive("how far off the estimate may be"),
    "failure": BoundQuantity(
        "the chance that the bound fails",
        "above 0 and under 1/2 (for 95% confidence write 0.05)",
        lambda x: 0 < 2 * x < 1,
        "0.05",
    ),
    "vc": _whole("the VC dimension", 0),
    "size": _whole("the number of hypotheses, such as 100 or 3^10", 1),
    "dimension": _whole("the number of weights: d for linear, d+1 for affine", 1),
    "complexity": BoundQuantity("the Rademacher complexity of the losses", "at least 0", lambda x: x >= 0),
    "width": _positive("the width of the range of the loss", "1"),
    "risk": BoundQuantity("the classifier's true risk", "between 0 and 1", lambda x: 0 < x < 1, "1/2"),
    "radius": _positive("a bound on |x|, or on sqrt(k(x,x))"),
    "norm": _positive("a bound on |w|, fixed before the sample is seen", "1"),
    "kernel_mean": _positive("the expectation of k(x,x)"),
}


def read_quantity(name: str, value: object) -> Fraction:
    """An exact number, or a power of whole numbers.

    >>> int(read_quantity("size", "3^10")), int(read_quantity("size", "2^2^3"))
    (59049, 256)
    """
    with placed_at(argument(name)):
        number = _exact(value)
    if isinstance(value, bool) or not QUANTITIES[name].allows(number):
        raise InputError(f"{argument(name)} must be {QUANTITIES[name].allowed}, not {quoted(value)}")
    if name != "size" and number > LARGEST:
        raise LimitError(f"{argument(name)} is past the limit of 10^100")
    return number


def _exact(value: object) -> Fraction:
    if type(value) is int:
        return Fraction(value)  # A class's size may have more digits than `as_number` allows.
    if isinstance(value, str) and not looks_numeric(value):
        from shatterkit.learning.bounds.typed_powers import read_power  # Loading the parser would slow every bound.

        return read_power(value)
    return as_number(value)
