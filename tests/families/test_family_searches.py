import subprocess
import sys
from collections import Counter, defaultdict
from itertools import combinations, product
from math import comb, inf

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from set_systems import families, growth, shattered, traces

from shatterkit.errors import InputError, OutOfTime
from shatterkit.exact.binomial_sums import cover_bound, sauer_bound
from shatterkit.families import cube_projections, point_groups, refinement_search
from shatterkit.families import most_traces as traces_module
from shatterkit.families.family import Family
from shatterkit.families.most_traces import most_traces
from shatterkit.families.shattered_sets import count_shattered, largest_shattered
from shatterkit.runtime import work
from shatterkit.runtime.compiler import PlainAllowance


@pytest.fixture(params=["plain", "compiled"])
def mode(request, monkeypatch):
    """Tiny slices and stages, so that small families pause, resume and change stage."""
    steps = inf if request.param == "plain" else -1
    monkeypatch.setattr(refinement_search, "_allowances", defaultdict(lambda: PlainAllowance(steps)))
    monkeypatch.setattr(refinement_search, "_PLAIN_SLICE", 50)
    monkeypatch.setattr(refinement_search, "_COMPILED_SLICE", 50)
    monkeypatch.setattr(refinement_search, "_SETS_PER_BATCH", 3)
    monkeypatch.setattr(point_groups, "_FIRST_STAGE", 2)
    monkeypatch.setattr(traces_module, "_SPARE_POINTS", 1)


def check_shattering(family):
    expected = shattered(family)
    vc = len(expected[-1])
    assert list(family.shattered_subsets()) == sorted(expected)
    for upper in (None, vc, vc + 1):
        assert count_shattered(family, upper) == list(Counter(map(len, expected)).values())
        found = largest_shattered(family, upper)
        assert found.lower == found.upper == len(found.indices) == vc
        assert found.indices in expected


def check_growth(family, n):
    expected = growth(family, n)
    for upper in (None, expected):
        found = most_traces(family, n, upper)
        assert found.lower == found.upper == traces(family, found.indices) == expected
        assert len(set(found.indices)) == n


@given(families(max_points=12))
def test_shattered_sets_match_brute_force(mode, family):
    check_shattering(family)


@given(families(max_points=12), st.sampled_from([4, 1 << 17]))
def test_projecting_the_cube_matches_brute_force(monkeypatch, family, entries):
    monkeypatch.setattr(cube_projections, "_POINTS", range(4, 13))
    monkeypatch.setattr(cube_projections, "_STEPS_PER_PAIR_OF_ROWS", inf)
    monkeypatch.setattr(cube_projections, "_ENTRIES_AT_ONCE", entries)
    check_shattering(family)


@given(families())
def test_growth_matches_brute_force(mode, family):
    for n in range(family.n + 1):
        check_growth(family, n)


@pytest.mark.parametrize("n", [63, 64, 65, 130])
def test_rows_of_several_words(mode, n):
    family = Family.from_array(np.random.default_rng(n).random((14, n)) < 0.15)
    check_shattering(family)
    check_growth(family, 2)


def test_a_set_hidden_among_the_least_balanced_points_is_found(mode):
    chain = np.tri(70, 140, 40, dtype=bool)
    cube = np.pad(np.array(list(product([False, True], repeat=4))), ((0, 0), (136, 0)))
    family = Family.from_array(np.vstack([chain, cube]))
    assert largest_shattered(family) == (4, 4, (136, 137, 138, 139))
    assert most_traces(family, 4) == (16, 16, (136, 137, 138, 139))


@pytest.mark.parametrize(
    ("graph", "vc"),
    [
        (nx.petersen_graph(), 2),
        (nx.icosahedral_graph(), 3),
        (nx.karate_club_graph(), 3),
        (nx.paley_graph(29), 4),
        (nx.complete_graph(5), 0),
        (nx.empty_graph(5), 1),
    ],
)
def test_known_graphs(graph, vc):
    assert largest_shattered(Family.from_graph(graph))[:2] == (vc, vc)


def test_a_sparse_graph_agrees_with_a_search_inside_each_neighbourhood():
    graph = nx.barabasi_albert_graph(400, 2, seed=0)
    around = {v: {v, *graph[v]} for v in graph}

    def is_shattered(subset):
        near = set().union(*(around[v] for v in subset))
        return len({frozenset(around[v] & subset) for v in near} | {frozenset()}) == 2 ** len(subset)

    vc, _, witness = largest_shattered(Family.from_graph(graph))
    assert is_shattered(set(witness))
    hubs = {v for v in graph if len(around[v]) >= 2**vc}
    assert not any(is_shattered(set(s)) for v in graph for s in combinations(around[v] & hubs, vc + 1))


def test_the_empty_family_shatters_nothing():
    family = Family.from_sets([], elements="ab")
    assert largest_shattered(family) == (-1, -1, ())
    assert count_shattered(family) == list(family.shattered_subsets()) == []
    assert most_traces(family, 1)[:2] == (0, 0)


def test_more_points_than_there_are():
    with pytest.raises(InputError, match="cannot choose 3 of 2 points"):
        most_traces(Family.from_sets(["ab"]), 3)


@given(families(), st.integers(0, 12))
def test_bounds_hold_whenever_time_runs_out(mode, family, steps):
    n = family.n // 2
    for ask, truth in [
        (lambda: largest_shattered(family), len(shattered(family)[-1])),
        (lambda: most_traces(family, n), growth(family, n)),
    ]:
        clock = iter([1] * steps)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(work, "seconds_left", lambda clock=clock: next(clock, 0))
            lower, upper, indices = ask()
        assert lower <= truth <= upper
        assert traces(family, indices) in (lower, 2**lower)


def test_a_count_is_never_partial(monkeypatch):
    monkeypatch.setattr(work, "seconds_left", lambda: 0)
    with pytest.raises(OutOfTime):
        count_shattered(Family.from_graph(nx.petersen_graph()))


@given(st.integers(0, 8), st.integers(0, 9))
def test_the_small_sets_meet_sauers_bound(n, vc):
    sets = [subset for size in range(vc + 1) for subset in combinations(range(n), size)]
    family = Family.from_sets(sets, range(n))
    assert len(family) == sauer_bound(n, vc) == sum(count_shattered(family, vc))


@given(st.integers(1, 40), st.integers(0, 12))
def test_covers_bound(n, rank):
    assert cover_bound(n, rank) == 2 * sum(comb(n - 1, i) for i in range(rank))


def test_small_questions_import_little():
    script = """
import sys
import shatterkit.exact.binomial_sums
assert "numpy" not in sys.modules
from shatterkit.families import family, most_traces, shattered_sets
import shatterkit.files.family_files
sets = family.Family.from_sets([range(a, b) for a in range(12) for b in range(13)] + [[0, 5], [2, 9]])
shattered_sets.largest_shattered(sets), shattered_sets.count_shattered(sets), most_traces.most_traces(sets, 4)
assert not {"numba", "networkx"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
