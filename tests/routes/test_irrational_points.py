"""Irrational points are checked against rational ones that must have the same dichotomies."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typed_formulas import linear_formulas, point_sets

import shatterkit as sk
from shatterkit.exact.irrationals import nearby
from shatterkit.formulas.expansion import expanded_if_few
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.labels import all_labellings, as_labels
from shatterkit.points.numbers import as_exact
from shatterkit.questions.scopes import on_points
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.general.case_splitting import realize_by_cases
from shatterkit.routes.half_spaces import HalfSpaces
from shatterkit.routes.planner import plan, suited_to
from shatterkit.routes.sine_sweep import has_positive_sine

GOLDEN = as_exact("(1+sqrt(5))/2")
ICOSAHEDRON = [np.roll([0, a, b * GOLDEN], turn).tolist() for a, b in product((1, -1), repeat=2) for turn in range(3)]
WITH_TIES = [(0, 0), (2, 0), (1, 1), (2, 2), (0, 2), (0, 0)]
IN_GENERAL_POSITION = "sqrt(2),1/7; -1,sqrt(3); 0.3,0.4*sqrt(6); -sqrt(3)/5,-2; 3-sqrt(2),2.1"
SIMILAR = [
    "rectangles", "squares", "affine", "discs", "polynomials", "stumps", "strips", "wedges", "annuli",
    "prototypes", "singletons", "monotone", "trees", "networks", "signed(discs)",
    "convex-sets", "triangles", "rotated-rectangles", "rotated-squares", "ellipses",
    "a*x + b*y == c where a != 0 or b != 0",
]  # fmt: skip
"""Classes that no shift or enlargement changes."""
PLACED = [
    "origin-circles", "rings", "linear", "linear(strict=true)", "a*x + b*y >= 1 where a >= 0", "x >= k where k integer",
    "a*x + b*y >= 1 where a, b in -2..2", "(x-a)^2 + (y-b)^2 <= 3", "a <= x + y <= b or c <= x + y <= e",
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "points", "count"),
    [
        ("affine", "0,0; 1,sqrt(3); 2,0", 8),
        ("discs", "polygon(6)", 32),
        ("affine", ICOSAHEDRON, 338),
        ("discs", "polygon(11)", 11 * 10 + 2),
        ("linear", "polygon(6)", 13),
        ("intervals", "sqrt(2); sqrt(8)/2; 2/sqrt(2); 1.4142135623730951", 4),
    ],
)
def test_known_counts(name, points, count):
    assert sk.count(name, points) == len(sk.dichotomies(name, points)) == count


def check_against(name, irrational, rational):
    family = sk.dichotomies(name, irrational)
    assert sorted(family) == sorted(sk.dichotomies(name, rational))
    assert sk.count(name, irrational) == len(family)
    for labels in all_labellings(len(rational))[::7]:
        assert bool(sk.realize(name, irrational, labels)) == (labels in family)


@pytest.mark.parametrize("name", SIMILAR)
def test_an_irrational_copy_keeps_every_tie(name):
    scale, shift = as_exact("sqrt(2)/9"), as_exact("1-sqrt(3)")
    copy = [(scale * x + shift, scale * y) for x, y in WITH_TIES]
    assert on_points(name, copy).route.method == on_points(name, WITH_TIES).route.method
    check_against(name, copy, WITH_TIES)


@pytest.mark.parametrize("name", PLACED)
def test_without_ties_many_digits_give_the_same(name):
    points = sk.as_points(IN_GENERAL_POSITION)
    if sk.as_class(name).dimension == 1:
        points = sk.as_points([point[:1] for point in points])
    check_against(name, points, [list(map(nearby, point)) for point in points])


@settings(max_examples=25)
@given(linear_formulas, point_sets(max_size=4), st.data())
def test_splitting_cases_agrees_with_the_solver(text, points, data):
    formula = Formula.parse(text)
    labels = data.draw(st.sampled_from(all_labellings(len(points))))
    if form := expanded_if_few(normal_form(formula)):
        found = realize_by_cases(form, points, as_labels(labels, len(points)))
        assert (found is None) == (BySolver(form).realize(points, as_labels(labels, len(points))) is None)
        if found is not None:
            found = formula.complete(found)
            assert formula.allows(found)
            assert [formula.holds(found, point) for point in points] == [label == "+" for label in labels]


def test_a_route_that_does_not_say_so_is_never_given_irrational_points():
    formula = Formula.parse("a*x + b*y + c >= 0")

    class Unaware(HalfSpaces):
        pass

    route = Unaware(plan(formula).shape)
    assert suited_to(sk.as_points("circle(5)"), route, formula) is route
    assert (instead := suited_to(sk.as_points("polygon(5)"), route, formula)).method == BySolver.method
    assert instead.count(sk.as_points("polygon(5)")) == 22
    with pytest.raises(sk.LimitError, match="needs rational points"):
        suited_to(sk.as_points("polygon(5)"), route, None)


def test_a_labelling_that_needs_an_exact_tie_reaches_the_solver_with_its_roots():
    assert sk.realize("(x - a)^2 <= 2", "-sqrt(2); sqrt(2)", "++").parameters == {"a": 0}
    assert not sk.realize("(x - a)^2 < 2", "-sqrt(2); sqrt(2)", "++")
    assert not sk.realize("(x - a)^2 <= 2", "-sqrt(2); sqrt(2) + 1e-30", "++")


@pytest.mark.parametrize(
    "text", ["sqrt(2); sqrt(8); -sqrt(18); 0", "1; 2; 3; sqrt(2); sqrt(8)", "1; -1; sqrt(3); -sqrt(3); sqrt(5)/2"]
)
def test_the_sine_gives_what_many_frequencies_do(text):
    points = [x for (x,) in sk.as_points(text)]
    units = [1, *(1 / x for x in points if x)]
    frequencies = (unit * Fraction(step, 12) for unit in units for step in range(400))
    seen = {"".join("+" if has_positive_sine(t * x) else "-" for x in points) for t in frequencies}
    assert set(sk.listing("sine", text, witnesses=True).witnesses) == seen
    assert not any(sk.realize("sine", text, labels) for labels in set(all_labellings(len(points))) - seen)


def test_the_sine_refuses_points_whose_phases_are_tied_together():
    with pytest.raises(sk.LimitError, match="sum of multiples"):
        sk.count("sine", "1; sqrt(2); 1+sqrt(2)")


def test_a_witness_is_rational_unless_it_cannot_be():
    assert all(isinstance(x, Fraction) for x in sk.realize("discs", "polygon(7)", "++-----").parameters.values())
    assert sk.realize("a*x == 1", "sqrt(2); 1", "+-").to_json()["parameters"] == {"a": "sqrt(2)/2"}


def test_the_other_questions():
    assert sk.vc_dimension("discs", "polygon(8)").lower == 3
    assert [row.lower for row in sk.growth("discs", "polygon(6)", max_n=6).growth] == [2, 4, 8, 14, 22, 32]
    assert sk.sauer("affine", "polygon(24)").shattered_subsets == 1 + 24 + 276 + 2024
    assert sk.erm("affine", "polygon(6)", "+-+-+-").errors == 2
    assert sk.rademacher("discs", "polygon(6)").value == sk.rademacher("affine", "circle(6)").value
    assert sk.radon("polygon(5)", "0,2|1,4").point[0] == as_exact("(sqrt(5)-1)/4")


@pytest.mark.parametrize(
    "answer",
    [
        lambda: sk.radon("polygon(7)"),
        lambda: sk.radon("polygon(5)", "0,1|2,3"),
        lambda: sk.shatters("affine", "polygon(5)"),
        lambda: sk.shatters("rectangles", "sqrt(2),0; 0,sqrt(3); -1,0; 0,-1"),
        lambda: sk.realize("discs", "polygon(6)", "+-+---"),
        lambda: sk.vc_dimension("squares", "polygon(5)"),
        lambda: sk.growth("linear", "polygon(6)", max_n=3),
    ],
)
def test_certificates(answer, tmp_path):
    sk.write_certificate(answer(), tmp_path / "c.json")
    assert sk.verify(tmp_path / "c.json")


def test_a_certificate_cannot_pass_a_root_off_as_an_integer(tmp_path):
    sk.write_certificate(sk.realize("x >= k where k integer", "sqrt(2); sqrt(5)", "-+"), path := tmp_path / "c.json")
    path.write_text(path.read_text().replace('"k": "2"', '"k": "sqrt(3)"'))
    assert "does not allow" in sk.verify(path).failure
