"""Each class against a plain definition of its own, on points full of ties."""

import math
from bisect import bisect_left
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.text import Text

import shatterkit as sk
from shatterkit.formulas.normal_form import normal_form
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.testing import CONTRACTS, check_class, listing_matches_definition

DIRECTIONS = [(u, v) for u, v in product(range(-8, 9), repeat=2) if math.gcd(u, v) == 1]
"""Some fall between any two in which points with coordinates from -2 to 2 tie."""
few = settings(max_examples=max(5, settings.default.max_examples // 5))


def lattice_points(dimension, values=range(-2, 3), most=6):
    return st.lists(st.tuples(*[st.sampled_from(values)] * dimension), min_size=1, max_size=most)


def assert_gives(name, points, expected):
    """The listing is the expected one, and every other answer agrees with the listing."""
    assert set(sk.dichotomies(name, points)) == {"".join("-+"[bool(x)] for x in labels) for labels in expected}
    check_class(name, [sk.as_points(points)], [each for each in CONTRACTS if each is not listing_matches_definition])


def bands(points, u, v):
    values = [u * x + v * y for x, y in points]
    ends = [*values, math.inf]
    return {tuple(low <= value <= high for value in values) for low in ends for high in ends}


def meets(first, second):
    return {tuple(map(min, one, other)) for one in first for other in second}


def two_half_planes(points):
    values = [[u * x + v * y for x, y in points] for u, v in DIRECTIONS]
    halves = {tuple(value >= low for value in row) for row in values for low in [*row, math.inf]}
    return meets(halves, halves)


@few
@given(lattice_points(2))
def test_straight_shapes(points):
    assert_gives("strips", points, set().union(*(bands(points, *each) for each in DIRECTIONS)))
    wedges = two_half_planes(points)
    assert_gives("wedges", points, wedges)
    assert_gives("prototypes", points, wedges | {tuple(not x for x in labels) for labels in wedges})


@given(lattice_points(2, most=9))
def test_rotated_rectangles(points):
    expected = set().union(*(meets(bands(points, u, v), bands(points, -v, u)) for u, v in DIRECTIONS if min(u, v) >= 0))
    assert set(map(tuple, sk.dichotomies("rotated-rectangles", points).to_numpy() > 0)) == expected


@pytest.mark.parametrize(
    ("name", "proper"),
    [
        ("annuli", "r <= (x-a)^2 + (y-b)^2 <= s where 0 <= r < s"),
        ("rotated-squares", "a <= u*x + v*y <= a + s and b <= u*y - v*x <= b + s where s > 0 and (u != 0 or v != 0)"),
        ("s*(x + l*y)^2 + t*y^2 + u*x + v*y + b <= 0 where s > 0 and t > 0", "ellipses"),
    ],
)
@few
@given(points=lattice_points(2, most=5))
def test_a_spelling_gives_the_labels_of_the_proper_shapes(name, proper, points):
    form = normal_form(sk.as_class(proper).formula_in(2))
    assert_gives(name, points, BySolver(form).family(sk.as_points(points)).to_numpy() > 0)


@few
@given(lattice_points(2, most=6))
def test_ellipsoids_meet_a_plane_in_ellipses(points):
    tilted = [(x, y, 2 * x - y + 1) for x, y in points]
    assert_gives("ellipses", tilted, sk.dichotomies("ellipses", points).to_numpy() > 0)


@few
@given(st.integers(2, 4), lattice_points(2, most=4), lattice_points(2, most=4), st.data())
def test_any_prototypes_give_a_labelling_that_is_realized(k, points, sites, data):
    def nearest(labelled, point):
        return -min((sum((a - b) ** 2 for a, b in zip(site, point, strict=True)), -label) for site, label in labelled)[
            1
        ]

    labelled = [(site, data.draw(st.sampled_from([1, -1]))) for site in sites[:k]]
    labels = [nearest(labelled, point) for point in points]
    found = sk.realize(f"prototypes(k={k})", points, labels).parameters
    again = [((found[f"c{j}_1"], found[f"c{j}_2"]), 1 if j <= found.get("m", 1) else -1) for j in range(1, k + 1)]
    assert [nearest(again, point) for point in points] == labels


@pytest.mark.parametrize(
    "near_miss",
    [
        "s*(x + l*y)^2 + t*y^2 + u*x + v*y + b <= 0 where s > 0 and t > 1",
        "s*(x + l*y)^2 - t*y^2 + u*x + v*y + b <= 0 where s > 0 and t > 0",
        "s*(x + l*y)^2 + t*y^2 + u*x + v*y + b <= 1 + b^2 where s > 0 and t > 0",
        "(x-a)^2 <= (x-b)^2 and (x-c)^2 <= (x-b)^2 and (x-a)^2 <= (x-e)^2",
        "(x-a)^2 + (y-b)^2 <= (x-c)^2 + (y-a)^2",
        "(x-a)^2 <= (x-b)^2 where a > b",
        "a <= u*x + v*y <= a + s and b <= u*y - v*x <= b + s",
        "a <= u*x + v*y <= a and b <= u*y - v*x <= c",
        "a <= u*x + v*y <= b and c <= u*y + v*x <= e",
        "a <= u*x + u*y <= b and c <= u*y - u*x <= e",
    ],
)
def test_a_formula_that_only_resembles_a_figure_is_not_taken_for_it(near_miss):
    hypotheses = sk.as_class(near_miss)
    assert "solver, o" in str(hypotheses.route(hypotheses.dimension))


@given(st.integers(1, 3).flatmap(lambda d: lattice_points(d, values=[0, 1, 2, 10**30])))
def test_monotone(points):
    below = [(i, j) for i, j in permutations(range(len(points)), 2) if min(map(int.__le__, points[i], points[j]))]
    expected = [each for each in product((0, 1), repeat=len(points)) if all(each[i] <= each[j] for i, j in below)]
    assert_gives("monotone", points, expected)
    sets = sk.Family.from_array(np.array(expected))
    assert sk.vc_dimension("monotone", points).lower == sk.vc_dimension(sets).lower


@given(lattice_points(1), st.integers(0, 5), st.integers(0, 3))
def test_subsets(points, least, more):
    name, distinct = f"subsets(min={least}, max={least + more})", set(points)
    if least > len(distinct):
        with pytest.raises(sk.InputError, match="cannot choose"):
            sk.count(name, points)
        return
    chosen = (each for size in range(least, least + more + 1) for each in combinations(distinct, size))
    expected = np.array([[point in each for point in points] for each in chosen])
    assert_gives(name, points, expected)
    assert sk.vc_dimension(name, points).lower == sk.vc_dimension(sk.Family.from_array(expected)).lower


@pytest.mark.parametrize("name", ["monotone", "complement(monotone)", "subsets(max=2)", "subsets(min=1, max=3)"])
@given(points=lattice_points(2, values=[0, 1, 2], most=8), data=st.data())
def test_the_fewest_errors_are_those_of_the_best_dichotomy(name, points, data):
    labels = [data.draw(st.sampled_from([1, -1])) for _ in points]
    fewest = (sk.dichotomies(name, points).to_numpy() != labels).sum(axis=1).min()
    assert sk.erm(name, points, labels).errors == fewest


@few
@given(lattice_points(3, values=[0, 1], most=7))
def test_boolean_classes(points):
    def term(wanted):
        return tuple(all(bit in (x, None) for x, bit in zip(point, wanted, strict=True)) for point in points)

    terms = {*map(term, product((0, 1, None), repeat=3)), (False,) * len(points)}
    assert_gives("dnf(terms=2)", points, {tuple(map(max, one, other)) for one in terms for other in terms})
    assert_gives("conjunctions(monotone=true)", points, map(term, product((1, None), repeat=3)))
    lists = {(False,) * len(points), (True,) * len(points)}
    for _ in range(3):
        rules = product(lists, range(3), (0, 1), (False, True))
        lists |= {
            tuple(label if point[axis] == bit else later for point, later in zip(points, rest, strict=True))
            for rest, axis, bit, label in rules
        }
    assert_gives("decision-lists", points, lists)


@few
@given(lattice_points(2, most=5))
def test_duals_and_subgraphs(points):
    places = [step / 2 for step in range(-5, 6)]
    assert_gives("dual(intervals)", points, [[a <= x <= b for a, b in points] for x in places])
    assert_gives("subgraph(x + b)", points, [[x + b >= y for x, y in points] for b in range(-5, 6)])


@pytest.mark.parametrize(
    ("name", "points", "count"),
    [
        ("monotone", "cube(3)", 20),
        ("monotone", "cube(4)", 168),
        ("monotone", "cube(6)", 7_828_354),
        ("decision-lists", "cube(3)", 96),
        ("monotone conjunctions", "cube(3)", 8),
        ("prototypes(k=4)", "random(6, 2)", 64),
        ("singletons", "1; 2; 2; 3", 3),
    ],
)
def test_known_counts(name, points, count):
    assert sk.count(name, points) == count == len(sk.dichotomies(name, points))


@pytest.mark.parametrize(
    ("name", "points", "value"),
    [
        ("subsets(min=5, max=5)", "grid(7)", 2),
        ("subsets(min=5, max=5)", None, 5),
        ("subsets(max=70)", None, 70),
        ("subsets(max=0)", None, 0),
        ("subsets(min=2)", None, math.inf),
        ("singletons", None, 1),
        ("monotone", "cube(4)", 6),
        ("monotone", "cube(9)", 126),
        ("monotone", None, math.inf),
        ("monotone(d=1)", None, 1),
        ("intersection(monotone, discs)", None, math.inf),
        ("union(convex-sets, monotone)", None, math.inf),
        ("either(intersection(convex-sets, y < -5), intersection(monotone, y > 5))", None, math.inf),
        ("strips", None, 5),
        ("wedges", None, 5),
        ("ellipses(d=1)", None, 2),
        ("ellipses(d=3)", None, 9),
        ("prototypes(k=2)", None, 3),
        ("decision-lists(d=5)", None, 6),
        ("conjunctions(monotone=true, d=6)", None, 6),
        ("dnf(terms=2, d=3)", None, 5),
        ("dual(affine)", None, 2),
        ("dual(x >= a where a > 3)", None, 1),
        ("subgraph(w*x + b)", None, 2),
        (sk.as_class("subgraph(sum(w[i]*x[i]) + b)", let="d=2"), None, 3),
        ("dual(a <= x <= b where a in 0..2 and b in 0..2)", None, 2),
        ("subgraph(w*x + height where w > 0)", None, 2),
    ],
)
def test_known_dimensions_are_proved_and_certified(name, points, value, tmp_path):
    result = sk.vc_dimension(name, points)
    assert (result.lower, result.upper) == (value, value)
    assert points or sk.shatters(name, result.points) or name.startswith(("subsets", "singletons"))
    sk.write_certificate(result, tmp_path / "vc.json")
    assert sk.verify(tmp_path / "vc.json").valid


@pytest.mark.parametrize("entry", sk.catalog().classes, ids=lambda entry: entry.name)
def test_every_class_is_certified_on_points(entry, tmp_path):
    points = "1; 2; 3; 1" if sk.as_class(entry.name).dimension == 1 else "0,0; 1,1; 0,1; 1,0; 0,0"
    some = next(iter(sk.dichotomies(entry.name, points)))
    for result in sk.shatters(entry.name, points), sk.realize(entry.name, points, some):
        sk.write_certificate(result, tmp_path / "answer.json")
        assert sk.verify(tmp_path / "answer.json").valid


def test_the_dual_of_a_family_is_its_transpose():
    dual = sk.dual(sk.Family.from_sets(["a", "ab", "bc"]))
    holders = {
        frozenset(np.array(["".join(each) for each in dual.sets.names])[row > 0]) for row in dual.sets.to_numpy()
    }
    assert holders == {frozenset({"a", "ab"}), frozenset({"ab", "bc"}), frozenset({"bc"})}


def test_the_dimension_of_a_dual_comes_from_the_points():
    assert sk.count("dual(affine)", "1,0; 1,1; 1,2") == 4
    assert sk.count("dual(affine)", "1,0,0,0; 0,1,0,0; 0,0,1,0") == 8


def test_the_picture_of_a_shattered_set_shows_no_labelling_as_impossible():
    figure = sk.vc_dimension("singletons", "1; 2; 3").plot()
    assert not [text for text in figure.findobj(Text) if "impossible" in text.get_text()]


def test_ellipses_stay_in_the_plane_beside_a_formula_in_x():
    assert sk.as_class("union(complement(ellipses), x >= a)").dimension == 2


@pytest.mark.parametrize(
    ("name", "points", "message"),
    [
        ("dual(origin-circles)", "1; -1", "index 1 is -1, which the 'where'"),
        ("dual(rectangles)", "cube(3)", r"lists the parameters, \(a1, b1, a2, b2\)"),
        ("dual(parities)", "cube(2)", "has no dual"),
        ("dual(linear(strict=true))", "cube(2)", "restricts its points"),
        ("subgraph(x >= a)", "cube(2)", "a condition, not a number"),
        ("subgraph()", "cube(2)", "takes one quantity"),
        ("subsets(min=3, max=2)", "cube(2)", "max must be from 3"),
        ("subsets(3)", "cube(2)", "give options by name"),
    ],
)
def test_bad_uses_are_refused(name, points, message):
    with pytest.raises(sk.InputError, match=message):
        sk.count(name, points)


def test_monotone_counts_go_past_a_machine_word():
    assert sk.count("monotone", "grid(40,40)") == math.comb(80, 40)


def test_the_largest_antichain_of_many_points_is_their_longest_falling_run():
    heights, piles = np.random.default_rng(0).permutation(2000).tolist(), []
    for height in reversed(heights):
        place = bisect_left(piles, height)
        piles[place : place + 1] = [height]
    assert sk.vc_dimension("monotone", list(enumerate(heights))) == len(piles)


@given(st.integers(1, 4), st.integers(1, 10), st.integers(0, 10**6))
def test_the_best_up_set_and_the_largest_antichain_match_brute_force(d, n, seed):
    rng = np.random.default_rng(seed)
    points, wanted = rng.integers(3, size=(n, d)), rng.random(n) < 0.5
    is_under = (points[:, None] <= points).all(axis=2)
    subsets = np.array(list(product([False, True], repeat=n)))
    up_sets = subsets[(subsets @ is_under == subsets).all(axis=1)]
    antichains = subsets[~(subsets @ (is_under & ~np.eye(n, dtype=bool)) & subsets).any(axis=1)]
    assert sk.erm("monotone", points, wanted) == (up_sets != wanted).sum(axis=1).min()
    assert sk.vc_dimension("monotone", points) == antichains.sum(axis=1).max()
