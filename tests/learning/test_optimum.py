from dataclasses import replace
from functools import partial
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelled_points import CLASSES, instances, plus_sets, random_instance

import shatterkit as sk
from shatterkit.families import streaming
from shatterkit.learning.optimum import best_combinations, incumbent, optimiser, row_trees
from shatterkit.learning.optimum.best_boxes import best_runs
from shatterkit.learning.optimum.best_combinations import combination_search
from shatterkit.learning.optimum.conflicts import ask_class, conflict_node
from shatterkit.learning.optimum.direction_cells import search_cells
from shatterkit.learning.optimum.incumbent import Incumbent, best_first, race
from shatterkit.learning.optimum.inequalities import Inequalities
from shatterkit.learning.optimum.integer_programs import search_programs
from shatterkit.learning.optimum.optimiser import Optimiser
from shatterkit.questions.scopes import on_points
from shatterkit.routes.forwarding import Forwarding

HALF_SPACES = [kind for kind in CLASSES if kind[0].startswith(("affine", "linear", "a*x + b*x"))]


def random_gains(n, seed, size=3):
    return np.random.default_rng(seed).integers(-size, size + 1, n)


def assert_search_is_exact(scope, gains, start):
    """Every step keeps the optimum between the bounds, and the last one meets it with a real dichotomy."""
    state, rows = Incumbent(gains > 0, np.abs(gains)), plus_sets(scope)
    least = ((rows != state.wanted) @ state.weights).min()
    for _ in start(state):
        assert state.lower <= least <= state.loss
    assert state.lower == state.loss == least
    assert (rows == (state.wanted != state.wrong)).all(axis=1).any()


def inequalities(scope, state):
    route = scope.route
    while isinstance(route, Forwarding):
        route = route.inner
    return Inequalities(state, route, scope.points)


@given(st.lists(st.integers(-5, 5), max_size=9), st.integers(1, 3))
def test_best_runs(gains, runs):
    def is_allowed(chosen):
        return (np.diff(np.array([0, *chosen], int)) == 1).sum() <= runs

    gains = np.array(gains, dtype=np.int64)
    chosen = best_runs(gains, runs)
    assert is_allowed(chosen)
    assert gains @ chosen == max(gains @ c for c in product((0, 1), repeat=len(gains)) if is_allowed(c))


@settings(max_examples=4 * settings().max_examples)
@given(instances(max_n=14), st.integers(0, 99), st.booleans(), st.sampled_from([0, 50]))
def test_the_optimum_is_that_of_the_listing(scope, seed, searching, few_points):
    gains, rows = np.array([random_gains(len(scope.points), seed + i) for i in range(3)]), plus_sets(scope)
    with pytest.MonkeyPatch.context() as patch:
        if searching:
            patch.setattr(optimiser, "FEW_LABELLINGS", 0)
            patch.setattr(optimiser, "BATCH_LABELS", 0)
            patch.setattr(optimiser, "_FEW_POINTS_FOR_TREES", few_points)
        search = Optimiser(scope.route, scope.points)
        labels, shortfall = search.best(gains[0])
        found = np.array([labels, *search.best_of_each(gains[1:])])
    assert shortfall == 0
    assert np.array_equal((found * gains).sum(axis=1), (rows @ gains.T).max(axis=0))
    assert all((rows == labels).all(axis=1).any() for labels in found)


WITH_PARTS = [
    "wedges",
    "complement(wedges)",
    "triangles",
    "polygons(k=4)",
    "networks",
    "prototypes",
    "xor(linear, rings)",
    "majority(stumps, linear, stumps)",
    "difference(rectangles, discs)",
    "union(discs, discs)",
    "a <= x <= b or c <= y <= e",
    "2*sign(x-a) + sign(y-b) - sign(c*x + e*y) >= 1",
    "signed(triangles)",
]


