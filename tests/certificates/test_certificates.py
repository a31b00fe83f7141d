"""A certificate is valid as written, and invalid once its claim or its evidence is made false."""

import copy
import json
import subprocess
import sys
from functools import reduce
from operator import getitem
from pathlib import Path

import cvc5
import pytest
import z3

import shatterkit as sk
from shatterkit.certificates.certificate_reader import JsonObject
from shatterkit.certificates.proof_replay import ProofReplay
from shatterkit.cli import run
from shatterkit.proofs import rules
from shatterkit.questions.scopes import scope_of

SAMPLES = Path(__file__).with_name("version-1")
PATH_OF_THREE = sk.Family.from_sets([[], ["p"], ["q"], ["p", "q"], ["q", "r"]])
ANSWERS = {
    "realize-yes": lambda: sk.realize("discs", "0,0; 2,0; 1,3", "+-+"),
    "realize-hulls": lambda: sk.realize("affine", "cube(2)", "+--+"),
    "realize-no": lambda: sk.realize("intervals", "1,2,3,4", "+-++"),
    "realize-irrational": lambda: sk.realize("x == a^2", "2; 3", "+-"),
    "realize-sine": lambda: sk.realize("sine", "1,2", "+-"),
    "shatters-yes": lambda: sk.shatters("linear(strict=true)", "1,0; 0,1"),
    "shatters-no": lambda: sk.shatters("discs", "5,2; 5,4; 5,6"),
    "radon-yes": lambda: sk.radon("cube(2)"),
    "radon-no": lambda: sk.radon("cube(2)", "0,1|2,3"),
    "vc-rules": lambda: sk.vc_dimension("a <= x <= a+1 or x >= a+2"),
    "vc-orders": lambda: sk.vc_dimension("x >= a and y >= b or x < a and y < b"),
    "vc-solver": lambda: sk.vc_dimension("signed(squares)"),
    "vc-infinite": lambda: sk.vc_dimension("convex-sets"),
    "vc-placed": lambda: sk.vc_dimension("union(sine, thresholds)"),
    "vc-domain": lambda: sk.vc_dimension("parities"),
    "vc-points": lambda: sk.vc_dimension("affine", "0,0; 1,1; 2,2"),
    "vc-family": lambda: sk.vc_dimension(PATH_OF_THREE),
    "growth-rules": lambda: sk.growth("affine(d=1)", max_n=3),
    "growth-solver": lambda: sk.growth("a <= x <= a+1 or x >= a+2", max_n=4),
    "growth-infinite": lambda: sk.growth("sine", max_n=3),
    "growth-domain": lambda: sk.growth("parities(d=1)", max_n=3),
    "growth-points": lambda: sk.growth("thresholds", "1,2,2", max_n=3),
    "growth-family": lambda: sk.growth(PATH_OF_THREE, max_n=3),
}


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


@pytest.fixture
def verify(tmp_path):
    def check(certificate, **options):
        path = tmp_path / "edited.json"
        path.write_text(json.dumps(certificate))
        return sk.verify(path, **options)

    return check


@pytest.fixture
def written(tmp_path):
    def write(result):
        sk.write_certificate(result, tmp_path / "written.json")
        return json.loads((tmp_path / "written.json").read_text())

    return write


def edited(certificate, place, value):
    twin = copy.deepcopy(certificate)
    reduce(getitem, place[:-1], twin)[place[-1]] = value
    return twin


def places(value, place=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*place, key)
        yield from places(value[key], (*place, key))


@pytest.mark.parametrize("name", ANSWERS)
def test_new_and_stored_certificates_prove_the_same(name, written, verify):
    new, stored = verify(written(ANSWERS[name]())), sk.verify(SAMPLES / f"{name}.json")
    assert new.valid and stored.valid, (new.failure, stored.failure)
    assert new.claim == stored.claim


def test_a_stored_step_of_every_rule_still_replays():
    stored = [json.loads(line) for line in (SAMPLES / "steps.jsonl").read_text().splitlines()]
    for case in stored:
        step = ProofReplay().step(scope_of(case["class"]).bounding_form, case["n"] or None, JsonObject(case["step"]))
        assert step.bound == case["step"]["bound"]
    assert {case["step"]["rule"] for case in stored} == {rule.name for rule in rules.RULES}


