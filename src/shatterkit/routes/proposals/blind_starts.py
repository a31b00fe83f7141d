"""Parameters for one labelling, by descents from random starts."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import Floats, Labels
from shatterkit.formulas.float_values import as_float
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.descent import descent_for, suits_floats
from shatterkit.routes.proposals.explorer_choice import kernel_for
from shatterkit.routes.proposals.extensions import both_extensions, explore
from shatterkit.shapes.simpler_forms import is_even_in

_STARTS, _PLAIN_TRIES = 128, 6
_MARGINS_PER_ROW = 4
"""In plain Python, the tries take as long for so many as a listing does for a row."""
_SMALLEST_SHARE = 1e-3
_DIGITS_OF_A_FLOAT = 17


def guesses_for(form: NormalForm, points: PointSet, labels: Labels) -> Iterator[Parameters]:
    """Roundings of one hypothesis, to ever more digits. The caller must check them. None proves nothing."""
    if not (form.is_real and suits_floats(form)) or (values := _first_reached(form, points, labels)) is None:
        return
    parameters = sorted(form.parameters)
    values = np.where([is_even_in(form, each) for each in parameters], abs(values), values)
    for digits in range(1, _DIGITS_OF_A_FLOAT + 1):
        yield {each.name: Fraction(f"{value:.{digits}g}") for each, value in zip(parameters, values, strict=True)}


def _first_reached(form: NormalForm, points: PointSet, labels: Labels) -> Floats | None:
    """Posed as an extension, so that one kernel serves both: its rows share one prefix, and each holds a start.

    Every point is in the context, so the only pattern is the labelling itself, and the first row takes what is reached.
    """
    descent, chooser, n = descent_for(form, points), np.random.default_rng(0), len(points)
    size = np.mean([abs(as_float(x)) for point in points for x in point if isinstance(x, Fraction)] or 0) or 1
    sizes = size * _SMALLEST_SHARE ** chooser.random((_STARTS, 1))
    starts = sizes * chooser.normal(size=(_STARTS, len(descent.values)))
    wrong_at_last = np.tile(labels ^ (np.arange(n) == n - 1), (_STARTS, 1))
    goal = both_extensions(wrong_at_last, starts, point=n - 1)[int(labels[-1])]
    kernel = kernel_for(descent.program.table.size // _MARGINS_PER_ROW)
    first_row, context = np.zeros(1, dtype=np.intp), np.arange(n - 1, dtype=np.intp)
    with np.errstate(all="ignore"):
        (kernel or explore)(goal, descent, _STARTS if kernel else _PLAIN_TRIES, first_row, context, np.zeros((1, n)))
    return goal.values[0] if goal.is_known.any() else None
