"""VC dimension, growth and Sauer's chain on given points, against trying every subset."""

from itertools import combinations, islice, permutations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typed_formulas import point_sets

import shatterkit as sk
from shatterkit.questions.scopes import on_points
from shatterkit.questions.vc import vc_on_points
from shatterkit.routes.route import Route
from shatterkit.search.point_exchange import exchanges
from shatterkit.search.shattered_subsets import SubsetSearch

classes = st.sampled_from(["affine", "linear", "rectangles", "squares", "rings", "discs", "stumps", "convex-sets"])


def traces(name, points):
    """For each size, the number of dichotomies of each subset."""
    family = list(sk.dichotomies(name, points))
    return [
        [len({tuple(labels[i] for i in subset) for labels in family}) for subset in combinations(range(len(points)), n)]
        for n in range(len(points) + 1)
    ]


def check_searches(name, points, counts):
    dimension = max(n for n, row in enumerate(counts) if 2**n in row)
    answer = sk.vc_dimension(name, points)
    assert (answer.lower, answer.upper, answer.proved) == (dimension, dimension, True)
    assert sk.count(name, answer.points) == 2**dimension
    table = sk.growth(name, points, max_n=9).growth
    assert [(row.lower, row.upper) for row in table] == [(max(row), max(row)) for row in counts[1:]]
    assert all(len(row.points) == row.n and sk.count(name, row.points) == row.lower for row in table)


@given(classes, point_sets(max_size=7))
def test_searches(name, points):
    check_searches(name, points, traces(name, points))


@given(st.sampled_from(["affine", "linear", "rectangles"]), point_sets(max_size=6))
def test_searches_where_the_dichotomies_are_too_many_to_list(name, points):
    def refuse(*_):
        raise sk.LimitError("too many")

    counts = traces(name, points)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Route, "family", refuse)
        patch.setattr("shatterkit.search.shattered_subsets._PATIENCE", 1)
        check_searches(name, points, counts)


def test_a_search_that_stops_at_enough_points_claims_no_more(monkeypatch):
    def refuse(*_):
        raise sk.LimitError("too many")

    monkeypatch.setattr(Route, "family", refuse)
    monkeypatch.setattr(SubsetSearch, "_first_guesses", lambda *_: [])
    found = vc_on_points(on_points("affine", "grid(3,3)"), enough=2)
    assert (found.lower, found.upper, found.proved) == (2, 3, False)


@given(classes, point_sets(max_size=7))
def test_sauer(name, points):
    counts, chain = traces(name, points), sk.sauer(name, points)
    shattered = [row.count(2**n) for n, row in enumerate(counts) if 2**n in row]
    assert (chain.count, chain.shattered_subsets, chain.vc) == (counts[-1][0], sum(shattered), len(shattered) - 1)
    assert chain.bound == sum(comb(len(points), i) for i in range(chain.vc + 1))
    assert chain.holds
    assert chain.maximum == (chain.count == chain.bound)
    assert (chain.exponential_bound is None) == (chain.vc == 0)


def test_a_search_out_of_time_gives_bounds_and_no_value():
    answer = sk.vc_dimension("convex-sets", "random(300, d=3)", timeout=0.2)
    assert answer.lower < answer.upper
    assert not answer.proved
    assert "undecided" in str(answer)
    table = sk.growth("rectangles", "random(300, d=2)", max_n=12, timeout=0.2)
    assert table.status == 3
    assert all(row.lower <= sk.count("rectangles", row.points) <= row.upper for row in table.growth)


@pytest.mark.parametrize("name", ["affine", "rectangles", "linear", "x + y >= 100"])
def test_heavy_ties_give_what_the_whole_family_does(name):
    points = [(0, 0)] * 9 + [(1, 0), (0, 1), (1, 1), (2, 2)] * 4 + [(1, 0)]
    subsets = list(sk.dichotomies(name, points).shattered_subsets())
    chain, largest = sk.sauer(name, points), sk.vc_dimension(name, points)
    assert (chain.shattered_subsets, chain.vc) == (len(subsets), max(map(len, subsets)))
    assert largest.upper == chain.vc and largest.indices in subsets


@pytest.mark.parametrize(
    ("name", "points", "expected"),
    [
        ("linear", "random(200)", [2, 4, 7, 9, 11, 13]),
        ("stumps", "random(200)", [2, 4, 8, 14, 18, 22]),
        ("abs(x-a) <= 100", "random(200, d=1)", [2, 4, 6, 8, 10, 12]),
    ],
)
def test_growth_on_many_points_meets_the_bounds_over_all_point_sets(name, points, expected, tmp_path):
    result = sk.growth(name, points, max_n=6)
    assert [(row.lower, row.upper) for row in result.growth] == [(value, value) for value in expected]
    assert [sk.count(name, row.points) for row in result.growth] == expected
    sk.write_certificate(result, tmp_path / "growth.json")
    assert sk.verify(tmp_path / "growth.json").valid


def test_points_to_one_side_of_the_origin_have_only_covers_count():
    result = sk.growth("linear", "grid(14,14)", max_n=6)
    assert [(row.lower, row.upper) for row in result.growth] == [(2 * n, 2 * n) for n in range(1, 7)]


def test_the_dimension_on_many_points_meets_the_bound_over_all_point_sets(tmp_path):
    result = sk.vc_dimension("signed(rectangles)", "random(200)")
    assert (result.lower, result.upper) == (5, 5)
    sk.write_certificate(result, tmp_path / "vc.json")
    assert sk.verify(tmp_path / "vc.json").valid


@pytest.mark.parametrize("name", ["monotone", "convex-sets", "complement(monotone)"])
@pytest.mark.parametrize("points", ["grid(4,4)", "random(14, d=3)", [(x % 5, x % 3) for x in range(17)]], ids=len)
def test_ample_classes_shatter_what_their_listing_does(name, points):
    subsets, chain = list(sk.dichotomies(name, points).shattered_subsets()), sk.sauer(name, points)
    assert (chain.shattered_subsets, chain.vc) == (len(subsets), max(map(len, subsets)))


@pytest.mark.parametrize("scale", [1, 10**400])
def test_exchanges_start_from_likenesses_of_a_model(scale):
    points = sk.as_points([(x * scale, y * scale) for x in range(15) for y in range(15)])
    diamond, route = sk.as_points("1,0; 0,1; 2,1; 1,2"), sk.as_class("rectangles").route(2)
    for subset, count in islice(exchanges(route, points, range(len(points)), (0, 1, 2, 3), diamond), 10):
        assert count == sk.count("rectangles", points.take(subset)) == 16


def test_the_most_labellings_by_squares_are_those_of_the_best_order():
    xs, ys = (0, 7, 18, 31, 48, 67), (0, 10, 22, 36, 52, 72)
    counts = (sk.count("squares", list(zip(xs, order, strict=True))) for order in permutations(ys))
    assert max(counts) == sk.growth("squares", "grid(20,20)", max_n=6).growth[-1].upper == 40


def test_growth_looks_for_no_larger_shattered_set_than_its_table_needs(tmp_path):
    result = sk.growth("union(rectangles, rectangles)", "random(200)", max_n=4)
    assert [(row.lower, row.upper) for row in result.growth] == [(2, 2), (4, 4), (8, 8), (16, 16)]
    assert result.vc_bound >= 10
    sk.write_certificate(result, tmp_path / "growth.json")
    assert sk.verify(tmp_path / "growth.json").valid