@pytest.mark.parametrize("name", ANSWERS)
def test_every_claim_and_every_proof_is_checked(name, verify):
    certificate = sample(name)
    claims = {"lower", "upper", "n", "proved", "realizable", "shattered", "meet"}
    for place in places(certificate):
        value = reduce(getitem, place, certificate)
        is_checked = place[-1] in claims or (
            "proof" in place and not {"labellings", "parameters", "centre"} & set(place)
        )
        if is_checked and isinstance(value, int | str):
            changes = [not value] if isinstance(value, bool) else [value + "+x1^9"] if isinstance(value, str) else []
            for change in changes or [value - 1, value + 1]:
                assert not verify(edited(certificate, place, change)), (place, change)


@pytest.mark.parametrize("name", ["realize-hulls", "shatters-yes", "radon-no", "vc-rules", "vc-family"])
def test_a_field_of_the_wrong_type_is_invalid_and_no_crash(name, verify):
    certificate = sample(name)
    for place in places(certificate):
        if place[0] not in ("format", "version"):
            for junk in (1.5, [[{}]], {"": []}):
                assert not verify(edited(certificate, place, junk)), (place, junk)


@pytest.mark.parametrize(
    ("name", "place", "value", "complaint"),
    [
        ("realize-yes", ("labels",), "++-", "mislabels"),
        ("realize-yes", ("parameters", "r"), "0", "mislabels"),
        ("realize-yes", ("parameters", "r"), "1e999999999", "not an exact number"),
        ("realize-yes", ("given", 1), ["0", "0"], "mislabels"),
        ("realize-yes", ("class", "name"), "affine", "not that of the class"),
        ("realize-yes", ("class", "formula"), "x >= c1 or y >= c2 + r", "not that of the class"),
        ("realize-hulls", ("conflict", "overlap", "plus"), {"0": "1"}, "another point"),
        ("realize-hulls", ("conflict", "overlap", "plus"), {"1": "1/2", "2": "1/2"}, "not in its part"),
        ("realize-hulls", ("class",), {"dimension": 2, "formula": "a*x*y + b*x + c*y + d >= 0"}, "can take"),
        ("realize-no", ("conflict", "indices"), [0, 1], "can take their labels"),
        ("realize-irrational", ("given", 0), ["-2"], "cannot give"),
        ("shatters-yes", ("class", "proviso"), None, "not that of the class"),
        ("shatters-yes", ("witnesses", "--"), {"w1": "0", "w2": "0"}, "does not allow"),
        ("shatters-yes", ("witnesses",), {"++": {"w1": "1", "w2": "1"}}, "there are 1 witnesses"),
        ("shatters-no", ("given", 1), ["6", "4"], "can take their labels"),
        ("radon-yes", ("parts",), [[0, 3], [0, 1, 2]], "not two and disjoint"),
        ("radon-yes", ("overlap", "minus"), {"1": "2", "2": "-1"}, "not those of a mean"),
        ("radon-no", ("separator", "b"), "0", "does not separate"),
        ("vc-rules", ("class",), {"dimension": 1, "formula": "a <= x <= a+1 or a+2 <= x <= a+99"}, "the rule"),
        ("vc-solver", ("proof", "premises", 0, "evidence", "labellings"), ["+++++"], "does not give its bound"),
        ("vc-infinite", ("class", "name"), "union(convex-sets, affine)", "no such construction"),
        ("vc-infinite", ("class", "name"), "either(convex-sets, parities)", "0 and 1 only"),
        ("vc-infinite", ("class", "name"), "union(z >= a, x >= b)", "takes points with 3"),
        ("vc-infinite", ("class", "proviso"), "x != 0", "does not go with"),
        ("vc-placed", ("class", "name"), "intersection(sine, thresholds)", "no such construction"),
        ("vc-placed", ("proof", "evidence", "parameters", "t_2"), "0", "no such construction"),
        ("vc-placed", ("proof", "evidence", "parameters", "t_2"), "1/8", "other points"),
        ("vc-placed", ("points", 2), ["3/16"], "other points"),
        ("vc-family", ("class", "name"), "affine", "does not go with"),
        ("vc-rules", ("shattered",), True, "does not go with"),
        ("vc-rules", ("proof", "premises", 0, "remark"), "by hand", "other evidence"),
        ("vc-orders", ("proof", "premises", 0, "evidence", "ties"), 0, "other evidence"),
        ("radon-yes", ("class",), {"name": "affine"}, "does not go with"),
        ("radon-yes", ("overlap", "plus"), {"00": "9", "0": "1/2", "3": "1/2"}, "not keyed by indices"),
        ("growth-rules", ("growth",), [], "no rows"),
        ("growth-points", ("class", "proviso"), "x >= q", "may name only"),
        ("growth-points", ("class", "proviso"), "y >= t", "may name only"),
        ("vc-points", ("given",), [["0", "0"], ["1", "1"], ["2", "2"], ["5", "0"]], "the search finds 3"),
        ("vc-points", ("given",), [["0", "0"]], "not among the given"),
        ("vc-points", ("given",), None, "not confined"),
        ("vc-family", ("class", "sets"), ["---", "+++"], "they have fewer"),
        ("vc-family", ("points", 0), ["7"], "not among the given"),
        ("growth-infinite", ("growth", 2, "points", 2), ["3"], "other points"),
        ("growth-points", ("given", 2), ["3"], "the search finds 4"),
    ],
)
def test_false_evidence_is_found(name, place, value, complaint, verify):
    result = verify(edited(sample(name), place, value))
    assert not result.valid and complaint in result.failure


