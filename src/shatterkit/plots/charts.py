"""Charts of the answers that are tables."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle, groupby
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from shatterkit.bench.enumerator_comparison import EnumeratorComparison
from shatterkit.bench.timing import Benchmark, show_seconds
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.learning.gap import Gap
from shatterkit.plots.panel_grid import described
from shatterkit.plots.picture_style import (
    FAINT,
    INK,
    LARGEST_POWER_WRITTEN_OUT,
    MINUS,
    MUTED,
    PLAIN,
    PLUS,
    REGION,
    SERIES,
    SMALL_TYPE,
    axes_or_new,
    heading,
    one_line,
    tidy,
)
from shatterkit.questions.for_every_value import ForEvery
from shatterkit.questions.growth_function import Growth
from shatterkit.questions.scopes import OnPoints
from shatterkit.questions.vc import VCDimension
from shatterkit.wording import counted, rounded_up

_MOST_VALUES_WRITTEN = 14
_BINS = 16
_DASHES = ((5, 2), (1, 1.5), (5, 1.5, 1, 1.5))
_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
_MOST_MARKERS = 40
_LONGEST_NAME = 40
_HEADROOM = 1.08
_WIDTH, _HEIGHT = 5.6, 3.6
"""In inches."""


def draw_growth(result: Growth, ax: Axes | None) -> Axes:
    """The growth function against 2ⁿ and Sauer's bound. Heights are logarithms, since 2ⁿ may overflow a float."""
    rows, scope = result.growth, result.scope
    assert not isinstance(scope, ForEvery)
    ax = _chart(ax, "number of points, n", "labellings")
    ns, lower = [row.n for row in rows], [math.log2(row.lower) for row in rows]
    upper = [math.log2(row.upper) for row in rows]
    ax.plot(ns, ns, color=MUTED, linestyle=":", linewidth=1.4, label="2ⁿ")
    top = max(upper, default=1)
    if (vc := result.vc_bound) is not None:
        bounds = [math.log2(sauer_bound(n, vc)) for n in ns]
        label = f"Sauer's bound for VC dimension {vc}"
        ax.plot(ns, bounds, color=MINUS, dashes=(4, 2), linewidth=1.5, zorder=3, label=label)
        top = max(bounds, default=1)
    is_proved = all(row.proved for row in rows)
    label = "growth function" if is_proved else "growth function, at least"
    marker = "o" if len(rows) <= _MOST_MARKERS else ""
    ax.plot(ns, lower, color=PLUS, marker=marker, ms=5, linewidth=1.8, zorder=2.5, label=label)
    if not is_proved:
        ax.fill_between(ns, lower, upper, color=PLUS, alpha=0.15, linewidth=0, label="undecided")
    if len(rows) <= _MOST_VALUES_WRITTEN:
        for row, height in zip(rows, lower, strict=True):
            text = f"{row.lower:,}" if row.proved else f"≥ {row.lower:,}"
            ax.annotate(text, (row.n, height), (4, -12), textcoords="offset points", size=8, color=PLUS)
    right = 1.04 * len(rows) + 0.6  # with room for the last value
    ceiling = min(len(rows), 1.4 * top + 1) + 0.5  # 2ⁿ may leave the chart, or it would flatten the rest
    ax.set(xlim=(0.5, right), ylim=(0, ceiling))
    _whole_ticks(ax, are_exponents=True)
    _legend(ax, loc="lower right", reverse=True)
    where = "Over all point sets."
    if isinstance(scope, OnPoints):
        where = f"Over subsets of {counted(len(scope.points), 'point')}."
    breaks = "" if result.break_point is None else f" The break point is {result.break_point}."
    heading(ax, "Growth function", described(scope), where + breaks)
    return ax


def _whole_ticks(ax: Axes, are_exponents: bool) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    if are_exponents:
        written_out = ax.get_ylim()[1] <= LARGEST_POWER_WRITTEN_OUT
        ax.yaxis.set_major_formatter(lambda k, _: f"{2 ** round(k):,}" if written_out else f"$2^{{{round(k)}}}$")


def draw_series(result: VCDimension | Growth, scope: ForEvery, ax: Axes | None) -> Axes:
    """The rows against n, or else against the last option, with a line for each value of the rest."""
    is_growth = isinstance(result, Growth)
    rest, last = (scope.options, None) if is_growth else (scope.options[:-1], scope.options[-1])
    ax = _chart(ax, last or "number of points, n", "labellings" if is_growth else "VC dimension")
    height = math.log2 if is_growth else float
    groups = groupby(result.rows, lambda row: ", ".join(f"{option} = {row.options[option]}" for option in rest))
    lines = {label: list(rows) for label, rows in groups}
    for (label, rows), colour in zip(lines.items(), SERIES, strict=False):
        places = [row.options[last] if last else row.n or 0 for row in rows]
        lower, upper = [height(row.lower) for row in rows], [height(row.upper or row.lower) for row in rows]
        ax.plot(places, lower, color=colour, marker="o" if len(rows) <= _MOST_MARKERS else "", ms=5, label=label)
        ax.vlines(places, lower, upper, color=colour, alpha=0.3, linewidth=5)
    ax.set_ylim(bottom=0)
    _whole_ticks(ax, are_exponents=is_growth)
    if rest:
        _legend(ax, **_BESIDE)
    remarks = [] if all(row.proved for row in result.rows) else ["Lines show lower bounds, and bars what is undecided."]
    if len(lines) > len(SERIES):
        remarks.append(f"The first {len(SERIES)} of {len(lines):,} lines.")
    heading(ax, str(scope.hypotheses), str(next(iter(result.report()))), *remarks)
    return ax


