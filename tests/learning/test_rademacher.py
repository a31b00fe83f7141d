import json
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled_points import instances, out_of_time_after, plus_sets

import shatterkit as sk
from shatterkit.cli import run
from shatterkit.results import Status


def by_definition(vectors):
    n = len(vectors[0])
    signs = np.array(list(product((-1, 1), repeat=n)), dtype=object)
    return Fraction((signs @ np.array(vectors, dtype=object).T).max(axis=1).sum()) / (n * 2**n)


def mean_absolute_sum(n):
    """The complexity of the two constant classifiers."""
    return Fraction(sum(comb(n, k) * abs(n - 2 * k) for k in range(n + 1)), n * 2**n)


@pytest.mark.parametrize(
    ("hypotheses", "points", "value"),
    [
        ("thresholds", "0,2,3", "2/3"),
        ("thresholds", "0,2,2", "7/12"),
        ("affine", "cube(2)", "15/16"),
        ("a <= x <= b and c <= y <= d", "1,1; 2,2; 3,0; 4,2", "15/16"),
        ("c + 0*x >= 0", "1; 2; 3; 4", "3/8"),
        ("c + 0*x >= 0", "grid(24)", str(mean_absolute_sum(24))),
        ("x >= 2", "1,2,3", "0"),
        ("thresholds", "5", "1"),
    ],
)
def test_worked_values(hypotheses, points, value, capsys):
    assert run(["rademacher", hypotheses, points, "--json"]) == 0
    keys = json.loads(capsys.readouterr().out)
    assert (keys["value"], keys["exact"]) == (value, True)


def test_textbook_values_for_thresholds():
    assert sk.rademacher("thresholds", [0, 2, 3]).bounds["massart"] == pytest.approx(0.961351, abs=1e-6)
    assert sum(sk.rademacher("thresholds", draw).value for draw in product((0, 2, 3), repeat=3)) == 16
    losses = (1 - sk.dichotomies("thresholds", [0, 2, 3]).to_numpy()) // 2
    assert sk.rademacher(vectors=losses).value == Fraction(1, 3)


@given(instances(max_n=7))
def test_classes_match_the_definition_and_obey_the_bounds(scope):
    result = sk.rademacher(scope.hypotheses, scope.points)
    assert result.value == by_definition(np.where(plus_sets(scope), 1, -1).tolist())
    assert result.value <= result.bounds["massart"] <= result.bounds["growth"] <= result.bounds.get("vc", 0)


entries = st.sampled_from([0, 1, -1, 3, Fraction(1, 3), Fraction(-7, 10), 2**61, 10**30])
matrices = st.integers(1, 6).flatmap(lambda n: st.lists(st.tuples(*[entries] * n), min_size=1, max_size=6))


@given(matrices, st.sampled_from([1, 16, 1 << 17]))
def test_vectors_match_the_definition(vectors, cells):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shatterkit.learning.rademacher.exact_averages._CELLS", cells)
        result = sk.rademacher(vectors=vectors)
    assert result.exact and result.value == by_definition(vectors) <= result.bounds["massart"]
    low, high = sk.rademacher(vectors=vectors, draws=200, failure=1e-9).interval
    assert low <= result.value <= high


def test_a_finite_family():
    assert sk.rademacher(sk.Family.from_sets(["abcd", ""])).value == Fraction(3, 8)


def test_estimates_are_seeded_and_their_intervals_hold():
    results = [sk.rademacher("c + 0*x >= 0", range(40), seed=seed) for seed in (0, 0, 1, 2, 3)]
    assert results[0].value == results[1].value != results[2].value
    for result in results:
        low, high = result.interval
        assert not result.exact and low <= mean_absolute_sum(40) <= high <= low + 0.02
    assert "estimate" in str(results[0])


def test_a_class_and_its_matrix_give_the_same_estimate():
    rows = sk.dichotomies("rectangles", "random(26)").to_numpy()
    assert sk.rademacher(vectors=rows, draws=50).value == pytest.approx(
        sk.rademacher("rectangles", "random(26)", draws=50).value
    )


def test_running_out_of_time_gives_bounds():
    with out_of_time_after(2, "dichotomies"):
        result = sk.rademacher("rectangles", "random(12)")
    assert (result.status, result.value, result.exact) == (Status.UNDECIDED, None, False)
    assert result.interval[0] <= sk.rademacher("rectangles", "random(12)").value <= result.interval[1]
    with out_of_time_after(5, "draws"):
        result = sk.rademacher("thresholds", range(30))
    assert (result.status, result.draws) == (Status.UNDECIDED, 5) and "time ran out" in str(result)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["affine", "[]"], "at least one"),
        (["--vectors", "[]"], "at least one"),
        (["--vectors", "1e200,0; 0,1"], "scale"),
        (["affine", "--vectors", "1,2; 3,4"], "or else one of"),
        (["thresholds", "1", "--draws", "0"], "draws"),
        (["thresholds", "1", "--seed", "-1"], "seed"),
        (["thresholds", "1", "--failure", "0.95"], "below 1/2"),
    ],
)
def test_bad_input(arguments, cause, capsys):
    assert run(["rademacher", *arguments]) == 2
    assert cause in capsys.readouterr().err
