"""No rule may give a false bound: each declines when a premise fails, and no point set beats what they prove."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterkit as sk
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.normal_form import normal_form
from shatterkit.proofs import prover as prover_module
from shatterkit.proofs import rules
from shatterkit.proofs.goals import Cost, Quantity
from shatterkit.proofs.prover import Prover
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.shapes.cases import cases_of

SQUARES = "a <= x <= a+s and b <= y <= b+s"
# Rule, number of points (None for the VC dimension), a formula with its bound, and formulas on which a premise fails.
RULES = [
    ("fixed-set", None, "x >= 1", 0, ["x >= a"]),
    ("runs", None, "(x-a)^2 <= 1 or (x-b)^2 <= 1", 4, ["a <= x <= b or y >= c", "a*x + b*y >= 0"]),
    ("runs", None, "a <= x^2 + y^2 <= b", 2, ["a <= x^2 + y^2 and x^2 + 2*y^2 <= b"]),
    ("changes", None, "a <= x <= a+1 or x >= a+2", 3, ["x >= a or y >= a", "a*x + b*y >= 0"]),
    ("changes", 5, "signed(intervals)", 22, ["signed(rectangles)"]),
    ("nested", None, "x >= a and y >= a and x <= b", 2, ["a*x >= 1", "x == a", "x >= a or y >= b", "x >= a or y <= a"]),
    ("function-space", None, "a*x + b*y >= x*y", 2, ["a*x + b == 0", "a*x >= 1 and b*x >= 1"]),
    (
        "signed-coefficient",
        None,
        "a*x + b*y + c >= 0 where a >= 0",
        2,
        [
            "a*x + b*y + c >= 0 where a != 0",
            "a*x + b*y + c >= 0 where a + b > 0",
            "a*x + b*y >= 0 where a >= 0",
            "a*x + c >= 0 where c <= 0",
            "a*x + b == 0 where a > 0",
        ],
    ),
    ("pooled-space", None, "signed(discs)", 4, ["signed(intervals)", "s > 0 and x == a or s <= 0 and x >= a"]),
    (
        "constant-cases",
        None,
        "sqrt((x-a)^2 + (y-b)^2) <= r",
        3,
        ["signed(discs)", "r >= 0 and x == a", "r >= 0 and x >= a or r < 0 and x >= 1"],
    ),
    ("zero-sets", None, "a*x + b*y == c where a > 0", 2, ["a*x + b*y >= c", "x == a and y == b"]),
    ("zero-sets", None, "x == a*y + b or y == c*x + d", 5, ["x == a or x >= b", "x == a or x != b"]),
    (
        "equal-sides",
        None,
        "a <= x <= a+s and b <= 3*y <= b+2*s",
        3,
        [
            "a <= x <= a+s and b <= y <= b+t",
            "a <= x <= a+s and b <= y <= b+s+1",
            "a <= x <= a+s and b <= y",
            f"{SQUARES} and x <= c",
            "a <= x <= a+s and b <= w*y <= b+s",
        ],
    ),
    (
        "convex-position",
        None,
        "abs(a*x + b*y + c) <= t",
        5,
        [
            "abs(a*x + b*y + c*z) <= t",
            "abs(a*x + b*y + c*x*y) <= t",
            "a*x + b*y >= c and (x >= d or y >= e)",
            "a*x + b*y >= c and x != d",
        ],
    ),
    ("complement", None, "x >= a or y >= b", 2, ["x >= a and y >= b", "x >= a and y >= b or x <= c and y <= d"]),
    ("counting", None, "stumps(d=10)", 6, ["stumps(d=18)"]),
    ("sauer", 5, "a <= x <= b", 16, ["x >= a and y >= b or x <= c and y <= d"]),
    ("cover", 4, "a*x + b*y + c >= 0", 14, ["a*x + b*y == c", "a*x >= 1 or b*y >= 1"]),
    ("monotone-triples", 6, "squares", 40, ["rectangles", "squares(d=3)"]),
    ("chains", 4, "stumps", 14, ["a <= x <= b", "x == a", "a*x >= 1"]),
    ("one-parameter", 4, "abs(x-a) <= 1", 8, ["abs(x-a) <= r"]),
    (
        "spheres",
        4,
        "(x-a)^2 + (y-b)^2 <= 1",
        14,
        [
            "(x-a)*(y-b) <= 1",
            "(x-a)^2 + y <= b",
            "(x-a)^2 + (y-b)^2 == 1",
            "(x-a)^2 + (x*b-y)^2 <= 1",
            "x <= a^3 + a^2",
        ],
    ),
    ("arrangement", 9, "a <= x <= a+1 or x >= a+2", 28, ["affine(d=9)"]),
    ("cases", 4, "signed(thresholds)", 10, ["a <= x <= b"]),
    ("product", 9, "x >= a and y >= b", 100, ["x >= a"]),
    ("fixed-features", None, "a*abs(x) + b*abs(y) >= 1", 2, ["a*abs(x - b) >= 1", "a*x >= 1"]),
    ("piece-patterns", 30, "a*max(0, x - b) >= 1", 873 * 61, ["a*x >= 1"]),
    (
        "joint-changes",
        None,
        "u*step(x-a) + v*step(x^2-b) + c >= 0",
        4,
        ["u*step(x-a) + v*step(y-b) >= 1", "u*step(x-a) + v*step(x-b) >= y"],
    ),
    ("joint-changes", None, "xor(intervals, thresholds)", 3, ["xor(rectangles, rectangles)"]),
    ("joint-changes", 5, "trees(d=1)", 30, ["trees"]),
    ("finite-class", None, "a*x >= b where a in 0..2 and b in 0..2 and a < b", 1, ["a*x >= b where a in 0..2"]),
    ("finite-class", 4, "a*x >= b where a in 0..2 and b in 0..1", 6, ["x >= a where a integer and a > 0"]),
    ("branches", 20, "x >= a and y >= b or x < a and y < c", 21**3, ["x >= a and y >= b or x < a and y < b"]),
    ("layers", 20, "u*step(x-a) + v*step(y-b) + c >= 0", 21 * 21 * 14, ["u*step(x-a) + v*step(y-a) + c >= 0"]),
    (
        "planar-graph",
        None,
        "difference(discs, discs)",
        8,
        ["wedges", "wedges(d=4)", "union(discs, discs)", "a*x + b*y + c*z >= 1 and x != d"],
    ),
    ("planar-graph", None, "a*x + b*y + c*z == d and x >= e", 12, []),
    ("partitions", 3, "trees", 8, ["x >= a and y >= b and y <= e or x < a and y < c"]),
    ("pattern-bits", None, "a*x + b >= 0", 6, []),
    ("fixed-cases", None, "s > 0 and x >= 0 or s <= 0 and y >= 0 or s > 1", 1, ["s > 0 and x >= s"]),
    ("fixed-cases", 4, "s > 0 and x >= 0 or s <= 0 and y >= 0 or s > 1", 3, ["s > 0 and x >= s"]),
    (
        "homothets",
        None,
        "(x-a)^4 + (y-b)^4 <= r and y >= b",
        3,
        [
            "(x-a)^4 + (y-b)^4 >= r",  # Not convex.
            "(x-a)^2 * (y-b)^2 <= r",
            "(x-a)*(y-b) <= 1",
            "(x-a)^2 + (y-c)^2 <= (a-b)^2 and 2*y >= 2*c + a - b where a > 0",  # The size is not a.
            "(x-a)^4 + (y-b)^2 <= r",  # Not scaled alike.
            "(x-a)^2 + (y-b)^2 <= r^2 and y >= b + 1",
            "(x-a)^2 + (y-b)^2 <= r^2 and 2*y >= 2*b + r",  # Another shape for r < 0.
            "(x-a)^2 + (y-b)^2 <= r^2 and y >= 0",  # Not moved as a whole.
            "(x-a)^2 + (y-b)^2 <= r^2 and y != b",
            "(x-a)^2 + (y-b)^2 <= r^2 or y >= b",
            "(x-a)^4 + (y-b)^4 + z^4 <= r",
            "a <= x <= a+s and b <= y <= b+t",
        ],
    ),
    ("homothets", None, "(x-a)^2 + (y-b)^2 <= r^2 and 2*y >= 2*b + r where r > 0", 3, []),
    ("homothets", None, "a <= x <= b and c <= y <= c + b - a and x + y <= 2*b + c - a", 3, []),
    ("signs", None, "v*max(0, a*x + b*y + c) >= d", 3, ["a*x + b >= 0", "abs(x - a) <= r", "a*(x - b) >= 0"]),
    ("signs", 9, "a*x > 0", 3, ["x*y >= a"]),
    (
        "partitions",
        22,
        "trees(depth=2, d=10)",
        3547602,
        ["x >= a and y >= b or x < a and y < b", "x == a and y >= b or x != a and y < c", "stumps"],
    ),
    ("partitions", 9, "x >= a and y >= b or x < a and y < c", 512, ["x >= a*y and y >= b or x < a*y and y < c"]),
    ("configurations", 6, "wedges", 62, ["affine", "x >= a and y >= 0*b or 1 > 0", "wedges(d=6)"]),
    ("order-types", 5, "rectangles", 28, ["a*x >= y", "rectangles(d=5)"]),
    ("solver", 4, SQUARES, 15, ["affine(d=4)", "a >= 0 and 0*x == 0"]),
    ("solver", 4, "y >= a*abs(x-p) + q where a > 0", 15, []),
    ("solver", 5, SQUARES, 25, ["(x-a)^2 + (y-b)^2 <= 1"]),
]


def prover_for(hypotheses):
    named = sk.as_class(hypotheses)
    return Prover(normal_form(named.formula_in(named.dimension or 2)))


@pytest.mark.parametrize(("rule", "n", "hypotheses", "bound", "others"), RULES)
def test_rule_applies_only_under_its_premises(rule, n, hypotheses, bound, others):
    assert prover_for(hypotheses).attempt(rule, n, bound).bound == bound
    for other in others:
        assert prover_for(other).attempt(rule, n, bound) is None, other


def test_a_deadline_in_a_later_rule_keeps_the_bound_of_an_earlier(monkeypatch):
    def too_slow(goal):
        raise sk.Undecided("ran out of time")

    slow = replace(rules.RULES[0], name="complement", apply=too_slow)
    monkeypatch.setitem(prover_module._BY_NAME, ("complement", Quantity.DIMENSION), slow)
    prover = prover_for("rectangles")
    with pytest.raises(sk.Undecided):
        prover.best()
    assert prover.known().bound == 4


def test_counting_cells_needs_no_other_rule():
    prover = prover_for("stumps(d=60)")
    prover.count_cells()
    assert [step.rule for step in prover.known().walk()] == ["arrangement", "counting"]
    rough = prover.known().bound
    prover.count_out()
    assert 8 <= prover.known().bound < rough


@pytest.mark.parametrize(
    "hypotheses", ["trees(depth=8)", "networks(hidden=64, relu=true, d=9)", "union(polygons(k=200), ellipses)"]
)
def test_even_the_longest_formulas_get_a_bound(hypotheses):
    prover = prover_for(hypotheses)
    prover.count_cells()
    assert prover.known().bound > prover_module.MAX_COUNTED_DIMENSION


def test_a_long_run_of_guards_is_split_into_just_its_cases():
    assert len(cases_of(prover_for("stumps(d=60)").form).forms) == 120


def test_a_long_run_of_equations_is_split_into_just_its_cases():
    named = sk.as_class("any(k == i and x[i] >= t) or k > 50 and x[1] < t", let={"d": 60})
    bodies = {str(case.body) for case in cases_of(normal_form(named.formula_in(60))).forms}
    low = {f"-t + x{i} >= 0" for i in range(1, 51)}
    assert bodies == {*low, *(f"-t + x{i} >= 0 or t - x1 > 0" for i in range(51, 61)), "t - x1 > 0", "false"}


def test_every_rule_has_a_case():
    assert {rule.name for rule in rules.RULES} - {case[0] for case in RULES} == {"all-labellings"}


@pytest.mark.parametrize(
    ("rule", "n", "hypotheses", "bound"),
    [
        ("zero-sets", None, "a*x + b*y == c", 3),  # The zero function is allowed.
        ("zero-sets", None, "x == a or b*x == c", 3),
        ("cover", 3, "a*x + b*y >= 0", 7),
        ("cover", 3, "a*x + b*y >= 0 where a != 0", 6),
        ("cover", 3, "linear(strict=true)", 6),
        ("runs", None, "a*x^2 + b*x + c >= 0", 4),  # The leading sign is not known.
        ("changes", None, "a*x >= b or x == c", 4),  # Neither end has a fixed label.
        ("changes", None, "x^3 + a*x >= b or x == c", 5),
        ("order-types", 3, "x == a or y == b", 8),  # Only with ties.
        ("order-types", 3, "a <= x <= a or b <= y <= b", 8),
        ("solver", 3, "x == a or y == b", 8),
    ],
)
def test_rule_allows_for_degenerate_cases(rule, n, hypotheses, bound):
    assert prover_for(hypotheses).attempt(rule, n, (1 << (n or 0)) - 1).bound == bound


RELATIONS = st.sampled_from([">=", ">=", "<=", "<=", ">", "<", "==", "!="])
FEATURES = st.sampled_from(["x", "x", "y", "y", "x+y", "2*x", "abs(x)", "x^2", "x^2+y^2"])
LEVELS = st.sampled_from(["a", "a", "b", "c", "a+1", "a+b", "-a", "c+b", "1", "0"])
THRESHOLDS = st.builds("{} {} {}".format, FEATURES, RELATIONS, LEVELS)
TERMS = st.sampled_from(["a*x", "b*y", "c", "a*y", "b*x^2", "x", "y", "1", "b"])
HALF_SPACES = st.builds("{} {} 0".format, st.lists(TERMS, min_size=1, max_size=3).map("+".join), RELATIONS)
CURVED = st.builds(
    "{} {} {}".format,
    st.sampled_from(["(x-a)^2", "(x-a)^2+(y-b)^2", "(x-a)*(y-b)", "a^2*x", "a*b*x+y", "(x-a)*(x-b)*x", "x"]),
    RELATIONS,
    st.sampled_from(["1", "0", "c^2", "a^2"]),
)
WHERES = st.sampled_from(
    ["", "", "", " where a > 0", " where a >= 0", " where c <= 0", " where a != 0", " where a <= b"]
)


def formulas(atoms):
    def joined(parts):
        return st.builds("({}) {} ({})".format, parts, st.sampled_from(["and", "or", "and not"]), parts)

    bodies = st.recursive(st.one_of(atoms, atoms, atoms, st.just("s >= 0")), joined, max_leaves=4)
    on_a_line = bodies.map(lambda body: body.replace("y", "x"))
    return st.builds("({}) and 0*y == 0{}".format, st.one_of(bodies, bodies, on_a_line), WHERES)


POINTS = st.lists(st.tuples(*[st.fractions(-2, 2, max_denominator=2)] * 2), min_size=4, max_size=6)


DIMENSION_RULES = [rule.name for rule in rules.RULES if rule.bounds is Quantity.DIMENSION]
CHEAP_GROWTH_RULES = [rule.name for rule in rules.RULES if rule.bounds is Quantity.GROWTH and rule.cost is Cost.CHEAP]


def assert_nothing_beats_the_rules(text, family):
    prover = Prover(normal_form(Formula.parse(text)))
    for n in range(1, family.n + 1):
        most = max(len(family.trace(subset)) for subset in combinations(range(family.n), n))
        steps = [prover.attempt(name, n, 0) for name in CHEAP_GROWTH_RULES]
        if n == 3:
            for rule in (rules.BY_ORDERS, rules.BY_CONFIGURATIONS, rules.BY_SOLVER):
                with suppress(sk.Undecided), sk.limits(timeout=1):
                    steps.append(prover.attempt(rule.name, n, most - 1))
        assert all(step.bound >= most for step in steps if step)
        if most == 1 << n:
            steps = [prover.attempt(name, None, n - 1) for name in DIMENSION_RULES]
            assert all(step.bound >= n for step in steps if step)


@settings(max_examples=2 * settings().max_examples)
@given(formulas(st.one_of(THRESHOLDS, HALF_SPACES)), POINTS)
def test_no_points_beat_a_bound_for_a_linear_formula(text, points):
    assert_nothing_beats_the_rules(text, sk.dichotomies(text, points))


@st.composite
def composed_formulas(draw):
    """Three comparisons, which may share parameters, as a tree or under a top; perhaps with discrete parameters."""
    features = draw(st.sampled_from([["x"], ["x", "x^2", "abs(x)"], ["x", "y"]]))
    tests = [
        f"{draw(st.sampled_from(features))} {draw(st.sampled_from(['>=', '<', '==']))} {draw(st.sampled_from(names))}"
        for names in ("a", "bba", "ccb")
    ]
    shapes = [
        "({0}) and ({1}) or not ({0}) and ({2})",
        "k > 0 and (({0}) and ({1}) or not ({0}) and j > 0) or k <= 0 and i > 0 and ({2})",
        "{0} xor {1} xor {2}",
        "step({0}) + step({1}) + step({2}) >= 2",
        "u*step({0}) + v*step({1}) - step({2}) >= w",
        "u*step({0}) + step({1}) >= x*step({2})",
    ]
    body = draw(st.sampled_from(shapes)).format(*tests)
    sorts = draw(st.sampled_from([None, "integer", "in 0..1", "in {-1, 1/2, 2}"]))
    where = " and ".join(f"{name} {sorts}" for name in Formula.parse(body).parameter_names if name in "abc")
    return f"({body}) and 0*y <= 0" + (f" where {where}" if sorts else "")


@settings(max_examples=settings().max_examples // 2)
@given(composed_formulas(), POINTS)
def test_no_points_beat_a_bound_for_a_composed_formula(text, points):
    family = BySolver(normal_form(Formula.parse(text))).family(sk.as_points(points))
    assert sk.dichotomies(text, points) == family
    assert_nothing_beats_the_rules(text, family)


@given(formulas(st.one_of(CURVED, THRESHOLDS)), POINTS)
def test_no_points_beat_a_bound_for_a_curved_formula(text, points):
    """The labellings come from a grid of parameters, through the plain evaluator."""
    formula, values = Formula.parse(text), sk.as_points("-2; -1; -1/2; 0; 1/2; 1; 3/2")
    grid = sk.as_points(f"grid({','.join('7' * len(formula.parameters)) or 1})")
    settings_ = (
        {name: values[int(i)][0] for name, i in zip(formula.parameter_names, row, strict=False)} for row in grid
    )
    sets = [
        [i for i, x in enumerate(points) if formula.holds(chosen, x)] for chosen in settings_ if formula.allows(chosen)
    ]
    assert_nothing_beats_the_rules(text, sk.Family.from_sets(sets, range(len(points))))
