"""Every fast route against the solver alone, or against a few lines of brute force."""

import json
import sys
from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typed_formulas import formulas_in_book_notation, linear_formulas, point_sets

import shatterkit as sk
from shatterkit.cli import run
from shatterkit.families import streaming
from shatterkit.formulas.expansion import expanded
from shatterkit.formulas.normal_form import normal_form
from shatterkit.questions.scopes import on_points
from shatterkit.routes.boxes.cube_matching import CubeMatching
from shatterkit.routes.boxes.rectangle_count import count_rectangles
from shatterkit.routes.count_forecast import forecast_count
from shatterkit.routes.general import parameter_cells
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.half_spaces import HalfSpaces
from shatterkit.routes.planner import plan
from shatterkit.routes.route import Route
from shatterkit.solvers.smtlib import Algebraic
from shatterkit.testing import check_class


def by_solver(name, points):
    return BySolver(normal_form(sk.as_class(name).formula_in(points.dimension))).family(points)


def text(labels):
    return "".join("+" if label else "-" for label in labels)


@settings(max_examples=3 * settings.default.max_examples)
@given(linear_formulas, point_sets(max_size=4))
def test_random_formulas_keep_every_contract(formula, points):
    assert check_class(formula, [points]) is None


@given(formulas_in_book_notation, point_sets(max_size=3))
def test_book_notation_keeps_every_contract_and_lists_what_the_solver_does(formula, points):
    assert check_class(formula, [points]) is None
    assert sk.count(formula, points) == len(by_solver(formula, points))


@given(linear_formulas, point_sets(min_size=1, max_size=5))
def test_the_arrangement_lists_what_the_solver_does(formula, points):
    form = expanded(normal_form(sk.as_class(formula).formula_in(2)))
    if form.body.parameters:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(parameter_cells, "_FEW_POINTS", 0)
            patch.setattr(parameter_cells, "_CELLS_PER_DICHOTOMY", 300)
            assert parameter_cells.ParameterCells(form).family(points) == by_solver(formula, points)


