"""What is shaded must be what the hypothesis says, whatever the class and the coordinates."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterkit as sk
from shatterkit.plots.clear_witnesses import showing_whole
from shatterkit.plots.gallery import frame_for, gallery_of
from shatterkit.plots.picture_frame import PictureFrame
from shatterkit.plots.regions import clearance, hypothesis_field
from shatterkit.points.labels import as_labels
from shatterkit.questions.scopes import on_points
from shatterkit.questions.traps import trap_in
from shatterkit.runtime import schedule


class Diamonds(sk.FiniteClass):
    """A class with no formula."""

    dimension = 2

    def predict(self, parameters, point):
        return abs(point[0]) + abs(point[1]) <= parameters["r"]

    def candidates(self, points):
        return ({"r": Fraction(r, 2)} for r in range(-1, 10))


def shaded(field, frame, points):
    places = zip(frame.place(points).T, frame.limits, field.shape, strict=False)
    return field[tuple(np.interp(xs, ends, (0, size - 1)).round().astype(int) for xs, ends, size in places)] > 0


def drawn_panels(hypotheses, points):
    scope = on_points(hypotheses, points)
    frame = frame_for(scope.hypotheses, scope.points)
    panels = [panel for panel in gallery_of(scope).panels if panel.parameters is not None]
    assert sorted(panel.labels for panel in panels) == sorted(sk.dichotomies(hypotheses, points))
    for panel in panels:
        labels = as_labels(panel.labels, len(scope.points))
        yield hypothesis_field(scope.hypotheses, panel.parameters, frame), frame, scope.points, labels


@pytest.mark.parametrize(
    ("hypotheses", "points"),
    [
        ("thresholds", "0, 2, 2, 3"),
        ("abs(x-a) <= 1", "0, 1, 2"),
        ("x != a", "0, 1"),
        ("sine", "1, 2, 3"),
        ("linear", "0,0; 1,0; -1,0"),
        ("linear(strict=true)", "1,0; 0,1"),
        ("rings", "1,0; 0,2; 0,0"),
        ("complement(rectangles)", "0,0; 1,1; 2,2"),
        ("y == a*x + b", "0,0; 1,1; 2,2"),
        ("x >= a where a^2 == 2", "-2, 0, 2"),
        ("affine", "1e400,1e-400; 2e400,3e-400; 3e400,0"),
        ("squares", "10000000000000000000000,5; 10000000000000000000001,5"),
        ("affine", "(7,7)"),
        (Diamonds(), "0,0; 1,0; 1,2"),
    ],
)
def test_the_shading_gives_each_point_its_label(hypotheses, points):
    for field, frame, points_read, labels in drawn_panels(hypotheses, points):
        assert shaded(field, frame, points_read).tolist() == labels.tolist()


@pytest.mark.parametrize("hypotheses", ["affine", "rectangles", "discs", "triangles", "stumps"])
def test_no_point_seems_to_sit_on_a_boundary(hypotheses):
    for field, frame, points, labels in drawn_panels(hypotheses, "0,0; 2,1; 1,3"):
        for index, label in enumerate(labels):
            assert clearance(-field if label else field, frame, points.take([index])) > 0.09


def test_a_line_keeps_clear_of_the_points_that_it_misses():
    for field, frame, points, labels in drawn_panels("y == a*x + b", "0,0; 2,0; 1,2"):
        assert clearance(field, frame, points.take(np.flatnonzero(~labels))) > 0.09


def test_panels_are_right_with_no_time_to_polish_them(monkeypatch):
    monkeypatch.setattr(schedule, "POLISHING_A_PICTURE", schedule.Allowance(seconds=0))
    scope = on_points("discs", "0,0; 1,0; 2,0")
    panels = gallery_of(scope).panels
    assert [panel.labels for panel in panels if panel.parameters is None] == ["+-+"]
    for panel in (panel for panel in panels if panel.parameters):
        labels = scope.route.labels(panel.parameters, scope.points)
        assert labels.tolist() == [sign == "+" for sign in panel.labels]


@pytest.mark.parametrize(
    ("hypotheses", "points", "possible", "impossible"),
    [("thresholds", range(7), 8, 8), ("intervals", range(10), 56, 8), ("intervals(k=4)", range(7), 64, 0)],
)
def test_a_selection_says_what_it_is(hypotheses, points, possible, impossible):
    result, family = gallery_of(on_points(hypotheses, points)), sk.dichotomies(hypotheses, points)
    assert len({panel.labels for panel in result.panels}) == possible + impossible
    assert [panel.labels in family for panel in result.panels] == [True] * possible + [False] * impossible
    assert all((panel.labels in family) == (panel.parameters is not None) for panel in result.panels)
    assert result.count == len(family)
    assert "A selection is shown" in str(result)


@given(
    st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=1, max_size=5),
    st.tuples(*[st.sampled_from([Fraction(1, 10**500), Fraction(1, 3), 1, 10**500])] * 2),
    st.sampled_from([0, -(10**30), 10**600]),
    st.booleans(),
)
def test_the_window_holds_the_points_and_keeps_them_apart(rows, scales, shift, with_origin):
    points = sk.PointSet.of([(x * scales[0] + shift, y * scales[1]) for x, y in rows])
    frame = PictureFrame.around(points, with_origin=with_origin)
    places, (low, high) = frame.place(points), np.transpose(frame.limits)
    assert ((low < places) & (places < high)).all()
    assert len(np.unique(places, axis=0)) == len(set(rows))


@pytest.mark.parametrize("hypotheses", ["triangles", "complement(discs)", "rotated-squares", "union(discs, triangles)"])
def test_bounded_shapes_fit_their_panels(hypotheses, monkeypatch):
    monkeypatch.setattr(schedule, "FITTING_BY_SOLVER", schedule.THE_REST)
    scope = on_points(hypotheses, "0,0; 4,0; 2,3")
    witnesses = [panel.parameters for panel in gallery_of(scope).panels]
    frame = showing_whole(frame_for(scope.hypotheses, scope.points), scope.hypotheses, witnesses)
    for witness in witnesses:
        inside = hypothesis_field(scope.hypotheses, witness, frame) > 0
        assert len({*inside[0], *inside[-1], *inside[:, 0], *inside[:, -1]}) == 1


TRAPPED = {
    "rectangles": "bounding box",
    "max(abs(x-a), abs(y-b)) <= r": "bounding box",
    "complement(rectangles)": "bounding box",
    "a <= x + y <= b": "forced region",
    "convex-sets": "convex hull",
    "triangles": "convex hull",
    "ellipses": "convex hull",
    "(x-a)^2 + (y-b)^2 > r": "convex hull",
    "y >= a*x^2 + b": None,
    "union(discs, discs)": None,
}


@pytest.mark.parametrize(("hypotheses", "name"), TRAPPED.items())
def test_the_argument_follows_the_shape(hypotheses, name):
    scope = on_points(hypotheses, "0,0; 1,1; 2,2")
    traps = [trap_in(scope.hypotheses, scope.points, as_labels(labels, 3), None) for labels in ("+-+", "-+-")]
    assert [trap.name for trap in traps if trap] == ([name] if name else [])


@given(
    st.sampled_from(["rectangles", "squares", "rings", "discs", "complement(discs)", "convex-sets"]),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), min_size=2, max_size=6),
)
def test_no_argument_is_drawn_against_what_is_possible(hypotheses, rows):
    scope, labels = on_points(hypotheses, [row[:2] for row in rows]), np.array([row[2] for row in rows])
    if trap := trap_in(scope.hypotheses, scope.points, labels, None):
        used = [*trap.holders, trap.caught]
        assert scope.route.realize(scope.points.take(used), labels[used]) is None
