"""Charts of the answers that are tables."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from shatterkit.families.sauer import sauer_bound
from shatterkit.plots.grid import described
from shatterkit.plots.style import FAINT, INK, MINUS, MUTED, PLAIN, PLUS, axes_or_new, heading, tidy
from shatterkit.questions.growth import Growth
from shatterkit.results import counted

_MOST_VALUES_WRITTEN = 14


def draw_growth(result: Growth, ax: Axes | None) -> Axes:
    """The growth function against 2ⁿ and Sauer's bound. Heights are logarithms, since 2ⁿ may overflow a float."""
    ax = chart(ax, "number of points, n", "labellings")
    rows, instance = result.growth, result.instance
    ns, lower = [row.n for row in rows], [math.log2(row.lower) for row in rows]
    upper = [math.log2(row.upper) for row in rows]
    ax.plot(ns, ns, color=MUTED, linestyle=":", linewidth=1.4, label="2ⁿ")
    top = max(upper, default=1)
    if (vc := result.vc_bound) is not None:
        bounds = [math.log2(sauer_bound(n, vc)) for n in ns]
        ax.plot(
            ns,
            bounds,
            color=MINUS,
            dashes=(4, 2),
            linewidth=1.5,
            zorder=3,
            label=f"Sauer's bound for VC dimension {vc}",
        )
        top = max(bounds, default=1)
    few = len(rows) <= _MOST_VALUES_WRITTEN
    is_proved = all(row.proved for row in rows)
    label = "growth function" if is_proved else "growth function, at least"
    ax.plot(ns, lower, color=PLUS, marker="o" if len(rows) <= 40 else "", ms=5, linewidth=1.8, zorder=2.5, label=label)
    if not is_proved:
        ax.fill_between(ns, lower, upper, color=PLUS, alpha=0.15, linewidth=0, label="undecided")
    for row, height in zip(rows, lower, strict=True) if few else ():
        text = f"{'' if row.proved else '≥ '}{row.lower:,}"
        ax.annotate(text, (row.n, height), (4, -12), textcoords="offset points", size=8, color=PLUS)
    ax.set(xlim=(0.5, 1.04 * len(rows) + 0.6), ylim=(0, min(len(rows), 1.4 * top + 1) + 0.5))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    written_out = ax.get_ylim()[1] <= 20
    ax.yaxis.set_major_formatter(lambda k, _: f"{2 ** round(k):,}" if written_out else f"$2^{{{round(k)}}}$")
    legend(ax, loc="lower right", reverse=True)
    where = (
        f"Over subsets of {counted(len(instance.points), 'point')}." if instance.is_given else "Over all point sets."
    )
    breaks = "" if result.break_point is None else f" The break point is {result.break_point}."
    heading(ax, "Growth function", described(instance), where + breaks)
    return ax


def chart(ax: Axes | None, x: str, y: str) -> Axes:
    ax = axes_or_new(ax, 5.6, 3.6)
    tidy(ax, "left", "bottom")
    ax.grid(axis="y", color=FAINT, linewidth=0.5, alpha=0.6)
    ax.set_axisbelow(True)
    ax.set_xlabel(x, color=MUTED, size=9, **PLAIN)
    ax.set_ylabel(y, color=MUTED, size=9, **PLAIN)
    return ax


def legend(ax: Axes, **placing: Any) -> None:
    for text in ax.legend(frameon=False, fontsize=9, labelcolor=INK, **placing).get_texts():
        text.set(**PLAIN)
