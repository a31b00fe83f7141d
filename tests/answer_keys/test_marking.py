import csv
import json
from datetime import date
from fractions import Fraction

import numpy as np
import openpyxl
import pytest

import shatterkit as sk
from shatterkit.cli import run

KEY = [
    {"name": "Q1", "ask": "vc", "class": "discs", "answer": 3},
    {"name": "Q 2", "ask": "growth", "class": "intervals", "answer": "n(n+1)/2 + 1"},
]
TOML = "".join("[[claim]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in claim.items()) for claim in KEY)
UNREAD = "undecided (could not read)"


@pytest.fixture
def table(tmp_path):
    def write(text, name="answers.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        'id,Q1,Q 2\n#7,3,"C(n+1,2)+1"\n%x,4,\n',
        '\ufeffid;q1;Q2\r\n#7;3;C(n+1,2)+1\r\n;;\r\n%x;"4";\r\n',
        "Homework 3\n\nid\tQ1: discs\tq_2\n#7\t3\tC(n+1,2)+1\n%x\t4\n",
        'sep=,\nid, Q1, Q 2\n#7, "3,\nbecause; so | it is", "C(n+1,2)+1"\n%x, 4,',
    ],
)
def test_a_table_as_people_save_it(table, text):
    assert sk.mark(KEY, table(text)).rows == (("#7", "right", "right"), ("%x", "wrong", "blank"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,Q1,Q3\na,3,4\n", "no column is named 'Q 2'.*'id', 'Q1', 'Q3'"),
        ("", "no column is named 'Q1'"),
        ("id,Q1,Q2\n", "no answers"),
        ("id,Q1,q1,Q2\na,1,2,3\n", "two columns"),
        ('id,Q1,Q2\na,"3,n\nb,3,n\n', "quote left open"),
    ],
)
def test_a_table_that_cannot_be_marked(table, text, message):
    with pytest.raises(sk.InputError, match=message):
        sk.mark(KEY, table(text))


def test_one_students_row_costs_no_other(table):
    absurd = ["9" * 200_000, "9^9^9^9", "\\frac{" * 600, "comb(10^9, 10^8)", "\x1b[2J\0", "3, witness random(9999999)"]
    rows = [f'{i},"{answer}","{answer}"' for i, answer in enumerate(absurd)]
    sheet = sk.mark(KEY, table("\n".join(["id,Q1,Q2", *rows, "comma,3,C(n+1,2)+1", "last,3,n"])))
    assert {mark.verdict for mark in sheet.marks[:-2]} == {"undecided"}
    assert sheet.rows[-2:] == (("comma", UNREAD, UNREAD), ("last", "right", "wrong"))
    assert "\x1b" not in str(sheet)
    assert max(map(len, str(sheet).splitlines())) < 300


def test_each_question_is_asked_once():
    asked = []

    class Counted(sk.FormulaClass):
        formula = "x >= t"

        def check(self, points):
            asked.append(len(points))

    def times_asked(students):
        asked.clear()
        key = [{"name": "Q", "ask": "count", "class": Counted(), "points": [1, 2, 3]}]
        sheet = sk.mark(key, [{"Q": answer} for answer in range(students)])
        assert [mark.answer for mark in sheet.marks if mark.verdict == "right"] == ["4"]
        return len(asked)

    assert times_asked(50) == times_asked(5) > 0


def test_a_key_at_fault_is_not_held_against_the_students():
    key = [KEY[0] | {"answer": 4}, {"name": "Q2", "ask": "realize", "class": "affine", "points": "cube(2)"}]
    sheet = sk.mark(key, [{"Q1": 3, "Q2": "yes"}])
    assert sheet.rows == (("right", "undecided"),)
    assert "The key's own answer to Q1 is wrong" in str(sheet)
    assert "the key's question cannot be asked" in sheet.marks[1].reason
    with pytest.raises(sk.InputError, match=r"Q1 of the key: unknown class"):
        sk.mark([KEY[0] | {"class": "dscs"}], [{"Q1": 3}])
    with pytest.raises(sk.InputError, match="two claims are named"):
        sk.mark([KEY[0], KEY[0]], [{"Q1": 3}])


def test_a_column_of_witnesses():
    witnesses = ["(0,0), (1,0), (0,1)", "0,0; 1,1; 2,2", None, "points.csv", "cube(2)"]
    sheet = sk.mark(KEY[:1], [{"Q1": 3, "Q1 witness": points} for points in witnesses])
    assert sheet.rows == tuple((text, text) for text in ("right", "wrong", "right (in part)", UNREAD, UNREAD))


NAMES = ["=1+1", "+1", "-2", "@SUM(A1)", " =1", "a;=1", "007", "Zoë"]


