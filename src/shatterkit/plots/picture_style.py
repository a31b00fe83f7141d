"""What all pictures share: colours, the figure, and text that stays text."""

import io
import re
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Blue and vermilion stay apart for colour-blind readers; the shapes do the same in print.
PLUS, MINUS = "#1b6ca8", "#d55e00"
REGION, IMPOSSIBLE = "#d3e5f4", "#f1f0ee"
INK, MUTED, FAINT = "#22262a", "#667079", "#ccd2d7"
SERIES = (PLUS, MINUS, "#00916e", "#b8599b", "#c99700", "#56a8d9", INK)

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
"""For any text that a user may have written."""

SMALL_TYPE = 9.0
POINTS_PER_INCH = 72
LARGEST_POWER_WRITTEN_OUT = 20
"""Past 2 to this power, a number of labellings is shown as a power."""

_RAISED, _LOWERED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TITLE = 12.0
_LEFT, _RIGHT, _BELOW, _ABOVE = 0.9, 0.4, 1.0, 1.0
"""Inches around the axes of a new figure."""
_SHORTEST_LINE = 20
_INCHES_PER_LETTER = 0.0078
"""At a size of one point."""


class Picture(Figure):
    """A figure that a notebook shows, though pyplot has never heard of it."""

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png", dpi=110, bbox_inches="tight")
        return content.getvalue()


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    """`ax`, or else axes of this size in inches, on a new figure with room for a heading and a key."""
    if ax is not None:
        return ax
    across, down = _LEFT + width + _RIGHT, _BELOW + height + _ABOVE
    box = _LEFT / across, _BELOW / down, width / across, height / down
    return Picture(figsize=(across, down)).add_axes(box)


def inches(ax: Axes) -> tuple[float, float]:
    box = ax.get_window_extent()
    return box.width / ax.figure.dpi, box.height / ax.figure.dpi


def one_line(text: object, most: int = 200) -> str:
    r"""One line, without the control characters that would break an SVG file.

    >>> one_line("a\nb\x00 is long", most=9)
    'a b? is …'
    """
    line = "".join(letter if letter.isprintable() else "?" for letter in " ".join(str(text).split()))
    return line if len(line) <= most else line[: most - 1] + "…"


def in_print(formula: str) -> str:
    """A formula as near to print as plain text comes.

    >>> in_print("2*w1*x^2 - b <= 3*2")
    '2·w₁·x² − b ≤ 3·2'
    """
    for typed, printed in {"<=": "≤", ">=": "≥", "==": "=", "**": "^", "*": "·", " - ": " − "}.items():
        formula = formula.replace(typed, printed)
    formula = re.sub(r"(?<=\b[a-z])[0-9]+\b", lambda index: index[0].translate(_LOWERED), formula)
    return re.sub(r"\^([0-9]+)(?![0-9.^])", lambda power: power[1].translate(_RAISED), formula)


def heading(ax: Axes, title: str, *notes: str) -> None:
    """The answer above the axes, and under it in smaller type what was asked."""

    def wrapped(text: str, size: float) -> list[str]:
        letters = max(_SHORTEST_LINE, int(inches(ax)[0] / (size * _INCHES_PER_LETTER)))
        return textwrap.wrap(one_line(text), letters, max_lines=2, placeholder=" …", break_on_hyphens=False)

    lines = [line for note in notes for line in wrapped(note, SMALL_TYPE)]
    ax.annotate(
        "\n".join(lines),
        (0, 1),
        (0, 7),
        xycoords="axes fraction",
        textcoords="offset points",
        va="bottom",
        color=MUTED,
        size=SMALL_TYPE,
        linespacing=1.3,
        **PLAIN,
    )
    pad = 12 + 1.4 * SMALL_TYPE * len(lines)
    ax.set_title("\n".join(wrapped(title, _TITLE)), loc="left", pad=pad, color=INK, size=_TITLE, **PLAIN)


def tidy(ax: Axes, *spines: str) -> None:
    """Quiet ticks, and only these sides of the box."""
    for side, spine in ax.spines.items():
        spine.set(visible=side in spines, color=FAINT, linewidth=0.8)
    ax.tick_params(which="both", color=FAINT, labelcolor=MUTED, labelsize=SMALL_TYPE)
