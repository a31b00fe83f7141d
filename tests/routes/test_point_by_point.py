"""Floats and patterns against one question to the solver for each labelling, and float signs against exact ones."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typed_formulas import formulas_in_book_notation, linear_formulas, point_sets

import shatterkit as sk
from shatterkit.families.packed import unpack
from shatterkit.formulas.exact_values import labels_on
from shatterkit.formulas.normal_form import normal_form
from shatterkit.routes.general import point_by_point
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.proposals import explorer_choice, extension_team, extensions
from shatterkit.routes.proposals.blind_starts import guesses_for
from shatterkit.routes.proposals.program_passes import are_signs_certain, evaluate
from shatterkit.routes.proposals.programs import BODY, program_for
from shatterkit.runtime.compiler import PlainAllowance
from shatterkit.solvers.z3_session import Solver

CURVED = [
    "y >= a*(x-b)^2",
    "(x-a)*(y-b) > 1",
    "(x-a)^2 + (y-b)^2 <= r^2 and y >= b",
    "(x-a)^2 + y^2 < r^2 and x != a where r > 0",
    "a^2*x + y >= b^2 where a != 0",
    "a^4*x >= a^2 + y where a <= 1",
    "y >= a*abs(x-b)",
    "a*b*x == y",
    "a*x + b*y >= 1 where a^2 + b^2 == 1",
    "a <= x <= b and y >= c where c == a*b",
    "a <= x <= b where b - a == c^2 and c >= 0",
    "sqrt(x^2 + a^2) <= y + b",
]
DISCRETE = [
    "a*x + y >= b where a in {1/3, 2/3, 5}",
    "a <= x <= b and y >= a + c where a integer and b in -1..1",
    "a <= x <= b and y >= c where a integer and b integer and c integer and a + b == 2*c",
    "step(x-a) + step(y-a) + step(x+y-b) >= 2",
    "u*step(x-a) + v*step(y-a) + w*step(x-y) > 0",
]
SCALES = [1, 1, Fraction(1, 3), Fraction(1, 10**200), 10**17 + 1, 10**400]


def form_of(formula):
    return normal_form(sk.as_class(formula).formula_in(2))


def listed(form, points, *, with_floats, most_prefixes=1 << 16):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(explorer_choice, "PLAIN_ROWS", PlainAllowance(-1 if with_floats else math.inf))
        patch.setattr(point_by_point, "_MOST_PREFIXES", most_prefixes)
        blocks = list(point_by_point.blocks_point_by_point(form, points))
    return sorted(tuple(row) for block in blocks for row in unpack(block, len(points)).tolist())


def one_by_one(form, points):
    labellings = product([False, True], repeat=len(points))
    return [labels for labels in labellings if BySolver(form).decide(points, np.array(labels)) is not None]


def scaled(points, scale):
    return sk.as_points([[x * scale for x in point] for point in points])


@given(linear_formulas | formulas_in_book_notation, point_sets(min_size=1, max_size=5), st.sampled_from(SCALES))
def test_random_formulas(formula, points, scale):
    form, points = form_of(formula), scaled(points, scale if "*" not in formula else 1)
    expected = one_by_one(form, points)
    assert listed(form, points, with_floats=True, most_prefixes=3) == expected
    assert listed(form, points, with_floats=False) == expected


@pytest.mark.parametrize("formula", CURVED + DISCRETE)
@pytest.mark.parametrize("points", ["0,0; 1,1; 2,2; 1,1; -1,0", "1,0; 0,1; -1,0; 0,-1; 1/2,1/3"])
def test_ties_equations_and_discrete_parameters(formula, points):
    form, points = form_of(formula), sk.as_points(points)
    assert listed(form, points, with_floats=True) == one_by_one(form, points)


@pytest.mark.parametrize(
    ("formula", "points"),
    [
        # The solver's decimals show this value as 0.
        ("a*x + b*y > 0 where a in {1e-40, 1}", "0,1; 1,0; 1,1"),
        ("a*x + b >= y where a in {1/2, 1}", "0,0; 1,0; 2,5; 3,1"),
        ("a*x + b >= y where a in 0..1", "0,0; 1,0; 2,5; 3,1"),
        ("y <= sqrt(a)*x + 1/b", "0,0; 1,0; 2,5; 3,1"),
        ("a^2*x + b^2*y > 0 where a != 0", "1,0; 0,1; 1,-1"),
        ("a^2*x + b^2*y > 0 where a > 0 and b >= 0", "1,0; 0,1; 1,-1"),
        ("a^2*x >= y where a in {-2, 2}", "1,3; 1,4; 1,5"),
        ("a^2*x >= y where a integer", "1,2; 1,3; 1,4"),
        ("b*x >= y where a == 2*b and a integer", "10,1; 10,2; 10,6"),
        ("a*x >= b*x + 0*y where a == b", "1,0; 2,0"),
        ("θ*x + w[1]*θ >= error*y + p0", "0,0; 1,1; 2,2"),
        ("a*x*b >= y + a", f"0,0; {10**400},1; 1/{10**400},2"),
    ],
)
def test_no_parameter_leaves_what_is_allowed(formula, points):
    form, points = form_of(formula), sk.as_points(points)
    assert listed(form, points, with_floats=True) == one_by_one(form, points)


def test_a_proviso_holds_at_every_point_from_the_start():
    form, points = replace(form_of("x + y >= a"), proviso=form_of("a > x + 0*y").body), sk.as_points("0,1; 0,3; 2,9")
    assert listed(form, points, with_floats=True) == [(False, False, False), (False, False, True), (False, True, True)]


@pytest.mark.parametrize("formula", ["affine", "a <= x <= b or y >= c or x + y <= d"])
def test_hashes_that_collide_change_nothing(formula, monkeypatch):
    form, points = form_of(formula), sk.as_points("random(8)")
    monkeypatch.setattr(extensions, "_random_words", lambda count: np.arange(count, dtype=np.uint64) % 3)
    assert listed(form, points, with_floats=True) == one_by_one(form, points)


@pytest.mark.parametrize("points", ["random(14)", "grid(4,4)", "grid(33,2)"])
@pytest.mark.parametrize("name", ["squares", "affine"])
def test_threads_and_branches_give_what_a_fast_route_does(name, points):
    points = sk.as_points(points)
    with sk.limits(jobs=3):
        found = listed(form_of(name), points, with_floats=True, most_prefixes=300)
    assert found == sorted(map(tuple, unpack(sk.dichotomies(name, points).rows, len(points)).tolist()))


def test_dichotomies_come_long_before_the_end():
    """So a search can take turns with the listing."""
    blocks = point_by_point.blocks_point_by_point(form_of("affine"), sk.as_points("random(500)"))
    assert sum(map(len, islice(blocks, 4))) == 8


def test_the_solver_goes_on_alone_while_the_kernel_is_compiled(monkeypatch):
    monkeypatch.setattr(explorer_choice, "_loading_kernel", lambda: SimpleNamespace(signatures=[]))
    form, points = form_of("y >= a*(x-b)^2"), sk.as_points("random(5)")
    assert listed(form, points, with_floats=True) == one_by_one(form, points)


def test_a_question_that_the_first_try_leaves_open_is_asked_again(monkeypatch):
    form, points = form_of("y >= a*(x-b)^2"), sk.as_points("random(5)")
    expected = one_by_one(form, points)
    monkeypatch.setattr(Solver, "first_try", "(check-sat-using skip)")
    assert listed(form, points, with_floats=False) == expected


def test_a_count_that_runs_out_of_time_says_how_many_it_found(monkeypatch):
    settle = extension_team.ExtensionTeam.settle

    def settle_until_the_third_point(team, goals, context):
        settle(team, goals, context)
        if goals[0].point == 2:
            raise sk.OutOfTime

    monkeypatch.setattr(extension_team.ExtensionTeam, "settle", settle_until_the_third_point)
    with pytest.raises(sk.OutOfTime, match=r"at least 8$"):
        sk.count("y >= a*abs(x-b) + c", "random(9)")


def test_a_deadline_that_breaks_in_anywhere_repeats_no_dichotomy(monkeypatch):
    mark_known, blocks = extensions._mark_known, []

    def mark_and_run_out(goal, row):
        mark_known(goal, row)
        raise sk.OutOfTime

    monkeypatch.setattr(explorer_choice, "PLAIN_ROWS", PlainAllowance(math.inf))
    monkeypatch.setattr(extensions, "_mark_known", mark_and_run_out)
    with pytest.raises(sk.OutOfTime):
        blocks.extend(point_by_point.blocks_point_by_point(form_of("affine"), sk.as_points("(0,0)")))
    assert sorted(np.concatenate(blocks).tolist()) == [[0], [1]]


near_ties = st.builds(
    lambda value, nudge, scale: float(value) * (1 + nudge * 2.0**-52) * scale,
    st.sampled_from([0, 1, -1, 2, Fraction(1, 3), Fraction(-2, 3), Fraction(1, 2), 2**53]),
    st.sampled_from([0, 0, 1, -1]),
    st.sampled_from([1, 1, 1, 1, 1e-200, 1e200]),
)


@given(st.sampled_from(CURVED + DISCRETE) | linear_formulas, point_sets(min_size=1), st.sampled_from(SCALES), st.data())
def test_a_sign_that_floats_call_certain_is_exact(formula, points, scale, data):
    form, points = form_of(formula), scaled(points, scale)
    parameters = sorted(form.parameters)
    for _ in range(10):
        values = data.draw(st.lists(near_ties, min_size=len(parameters), max_size=len(parameters)))
        exact = {each.name: Fraction(value) for each, value in zip(parameters, values, strict=True)}
        for index in range(len(points)):
            program = program_for(form, point := points.take([index]))
            with np.errstate(all="ignore"):
                evaluate(program, np.array(values), 1, reweigh=True)
                if are_signs_certain(program):
                    assert (program.table[BODY] > 0) == labels_on(form.body, exact, point)


@pytest.mark.parametrize(
    ("formula", "point", "value", "is_certain"),
    [
        ("3*a >= x", "1,0", 1 / 3, False),  # The product rounds to 1.
        ("a >= x", "1/3,0", 1 / 3, False),
        ("a*a > x", "0,0", 1e-200, False),  # The square rounds to 0.
        ("a + x > y", f"1,{2**53}", 2.0**53, False),
        ("3*a + b*y >= x", "1,0", 1 / 3, False),  # The last step is exact, but what it adds is not.
        ("max(3*a - x, 0) > 0", "1,0", math.nextafter(1 / 3, 1), False),
        ("abs(3*a - x) * abs(3*a - y) > 1e-40", "1,1", 1 / 3, False),  # Both factors round to 0.
        ("a*x > 0", f"1/{10**400},0", 1e-100, False),  # So does the error of the product.
        ("max(-1, a*a*x) >= 0", "0,0", 1e200, False),
        ("max(-1, a*x) >= 0", "0,0", math.nan, False),
        ("a >= x", "3,0", 3.0, True),
        ("a*x > 0", "0,0", 0.1, True),
        ("max(0, a - x) > 0", "1/3,0", 0.1, True),
    ],
)
def test_a_tie_is_certain_only_where_no_step_rounds(formula, point, value, is_certain):
    program = program_for(form_of(formula), sk.as_points(f"{point}; {point}"))
    with np.errstate(all="ignore"):
        evaluate(program, np.full(2, value), 2, reweigh=False)
        assert are_signs_certain(program) == is_certain


def test_a_margin_that_its_weight_takes_to_zero_is_not_certain():
    program = program_for(form_of("a*x > 0"), sk.as_points(f"1/{10**250},0; {10**250},0"))
    evaluate(program, np.ones(1), 2, reweigh=True)
    assert not are_signs_certain(program)


def test_floats_find_short_parameters_for_one_labelling():
    form, points = form_of("(x-a)^2 + (y-b)^2 <= r^2 and y >= b"), sk.as_points("random(8)")
    labels = labels_on(form.body, {"a": Fraction(100), "b": Fraction(-500), "r": Fraction(1100)}, points)
    right = [each for each in guesses_for(form, points, labels) if (labels_on(form.body, each, points) == labels).all()]
    assert right[0]["r"] > 0
    assert max(len(str(value)) for value in right[0].values()) < 10
