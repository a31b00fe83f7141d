"""The clauses from the other side: real points, degenerate ones too, satisfy them with their labellings."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import count, permutations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typed_formulas import linear_formulas, point_sets

import shatterkit as sk
from shatterkit.formulas.exact_values import labels_on
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.simplification import simplified
from shatterkit.proofs.configurations.hypothesis_clauses import HypothesisClauses
from shatterkit.proofs.prover import Prover
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.shapes.feature_flags import cuts_of
from shatterkit.shapes.turning_sides import turning_of
from shatterkit.solvers import sat_solver
from shatterkit.solvers.sat_solver import SatSolver


def form_of(text):
    return normal_form(Formula.parse(text))


def some_numbering_satisfies(text, points):
    """The labellings come from z3, which knows nothing of configurations. The clauses number the points."""
    form, n = form_of(text), len(points)
    family = [[label == "+" for label in labels] for labels in BySolver(form).family(points)]
    encoding = HypothesisClauses(simplified(form), n)
    clauses = encoding.configuration()
    has = {}
    for labels in product((False, True), repeat=n):
        given_labels = zip(labels, encoding.copy_into(clauses), strict=True)
        has[labels] = clauses.conjunction(literal if label else -literal for label, literal in given_labels)
    solver = SatSolver(clauses)
    return any(
        solver.is_satisfiable([has[tuple(labels[index] for index in order)] for labels in family])
        for order in permutations(range(n))
    )


def is_encoded(text):
    plain = simplified(form_of(text))
    return plain is not None and 0 < max((len(cut.flag) for cut in cuts_of(plain.body)), default=0) <= 3


FEW = settings(max_examples=max(settings().max_examples // 10, 5))
GEOMETRIES = {
    "orders": "x >= a and y < b or x + y == c",
    "orders with selectors": "(s > 0 and x >= a or s <= 0 and y >= a) and (s > 1 or x <= b) where s < 3",
    "a fixed cut": "x >= 0 and y >= a or x < 0 and y <= b",
    "half-planes": "a*x + b*y >= c xor d*x + e*y > f",
    "half-planes through the origin": "a*x + b*y >= 0 and c*x + d*y >= 0",
    "lines": "a*x + b*y == c or d*x + e*y == f",
    "half-planes with a direction": "y >= a*x + b and y >= c*x + d and x <= e",
    "half-planes and an order": "a*x + b*y >= c and y >= d",
    "two planes": "y >= a*x + b or x^2 <= c*x + d",
    "three features": "a*x + b*y + c*x*y >= d and e*x + f*y + g*x*y >= h",
    "discs and a half-plane": "x^2 + y^2 <= a*x + b*y + c and d*x + e*y >= f",
    "a strip": "a <= u*x + v*y < b",
    "right angles": "a <= u*x + v*y <= b and c <= u*y - v*x",
    "45 degrees": "u*x + v*y >= a and (u - v)*x + (u + v)*y >= b or v*x - u*y >= c",
    "60 degrees": "u*x + v*y >= a and -v*x + (u - v)*y >= b and (v - u)*x - u*y >= c",
    "angles with a direction": "u*x + y >= a and (u - 1)*x + (u + 1)*y >= b and x >= c and y >= d",
    "angles and an order": "u*x + v*y >= a and (u + v)*x + (v - u)*y >= b and x >= c",
    "a product": "a*(x - y) >= 0 or y*(b*x - c) > 0",
}


@pytest.mark.parametrize("text", GEOMETRIES.values(), ids=GEOMETRIES)
@FEW
@given(points=point_sets(min_size=4, max_size=5))
@example(points=sk.as_points("0,0; 4,1; 5,4; 2,6; -1,3"))
@example(points=sk.as_points("0,0; 1,0; -1,0; 0,1; 0,-1"))
def test_real_points_satisfy_each_geometry(text, points):
    assert some_numbering_satisfies(text, points)


@settings(max_examples=settings().max_examples // 2)
@given(linear_formulas.filter(is_encoded), point_sets(min_size=4, max_size=4))
def test_real_points_satisfy_the_clauses_of_any_formula(text, points):
    assert some_numbering_satisfies(text, points)


@pytest.mark.parametrize(
    ("hypotheses", "n", "most"),
    [
        ("a <= x <= b and c <= y <= d", 6, 49),
        ("a*x + b*y >= c and s > 0 or d*x + e*y >= f and s <= 0", 6, 32),
        ("a*x + b*y + c*z >= d and s > 0 or e*x + f*y + g*z >= h and s <= 0", 6, 52),
        ("x^2 + y^2 <= a*x + b*y + c and s > 0 or x^2 + y^2 <= d*x + e*y + f and s <= 0", 5, 26),
        ("u*x + v*y >= a and s > 0 or u*y - v*x >= b and s <= 0", 5, 22),
    ],
)
def test_the_clauses_allow_no_more_than_geometry_does(hypotheses, n, most):
    """Rectangles, and then Cover's and Sauer's counts."""
    assert Prover(form_of(hypotheses)).attempt("configurations", n, most).bound == most
    assert Prover(form_of(hypotheses)).attempt("configurations", n, most - 1).bound == 1 << n


@pytest.mark.parametrize(
    ("normals", "sectors", "turns"),
    [
        (["u, v", "-u, -v"], 2, [[0, 1]]),
        (["u, v", "-2*v, 2*u", "u + v, v - u"], 8, [[0, 2, 7]]),
        (["u, v", "-v, u - v"], 6, [[0, 2]]),
        (["u, v", "-v, u", "-v, u - v"], 4, [[0, 1]]),  # No one basis makes rotations of both.
        (["u, v", "p, q", "-q, p", "-u, -v"], 4, [[0, 2], [0, 1]]),
        (["u, v", "3*u - 4*v, 4*u + 3*v"], None, None),  # Not a rational multiple of π.
        (["u, v", "u + v, v"], None, None),  # A shear.
        (["u, v", "v, u"], None, None),  # A reflection.
        (["u, v", "-v, u + 1"], None, None),
        (["u, v", "-w*v, w*u"], None, None),  # The sign of w is not known.
    ],
)
def test_sides_turn_together_only_at_fixed_angles(normals, sectors, turns):
    sides = ("({})*x + ({})*y >= c{}".format(*normal.split(","), number) for number, normal in enumerate(normals))
    turning = turning_of(cuts_of(form_of(" and ".join(sides)).body))
    found = turning and (turning.sectors, [list(group.values()) for group in turning.groups])
    assert found == (sectors and (sectors, turns))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("a*x + b*y >= c and x >= d", "-3,-3; 1,-2; 3,2; -1,0; 3,-2; 1,1"),
        ("a*x + b*y >= c and s > 0 or d*x*x + e*x*y >= f and s <= 0", "0,3; -2,0; 1,-3; 1,-2; -3,2"),
        ("(a+1)*x >= b and y >= 0", "-1,0; 1,1; 0,0; -1,0"),
        ("s > 0 and x >= a or s > 1 and y >= b", "0,1; 1,3; 2,0; 3,2"),
        ("u*x + y >= a and u*x + y >= b", "-2,3; 2,0; 3,3; 1,2"),
    ],
)
def test_points_that_one_assumption_too_many_would_rule_out(text, points):
    assert some_numbering_satisfies(text, sk.as_points(points))


STANDING = [(100, 0), (99, 70), (62, 31), (40, 83), (17, -25), (-30, 48)]
"""From the right, with an edge of the hull all but upright."""
LEANING = [(100, 0), (81, 7), (62, 71), (40, -43), (17, 25), (-30, 41)]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("u*x + v*y >= a and u*y - v*x >= b", STANDING),
        ("u*x + v*y >= a and (u - v)*x + (u + v)*y >= b", STANDING),
        ("u*x + v*y >= a and (u - v)*x + (u + v)*y >= b and x >= c", LEANING),
        ("u*x + y >= a and u*y - x >= b", LEANING),
    ],
)
def test_the_true_angles_allow_the_true_labellings(text, points):
    """On so few points some other angles nearly always fit, so the true ones are imposed."""
    encoding = HypothesisClauses(form_of(text), len(points))
    angles, sector, place = encoding.angles, {}, {}
    for (right, left), number in angles.chords.items():
        dx, dy = (points[right][axis] - points[left][axis] for axis in (0, 1))
        sector[number], place[number] = divmod(math.atan2(dx, -dy), math.tau / angles.sectors)
    facts = [angles.sector[number][int(own)] for number, own in sector.items()]
    facts += (angles.places.sign(i, j) for i in place for j in place if place[i] > place[j])
    solver = SatSolver(encoding.clauses)
    for labels in BySolver(form_of(text)).family(sk.as_points(points)):
        spelt = (each if label == "+" else -each for label, each in zip(labels, encoding.labels, strict=True))
        assert solver.is_satisfiable([*facts, *spelt])


@pytest.fixture
def time_runs_out(monkeypatch):
    """At every tenth question to the SAT solver."""
    calls = count(1)

    def check_time():
        if next(calls) % 10 == 0:
            raise sk.Undecided("ran out of time")

    monkeypatch.setattr(sat_solver, "check_time", check_time)


def resumed(prover, n, most):
    for _ in range(1_000):
        with suppress(sk.Undecided):
            return prover.attempt("configurations", n, most).bound
    return None


def test_a_search_goes_on_where_the_deadline_stopped_it(time_runs_out):
    assert resumed(Prover(form_of("a*x + b*y >= c xor d*x + e*y >= f")), 7, 127) == 127


def test_a_stopped_search_serves_no_other_question(time_runs_out):
    prover = Prover(form_of("a <= x <= b and c <= y <= d"))
    with pytest.raises(sk.Undecided):
        prover.attempt("configurations", 6, 50)
    assert resumed(prover, 6, 48) == 64


FACTORS = st.sampled_from(
    ["x", "y", "a", "(x - a)", "(y - b)", "(a*x + b*y)", "(a - b)", "(x + y)", "(-2)", "(x^2 + 1)"]
)
TERMS = st.sampled_from(
    ["a*max(0, x - b)", "b*abs(y - a)", "(a - b)*min(x, y, a)", "a*b*abs(x)", "x*max(a, y)", "a", "y"]
)
SIDES = st.lists(FACTORS, min_size=1, max_size=4).map("*".join) | st.lists(TERMS, min_size=1, max_size=2).map("+".join)


@given(SIDES, st.sampled_from([">=", ">", "<=", "<", "==", "!="]))
def test_a_simplified_formula_gives_every_point_the_same_label(side, relation):
    formula = Formula.parse(f"{side} + 0*y {relation} 0")
    plain, points = simplified(normal_form(formula)), sk.as_points(list(product((-1, 0, 1, 2), repeat=2)))
    for a, b in product(map(Fraction, (-1, 0, 1)), repeat=2):
        parameters = {"a": a, "b": b}
        expected = [formula.holds(parameters, point) for point in points]
        assert labels_on(plain.body, parameters, points).tolist() == expected