def _bin_edges(values: Sequence[Fraction], least_range: float) -> list[float]:
    """The values are multiples of one step. Each bin holds as many of those, or else the bars would look ragged."""
    step = Fraction(1, math.lcm(*(value.denominator for value in values)))
    if not (largest := max(values)):
        return [0, least_range / _BINS]
    width = step * math.ceil(largest / step / _BINS)
    return [float(k * width - step / 2) for k in range(largest // width + 2)]


def draw_gap(result: Gap, ax: Axes | None) -> Axes:
    """The measured gaps, their quantile, and what each theorem promises for it."""
    ax = _chart(ax, "largest |true risk − empirical risk| over the class", "samples")
    gaps, quantile = [float(gap) for gap in result.gaps], float(result.quantile)
    reach = _HEADROOM * (max(gaps + [bound for bound in result.bounds.values() if bound < 1]) or 1)
    ax.hist(gaps, bins=_bin_edges(result.gaps, reach / 4), color=REGION, edgecolor=PLUS, histtype="stepfilled")
    share = f"{100 - 100 * result.failure:g}%"
    ax.axvline(quantile, color=INK, linewidth=1.4, label=f"measured, at {share}: {quantile:.3g}")
    for (name, bound), colour, dashes in zip(result.bounds.items(), cycle(SERIES[1:]), cycle(_DASHES)):
        remark = ", vacuous" if bound >= 1 else ""
        ax.axvline(
            bound, color=colour, dashes=dashes, linewidth=1.4, label=f"{name} bound: {rounded_up(bound, 3)}{remark}"
        )
    ax.set_xlim(0, reach)
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    _legend(ax, **_BESIDE)
    samples = f"{counted(len(gaps), 'sample')} of {counted(result.n, 'point')}, seed {result.seed}"
    if not result.finished:
        samples += ", cut short"
    heading(ax, "The generalization gap", described(result.scope), samples)
    return ax


def draw_benchmark(result: Benchmark, ax: Axes | None) -> Axes:
    """Time against size, one line for each workload. Both scales are logarithmic, so a slope is an exponent."""
    ax = _chart(ax, "number of points", "seconds")
    workloads = groupby(result.timings, lambda row: row.workload)
    for (name, group), colour, marker in zip(workloads, cycle(SERIES), cycle("osD^vP")):
        rows = list(group)
        label = one_line(name, _LONGEST_NAME)
        if not all(row.correct for row in rows):
            label += " (FAILED its check)"
        sizes, seconds = [max(row.size, 1) for row in rows], [row.seconds for row in rows]
        # Without the space, matplotlib would leave a name that starts with _ out of the legend.
        ax.loglog(sizes, seconds, color=colour, marker=marker, ms=5, linewidth=1.5, label=f" {label}")
    for axis in (ax.xaxis, ax.yaxis):
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1,) if high > 1000 * low else (1, 2, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_locator(NullLocator())
    _legend(ax, **_BESIDE)
    heading(ax, "Time to enumerate the dichotomies", f"Best of a few runs, on {counted(result.threads, 'thread')}.")
    return ax


def draw_comparison(result: EnumeratorComparison, ax: Axes | None) -> Axes:
    ax = _chart(ax, "time", "", height=1.2)
    seconds = [result.their_seconds, result.seconds]
    bars = ax.barh([0, 1], seconds, height=0.6, color=[MINUS, PLUS])
    ax.bar_label(bars, [show_seconds(time) for time in seconds], padding=4, size=SMALL_TYPE, color=INK)
    ax.set_yticks([])
    beside: dict[str, Any] = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points", **PLAIN}
    for row, name in enumerate([one_line(result.against, _LONGEST_NAME), "shatterkit"]):
        ax.annotate(name, (0, row), (-6, 0), ha="right", va="center", size=SMALL_TYPE, color=MUTED, **beside)
    ax.set(xlim=(0, 1.2 * max(seconds)), xticks=[])
    ax.grid(visible=False)
    heading(ax, f"The two {'agree' if result.agrees else 'disagree'}", described(result.scope))
    return ax


def _chart(ax: Axes | None, x: str, y: str, height: float = _HEIGHT) -> Axes:
    ax = axes_or_new(ax, _WIDTH, height)
    tidy(ax, "left", "bottom")
    ax.grid(axis="y", color=FAINT, linewidth=0.5, alpha=0.6)
    ax.set_axisbelow(True)
    ax.set_xlabel(x, color=MUTED, size=SMALL_TYPE, **PLAIN)
    ax.set_ylabel(y, color=MUTED, size=SMALL_TYPE, **PLAIN)
    return ax


def _legend(ax: Axes, **placing: Any) -> None:
    for text in ax.legend(frameon=False, fontsize=SMALL_TYPE, labelcolor=INK, **placing).get_texts():
        text.set(**PLAIN)
