import json
import sys
from xml.etree import ElementTree

import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

import shatterkit as sk
from shatterkit.cli import run
from shatterkit.plots import save

pytestmark = pytest.mark.filterwarnings("error")


def words(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


def test_the_grid_marks_what_is_impossible():
    figure = sk.plot("affine", "cube(2)")
    panels = figure.axes[0].child_axes
    captions = [panel.texts[0].get_text() for panel in panels]
    assert len(set(captions)) == 16
    assert [caption.split()[0] for caption in captions if "impossible" in caption] == ["+−−+", "−++−"]
    assert {"o", "s"} <= {line.get_marker() for line in panels[1].lines}
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        (lambda: sk.realize("intervals", "1,2,3", "-++"), "is realizable"),
        (lambda: sk.realize("convex-sets", "0,0; 1,0; 0,1", "++-"), "is realizable"),
        (lambda: sk.realize("affine", "cube(2)", "+--+"), "meet at (1/2, 1/2)"),
        (lambda: sk.realize("affine", "1,1; 1,1", "+-"), "meet at (1, 1)"),
        (lambda: sk.realize("rectangles", "0,0; 1,1; 2,2; 5,0", "+-+-"), "not in the conflict"),
        (lambda: sk.realize("affine", "1e10,1e-400; 10000000001,0", "+-"), "x − 1e10"),
        (lambda: sk.realize("affine", [], ""), "is realizable"),
        (lambda: sk.realize("parities", "cube(2)", "-++-"), "is realizable"),
        (lambda: sk.radon("0; 1; 3"), "Radon partition 0, 2 | 1"),
        (lambda: sk.radon("grid(2,3)", "0,1|4,5"), "Not a Radon partition"),
        (lambda: sk.vc_dimension("thresholds"), "VC dimension: 1"),
        (lambda: sk.vc_dimension("affine", "0,0; 1,1; 2,2"), "VC dimension on these points: 2"),
        (lambda: sk.vc_dimension(sk.Family.from_sets(["ab"])), "VC dimension on these points: 0"),
        (lambda: sk.growth("intervals", range(6), max_n=5), "Sauer's bound for VC dimension 2"),
        (lambda: sk.growth("intervals", [], max_n=5), "Growth function"),
        (lambda: sk.gap("thresholds", [0, 2, 3], "+-+", n=50), "finite bound"),
        (lambda: sk.gap("thresholds", [0], "+", n=1), "vacuous"),
        (lambda: sk.benchmark("intervals", [1, 2, 3, 4]), "Time to enumerate"),
        (lambda: sk.benchmark("thresholds", [1, 2], against=lambda points: 7), "disagree"),
    ],
)
def test_every_answer_draws_on_given_axes(ask, expected):
    figure = Figure()
    assert ask().plot(figure.add_subplot()) is figure
    figure.draw_without_rendering()
    assert expected in words(figure)


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_formats_give_the_same_bytes_each_time(tmp_path, suffix, magic):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        save(sk.radon("cube(2)"), path)
    assert paths[0].read_bytes().startswith(magic)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_names_stay_text(tmp_path):
    names = ["$\\frac{$", "<b>&", "日本", "a\x01"]
    with rc_context({"svg.fonttype": "none"}):
        save(sk.realize(sk.Family.from_sets([names]), labels="++++"), tmp_path / "names.svg")
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "names.svg").getroot().itertext()}
    assert {*names[:3], "a?"} <= texts


def test_the_command(tmp_path, capsys):
    assert run(["plot", "intervals", "1,2,3", "-o", str(tmp_path / "grid.svg"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert [panel["labels"] for panel in answer["panels"] if panel["parameters"] is None] == ["+-+"]
    assert (tmp_path / "grid.svg").stat().st_size > 0
    assert "matplotlib.pyplot" not in sys.modules


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["plot", "affine", "cube(3)", "-o", "a.png"], "cannot draw points in 3 dimensions"),
        (["plot", "affine", "cube(2)", "-o", "a.jpg"], "end the name with .png, .svg or .pdf"),
        (["plot", "affine", "grid(15,15)", "-o", "a.png"], "at most 200 points"),
        (["plot", "affine", "-o", "a.png"], "needs points"),
        (["plot", "thresholds", "1", "-o", "no/such/folder.png"], "cannot write"),
        (["radon", "cube(3)", "--plot", "a.png"], "cannot draw points in 3 dimensions"),
        (["vc", "affine", "cube(3)", "--plot", "a.png"], "cannot draw points in 3 dimensions"),
    ],
)
def test_refusals_take_one_line_and_leave_no_file(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert run(arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_an_answer_without_a_picture():
    with pytest.raises(sk.InputError, match="no picture"):
        sk.sauer("affine", "cube(2)").plot()