def test_written_cells_stay_text(tmp_path):
    answers = [{"=id": name, "Q1": "=3"} for name in NAMES]
    sk.mark(KEY[:1], answers, output=tmp_path / "marks.csv")
    with open(tmp_path / "marks.csv", encoding="utf-8", newline="") as file:
        written = [row[0] for row in csv.reader(file)]
    assert written == ["'=id", "'=1+1", "'+1", "'-2", "'@SUM(A1)", "' =1", "a;'=1", "007", "Zoë"]
    sk.mark(KEY[:1], answers, output=tmp_path / "marks.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "marks.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in ["=id", *NAMES]]


def test_a_workbook_of_answers(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me", 1])
    sheet = workbook.create_sheet()
    for row in (["id", "Q1", "Q 2"], ["a", 3, "=n(n+1)/2+1"], ["b", date(2027, 2, 3), None]):
        sheet.append(row)
    workbook.save(tmp_path / "answers.xlsx")
    assert sk.mark(KEY, tmp_path / "answers.xlsx").rows == (("a", "right", "right"), ("b", UNREAD, "blank"))


def test_the_command(table, capsys):
    key, answers = str(table(TOML, "key.toml")), table("id,Q1,Q 2\na,3,2^n\n")
    marks = answers.with_name("marks.csv")
    assert run(["check", key, "--answers", str(answers), "-o", str(marks), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["rows"] == [["a", "right", "wrong"]]
    assert marks.read_text().splitlines() == ["id,Q1,Q 2", "a,right,wrong"]
    for arguments in (["--answers", str(answers), "-o", str(answers)], ["-o", str(marks)]):
        assert run(["check", key, *arguments]) == 2
    assert answers.read_text().endswith("2^n\n")


@pytest.mark.parametrize(
    ("claim", "verdict", "reason"),
    [
        ({"answer": 3, "witness": "A=(0,0), B=(1,0), C=(0,1)"}, "right", "witness of 3 points is shattered"),
        ({"answer": 3, "witness": np.array([[0, 0], [1, 1], [2, 2]])}, "wrong", "cannot give"),
        ({"answer": 3, "witness": [(0, 0), (1, 0)]}, "wrong", "only 2 points"),
        ({"answer": ">= 2", "witness": [(0, 0), (1, 0)]}, "right", "shattered"),
        ({"answer": "> 2", "witness": [(0, 0), (1, 0)]}, "wrong", "only 2 points"),
        ({"answer": 3, "witness": "random(500)"}, "wrong", "no 500 are shattered"),
        ({"answer": 3, "witness": "0,0,0; 1,0,0; 0,1,0"}, "wrong", "3 dimensions"),
        ({"answer": "d + 1", "witness": "0,0,0; 1,0,0; 0,1,0; 0,0,1"}, "right", "every d"),
        ({"answer": "d + 1", "witness": "0,0,0; 1,0,0; 0,1,0"}, "wrong", "only 3"),
        ({"answer": 3, "points": "cube(2)", "witness": "0,0; 2,0; 0,1"}, "wrong", "(2, 0), which is not among"),
        ({"answer": 2, "points": "P=(0,0), Q=(1,0)", "witness": "P, Q"}, "right", "shattered"),
        ({"answer": 2, "class": "intervals", "witness": "{1, 2}"}, "right", "shattered"),
        ({"answer": "inf", "class": "convex-sets", "witness": "circle(6)"}, "right", "shattered"),
        ({"answer": 1, "class": sk.Family.from_sets([{"a"}, {"a", "b"}]), "witness": "b"}, "right", "shattered"),
        ({"answer": 1, "class": sk.Family.from_sets([{"a"}, {"a", "b"}]), "witness": ["a"]}, "wrong", "cannot give"),
        ({"answer": 1, "class": sk.Family.from_sets([{1}, {1, 2}]), "witness": 2}, "undecided", "must list elements"),
    ],
)
def test_a_witness_is_part_of_the_claim(claim, verdict, reason):
    (checked,) = sk.check([{"ask": "vc", "class": "affine"} | claim]).claims
    assert checked.verdict == verdict
    assert reason in checked.reason


def test_a_key_of_python_values():
    ray = {"class": sk.as_class("thresholds"), "points": np.array([1, 2, 3])}
    assert sk.check(
        [
            ray | {"ask": "rademacher", "answer": 2 / 3},
            ray | {"ask": "rademacher", "answer": Fraction(2, 3)},
            ray | {"ask": "count", "answer": np.int64(4), "note": None},
            ray | {"ask": "realize", "labels": [0, 1, 1], "answer": {"t": 1.5}},
            ray | {"ask": "list", "answer": {(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)}},
            {"ask": "vc", "class": "sine", "answer": float("inf")},
        ]
    )
    for key in ([], {"ask": "vc"}, [1], None):
        with pytest.raises(sk.InputError, match="one dict for each claim"):
            sk.check(key)