@pytest.mark.parametrize("name", WITH_PARTS)
@settings(max_examples=settings().max_examples // 5)
@given(st.integers(1, 11), st.sampled_from([1, 2, 100]), st.integers(0, 99), st.sampled_from([16, 1 << 14]))
def test_combinations_are_searched_to_the_optimum(monkeypatch, name, n, size, seed, words):
    monkeypatch.setattr(row_trees, "_WORDS_AT_ONCE", words)
    scope, gains = random_instance(name, 2, n, size, seed), random_gains(n, seed)
    rows = plus_sets(scope)
    monkeypatch.setattr(streaming, "BLOCK_WORDS", words)
    repeated = Optimiser(scope.route, scope.points)
    for each in (gains, -gains):
        labels, shortfall = repeated.best(each)
        assert shortfall == 0 and labels @ each == (rows @ each).max()
        assert (rows == labels).all(axis=1).any()
    if search := combination_search(scope.route.shape, scope.points):
        assert_search_is_exact(scope, gains, search)


def test_three_sides_that_close_no_triangle_do_not_count_as_one():
    """Each − point needs a side of its own, and all three of those face downward."""
    plus, minus = [(-30, 90), (-10, 10), (10, 10), (30, 90)], [(-21, 50), (0, 9), (21, 50)]
    assert sk.erm("intersection(affine, affine, affine)", plus + minus, "++++---") == 0
    assert sk.erm("triangles", plus + minus, "++++---") == 1


@given(st.integers(1, 8), st.integers(0, 99))
def test_only_the_combinations_that_are_allowed_count(n, seed):
    scope, gains = random_instance("wedges", 2, n, 3, seed), random_gains(n, seed)
    search = combination_search(scope.route.shape, scope.points)
    state, rows = Incumbent(gains > 0, np.abs(gains)), plus_sets(scope)
    race(state, [replace(search, is_allowed=lambda labels: labels.sum() % 3 == 0)(state)])
    assert state.loss == ((rows[rows.sum(axis=1) % 3 == 0] != state.wanted) @ state.weights).min()


@given(st.integers(0, 10**6), st.sampled_from([1, 5, 70, 130]), st.integers(1, 3))
def test_trees_of_any_rows_under_any_table(monkeypatch, seed, n, parts):
    monkeypatch.setattr(row_trees, "_WORDS_AT_ONCE", 12)
    rng = np.random.default_rng(seed)
    listings = [rng.random((rng.integers(1, 12), n)) < rng.choice([0.02, 0.5]) for _ in range(2)]
    chosen, table = [listings[index] for index in rng.integers(2, size=parts)], rng.random([2] * parts) < 0.5
    gains = random_gains(n, seed)
    state = Incumbent(gains > 0, np.abs(gains))
    least = min((table[tuple(np.array(rows, int))] != state.wanted) @ state.weights for rows in product(*chosen))
    trees = [row_trees.RowTree(sk.pack(rows), n) for rows in chosen]
    assert all(lower <= least for lower in row_trees.search_trees(state, trees, table))
    assert state.loss == least


def test_parts_that_are_too_large_to_list_leave_the_general_searches(monkeypatch):
    monkeypatch.setattr(best_combinations, "MAX_FAMILY_BYTES", 0)
    scope, gains = random_instance("wedges", 2, 9, 100, 0), random_gains(9, 0)
    labels, shortfall = Optimiser(scope.route, scope.points).best(gains)
    assert (labels @ gains, shortfall) == ((plus_sets(scope) @ gains).max(), 0)


def test_gains_that_are_too_large_for_a_walk_leave_the_general_searches():
    scope, gains = random_instance("convex-sets", 2, 9, 2, 0), random_gains(9, 0) << 57
    labels, shortfall = Optimiser(scope.route, scope.points).best(gains)
    assert (labels @ gains, shortfall) == ((plus_sets(scope) @ gains).max(), 0)


@pytest.mark.parametrize(
    ("name", "slow"),
    [
        ("convex-sets", "shatterkit.routes.convex.hull_walks.compass_among"),
        ("union(squares, squares)", "shatterkit.routes.route.Route.count"),
    ],
)
def test_a_deadline_in_the_first_slow_step_leaves_a_hypothesis(monkeypatch, name, slow):
    def late(*arguments):
        raise sk.OutOfTime

    monkeypatch.setattr(slow, late)
    scope, gains = random_instance(name, 2, 30, 100, 1), random_gains(30, 1)
    labels, shortfall = Optimiser(scope.route, scope.points).best(gains)
    assert shortfall > 0 and labels @ gains >= 0


@pytest.mark.parametrize("kind", HALF_SPACES)
@pytest.mark.parametrize(("size", "scale"), [(2, 1), (100, 1), (2, 10**400)], ids=["ties", "plain", "near-ties"])
def test_cells_and_conflicts_each_settle_half_spaces(kind, size, scale):
    scope = random_instance(*kind, n=12, size=size, seed=size, scale=scale)

    def conflicts(state):
        return best_first(state, conflict_node(state, inequalities(scope, state).conflict))

    assert_search_is_exact(scope, random_gains(12, 1), conflicts)
    assert_search_is_exact(scope, random_gains(12, 2), lambda state: search_cells(inequalities(scope, state)))


@pytest.mark.parametrize("seed", range(4))
def test_cells_on_a_larger_set_with_little_memory(monkeypatch, seed):
    monkeypatch.setattr(incumbent, "MAX_OPEN_NODES", 5)
    scope = random_instance("affine", 2, n=80, size=5, seed=seed)
    assert_search_is_exact(scope, random_gains(80, seed), lambda state: search_cells(inequalities(scope, state)))


class EvenSets(sk.HypothesisClass):
    """A class that can only decide: any set of even numbers, with at most one odd one."""

    dimension = 1

    def realize(self, points, labels):
        inside, outside = ({x for (x,), plus in zip(points, labels, strict=True) if plus == side} for side in (1, 0))
        return {} if not inside & outside and sum(x % 2 for x in inside) <= 1 else None


@pytest.mark.parametrize("kind", [("rectangles", 2), ("linear(strict=true)", 2), ("intervals(k=2)", 1), (EvenSets, 1)])
def test_conflicts_settle_any_class(kind):
    name, dimension = kind
    scope = on_points(name, np.random.default_rng(0).integers(1, 8, (9, dimension)))

    def conflicts(state):
        return best_first(state, conflict_node(state, partial(ask_class, state, scope.route, scope.points)))

    assert_search_is_exact(scope, random_gains(9, 3), conflicts)


def test_integer_programs_propose_but_never_prove():
    rng = np.random.default_rng(0)
    points = rng.integers(-99, 99, (40, 3))
    wanted = (points.sum(axis=1) > 0) != (np.arange(40) < 3)
    scope, state = on_points("affine", points), Incumbent(wanted, np.ones(40, np.int64))
    list(islice(search_programs(inequalities(scope, state)), 4))
    assert state.lower == 0 and state.loss <= 3
    assert sk.realize("affine", points, wanted != state.wrong)


def test_a_search_that_gives_up_leaves_the_others():
    def gives_up():
        raise sk.LimitError("too many")
        yield

    state = Incumbent(np.array([True]), np.array([1]))
    with pytest.raises(sk.LimitError):
        race(state, [gives_up()])
    race(state, [gives_up(), (state.offer(np.array([False])) for _ in range(1))])
    assert state.loss == 0


def test_huge_gains_are_added_exactly():
    scope = on_points("thresholds", [1, 2, 3])
    for big in (2**24, 2**53):
        (labels,) = Optimiser(scope.route, scope.points).best_of_each([np.array([-big, big + 1, 0])])
        assert labels.tolist() == [False, True, True]
        (labels,) = Optimiser(scope.route, scope.points).best_of_each([np.array([1, 0, big])])
        assert labels.all()
