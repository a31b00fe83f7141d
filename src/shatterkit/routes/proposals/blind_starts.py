"""Parameters for one labelling, by descents from random starts."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import Floats, Labels
from shatterkit.formulas.float_values import as_float
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.descent import Descent, descent_for, reach, suits_floats
from shatterkit.runtime.compiler import PlainAllowance, compiled
from shatterkit.runtime.work import check_time
from shatterkit.shapes.simpler_forms import is_even_in

_PLAIN_MARGINS = PlainAllowance(200_000)
_PLAIN_STARTS, _COMPILED_STARTS = 8, 128
_DETOURS = 3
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
    descent, chooser = descent_for(form, points), np.random.default_rng(0)
    descent.signs[:] = np.where(labels, 1, -1)
    size = np.mean([abs(as_float(x)) for point in points for x in point if isinstance(x, Fraction)] or 0) or 1
    is_plain = _PLAIN_MARGINS.covers(descent.program.table.size)
    for _ in range(_PLAIN_STARTS if is_plain else _COMPILED_STARTS):
        check_time()
        start = size * _SMALLEST_SHARE ** chooser.random() * chooser.normal(size=len(descent.values))
        _PLAIN_MARGINS.spend(descent.program.table.size)
        with np.errstate(all="ignore"):
            if (_from if is_plain else compiled(_from, allocates=False))(descent, start):
                return descent.values
    return None


def _from(descent: Descent, start: Floats) -> bool:
    return reach(descent, start, len(descent.signs), _DETOURS)
