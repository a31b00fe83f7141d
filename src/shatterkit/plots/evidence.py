"""Pictures of the answers to `realize`, `radon` and `vc`."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from shatterkit.classes.instance import show_parameters
from shatterkit.classes.listed import Listed
from shatterkit.formulas.conditions import compare
from shatterkit.formulas.names import coordinate_names, indexed_names
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.plots.frame import Frame
from shatterkit.plots.gallery import SECONDS_TO_POLISH, any_labellings, frame_for, panels
from shatterkit.plots.grid import described, draw_grid, draw_hypothesis, element_names
from shatterkit.plots.regions import condition_field, is_about_origin
from shatterkit.plots.room import Labelled
from shatterkit.plots.scene import Scene, key
from shatterkit.plots.style import axes_or_new, heading
from shatterkit.points.labels import as_labels
from shatterkit.points.pointset import PointSet
from shatterkit.questions.realization import Realization
from shatterkit.questions.vc import LargestShattered, VCDimension
from shatterkit.runtime.work import limits
from shatterkit.separability.radon import Radon
from shatterkit.wording import counted, first_few, show_point

_BELOW_TICKS = 38
_LONGEST_PARAMETERS = 100


def draw_realization(result: Realization, ax: Axes | None) -> Axes:
    """The hypothesis; or the two hulls that meet, or else the points that conflict."""
    hypotheses, points = result.instance.hypotheses, result.instance.points
    labels, frame = as_labels(result.labels, len(points)), frame_for(hypotheses, points)
    formula = hypotheses.formula_in(points.dimension)
    scene = _scene(ax, frame, len(points), formula.coordinates if formula else None)
    if is_about_origin(hypotheses, points.dimension):
        scene.origin()
    if (parameters := result.parameters) is not None:
        labelled = Labelled(hypotheses, points, labels, frame)
        if not labelled.has_room(parameters):
            with limits(timeout=SECONDS_TO_POLISH / 4):
                parameters = labelled.with_room(parameters)
        draw_hypothesis(scene, hypotheses, parameters)
        scene.mark(points, labels)
        title, note = "This labelling is realizable", show_parameters(parameters)
        if len(note) > _LONGEST_PARAMETERS:
            note = ""
    else:
        scene.refute(points, labels, result.conflict)
        title, note = "This labelling is impossible", "No hypothesis gives the darker points their labels."
        if result.conflict and result.conflict.overlap:
            note = f"The convex hulls meet at {show_point(result.conflict.overlap.point)}."
    if (names := element_names(hypotheses, points)) is not None:
        scene.ax.set(xticks=[], xlabel="")
        scene.name(points, names)
    heading(scene.ax, title, described(result.instance), note)
    key(scene.ax, _BELOW_TICKS, [scene])
    return scene.ax


def draw_radon(result: Radon, ax: Axes | None) -> Axes:
    """The hulls of the two parts, with a common point or a line between them."""
    points, used = result.points, [*result.parts[0], *result.parts[1]]
    scene = _scene(ax, Frame.around(points), len(points))
    labels = np.arange(len(used)) < len(result.parts[0])
    scene.backdrop(points.take(np.setdiff1d(np.arange(len(points)), used)))
    scene.hulls(points.take(used), labels)
    scene.mark(points.take(used), labels)
    scene.name(points, range(len(points)))
    parts = " | ".join(first_few(part, 8) for part in result.parts)
    if result.point is not None:
        scene.star(result.point, points.take(used))
        heading(scene.ax, f"Radon partition {parts}", f"The convex hulls meet at {show_point(result.point)}.")
    elif result.separator is not None:
        terms = zip(indexed_names(points.dimension), result.separator.w, strict=True)
        side = Polynomial.sum(Polynomial.of(name) * weight for name, weight in terms) + result.separator.b
        scene.shade(condition_field(compare(side, ">="), scene.frame))
        heading(scene.ax, f"Not a Radon partition: {parts}", "A half-space holds one hull and misses the other.")
    key(scene.ax, _BELOW_TICKS, [scene])
    return scene.ax


def draw_shattered(result: VCDimension, ax: Axes | None) -> Axes:
    """The shattered set under each of its labellings, among the other points."""
    instance, hypotheses, others = result.instance, result.instance.hypotheses, None
    if isinstance(result.points, PointSet):
        points = result.points
    else:
        assert isinstance(hypotheses, Listed)
        names = list(result.points)
        hypotheses = Listed(hypotheses.sets.trace([hypotheses.sets.names.index(name) for name in names]))
        points = hypotheses.points
    if isinstance(result, LargestShattered) and isinstance(result.points, PointSet):
        others = instance.points.take(np.setdiff1d(np.arange(len(instance.points)), result.indices))
    frame = frame_for(hypotheses, points if others is None else instance.points)
    shown = panels(hypotheses, points, frame, any_labellings(len(points)))
    ax = draw_grid(hypotheses, points, frame, shown, ax, others)
    what = "VC dimension on these points" if instance.is_given else "VC dimension"
    title = result.headline(what).replace(": inf", ": ∞")
    share = "each labelling" if len(shown) == 1 << len(points) else f"a selection of {len(shown)} labellings"
    heading(ax, title, described(instance), f"A shattered set of {counted(len(points), 'point')}, under {share}.")
    return ax


def _scene(ax: Axes | None, frame: Frame, n: int, names: Sequence[str] | None = None) -> Scene:
    scene = Scene(axes_or_new(ax, *((6.0, 0.9) if frame.is_line else (4.2, 4.2))), frame, n)
    scene.rule(names or coordinate_names(len(frame.spans)))
    return scene
