"""What the answers say, also when they are undecided or the class is a plug-in."""

import json
from fractions import Fraction

import pytest

import shatterkit as sk
from shatterkit.classes.instance import Instance
from shatterkit.cli import run
from shatterkit.proofs.dimension import vc_everywhere
from shatterkit.proofs.growth import growth_everywhere
from shatterkit.proofs.polynomials import fit
from shatterkit.proofs.unbounded import construction_for
from shatterkit.questions.realization import all_labellings

ROTATED = "a <= u*x + v*y <= b and c <= u*y - v*x <= d where u**2 + v**2 > 0"


@pytest.mark.parametrize("hypotheses", ["squares", "ellipses", "signed(rectangles)", "abs(abs(x-a) - r) <= 1"])
def test_a_student_gets_small_whole_points_and_a_witness_for_each_labelling(hypotheses):
    result = sk.vc_dimension(hypotheses)
    assert all(x.denominator == 1 and abs(x) <= 8 for point in result.points for x in point)
    assert sorted(result.witnesses) == sorted(all_labellings(result.lower))
    formula = result.instance.hypotheses.formula_in(result.points.dimension)
    for labels, parameters in result.witnesses.items():
        assert formula.allows(parameters)
        assert [formula.holds(parameters, point) for point in result.points] == [sign == "+" for sign in labels]


def test_the_same_question_gets_the_same_answer():
    assert str(sk.vc_dimension("stumps(d=5)")) == str(sk.vc_dimension("stumps(d=5)"))


def test_the_proof_uses_the_names_of_the_formula():
    assert "combination of 1, x, y" in str(sk.vc_dimension("affine"))
    assert "combination of 1, x1, x2" in str(sk.vc_dimension("a*x1 + b*x2 >= c"))


@pytest.mark.parametrize("timeout", [1e-9, 0.01, 0.3])
def test_bounds_hold_and_can_be_certified_whenever_time_runs_out(timeout, tmp_path):
    instance = Instance.of(ROTATED)
    with sk.limits(timeout):
        dimension = vc_everywhere(instance)
    with sk.limits(timeout):
        table = growth_everywhere(instance, 9)
    assert not dimension.proved and dimension.lower <= 7 and dimension.upper in (None, 9)
    assert [len(row.points) for row in table.growth] == list(range(1, 10)) and not table.growth[-1].proved
    for result in (dimension, table):
        assert "undecided" in str(result)
        sk.write_certificate(result, tmp_path / "bounds.json")
        assert sk.verify(tmp_path / "bounds.json")


def test_an_undecided_command_prints_its_bounds(capsys):
    assert run(["vc", "union(discs, discs)", "--timeout", "0.3", "--json"]) == 3
    answer = json.loads(capsys.readouterr().out)
    assert answer["proved"] is False and len(answer["points"]) == answer["lower"]


@pytest.mark.parametrize(
    ("hypotheses", "polynomial", "is_theorem"),
    [
        ("thresholds", "n + 1", True),
        ("origin-circles", "n + 1", True),
        ("signed(thresholds)", "2*n", True),
        ("rings", "1/2*n^2 + 1/2*n + 1", True),
        ("affine", "n^2 - n + 2", True),
        ("discs", "1/6*n^3 + 5/6*n + 1", True),
        ("linear", "2*n + 1", False),
        ("stumps", "4*n - 2", False),
        ("abs(x-a) <= 1", "2*n", False),
    ],
)
def test_a_polynomial_is_a_conjecture_unless_a_theorem_gives_it(hypotheses, polynomial, is_theorem):
    result = sk.growth(hypotheses, max_n=8)
    assert (str(result.fit.polynomial), bool(result.fit.theorem)) == (polynomial, is_theorem)
    assert ("Conjecture" in str(result)) != is_theorem


def test_no_polynomial_is_shown_without_values_to_spare():
    assert fit([2, 4, 7, 11], None) is None
    assert fit([2, 4, 8, 16, 28, 49, 77, 121], None) is None
    assert sk.growth("intervals(k=2)", max_n=4).fit is None


def test_the_constructions_shatter():
    for name in ("sine", "convex-sets", "union(sine, complement(sine))"):
        named = sk.as_class(name)
        assert sk.shatters(named, construction_for(named, named.dimension or 3).points(6, named.dimension or 3))
    labels = "+--+-+++--+-"
    frequency = Fraction(1, 2 ** len(labels)) + sum(Fraction(1, 2**i) for i, sign in enumerate(labels) if sign == "-")
    given = [sk.as_class("sine").predict({"omega/pi": frequency}, (2**i,)) for i in range(len(labels))]
    assert given == [sign == "+" for sign in labels]
    assert construction_for(sk.as_class("intersection(sine, x >= 5)"), 1) is None


class Boastful(sk.FormulaClass):
    formula = "a <= x <= b"

    def vc_bound(self, points):
        return 1

    def missing(self, points):
        return None


class Unexplained(sk.FiniteClass):
    dimension = 1

    def predict(self, parameters, point):
        return point[0] in parameters["set"]

    def candidates(self, points):
        return [{"set": {p[0], q[0]}} for p in points for q in points] + [{"set": set()}]

    def vc_bound(self, points):
        return 1


class OnFivePoints(Unexplained):
    def domain(self, dimension):
        return sk.as_points("1; 2; 3; 4; 5")


def test_the_claims_of_a_plugin_prove_nothing():
    assert (sk.vc_dimension(Boastful).lower, sk.vc_dimension(Boastful).upper) == (2, 2)
    assert (sk.vc_dimension(OnFivePoints).lower, sk.vc_dimension(OnFivePoints).upper) == (2, 2)
    result = sk.vc_dimension(Unexplained, timeout=0.5)
    assert (result.lower, result.upper, result.proved) == (2, None, False)


def test_numbers_past_the_range_of_floats_do_no_harm():
    assert sk.vc_dimension("(x-a)^2 + (y-b)^2 <= 1e-400 and y >= a*x", timeout=0.3).lower <= 5


def test_a_table_too_large_to_hold_is_refused():
    with pytest.raises(sk.LimitError, match="table of best points"):
        sk.growth("convex-sets(d=2000)", max_n=1000)
