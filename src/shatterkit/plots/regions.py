"""A hypothesis as a field over the window, positive where it labels +1. Floats are enough: nothing is decided."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from itertools import product

import numpy as np

from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.exact.arrays import Floats
from shatterkit.exact.irrationals import nearby
from shatterkit.formulas.conditions import Atom, Condition, fold
from shatterkit.formulas.exact_values import under
from shatterkit.formulas.expansion import expanded_if_few
from shatterkit.formulas.float_values import FloatValues
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.pieces import substitute
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.variables import coordinates
from shatterkit.plots.picture_frame import PictureFrame
from shatterkit.points.pointset import PointSet
from shatterkit.runtime.work import check_time
from shatterkit.solvers.smtlib import Algebraic

_STEPS = {1: 2048, 2: 384}
_THICKNESS = 2.1 / _STEPS[2]
"""Half the width of a curve: just over one step, so that its edges come out smooth."""
_LEAST_SLOPE = 1e-100
_COARSE_STEP = {1: 4, 2: 16}
_BLUR = 0.7
"""Steps for each dimension, which is just enough to hide the staircase of a sampled boundary."""


def has_field(hypotheses: HypothesisClass, dimension: int) -> bool:
    return hypotheses.has_regions and hypotheses.domain(dimension) is None


def hypothesis_field(hypotheses: HypothesisClass, parameters: Parameters, frame: PictureFrame) -> Floats | None:
    """Values on an even grid, indexed by x and then y. None for a class that labels only certain points."""
    dimension = len(frame.spans)
    if not has_field(hypotheses, dimension):
        return None
    parameters = {name: value.near if isinstance(value, Algebraic) else value for name, value in parameters.items()}
    if (formula := hypotheses.formula_in(dimension)) is not None:
        form, near = normal_form(formula), {name: nearby(value) for name, value in parameters.items()}
        return condition_field(under((expanded_if_few(form) or form).body, near), frame)

    def predict(*steps: int) -> bool:
        check_time()
        point = frame.at([Fraction(2 * step, _STEPS[dimension]) - 1 for step in steps])
        return hypotheses.says_plus(parameters, point)

    try:
        return _sampled(cache(predict), dimension)
    except NotImplementedError:
        return None


def condition_field(condition: Condition, frame: PictureFrame) -> Floats:
    """Roughly the signed distance to the boundary of a condition on the coordinates.

    Closed conditions are widened a little and open ones narrowed, so a line, a single point or a slit shows.
    """
    axes = coordinates(len(frame.spans))
    local = {axis: Polynomial.of(axis) * span.half + span.middle for axis, span in zip(axes, frame.spans, strict=True)}
    steps = _STEPS[len(axes)]
    grid = FloatValues(zip(axes, np.ix_(*[np.linspace(-1, 1, steps + 1)] * len(axes)), strict=True))
    zeros = np.zeros([steps + 1] * len(axes))

    def of_atom(atom: Atom) -> Floats:
        check_time()
        values = zeros + grid.value(atom.polynomial * (1 / max(map(abs, atom.polynomial.terms.values()))))
        slope = np.sqrt(sum(np.gradient(values, 2 / steps, axis=axis.axis) ** 2 for axis in axes))
        distance = np.clip(values / (slope + _LEAST_SLOPE), -1, 1)
        if not atom.is_inequality:
            distance = -np.abs(distance) if atom.relation == "==" else np.abs(distance)
        return np.asarray(distance + (_THICKNESS if atom.relation in (">=", "==") else -_THICKNESS))

    def combine(word: str, fields: list[Floats]) -> Floats:
        return reduce(np.minimum, fields, zeros + 1) if word == "and" else reduce(np.maximum, fields, zeros - 1)

    return fold(substitute(condition, local), of_atom, combine)


def clearance(field: Floats, frame: PictureFrame, points: PointSet) -> float:
    """How near the positive part of a field in the plane comes to the points, as a share of half the window."""
    low, high = np.transpose(frame.limits)
    places, nodes = (frame.place(points) - low) / (high - low), np.argwhere(field > 0) / _STEPS[2]
    return 2 * min(float(np.hypot(*(nodes - place).T).min(initial=1)) for place in places)


def is_about_origin(hypotheses: HypothesisClass, dimension: int) -> bool:
    """Is every boundary symmetric about the origin? Then a picture makes little sense without it."""
    formula = hypotheses.formula_in(dimension)
    if formula is None or (form := expanded_if_few(normal_form(formula))) is None:
        return False
    return all(len({len(monomial) % 2 for monomial in atom.by_coordinates}) == 1 for atom in form.body.atoms())


def _sampled(predict: Callable[..., bool], dimension: int) -> Floats:
    """Ask on a coarse grid, then halve the step again and again, asking only beside a change of label."""
    from scipy.ndimage import gaussian_filter, zoom

    step = _COARSE_STEP[dimension]
    size = _STEPS[dimension] // step + 1
    labels = np.reshape(
        [predict(*at) for at in product(range(0, size * step, step), repeat=dimension)], [size] * dimension
    )
    while (step := step // 2) >= dimension:
        guess = zoom(labels.astype(float), (2 * len(labels) - 1) / len(labels), order=1).round(2)
        labels = guess > 0.5
        for at in np.argwhere((guess > 0) & (guess < 1)):
            labels[tuple(at)] = predict(*(at * step).tolist())
    return np.asarray(gaussian_filter(labels - 0.5, _BLUR * dimension))
