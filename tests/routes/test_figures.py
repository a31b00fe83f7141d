"""Polygons, convex sets and curved shapes, against the solver alone and against plain references."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterkit as sk
from shatterkit.families.intersecting import all_intersections
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.pointset import PointSet
from shatterkit.routes.convex import hull_walks
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.planner import route_for
from shatterkit.routes.route import Route
from shatterkit.runtime.compiler import PlainAllowance
from shatterkit.shapes.convex_polygons import ConvexPolygon
from shatterkit.shapes.definite_quadrics import Ellipsoid
from shatterkit.shapes.parameter_spheres import ParameterSpheres
from shatterkit.shapes.recognition import shape_of
from shatterkit.shapes.shape_kinds import Twin
from shatterkit.testing import check_class

FEW = settings(max_examples=settings.default.max_examples // 8)
FEWER = settings(max_examples=settings.default.max_examples // 12)
GRID = list(product(range(-2, 3), repeat=2))
CIRCLE = [(x, y) for x, y in product(range(-5, 6), repeat=2) if x * x + y * y == 25]


@st.composite
def tied_points(draw, max_size, min_size=0):
    """Collinear, cocircular, repeated and right-angled; then perhaps huge, tiny, far away, or off a tie by a hair."""
    pool = draw(st.sampled_from([GRID, CIRCLE, [*CIRCLE, (0, 0), (3, 0), (0, 4)]]))
    size = draw(st.integers(min_size, max_size) | st.just(max_size))
    rows = draw(st.randoms(use_true_random=True)).choices(pool, k=size)
    scale = draw(st.sampled_from([1, 1, 1, Fraction(1, 3), 10**19, Fraction(1, 10**19)]))
    shift = draw(st.sampled_from([0, 0, 0, 10**10]))
    hair = draw(st.sampled_from([0, 0, Fraction(1, 10**25)]))
    return PointSet.of([(x * scale + shift + hair * (i % 2), y * scale) for i, (x, y) in enumerate(rows)], 2)


def slow_but(quick, cases):
    """All but the cases at these places are left to the slow run, since the solver takes seconds over each."""
    return [each if index in quick else pytest.param(each, marks=pytest.mark.slow) for index, each in enumerate(cases)]


def form_of(name, dimension=2):
    return normal_form(sk.as_class(name).formula_in(dimension))


class SolverAlone(BySolver):
    """It is asked about each prefix, and nothing else has a say."""

    realize, blocks = BySolver.decide, Route.blocks


def by_prefixes(name, points):
    return set(SolverAlone(form_of(name, points.dimension)).family(points))


def assert_realizes_just_what_it_lists(name, points, chooser):
    """Labellings next to listed ones are the hardest to tell apart."""
    listed = sk.dichotomies(name, points)
    for labels in chooser.choices(listed.to_numpy(), k=6):
        assert sk.realize(name, points, labels)
        if len(points):
            other = np.where(np.arange(len(points)) == chooser.randrange(len(points)), -labels, labels)
            assert bool(sk.as_class(name).route(points.dimension).witness(points, other > 0)) == (other in listed)


POLYGONS = [
    "triangles",
    "polygons(k=4)",
    "intersection(affine, affine, affine)",
    "rotated-rectangles",
    "strips",
    "0 < u*x + v*y + a <= 3",
    "a < 2*u*x - v*y < b and c <= v*x + 2*u*y + 1 <= c + 1/2",
    "a*x + b*y > c and d*x + e*y + 1 >= f and (a + d)*x + (b + e)*y < g",
    "all(a[j]*x^2 + b[j]*(y + 1) + y >= c[j] for j in 1..3)",
]


@pytest.mark.parametrize("name", slow_but({0, 2, 3, 6}, POLYGONS))
@FEW
@given(tied_points(7), st.randoms(use_true_random=True))
def test_polygons_list_and_realize_what_the_solver_does(name, points, chooser):
    assert isinstance(shape_of(form_of(name)), ConvexPolygon)
    assert sk.dichotomies(name, points) == BySolver(form_of(name)).family(points)
    assert_realizes_just_what_it_lists(name, points, chooser)


@pytest.mark.parametrize("name", slow_but({5, 7, 8}, POLYGONS))
def test_polygons_keep_every_contract(name):
    assert check_class(name, [sk.as_points(each) for each in ["0,0; 1,1; 2,2; 1,1", "grid(3,2)"]]) is None


@pytest.mark.parametrize(
    "formula",
    [
        "rotated-squares",
        "a*x + b*y >= c and d*x + e*y >= f and g*x + h*y >= c",
        "a*x + b*y >= c and d*x + e*y >= f and g*x + h*y >= i where a + d + g == 0",
        "a*x + b*y >= c and d*x + e*y >= f and g*x + h*y >= i where a + d + g == 0 and b + e + h == 1",
        "a*x + b*y >= c and d*x + e*y >= f and (a + d)*x + (b + e)*y <= c + f",
        "a <= u*x + v*y <= b and c <= u*y - v*x <= d where u > v",
        "a <= u*x + v*y <= b and c <= u*y + v*x <= d",
        "a <= u*x + y <= b",
        "1 <= u*x + v*y + a <= 0",
    ],
)
def test_what_is_nearly_a_polygon_is_not_taken_for_one(formula):
    assert not isinstance(shape_of(form_of(formula)), ConvexPolygon)


@pytest.mark.slow
def test_three_half_planes_list_what_their_listings_combine_to():
    halves = sk.dichotomies("affine", "grid(5,4)").rows[:, 0]
    expected = np.unique(np.unique(halves[:, None] & halves)[:, None] & halves)
    assert sk.dichotomies("intersection(affine, affine, affine)", "grid(5,4)").rows[:, 0].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "points", "count"),
    [
        ("triangles", "random(20)", 16_751),
        ("polygons(k=4)", "random(20)", 18_117),
        ("rotated-rectangles", "random(20)", 10_645),
        ("convex-sets", "grid(7,7)", 3_302_046),
        ("convex-sets", "grid(300)", 300 * 301 // 2 + 1),
    ],
)
def test_known_counts(name, points, count):
    assert sk.count(name, points) == count


def test_on_a_parabola_three_half_planes_cut_off_three_runs():
    count = sk.count("intersection(affine, affine, affine)", [(x, x * x) for x in range(18)])
    assert count == 2 * sum(math.comb(18, ends) for ends in (0, 2, 4, 6))


@pytest.mark.parametrize("name", ["triangles", "polygons(k=9)", "rotated-rectangles"])
def test_a_polygon_is_found_among_many_points(name):
    points = np.random.default_rng(0).integers(-1000, 1000, (1500, 2))
    x, y = points.T
    inside = (abs(3 * x + 4 * y) < 900) & (abs(4 * x - 3 * y) < 2000) if "rot" in name else (abs(x) < y) & (y < 700)
    assert sk.realize(name, points, inside)
    inside[abs(points - [0, 100]).sum(axis=1).argmin()] = False
    assert not sk.realize(name, points, inside)


@given(tied_points(12) | st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=9).map(PointSet.of))
def test_convex_sets_are_the_intersections_of_half_spaces(points):
    expected = all_intersections(sk.dichotomies("affine", points).rows, len(points))
    assert sk.dichotomies("convex-sets", points).rows.tolist() == expected.tolist()
    assert sk.count("convex-sets", points) == len(expected)


def test_convex_sets_are_counted_past_any_machine_word():
    assert sk.count("convex-sets", [(x, x * x) for x in range(80)] * 2) == 2**80


CIRCLES = [
    "(x-a)^2 + (y-b)^2 <= 5",
    "(x-a)^2 + (y-b)^2 < 25",
    "(x-a)^2 + (y-b)^2 == 25",
    "1 < (x-a)^2 + (y-b)^2 <= 3 or x == a",
    "(x-a)^2 + (y-b)^2 <= 4 and y >= b where a^2 + b^2 <= 2 and a != b",
    "2*(x-a)^2 + (x-a)*(y-b) + 3*(y-b)^2 >= 4",
    "x*(a^2 + b^2) + a*y >= x*y",
    "(x-a)^2 + (y-b)^2 <= x",
    "a*x + b*y >= 1 where a^2 + b^2 == 1",
    "(x-a)^2 <= y^2 or x == a",
    "a*x + b*y + c >= 2 where a^2 + b^2 + c^2 == 1",
]


@pytest.mark.parametrize("formula", slow_but({0, 3, 4, 5, 10}, CIRCLES))
@FEWER
@given(tied_points(4))
def test_spheres_among_the_parameters_list_what_the_solver_does(formula, points):
    assert isinstance(shape_of(form_of(formula)), ParameterSpheres)
    assert set(sk.dichotomies(formula, points)) == by_prefixes(formula, points)


@pytest.mark.parametrize("scale", [1, 10**30, Fraction(1, 10**30)])
def test_discs_that_touch_or_meet_in_one_place_are_told_from_those_that_nearly_do(scale):
    def listed(radius, rows):
        formula = f"(x-a)^2 + (y-b)^2 <= ({radius * scale})^2"
        return set(sk.dichotomies(formula, [(x * scale, y * scale) for x, y in rows]))

    less = 5 - Fraction(1, 10**40)
    for rows in ([(-3, -4), (3, 4)], [(5, 0), (-3, 4), (-3, -4)]):
        assert listed(5, rows) - listed(less, rows) == {"+" * len(rows)}


ELLIPSES = [
    "ellipses",
    "a*x^2 + b*x*y + c*y^2 + d*x + e*y + 1 > f where b^2 < 4*a*c and c < 0",
    "s*(x + l*y)^2 + t*y^2 + d*x + e*y + f < 0 where s > 0 and t > 0",
]


@pytest.mark.parametrize("name", slow_but({0, 1}, ELLIPSES))
@FEWER
@given(tied_points(7), st.randoms(use_true_random=True))
def test_ellipses_list_what_one_labelling_at_a_time_gives(name, points, chooser):
    assert isinstance(shape_of(form_of(name)), Ellipsoid)
    route = sk.as_class(name).route(2)
    assert route.family(points) == sk.Family(Route.blocks(route, points), len(points))
    assert_realizes_just_what_it_lists(name, points, chooser)


@FEW
@given(st.lists(st.sampled_from(GRID), max_size=6).map(lambda rows: PointSet.of(rows, 2)))
def test_ellipses_list_what_the_solver_does(points):
    assert set(sk.dichotomies("ellipses", points)) == by_prefixes("ellipses", points)


@FEW
@given(st.lists(st.tuples(*[st.integers(-1, 2)] * 3), min_size=6, max_size=7).map(PointSet.of))
def test_ellipsoids_list_what_one_labelling_at_a_time_gives(points):
    route = sk.as_class("ellipses").route(3)
    assert route.family(points) == sk.Family(Route.blocks(route, points), len(points))


@FEW
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 2), max_size=7), st.sampled_from(["<= 5", "< 4", "> 2"]))
def test_balls_on_a_plane_give_the_discs_of_every_smaller_radius(rows, bound):
    lifted = sk.dichotomies(f"(x-a)^2 + (y-b)^2 + (z-c)^2 {bound}", PointSet.of([(x, y, 7) for x, y in rows], 3))
    assert set(sk.dichotomies(f"(x-a)^2 + (y-b)^2 {bound}", PointSet.of(rows, 2))) <= set(lifted)
    relation, size = bound.split()
    smaller = f"(x-a)^2 + (y-b)^2 + t {relation} {size} where t >= 0"
    assert lifted == sk.dichotomies(smaller, PointSet.of(rows, 2))


@pytest.mark.parametrize("stretch", [10**12, Fraction(1, 10**40)])
def test_stretching_a_diagonal_changes_no_dichotomy_of_ellipses(stretch):
    rows = [(0, 0), (3, 1), (1, 4), (2, 2), (5, 5), (4, 0), (1, 1)]
    stretched = sk.listing("ellipses", [(x * stretch + y, x * stretch - y) for x, y in rows], witnesses=True)
    assert set(stretched.witnesses) == set(sk.dichotomies("ellipses", rows))


def test_points_on_a_slanted_line_leave_ellipses_no_need_of_the_solver(monkeypatch):
    monkeypatch.setattr("shatterkit.routes.general.by_solver.solver", None)
    rows = [(0, 0), (700_001, 300_007), (1_400_002, 600_014), (5, 900_000), (800_000, -3), (-40_000, 70_000)]
    listed = sk.dichotomies("ellipses", rows)
    assert "++-+--" in listed and not any(labels.startswith("+-+") for labels in listed)
    assert not sk.realize("ellipses", rows, "+-+---")


TWINS = [
    "(x-a)^2/p^2 + (y-b)^2/q^2 <= 1",
    "p*(x-a)^2 + q*(y-b)^2 > r^2 where p > 0 and q >= 0",
    "a*(x-p)^2 + 2*b*(x-p)*(y-q) + c*(y-q)^2 < 3 where a > 0 and a*c > b^2",
    "r^2 <= (x-a)^2 + (y-b)^2 < s^2",
    "r <= sqrt((x-a)^2 + 2*(y-b)^2) <= s where 0 < r < s",
    "a <= u*x + v*y <= b where u^2 + v^2 == 2",
]


@pytest.mark.parametrize("formula", slow_but({0, 3, 5}, TWINS))
def test_a_linear_twin_lists_what_has_parameters_and_what_the_solver_finds(formula):
    assert isinstance(shape_of(form_of(formula)), Twin)
    points = sk.as_points("0,0; 1,1; 2,2; 2,0")
    listed = sk.listing(formula, points, witnesses=True).witnesses
    assert set(listed) == set(route_for(shape_of(form_of(formula)).exact).family(points))


@pytest.mark.parametrize(
    "formula",
    [
        "p*(x-a)^2 + q*(y-b)^2 <= 1",
        "(x-a)^2/p^2 + (y-b)^2/q^2 <= 1 where p > q",
        "(x-a)^2/p^2 + (y-b)^2/q^2 <= 1 where a > 0",
        "(x-a)^2/p^2 + (y-a)^2/q^2 <= 1",
        "p^2*(x-a)^2 + (y-b)^2 <= 1",
        "r^2 <= (x-a)^2 + (y-b)^2 <= 4*r^2",
        "r^2 <= (x-a)^2 + (y-b)^2 <= s^2 where s < 2*r",
        "r^2 <= (x-a)^2 - (y-b)^2 <= s^2",
        "r^2 <= (x-a)^2 + (y-b)^2 and (x-a)^2 + 2*(y-b)^2 <= s^2",
        "u*x + v*y >= 0 where u^2 + v^2 == 1",
        "u*x + v*y >= c + 1 where u^2 + v^2 + c^2 == 1",
        "u*x + v*y >= c where u^2 + v^2 <= 0",
        "u*x + v*y >= c where u^2 - v^2 == 1",
    ],
)
def test_what_nearly_has_a_linear_twin_is_not_given_one(formula):
    assert not isinstance(shape_of(form_of(formula)), Twin)


@pytest.mark.parametrize(
    "formula",
    [
        "(x-a)*(y-b) >= 0",
        "y >= a*(x-b)^2 where a != 0",
        "(x-a)^2 + (y-b)^2 <= r^2 where 1 <= r <= 2",
        "a*b*x == y + a",
        "x*a^2 >= y*b where a*b == 2",
        "k*a*x >= y + a where k in {-1, 2, 3} and a > k*k or a^3 < 0",
    ],
)
@FEWER
@given(tied_points(5), st.randoms(use_true_random=True))
def test_floats_and_small_conflicts_list_what_the_solver_does(formula, points, chooser):
    route = BySolver(form_of(formula))
    assert set(route.family(points)) == by_prefixes(formula, points) == set(sk.dichotomies(formula, points))
    assert_realizes_just_what_it_lists(formula, points, chooser)


def test_a_parameter_that_is_set_to_a_number_is_that_number():
    pinned = "(x-a)^2 + (y-b)^2 <= r^2 where 2*r == 1000"
    assert sk.count(pinned, "random(60)") == sk.count("(x-a)^2 + (y-b)^2 <= 500^2", "random(60)")
    assert sk.realize(pinned, "0,0; 1000,0", "++").parameters == {"a": 500, "b": 0, "r": 500}


@settings(max_examples=3 * settings().max_examples)
@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1, max_size=11), st.integers(0, 99))
def test_the_best_hull_and_the_most_corners_are_those_of_the_listing(monkeypatch, rows, seed):
    monkeypatch.setattr(hull_walks, "_PLAIN_STEPS", PlainAllowance(math.inf if seed % 2 else 0))
    points, route = sk.as_points(rows), sk.as_class("convex-sets").route(2)
    family, corners = route.family(points), route.likely_shattered(points)
    subsets = list(family.shattered_subsets())
    assert tuple(corners) in subsets and len(corners) == route.vc_bound(points) == max(map(len, subsets))
    assert route.is_ample(points) <= (len(subsets) == len(family))
    distinct = sk.as_points(list(dict.fromkeys(rows)))
    gains, family = np.random.default_rng(seed).integers(-3, 4, len(distinct)), route.family(distinct)
    labels = route.best_labels(distinct, gains)
    assert labels in family and labels @ gains == ((family.to_numpy() > 0) @ gains).max()
