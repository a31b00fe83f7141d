import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterkit.errors import InputError, LimitError
from shatterkit.points.labels import as_labels, show_labels
from shatterkit.points.numbers import as_number


@given(st.from_regex(r"[-+]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,9})([eE][-+]?[0-9]{1,3})?", fullmatch=True))
def test_decimal_text_is_exact(text):
    assert as_number(text) == Fraction(Decimal(text))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_is_within_the_limits_however_it_is_written(value):
    assert as_number(value) == Fraction(repr(value))
    assert as_number(f"{Decimal(value):f}") == Fraction(value)


@pytest.mark.parametrize("value", ["1/10", " 1 / 10 ", np.float32(0.1), np.float64(0.1), Decimal("0.10")])
def test_one_tenth(value):
    assert as_number(value) == Fraction(1, 10)


@pytest.mark.parametrize(
    "value", ["", ".", "e5", "1_0", "1,5", "0x10", "1/0", "--1", "nan", "-Inf", math.inf, math.nan, None, 1j]
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError):
        as_number(value)


@pytest.mark.parametrize("text", ["1e999999999", "1e-999999999", "9" * 10**6], ids=["large", "small", "long"])
def test_limits(text):
    with pytest.raises(LimitError) as caught:
        as_number(text)
    assert len(str(caught.value)) < 100


@pytest.mark.parametrize(
    "source",
    [
        *("+-+", "+ − +", "+,-,+", "1,-1,1", "+1 -1 +1", "101", "[1, 0, 1]", "1.0,-1.0,1.0", "true,FALSE,True"),
        [1, -1, 1],
        np.array([1.0, 0.0, 1.0]),
        np.array([[True], [False], [True]]),
        ("+", "-", "+"),
    ],
)
def test_labels(source):
    assert show_labels(as_labels(source, 3)) == "+-+"


@pytest.mark.parametrize(("source", "n", "shown"), [("--", 2, "--"), ("-1", 1, "-"), ("", 0, ""), ([], 0, "")])
def test_short_labels(source, n, shown):
    assert show_labels(as_labels(source, n)) == shown


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("+-", "2 labels for 3 points"),
        ("1,2,1", "label 2 is '2'"),
        ("1,0,-1", "both 0 and -1"),
        ("1,,1", "label 2 is ''"),
        ([1, 0.5, 1], "label 2"),
        ({1, 0}, "flat sequence"),
        (np.eye(3), "flat sequence"),
    ],
)
def test_bad_labels(source, message):
    with pytest.raises(InputError, match=message):
        as_labels(source, 3)
