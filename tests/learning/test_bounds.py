import json
import math
import re
import subprocess
import sys
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterkit as sk
from shatterkit.cli import run
from shatterkit.learning.bounds.interval import Interval
from shatterkit.learning.bounds.named_bounds import BOUNDS

USUAL = {"vc": 3, "size": 100, "complexity": 0.1, "radius": 1, "kernel_mean": 1}
TAILS = [name for name, bound in BOUNDS.items() if not bound.is_count and not bound.is_lower]


def usual(name):
    return {key: value for key, value in USUAL.items() if key in BOUNDS[name].needs}


# The excess bounds are printed at confidence 1 - 2 * 0.05.
@pytest.mark.parametrize(
    ("name", "asked", "value"),
    [
        ("chebyshev", {"deviation": 0.02}, 0.0625),
        ("hoeffding", {}, 0.0135810),
        ("mcdiarmid", {"deviation": 0.02}, 3.35463e-4),
        ("mcdiarmid", {}, 0.0122387),
        ("finite", {}, 0.0203642),
        ("finite-one-sided", {}, 0.0194947),
        ("finite-excess", {"failure": 0.1}, 0.0317335),
        ("vc", {}, 0.322045),
        ("vc", {"deviation": 0.35}, 1.41018e-4),
        ("vc-excess", {}, 0.644091),
        ("vc-excess", {"deviation": 0.7}, 1.41018e-4),
        ("vc-training", {}, 0.966136),
        ("vc-sauer", {"deviation": 0.35}, 3.15939e-5),
        ("vc-short", {}, 0.159291),
        ("vc-polynomial", {}, 0.323513),
        ("vc-doubled", {"deviation": 0.35}, 7.50459e-54),
        ("glivenko-cantelli", {"deviation": 0.35}, 1.89582e-12),
        ("rademacher", {}, 0.212239),
        ("rademacher-empirical", {}, 0.240743),
        ("rademacher-two-sided", {}, 0.213581),
        ("rademacher-empirical-two-sided", {}, 0.244406),
        ("rademacher-excess", {"failure": 0.1}, 0.224477),
        ("rademacher-estimate", {}, 0.0135810),
        ("vc-massart", {}, 0.0861781),
        ("vc-massart-excess", {"failure": 0.1}, 0.0984169),
        ("vc-one-sided", {}, 0.149891),
        ("vc-two-sided", {}, 0.150353),
        ("margin", {}, 0.0444775),
        ("margin-kernel", {}, 0.0322387),
    ],
)
def test_worked_values(name, asked, value):
    found = sk.bound(name, n=10_000, **usual(name), **asked)
    assert (float(f"{found.value:.6g}"), found.vacuous) == (value, False)


@pytest.mark.parametrize(
    ("name", "asked", "n"),
    [
        ("vc", {"vc": 20}, 3_404_447),
        ("finite", {"size": 100}, 1659),
        ("finite", {"size": 100, "failure": 0.03}, 1761),
        ("finite", {"size": 1, "deviation": 0.99}, 2),
        ("vc-lfd", {"vc": 10}, 452_957),
        ("pac-finite", {"size": "3^10", "deviation": 0.1}, 140),
        ("pac-vc", {"vc": 4, "deviation": 0.1}, 2461),
        ("pac-lower", {"vc": 33, "deviation": 0.01}, 100),
        ("pac-lower", {"vc": 34, "deviation": 0.01}, 104),
        ("epsilon-net", {"vc": 3, "deviation": 0.1}, math.ceil(80 * (6 * math.log(160 * math.e) + math.log(40)))),
        ("chebyshev", {"risk": "1/3", "deviation": "1/30", "failure": "1/5"}, 1000),  # An exact tie.
    ],
)
def test_sample_sizes(name, asked, n):
    assert sk.sample_size(name, **{"deviation": 0.05, "failure": 0.05} | asked).n == n


def test_counts():
    assert sk.bound("sauer", n=10, vc=3).value == 176
    assert sk.bound("sauer", n=3, vc=3).vacuous
    assert sk.bound("cover", n=4, dimension=2).value == 8
    assert sk.bound("cover", n=9, dimension=3).value == sk.count("affine", "moment(9)")