@pytest.mark.parametrize(
    "formula",
    [
        "(x-a)^2 <= r^2",
        "(x-a)^2 > r where r >= 0",
        "(x-a)^2 < 2*r^2 where r > 0",
        "x^2 <= r^2",
        "x^2 + 1 <= r^2",
        "x^2 - 1 <= r^2",
        "(x-a)^2 + c >= 0",
        "(x-a)^2 <= r^2 where r >= 1",
        "a^2 <= x^2 <= b^2",
        "a*b*x >= 1",
    ],
)
@settings(max_examples=settings.default.max_examples // 8)
@given(point_sets(dimension=1, max_size=3))
def test_polynomial_parameters_keep_every_contract(formula, points):
    assert check_class(formula, [points]) is None


@pytest.mark.parametrize(
    "formula",
    [
        "a <= x <= b and c < y <= e where a < b and c != e",
        "a < x < b and y >= c where a <= b",
        "b >= 3*x and x/2 >= a and y > c where 6*a < b",
        "|x - a|/p <= 1 or |y - b| > q where q > 0",
        "a <= x + y <= a + w or b <= x + y < c where w > 0 and b < c",
        "a < y < b or c <= 2*y < e where a < b < c < e",
        "not (a <= x - y <= b or e >= x - y > c) where a <= b <= c <= e",
        "a <= y <= b or c <= y <= e where c < e < a < b",
        "a <= y <= b or c <= y <= e where a < c < b < e",
        "a <= y <= b where a > b",
        "a <= y <= b where a >= b",
        "a <= y <= b where a + 1 < b",
    ],
)
@settings(max_examples=settings.default.max_examples // 8)
@given(point_sets(max_size=4))
def test_boxes_whose_widths_are_constrained_list_what_the_solver_does(formula, points):
    assert check_class(formula, [points]) is None
    assert sk.count(formula, points) == len(by_solver(formula, points))


@pytest.mark.parametrize("formula", ["a <= x <= b where a < b", "|x - a| <= p where p >= 0", "|x - a|/p <= 1"])
def test_intervals_as_the_books_constrain_them_are_swept(formula):
    assert "sweeping" in str(sk.as_class(formula).route(1))
    assert sk.count(formula, "grid(200)") == 200 * 201 // 2 + 1


def test_intervals_in_rising_order_are_any_intervals():
    assert (
        sk.count("a <= x <= b or c <= x <= e where a < b < c < e", "grid(200)") == sk.bound("sauer", n=200, vc=4).value
    )


def boxes(points):
    rows = list(points)
    sides = [combinations_with_replacement(sorted(set(axis)), 2) for axis in zip(*rows, strict=True)]
    inside = {
        text(all(low <= x <= high for x, (low, high) in zip(row, box, strict=True)) for row in rows)
        for box in product(*sides)
    }
    return inside | {"-" * len(rows)}


@given(st.integers(1, 3).flatmap(lambda d: point_sets(d, max_size=7)))
def test_boxes_against_brute_force(points):
    assert set(sk.dichotomies("rectangles", points)) == boxes(points)
    assert sk.count("rectangles", points) == len(boxes(points))


@given(point_sets(min_size=1, max_size=12))
def test_the_rectangle_count_against_brute_force(points):
    x, y = (np.unique(column, return_inverse=True)[1] for column in points.numerators.T)
    assert count_rectangles(x, y) == len(boxes(points))


def test_rectangles_count_what_they_list_past_one_word():
    points = np.random.default_rng(0).integers(0, 25, (130, 2))
    assert sk.count("rectangles", points) == len(sk.dichotomies("rectangles", points))


@given(st.integers(1, 3).flatmap(lambda d: point_sets(d, max_size=8)))
def test_squares_against_the_solver(points):
    assert sk.dichotomies("squares", points) == by_solver("squares", points)


def test_squares_against_their_typed_twin_past_one_word():
    assert sk.dichotomies("squares", "grid(9,8)") == sk.dichotomies("a <= x <= a+s and b <= y <= b+s", "grid(9,8)")


@given(point_sets(dimension=1, max_size=9), st.integers(1, 3))
def test_the_count_of_intervals_against_their_listing(points, k):
    assert sk.count(f"intervals(k={k})", points) == len(sk.dichotomies(f"intervals(k={k})", points))


@given(st.lists(st.integers(-6, 6), max_size=5), st.sampled_from([1, 7]))
def test_sine_against_a_fine_sweep(multiples, denominator):
    steps = 120  # Twice the least common multiple of 1 to 6, so every breakpoint and every gap is met.
    expected = {text(0 < k * m % (2 * steps) < steps for m in multiples) for k in range(2 * steps)}
    assert set(sk.dichotomies("sine", [Fraction(m, denominator) for m in multiples])) == expected


@given(st.lists(st.tuples(*[st.integers(0, 1)] * 3), min_size=1, max_size=8))
def test_boolean_classes_against_their_definitions(rows):
    rules = {
        "parities": [lambda x, s=s: np.dot(x, s) % 2 for s in product((0, 1), repeat=3)],
        "symmetric": [lambda x, s=s: s[sum(x)] for s in product((0, 1), repeat=4)],
        "conjunctions": [
            lambda x, s=s: all(bit in allowed for bit, allowed in zip(x, s, strict=True))
            for s in product([(), (0,), (1,), (0, 1)], repeat=3)
        ],
    }
    for name, hypotheses in rules.items():
        assert set(sk.dichotomies(name, rows)) == {text(map(rule, rows)) for rule in hypotheses}


@pytest.mark.parametrize("formula", ["(x-a)*(y-b) >= 0", "(a*x + b)^2 < 1", "a*(x-b)^2*(y-c) > 0", "(x-a)*(y-a) == 0"])
@settings(max_examples=settings.default.max_examples // 8)
@given(point_sets(max_size=4))
def test_a_product_of_linear_factors_is_listed_by_their_signs(formula, points):
    route = BySolver(normal_form(sk.as_class(formula).formula_in(2)))
    assert route.family(points) == sk.Family(Route.blocks(route, points), len(points))


@pytest.mark.parametrize("where", ["a == b and c == 1", "a == b and c > 0"])
def test_an_equation_that_leaves_one_labelling(where):
    assert list(sk.dichotomies(f"a*x >= b*x or a*y > b*y + c where {where}", "random(14)")) == ["+" * 14]


def test_the_solver_finds_a_witness_among_many_points():
    x = np.arange(2000)
    labels = ((x > 100) & (x < 700)) | (x > 1500)
    assert sk.realize("intervals(k=2)", x, labels)
    labels[1000] = True
    assert len(sk.realize("intervals(k=2)", x, labels).conflict.indices) == 5


def test_a_typed_ellipse_gives_what_the_catalog_does():
    typed = "a*(x-p)^2 + 2*b*(x-p)*(y-q) + c*(y-q)^2 <= 1 where a > 0 and a*c > b^2"
    assert sk.dichotomies(typed, "random(6, d=2)") == sk.dichotomies("ellipses", "random(6, d=2)")


def test_parameters_are_irrational_only_where_they_must_be():
    forced = sk.realize("x == r^2", [2], "+").parameters["r"]
    assert isinstance(forced, Algebraic)
    assert str(forced.polynomial) == "t^2 - 2"
    free = sk.realize("x*s == r^2 where s > 0", [2], "+").parameters
    assert 2 * free["s"] == free["r"] ** 2


@pytest.mark.parametrize("name", ["union(affine, affine, y >= a)", "squares", "xor(stumps, affine)", "signed(discs)"])
def test_a_listing_past_memory_goes_through_files(monkeypatch, tmp_path, name):
    expected = sorted(sk.dichotomies(name, "grid(3,3)"))
    monkeypatch.setattr(streaming, "MAX_REMEMBERED_BYTES", 400)
    monkeypatch.setattr(streaming, "BLOCK_WORDS", 32)
    sk.listing(name, "grid(3,3)", output=tmp_path / "all.txt")
    assert sorted((tmp_path / "all.txt").read_text().split()) == expected


@pytest.mark.parametrize("name", ["squares", "either(squares, rings)"])
def test_a_count_that_runs_out_of_time_says_how_many_it_found(monkeypatch, name):
    def late(route, points):
        yield np.array([[0], [1], [2]], dtype=np.uint64)
        raise sk.OutOfTime

    monkeypatch.setattr(CubeMatching, "blocks", late)
    with pytest.raises(sk.OutOfTime, match="the count is at least 3"):
        sk.count(name, "grid(3,3)")
    # A count on the side may be of a part of the class, and so bounds nothing.
    scope = on_points(name, "grid(9,9)")
    with pytest.raises(sk.OutOfTime) as raised:
        forecast_count(scope.route, scope.points)
    assert raised.value.at_least is None


def test_a_quick_count_that_runs_out_of_time_counts_fewer_points(monkeypatch, capsys, tmp_path):
    points, quick_count = sk.as_points("moment(30)"), HalfSpaces.quick_count

    def up_to_twenty(route, points):
        if len(points) > 20:
            raise sk.OutOfTime
        return quick_count(route, points)

    monkeypatch.setattr(HalfSpaces, "quick_count", up_to_twenty)
    with pytest.raises(sk.OutOfTime) as late, sk.distributed(checkpoint=tmp_path / "count.json"):
        sk.count("affine", points)
    assert late.value.at_least == 18 * 17 + 2
    assert not list(tmp_path.iterdir())
    assert run(["count", "affine", "moment(30)", "--json"]) == 3
    assert json.loads(capsys.readouterr().out) == {"count": None, "at_least": 18 * 17 + 2}


@given(st.integers(1, 4).flatmap(lambda d: st.lists(st.tuples(*[st.integers(0, 2)] * d), min_size=1, max_size=5)))
def test_stumps_are_planned_as_their_formula_is(rows):
    points = sk.as_points(rows)
    route, formula = sk.as_class("stumps").route_on(points), sk.as_class("stumps").formula_in(points.dimension)
    assert (family := route.family(points)) == plan(formula).family(points)
    assert route.witnesses(points, family) == plan(formula).witnesses(points, family)


@pytest.mark.parametrize("name", ["rectangles", "squares", "stumps"])
@settings(max_examples=settings.default.max_examples // 2)
@given(rows=st.lists(st.lists(st.integers(0, 5), min_size=5, max_size=5), min_size=1, max_size=5))
def test_few_points_in_many_dimensions_match_the_solver(name, rows):
    points = sk.as_points(rows)
    assert sk.dichotomies(name, points) == by_solver(name, points)


def test_boxes_on_the_cube_are_its_faces_and_the_empty_set():
    assert sk.count("rectangles", "cube(8)") == 3**8 + 1


@pytest.mark.parametrize("size", [5, 2**20, 2**30, 2**31, 2**61])
def test_many_points_are_lifted_without_overflow(size):
    rows = [(size - i, i * i % 7 - size) for i in range(120)]
    norms = [3 * x * x + y * y for x, y in rows]
    middle = sorted(norms)[60]
    found = sk.realize("3*x^2 + y^2 >= r", rows, [norm >= middle for norm in norms])
    assert found.parameters == {"r": middle}


def test_numbers_longer_than_python_prints_reach_the_solver_and_the_report():
    limit = sys.get_int_max_str_digits()
    found = sk.realize("x^3 == a or x^3 == 2*a", [10**1500, 1], "+-")
    assert found.parameters["a"] in (10**4500, 10**4500 // 2)
    assert "0" * 4499 in str(found) and "0" * 4499 in found.to_json()["parameters"]["a"]
    assert sys.get_int_max_str_digits() == limit
    with pytest.raises(sk.LimitError, match="digits"):
        sk.as_points([[10**5000]])


def test_finite_families_combine_over_their_own_elements():
    singles = sk.Family.from_sets([{"a"}, {"b"}, {"c"}])
    assert sorted(sk.dichotomies(sk.complement(singles))) == ["++-", "+-+", "-++"]
    assert sk.count(sk.union(singles, singles)) == 6
    for other in (sk.Family.from_sets([{"d"}, {"e"}, {"f"}]), "intervals"):
        with pytest.raises(sk.InputError, match="same elements"):
            sk.union(singles, other)


def test_growth_counts_repeats_only_to_make_up_the_numbers():
    rows = sk.growth("thresholds", [0] * 5000 + [2, 1], max_n=5).growth
    assert [(row.lower, row.upper, len(row.points)) for row in rows] == [
        (min(n + 1, 4),) * 2 + (n,) for n in range(1, 6)
    ]


@pytest.mark.parametrize("name", ["union(discs, discs)", "(x-a)^2 + (y-b)^2 <= r^2 and y >= c*x"])
@settings(max_examples=settings.default.max_examples // 4)
@given(data=st.data())
def test_parts_listed_on_a_few_points_decide_a_labelling_of_all(name, data):
    family = sk.dichotomies(name, "grid(4,4)")
    labels = family.to_numpy()[data.draw(st.integers(0, len(family) - 1))]
    labels[data.draw(st.integers(0, 15))] *= -1
    assert bool(sk.realize(name, "grid(4,4)", labels)) == (labels in family)


@pytest.mark.parametrize(
    ("name", "points", "labels", "conflict"),
    [
        ("singletons", "1; 2; 3; 4", "-+++", (1, 2)),
        ("subsets(min=3)", "1; 2; 3; 4", "-+--", (0, 2)),
        ("subsets", "1; 2; 1", "++-", (0, 2)),
    ],
)
def test_a_set_of_the_wrong_size_has_a_least_conflict(name, points, labels, conflict):
    assert sk.realize(name, points, labels).conflict.indices == conflict