def test_a_labelling_listed_twice_does_not_count_twice(verify):
    certificate = sample("growth-solver")
    row = certificate["growth"][-1]
    row["proof"]["evidence"]["labellings"] *= 2
    row["upper"] = row["proof"]["bound"] = row["upper"] - 1
    row["proved"] = False
    assert not verify(certificate)


def test_the_report_says_what_each_part_rests_on():
    rests_on = {
        name: " | ".join(check.rests_on for check in sk.verify(SAMPLES / f"{name}.json").checks) for name in ANSWERS
    }
    assert rests_on["realize-yes"] == rests_on["radon-yes"] == "fractions alone"
    assert "exact search, run again" in rests_on["realize-irrational"] and "the solver" in rests_on["vc-solver"]
    assert "exhaustive" in rests_on["vc-orders"] and "exhaustive" in rests_on["vc-domain"]
    assert "run again" not in rests_on["vc-rules"]


@pytest.mark.parametrize(
    "answer",
    [
        lambda: sk.vc_dimension("signed(squares)"),
        lambda: sk.growth("squares", max_n=5),
        lambda: sk.growth("a <= x <= a+1 or x >= a+2", max_n=5),
        lambda: sk.vc_dimension("prototypes(k=3)"),
        lambda: sk.vc_dimension("(x-a)^4 + (y-b)^4 <= r"),
        lambda: sk.growth("wedges", max_n=7),
    ],
)
def test_cvc5_confirms_the_solver_steps(answer, written, verify, tmp_path):
    assert verify(written(answer()), smtlib=tmp_path / "steps.smt2")
    for script in (tmp_path / "steps.smt2").read_text().split("(reset)"):
        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        parser = cvc5.InputParser(solver, symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "steps")
        replies = []
        while not (command := parser.nextCommand()).isNull():
            replies.append(command.invoke(solver, symbols))
        assert "".join(replies).strip() == "unsat"


def test_z3_confirms_the_sat_steps_from_dimacs(written, verify, tmp_path):
    checked = verify(written(sk.growth("wedges", max_n=7)), dimacs=tmp_path / "steps.cnf")
    assert "a SAT solver" in checked.checks[-1].rests_on
    solver = z3.Solver()
    solver.from_file(str(tmp_path / "steps.cnf"))
    assert solver.check() == z3.unsat
    with pytest.raises(sk.InputError, match="no SAT step"):
        verify(written(sk.vc_dimension("intervals")), dimacs=tmp_path / "none.cnf")


def test_a_false_bound_by_configurations_is_invalid(written, verify):
    certificate = written(sk.growth("wedges", max_n=6))
    row = certificate["growth"][-1]
    row["witnesses"].popitem()
    row["lower"] = row["upper"] = row["proof"]["bound"] = 61
    assert "'configurations' gives the bound 64, not 61" in verify(certificate).failure