@pytest.mark.parametrize("name", TAILS)
def test_the_printed_formula_is_the_one_computed(name):
    values = {"n": 777, "failure": 0.02, "vc": 5, "size": 9, "complexity": 0.03, "width": 3, "risk": 0.2}
    values |= {"radius": 2, "norm": 1.5, "kernel_mean": 7}
    growth = {"G": 5 * math.log(math.e * 777 / 5), "S": sum(math.comb(777, i) for i in range(6))}
    text = re.sub(r"(?<!log)(\d)([nG(])", r"\1*\2", BOUNDS[name].formula.split(", ")[0]).replace("^", "**")
    found = sk.bound(name, **{key: values[key] for key in ("n", "failure", *BOUNDS[name].needs)})
    functions = {"sqrt": math.sqrt, "ln": math.log, "log2": math.log2, "e": math.e}
    stated = eval(text, functions | values | growth | {"deviation": found.value})
    assert stated == pytest.approx(777 if BOUNDS[name].is_stated_for_n else found.value, rel=1e-12)


def test_the_implicit_bounds_solve_their_equations():
    n, log = 10_000, math.log
    parrondo, devroye = (sk.bound(name, n=n, vc=50).value for name in ("vc-parrondo", "vc-devroye"))
    assert n * parrondo**2 == pytest.approx(2 * parrondo + log(6 * 20 * (2 * n) ** 50))
    assert 2 * n * devroye**2 == pytest.approx(4 * devroye * (1 + devroye) + log(4 * 20 * n**100))


def test_only_a_typed_power_limits_a_size():
    assert sk.bound("finite", size=2**2**21, n=10**9).value == sk.bound("finite", size="2^2^21", n=10**9).value
    larger = sk.bound("finite", size=2**2**23, n=10**9)
    assert larger.value == pytest.approx(math.sqrt((2**23 * math.log(2) + math.log(40)) / 2e9))
    assert larger.given["size"] == "2^8388608"
    with pytest.raises(sk.LimitError):
        sk.bound("finite", size="2^2^23", n=9)


@pytest.mark.parametrize("name", TAILS)
def test_the_three_directions_agree_and_the_bound_holds_for_good(name):
    n = sk.sample_size(name, deviation=0.3, failure=0.01, **usual(name)).n
    sizes = sorted({*range(3, 12), n - 1, n, n + 1, 10 * n})
    deviations = [sk.bound(name, n=size, failure=0.01, **usual(name)).value for size in sizes]
    failures = [sk.bound(name, n=size, deviation=0.3, **usual(name)).value for size in sizes]
    assert deviations == sorted(deviations, reverse=True)
    assert [d <= 0.3 for d in deviations] == [f <= 0.01 for f in failures] == [size >= n for size in sizes]


def test_no_rounding_decides_a_sample_size():
    context = Context(prec=80)
    edge = context.sqrt(context.divide(context.ln(40), 2000))
    sizes = [sk.sample_size("hoeffding", deviation=context.add(edge, Decimal(e))).n for e in ("1e-70", "-1e-70")]
    assert sizes == [1000, 1001]
    assert sk.sample_size("hoeffding", deviation="1e-20").n == math.ceil(Fraction(context.ln(40)) * 10**40 / 2)


@given(st.fractions(min_value=Fraction(1, 10**40), max_value=10**60))
def test_intervals_enclose(value):
    context = Context(prec=120)
    log = Fraction(context.ln(value.numerator)) - Fraction(context.ln(value.denominator))
    found, root = Interval.of(value, 64).ln(), Interval.of(value, 64).sqrt()
    assert found.low <= log <= found.high < found.low + Fraction(1, 2**50)
    assert root.low**2 <= value <= root.high**2


@pytest.mark.parametrize("name", TAILS)
@pytest.mark.parametrize("asked", [{"failure": 0.05}, {"deviation": 0.7}])
def test_a_printed_bound_is_not_below_the_bound(name, asked):
    found = sk.bound(name, n=10_000, **usual(name), **asked)
    printed = float(str(found).split()[3])
    assert found.value <= printed <= found.value * (1 + 1e-5)


def test_a_rational_bound_is_exact():
    tenth, third = sk.bound("chebyshev", n=250, deviation=0.1), sk.bound("chebyshev", n=45)
    assert (tenth.exact, tenth.value, str(tenth).split()[3]) == (Fraction(1, 10), 0.1, "0.1")
    assert third.exact == Fraction(1, 3) < third.value


