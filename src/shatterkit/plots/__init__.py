"""Pictures, through matplotlib. None needs a display, or touches pyplot's state."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shatterkit.bench.enumerator_comparison import EnumeratorComparison
from shatterkit.bench.timing import Benchmark
from shatterkit.classes.class_names import ClassLike
from shatterkit.errors import InputError
from shatterkit.files.point_sources import PointsLike, as_points
from shatterkit.learning.gap import Gap
from shatterkit.plots.charts import draw_benchmark, draw_comparison, draw_gap, draw_growth, draw_series
from shatterkit.plots.evidence_pictures import draw_radon, draw_realization, draw_shattered
from shatterkit.plots.gallery import Gallery, gallery_of
from shatterkit.plots.panel_grid import draw_gallery
from shatterkit.plots.picture_files import format_of, write_figure
from shatterkit.plots.points_alone import PointsAlone, draw_points, points_alone
from shatterkit.points.labels import LabelsLike
from shatterkit.questions.for_every_value import ForEvery
from shatterkit.questions.growth_function import Growth
from shatterkit.questions.realization import Realization
from shatterkit.questions.scopes import on_points
from shatterkit.questions.vc import VCDimension
from shatterkit.results import Result
from shatterkit.runtime.output_files import FilePath, reserving
from shatterkit.separability.radon import Radon

_DRAWINGS: dict[type[Result], Callable[[Any, Axes | None], Axes]] = {
    Gallery: draw_gallery,
    PointsAlone: draw_points,
    Realization: draw_realization,
    Radon: draw_radon,
    VCDimension: draw_shattered,
    Growth: draw_growth,
    Gap: draw_gap,
    Benchmark: draw_benchmark,
    EnumeratorComparison: draw_comparison,
}


def plot(
    hypotheses: ClassLike, points: PointsLike | None = None, *, output: FilePath | None = None, ax: Axes | None = None
) -> Figure:
    """Draw a grid of the labellings of points on a line or in the plane, each with a region that gives it.

    Labellings that the class cannot give are marked. Where they are too many, a selection is shown.

    Parameters
    ----------
    hypotheses : ClassLike
        The class: a name such as "affine", a formula, a combination, a plug-in or a `Family`.
    points : PointsLike, optional
        Anything that `as_points` reads. A `Family` brings its own.
    output : str or path, optional
        Also write the picture to this .png, .svg, .pdf or .pgf file.
    ax : matplotlib.axes.Axes, optional
        Draw here, and not on a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it. pyplot is not involved.

    Examples
    --------
    >>> plot("affine", "cube(2)").axes[0].get_title("left")
    'The class gives 14 of the 16 labellings of 4 points'
    """
    if output is not None:
        format_of(output)  # Refuses a bad name before the work.
    with reserving(output=output):
        gallery = gallery_of(on_points(hypotheses, points))
    return draw(gallery, ax, output)


def plot_points(
    points: PointsLike, labels: LabelsLike | None = None, *, output: FilePath | None = None, ax: Axes | None = None
) -> Figure:
    """Draw points on a line or in the plane for a question: numbered from 0, as answers number them, and untitled.

    Parameters
    ----------
    points : PointsLike
        Anything that `as_points` reads.
    labels : LabelsLike, optional
        One for each point. By default, any that came with the points.
    output : str or path, optional
        Also write the picture to this .png, .svg, .pdf or .pgf file.
    ax : matplotlib.axes.Axes, optional
        Draw here, and not on a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> [text.get_text() for text in plot_points("0,0; 2,0; 1,1").axes[0].texts]
    ['0', '1', '2']
    """
    with reserving(output=output):
        alone = points_alone(as_points(points), labels)
    return draw(alone, ax, output)


def draw(result: Result, ax: Axes | None = None, output: FilePath | None = None) -> Figure:
    """Draw an answer on `ax`, or on a new figure, and write it to any `output`."""
    figure = _drawn(result, ax).figure.figure
    if output is not None:
        write_figure(figure, output)
    return figure


def _drawn(result: Result, ax: Axes | None) -> Axes:
    if isinstance(result, VCDimension | Growth) and isinstance(result.scope, ForEvery):
        return draw_series(result, result.scope, ax)
    for kind, drawing in _DRAWINGS.items():
        if isinstance(result, kind):
            return drawing(result, ax)
    raise InputError(f"a {type(result).__name__} has no picture; plot(hypotheses, points) draws the labellings")