@pytest.mark.parametrize("points", [[], "1,1; 1,1", "0,0; 1,1; 2,2; 1e300,1/3"])
@pytest.mark.parametrize("hypotheses", ["affine", "squares", "convex-sets", "x*y >= 1"])
def test_degenerate_points_can_be_certified(hypotheses, points, written, verify):
    n = len(sk.as_points(points))
    for result in (
        sk.realize(hypotheses, points, [i % 2 for i in range(n)]),
        sk.shatters(hypotheses, points),
        sk.vc_dimension(hypotheses, points),
        sk.growth(hypotheses, points, max_n=3),
    ):
        assert verify(written(result)).failure is None


@pytest.mark.parametrize("sets", [[[]], [[1]], [[1], [1, 2]]])
def test_tiny_families_can_be_certified(sets, written, verify):
    family = sk.Family.from_sets(sets)
    for result in (sk.shatters(family), sk.vc_dimension(family), sk.growth(family, max_n=3)):
        assert verify(written(result)).failure is None


@pytest.mark.parametrize("hypotheses", ["signed(linear(strict=true))", "either(y >= a, linear(strict=true))"])
def test_the_proviso_of_an_operand_that_is_not_picked_does_not_count(hypotheses, written, verify):
    certificate = written(sk.shatters(hypotheses, "1,0; 0,1"))
    assert verify(certificate).failure is None
    on_the_boundary = dict.fromkeys(certificate["witnesses"]["++"], "0") | {"pick": "2"}
    assert "does not allow" in verify(edited(certificate, ("witnesses", "++"), on_the_boundary)).failure


def test_a_plugin_is_never_loaded(tmp_path, verify):
    (tmp_path / "plugin.py").write_text(f"open({str(tmp_path / 'loaded')!r}, 'w')")
    result = verify(edited(sample("vc-rules"), ("class", "name"), f"{tmp_path}/plugin.py:Mine"))
    assert not result.valid and "plug-in" in result.failure and not (tmp_path / "loaded").exists()


def test_a_plugin_is_certified_by_its_formula(written, verify):
    class Rays(sk.FormulaClass):
        name, formula = "intervals", "x <= t"

    certificate = written(sk.vc_dimension(Rays))
    assert certificate["class"]["name"] is None and verify(certificate).claim == "the VC dimension is 1"


def test_a_plugin_without_a_formula_has_no_certificate(written):
    class Anything(sk.HypothesisClass):
        name = "sine"

        def realize(self, points, labels):
            return {}

    with pytest.raises(sk.InputError, match="no formula"):
        written(sk.realize(Anything, "1; 2", "+-"))


def test_sets_with_too_many_labellings_are_counted_again(written, verify):
    certificate = written(sk.vc_dimension("affine(d=40)"))
    assert certificate["witnesses"] is None and verify(certificate).claim == "the VC dimension is 41"
    assert not verify(edited(certificate, ("points", 0), certificate["points"][1]))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "as JSON"),
        ("[" * 100_000, "as JSON"),
        ('{"format": "shatterkit certificate", "version": 1, "kind": "vc", "kind": "vc"}', "twice; keep one"),
        ('{"count": 3}', "not a certificate"),
        ('{"format": "shatterkit certificate", "version": 2}', "version 2"),
        ('{"format": "shatterkit certificate", "version": 1' + "0" * 10**6 + "}", "digits"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_certificate_is_bad_input(text, complaint, tmp_path):
    (tmp_path / "file").write_text(text)
    with pytest.raises(sk.InputError, match=complaint):
        sk.verify(tmp_path / "file")


def test_exit_statuses(tmp_path):
    path = tmp_path / "squares.json"
    assert run(["vc", "squares", "--certificate", str(path)]) == run(["verify", str(path)]) == 0
    assert run(["verify", str(path), "--timeout", "1e-9"]) == 3
    path.write_text(path.read_text().replace('"upper": 3', '"upper": 2'))
    assert run(["verify", str(path)]) == 1
    assert run(["verify", str(tmp_path / "absent.json")]) == 2


def test_the_witness_checker_needs_only_the_standard_library():
    script = (
        "import sys, shatterkit; before = set(sys.modules); import shatterkit.certificates.rational_checks; "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["shatterkit"]
