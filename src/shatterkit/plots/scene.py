"""Labelled points, regions and hulls on one pair of axes."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.transforms import ScaledTranslation
from matplotlib.typing import ColorType

from shatterkit.exact.arrays import Floats, Labels
from shatterkit.plots.picture_frame import PictureFrame
from shatterkit.plots.picture_style import (
    INK,
    MINUS,
    MUTED,
    PLAIN,
    PLUS,
    POINTS_PER_INCH,
    REGION,
    SMALL_TYPE,
    inches,
    one_line,
    tidy,
)
from shatterkit.plots.regions import condition_field
from shatterkit.points.pointset import Point, PointSet
from shatterkit.questions.traps import Trap
from shatterkit.routes.route import Conflict


class _LabelStyle(NamedTuple):
    colour: str
    shape: str
    sign: str
    scale: float
    """Makes both shapes look as large."""


_LABEL_STYLES = {True: _LabelStyle(PLUS, "o", "+", 1.0), False: _LabelStyle(MINUS, "s", "_", 0.88)}
_STAR: dict[str, Any] = {"marker": "*", "color": INK, "mec": "white", "mew": 0.6}
_RING: dict[str, Any] = {"marker": "o", "mfc": "none", "mec": INK, "mew": 1.0}
_SHADING = Patch(fc=REGION, ec=PLUS, lw=0.8, label="+1 region")
_MOST_VECTOR_POINTS = 2_000
MOST_NAMES = 30
_LONGEST_NAME = 10
_SMALLEST_MARK, _SMALLEST_STRESSED, _SMALLEST_WITH_A_SIGN, _LARGEST_MARK = 2.0, 5, 6, 14
"""Sizes in points."""
_LIFT_OF_A_REPEAT, _DISTANCE_OF_A_NAME = 0.45, 0.95
"""As shares of the size of a mark."""
_HULL_HEIGHT = 0.8
"""On a line, whose window reaches 1."""
_ROOM_AROUND_A_HULL = 0.08
"""As a share of the window."""
_HULL_OPACITY = 0.14
_WHITE_SHARE = 0.55


class Scene:
    """`ax`, set to show `frame`, with marks sized for `n` points."""

    def __init__(self, ax: Axes, frame: PictureFrame, n: int) -> None:
        self.ax, self.frame = ax, frame
        self.entries: list[Artist] = []
        """For the key, beyond the two labels."""
        ax.set(xlim=frame.limits[0], ylim=frame.limits[1])
        size = _mark_size(inches(ax)[0], max(n, 1), is_line=frame.is_line)
        self.size = max(size / math.sqrt(frame.zoom), min(size, _SMALLEST_WITH_A_SIGN))
        if frame.is_line:
            ax.axhline(0, color=MUTED, linewidth=0.8, zorder=2)
            ax.set_yticks([])
        else:
            ax.set_box_aspect(1)

    def rule(self, names: Sequence[str]) -> None:
        """Ticks and the names of the coordinates."""
        tidy(self.ax, *(["bottom"] if self.frame.is_line else self.ax.spines))
        axes: Literal["x", "both"] = "x" if self.frame.is_line else "both"
        self.ax.ticklabel_format(axis=axes, style="plain", useOffset=False)
        self.ax.locator_params(axis=axes, nbins=6, steps=[1, 2, 5, 10])
        for axis, span, name in zip((self.ax.xaxis, self.ax.yaxis), self.frame.spans, names, strict=False):
            axis.set_label_text(span.label(name), color=MUTED, size=SMALL_TYPE, **PLAIN)

    def origin(self) -> None:
        """Faint axes through the origin, if it is in view."""
        if all(abs(span.middle) < span.half for span in self.frame.spans):
            self.ax.axvline(0, color=MUTED, alpha=0.35, linewidth=0.6, zorder=2)
            self.ax.axhline(0, color=MUTED, alpha=0.35, linewidth=0.6, zorder=2)

    def shade(self, field: Floats | None) -> None:
        """Fill and outline where the field is positive."""
        if field is None or field.max() <= 0:
            return
        self.entries.append(_SHADING)
        self._fill(field, to_rgba(REGION), PLUS, "-")

    def _fill(self, field: Floats, face: ColorType, edge: str, line: str) -> None:
        values = np.stack([field, field]) if self.frame.is_line else field.T
        x, y = (np.linspace(*ends, n) for ends, n in zip(self.frame.limits, values.shape[::-1], strict=True))
        self.ax.contourf(x, y, values, levels=[0, 2], colors=[face], zorder=1)
        if field.min() < 0 < field.max():
            self.ax.contour(x, y, values, levels=[0], colors=[edge], linewidths=1.0, linestyles=line, zorder=2)

    def shade_hull(self, points: PointSet, others: PointSet) -> None:
        """A convex set around the points, which keeps clear of the others."""
        if not len(points):
            return
        self.entries.append(_SHADING)
        scale = np.ptp(self.frame.limits, axis=1)
        corners = _hull(self.frame.place(points) / scale)
        radius = min(_ROOM_AROUND_A_HULL, _distance(corners, self.frame.place(others) / scale) / 2)
        turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        around = corners[:, None] + radius * np.column_stack([np.cos(turns), np.sin(turns)])
        self.ax.add_patch(Polygon(_hull(around.reshape(-1, 2)) * scale, fc=REGION, ec=PLUS, lw=1.0, zorder=1))

    def dots(self, points: PointSet) -> None:
        """Points that are still to be labelled."""
        self._plot(self.frame.place(points), marker="o", ms=max(0.55 * self.size, _SMALLEST_MARK), color=INK, mew=0)

    def backdrop(self, points: PointSet) -> None:
        """Points that have no label."""
        self._plot(self.frame.place(points), marker="o", ms=0.35 * self.size + 0.6, color=MUTED, mew=0, alpha=0.45)

    def mark(self, points: PointSet, labels: Labels, stressed: Sequence[int] | None = None) -> None:
        """Draw the points. Those not `stressed` are paler, and a repeat with both labels shows both."""
        places = self.frame.place(points)
        spots = places[:, 0] + 1j * places[:, 1]
        clash = np.isin(spots, np.intersect1d(spots[labels], spots[~labels]))
        strong = np.isin(np.arange(len(points)), range(len(points)) if stressed is None else stressed)
        if not strong.all():
            self.entries.append(
                Line2D([], [], marker="o", ms=8, c=_pale(PLUS), mew=0, ls="", label="not in the conflict")
            )
        for label, (colour, shape, sign, scale) in _LABEL_STYLES.items():
            for is_strong, is_moved in product((False, True), repeat=2):
                chosen = places[(labels == label) & (strong == is_strong) & (clash == is_moved)]
                moved = self.ax.transData
                if is_moved:
                    lift = _LIFT_OF_A_REPEAT * self.size / POINTS_PER_INCH
                    moved += ScaledTranslation(0, lift if label else -lift, self.ax.figure.dpi_scale_trans)
                fill = colour if is_strong else _pale(colour)
                size = max(self.size, _SMALLEST_STRESSED) if is_strong and stressed is not None else self.size
                edge = size / 14
                self._plot(chosen, marker=shape, ms=size * scale, color=fill, mec="white", mew=edge, transform=moved)
                if self.size >= _SMALLEST_WITH_A_SIGN:
                    self._plot(chosen, marker=sign, ms=self.size / 2.1, color="white", mew=1.6 * edge, transform=moved)

    def name(self, points: PointSet, names: Sequence[object], size: float = SMALL_TYPE) -> None:
        """Write beside each point, if there are few enough to read."""
        together: dict[tuple[float, float], list[str]] = {}
        if len(points) <= MOST_NAMES:
            for (x, y), name in zip(self.frame.place(points).tolist(), names, strict=True):
                together.setdefault((x, y), []).append(one_line(name, _LONGEST_NAME))
        distance = _DISTANCE_OF_A_NAME * self.size
        for place, words in together.items():
            x, y = (0, 1) if self.frame.is_line else self._free_side(place, points)
            self.ax.annotate(
                one_line(", ".join(words), 2 * _LONGEST_NAME),
                place,
                (distance * x, distance * y),
                textcoords="offset points",
                ha=("right", "center", "left")[round(x) + 1],
                va=("top", "center", "bottom")[round(y) + 1],
                size=size,
                color=INK,
                **PLAIN,
            )

    def _free_side(self, place: tuple[float, float], points: PointSet) -> tuple[float, float]:
        """Of eight directions, the one furthest from any in which a line to another point may leave."""
        x, y = ((self.frame.place(points) - place) / np.ptp(self.frame.limits, axis=1)).T
        taken = np.arctan2(y, x)[(x != 0) | (y != 0)]
        angle = min(np.arange(1, 9) * np.pi / 4, key=lambda angle: np.cos(taken - angle).max(initial=-1))
        return np.cos(angle), np.sin(angle)

    def hulls(self, points: PointSet, labels: Labels) -> None:
        """The convex hull of each label's points. On a line, one lies above and the other below."""
        places = self.frame.place(points)
        for label in _LABEL_STYLES:
            if (labels == label).any():
                self._draw_hull(places[labels == label], label, is_dashed=not label)

    def _draw_hull(self, places: Floats, label: bool, *, is_dashed: bool) -> None:
        if self.frame.is_line:
            places = np.vstack([places, places + np.array([0, _HULL_HEIGHT if label else -_HULL_HEIGHT])])
        corners, colour = _hull(places), _LABEL_STYLES[label].colour
        outline = Polygon(corners, closed=len(corners) > 2, fc=to_rgba(colour, _HULL_OPACITY), ec=colour, zorder=2)
        outline.set(lw=max(1, self.size / 9), ls=(0, (3, 2)) if is_dashed else "-", joinstyle="round")
        self.ax.add_patch(outline)

    def star(self, point: Point, points: PointSet) -> None:
        """Mark a point. Where it is one of `points`, ring it instead, so that its label still shows."""
        place = self.frame.place(PointSet.of([point]))
        if (self.frame.place(points) == place).all(axis=1).any():
            self._ring(place, "in the other hull")
        else:
            self._point_out(place, _STAR, 1.25 * max(self.size, 9), "in both hulls")

    def _ring(self, place: Floats, label: str) -> None:
        self._point_out(place, _RING, 1.55 * self.size + 1, label)

    def _point_out(self, place: Floats, style: dict[str, Any], size: float, label: str) -> None:
        self._plot(place, ms=size, **style)
        self.entries.append(Line2D([], [], ms=10, ls="", label=label, **style))

    def refute(self, points: PointSet, labels: Labels, conflict: Conflict | None, trap: Trap | None) -> None:
        """An impossible labelling, with the reason if it is known."""
        if trap:
            self._outline(points, trap)
            self.mark(points, labels, [*trap.holders, trap.caught])
            self._ring(self.frame.place(points.take([trap.caught])), "caught inside")
            return
        # Where just two points conflict they are a repeat, which hulls would only obscure.
        overlap = conflict.overlap if conflict and len(conflict.indices) > 2 else None
        if overlap:
            self.hulls(points, labels)
        self.mark(points, labels, conflict.indices if conflict else None)
        if overlap:
            self.star(overlap.point, points)

    def _outline(self, points: PointSet, trap: Trap) -> None:
        colour = _LABEL_STYLES[trap.label].colour
        style: dict[str, Any] = {"fc": to_rgba(colour, _HULL_OPACITY), "ec": colour, "ls": "--", "lw": 1.0}
        self.entries.append(Patch(label=trap.name, **style))
        if trap.bounds is None:
            self._draw_hull(self.frame.place(points.take(trap.holders)), trap.label, is_dashed=True)
        else:
            self._fill(condition_field(trap.bounds, self.frame), style["fc"], colour, "--")

    def _plot(self, places: Floats, **style: Any) -> None:
        if len(places):
            self.ax.plot(*places.T, ls="", zorder=3, rasterized=len(places) > _MOST_VECTOR_POINTS, **style)


