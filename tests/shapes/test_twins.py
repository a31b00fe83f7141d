"""Speed and proofs belong to a formula's shape, however it is named or spelt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelled_points import out_of_time_after
from typed_formulas import point_sets

import shatterkit as sk
from shatterkit.classes.catalog import CATALOG
from shatterkit.formulas.normal_form import normal_form
from shatterkit.proofs.prover import Prover
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.testing import check_class

WITH_FORMULAS = [name for name in CATALOG if (each := sk.as_class(name)).formula_in(each.dimension or 2)]
VARIANTS = ["intervals(k=3)", "squares(d=4)", "stumps(d=5)", "signed(discs)", "union(rectangles, squares)"]
SHORTCUTS = ["realize", "blocks", "quick_count", "missing", "vc_bound", "growth_bound", "definition", "route"]


def plan_of(hypotheses):
    hypotheses = sk.as_class(hypotheses)
    return str(hypotheses.route(hypotheses.dimension or 2))


@pytest.mark.parametrize("name", [*WITH_FORMULAS, *VARIANTS])
def test_a_catalog_formula_and_its_typed_twin_get_the_same_plan(name):
    named = sk.as_class(name)
    assert plan_of(named.formula_in(named.dimension or 2).text) == plan_of(named)


@pytest.mark.parametrize("name", WITH_FORMULAS)
def test_no_class_with_a_formula_has_a_route_or_a_bound_of_its_own(name):
    assert [each for each in SHORTCUTS if getattr(CATALOG[name], each) is not getattr(sk.HypothesisClass, each)] == []


RESPELT = [
    ("intervals(k=2)", "a <= x <= b or c <= x <= e"),
    ("intervals(k=2)", "abs(x - a) <= r or p < 2*x < p + w"),
    ("intervals(k=2)", "union(intervals, intervals)"),
    ("complement(intervals(k=2))", "(x < a or x > b) and not c <= x <= e"),
    ("intervals", "abs(x - a) <= r"),
    ("rectangles", "abs(x - a) <= r and abs(y - b) <= s"),
    ("squares", "max(abs(x-a), abs(y-b)) <= r"),
    ("squares", "abs(x-a) < r and abs(y-b) < r where r > 0"),
    ("squares(d=3)", "max(abs(x-a), abs(y-b), abs(z-c)) <= r where r >= 0"),
    ("stumps", "either(x >= a, x < a, y >= b, y < b)"),
]


@pytest.mark.parametrize(("name", "typed"), RESPELT)
def test_another_spelling_gets_the_same_plan_and_answers(name, typed):
    points = f"random(12, d={sk.as_class(typed).dimension or 1})"
    assert plan_of(typed) == plan_of(name)
    assert sk.dichotomies(typed, points) == sk.dichotomies(name, points)


@pytest.mark.parametrize(
    "formula",
    [
        "abs(x-a) + abs(y-b) <= r",
        "a < 2*x <= a + 3*s and b <= y + x < b + s",
        "not max(abs(x-a), abs(y-b)) < r where r >= 0",
        "a <= x <= a + s and a <= y <= a + s",
        "a <= x <= a + s and b <= y <= b + s where s <= 1",
        "a - b <= x and y < a + b and x + y <= c - a",
        "a < x + y < b or c <= -x - y <= e or abs(x + y - p) < r",
        "a*abs(x) + b*max(x, y, 1) >= c*abs(abs(y) - 1)",
    ],
)
@settings(max_examples=settings.default.max_examples // 4)
@given(point_sets(max_size=5))
def test_shapes_in_disguise_keep_every_contract(formula, points):
    assert check_class(formula, [points]) is None


@given(point_sets(dimension=1, max_size=8), st.integers(2, 3))
def test_unions_of_intervals_against_the_solver(points, k):
    hypotheses = sk.as_class(f"intervals(k={k})")
    assert sk.dichotomies(hypotheses, points) == BySolver(normal_form(hypotheses.formula_in(1))).family(points)


def relus(count):
    return " + ".join(f"v{i}*max(0, a{i}*x + b{i})" for i in range(count)) + " + c >= 0"


def test_pieces_stay_whole():
    assert len(list(normal_form(sk.as_class(relus(40)).formula_in(1)).body.atoms())) == 1
    assert sk.realize(relus(14), [1, 2, 3], "+-+")
    prover = Prover(normal_form(sk.as_class(relus(14)).formula_in(1)))
    prover.count_out()
    assert prover.known().bound < 400
    assert sk.count(" + ".join(f"abs(x - a{i})" for i in range(20)) + " <= 1", [0, 1]) == 3


def test_fixed_pieces_are_features():
    hinges = " + ".join(f"v{i}*max(0, x - {i})" for i in range(20)) + " >= 0"
    assert plan_of(hinges) == plan_of("affine")
    assert sk.vc_dimension(hinges, range(1, 25)).lower == 20


def test_theorems_bound_a_search_on_given_points(tmp_path):
    with out_of_time_after(1, "dichotomies"):
        result = sk.vc_dimension("union(discs, discs)", "random(200)")
    sk.write_certificate(result, tmp_path / "bounds.json")
    assert result.upper <= 21 and "At most" in str(result) and sk.verify(tmp_path / "bounds.json")
    assert type(result) is type(sk.vc_dimension("discs"))


def test_a_combination_is_not_limited_by_the_length_of_its_text():
    assert len(sk.as_class("stumps").formula_in(2000).text) > 100_000


def test_an_irrational_parameter_beside_a_class_with_no_formula():
    result = sk.realize("intersection(convex-sets, x == r^2)", [2], "+")
    assert "root" in str(result) and result.to_json()["realizable"]
    assert sk.listing("union(sine, x == r^2)", [2, 3], witnesses=True).count == 4