def test_errors_in_python_name_arguments():
    with pytest.raises(sk.InputError, match="needs vc or hypotheses"):
        sk.bound("vc", n=9)


def test_extremes():
    assert sk.bound("chebyshev", n=1, failure="1e-999").value == math.inf
    assert sk.bound("vc", n=10, vc=3).vacuous
    assert sk.bound("vc", n=10**6, vc=10**5, deviation=0.01).value == math.inf
    assert 0 < sk.bound("hoeffding", n=10**30, deviation=0.5).value < 1e-300
    assert sk.sample_size("pac-finite", size="2^2^20", deviation=1).n == math.ceil(2**20 * math.log(2) + math.log(20))
    assert sk.bound("vc-lfd", n=10**15, vc=10**9).value == pytest.approx(math.sqrt(8e-6 * math.log(2e15)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bound hoefding --n 9", "did you mean 'hoeffding'"),
        ("bound hoeffding --n 9 --failure 0.95", "for 95% confidence write 0.05"),
        ("bound hoeffding --n 9 --failure 0.5", "under 1/2"),
        ("bound hoeffding --n 9 --failure 0.1 --deviation 0.1", "not both"),
        ("bound hoeffding --n 0", "at least 1"),
        ("bound hoeffding --n 2.5", "whole number"),
        ("bound hoeffding --n 9 --vc 2", "does not use --vc"),
        ("bound vc --n 9", "needs --vc or --class"),
        ("bound vc --n 1 --vc 2", "1 <= vc <= n"),
        ("bound vc --n 9 --vc 0", "at least 1"),
        ("bound vc --n 9 --vc 2 --class intervals", "takes the place of --vc"),
        ("bound vc --n 9 --class sine", "infinite"),
        ("bound vc --n 9 --class rectangles(d)", "needs one value for d"),
        ("bound finite --n 9 --class intervals", "no known finite size"),
        ("bound finite --n 9 --size 4 --class parities", "takes the place of --vc or --size"),
        ("bound finite --n 9 --size 9^9^9", "too many digits"),
        ("bound sauer --n 1e12 --vc 1e9", "too long"),
        ("bound pac-lower --vc 3 --n 9", "ask for its sample size"),
        ("sample-size pac-lower --vc 3 --deviation 0.2", "deviation <= 1/8"),
        ("sample-size epsilon-net --vc 3 --deviation 0.2 --failure 0.3", "failure < 1/4"),
        ("bound vc-devroye --vc 3 --n 2", "at least 3"),
        ("sample-size sauer --vc 2 --deviation 0.1", "no sample size"),
        ("sample-size hoeffding --deviation 5", "write --deviation 0.05"),
        ("sample-size hoeffding --deviation nan", "not a finite number"),
        ("sample-size hoeffding --deviation 1e-999", "past the limit"),
        ("sample-size rademacher --complexity 0.1 --deviation 0.2", "no sample is large enough"),
    ],
)
def test_input_outside_the_conditions_is_refused(arguments, message, capsys):
    assert run(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_class_has_its_dimension_proved_first(capsys):
    assert run(["bound", "sauer", "--class", "affine", "--n", "10", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == 176


def test_the_command_does_not_import_numpy():
    script = "import sys, shatterkit.cli as c; c.run('bound vc --vc 3 --n 99'.split()); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("False\n")


def test_the_manual_has_every_formula():
    page = (Path(__file__).parents[2] / "docs" / "bounds.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `([\w-]+)` \| .* \| `(.*)` \|", page, re.MULTILINE))
    assert rows == {name: bound.formula.split(", G =")[0] for name, bound in BOUNDS.items()}


@pytest.mark.parametrize(
    ("name", "size"),
    [("conjunctions(d=10)", 3**10 + 1), ("x >= a where a in 0..9", 10), ("dnf(terms=2, d=3)", 28**2)],
)
def test_a_finite_class_gives_its_size_to_a_bound(name, size):
    expected = sk.sample_size("pac-finite", size=size, deviation=0.1).n
    assert sk.sample_size("pac-finite", hypotheses=name, deviation=0.1).n == expected