def key(ax: Axes, drop: float, scenes: Sequence[Scene]) -> None:
    """What the marks in these scenes mean, `drop` points below the axes."""
    handles: list[Artist] = [
        Line2D([], [], marker=shape, ms=8 * scale, color=colour, mew=0, ls="", label="+1" if label else "−1")
        for label, (colour, shape, _, scale) in _LABEL_STYLES.items()
    ]
    handles += {str(entry.get_label()): entry for scene in scenes for entry in scene.entries}.values()
    below = ax.transAxes + ScaledTranslation(0, -drop / POINTS_PER_INCH, ax.figure.dpi_scale_trans)
    fits_one_row = inches(ax)[0] > 1.3 * len(handles) - 1.4  # The two labels are short, and the rest about 1.3 inches.
    ax.legend(
        handles=handles,
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=below,
        ncols=len(handles) if fits_one_row else math.ceil(len(handles) / 2),
        columnspacing=1.4,
        frameon=False,
        fontsize=SMALL_TYPE,
        labelcolor=MUTED,
        handlelength=1.1,
        handletextpad=0.5,
        borderpad=0,
        borderaxespad=0,
    )


def _mark_size(width: float, n: int, *, is_line: bool) -> float:
    """In points, for n marks on axes so many inches wide. The curves are fitted by eye."""
    in_proportion = 7 + 1.5 * width
    uncrowded = 34 * width / n if is_line else 46 * width / (1.5 * n**0.65)
    return max(_SMALLEST_MARK, min(in_proportion, uncrowded, _LARGEST_MARK))


def _pale(colour: str) -> str:
    return to_hex(_WHITE_SHARE + (1 - _WHITE_SHARE) * np.array(to_rgba(colour)))


def _distance(corners: Floats, places: Floats) -> float:
    """From the outline of a polygon to the nearest of the places."""
    sides, offsets = np.roll(corners, -1, axis=0) - corners, places[:, None] - corners
    along = (offsets * sides).sum(axis=2) / np.maximum((sides**2).sum(axis=1), np.finfo(float).tiny)
    return float(np.linalg.norm(offsets - along.clip(0, 1)[..., None] * sides, axis=2).min(initial=np.inf))


def _hull(places: Floats) -> Floats:
    """Andrew's monotone chain, which unlike Qhull takes collinear and repeated points."""
    ordered = np.unique(places, axis=0).tolist()
    outline = []
    for run in (ordered, ordered[::-1]):
        chain: list[list[float]] = []
        for x, y in run:
            while len(chain) > 1:
                (x0, y0), (x1, y1) = chain[-2:]
                if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                    break
                chain.pop()
            chain.append([x, y])
        outline += chain[:-1]
    return np.array(outline or ordered)
