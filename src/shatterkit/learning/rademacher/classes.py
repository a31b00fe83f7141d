"""The complexity of a class's labellings of given points."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import tee

import numpy as np

from shatterkit.classes.instance import Instance
from shatterkit.errors import InputError, OutOfTime
from shatterkit.learning.capacity import Capacity, capacity
from shatterkit.learning.draws import until_timeout
from shatterkit.learning.optimum.optimiser import Optimiser
from shatterkit.learning.rademacher.estimate import Sampling, estimated
from shatterkit.learning.rademacher.exact import MAX_EXACT_POINTS, mean_agreement
from shatterkit.learning.rademacher.massart import class_bounds
from shatterkit.learning.rademacher.result import Rademacher
from shatterkit.runtime.work import share_of_time


def of_class(instance: Instance, sampling: Sampling) -> Rademacher:
    hypotheses, points, n = instance.hypotheses, instance.points, len(instance.points)
    if n == 0:
        raise InputError("Rademacher complexity is a mean over the points; give at least one")
    if n > MAX_EXACT_POINTS or sampling.draws:
        signs, same = tee(sampling.signs(n))
        with share_of_time(0.9):
            best = Optimiser(hypotheses, points).best_of_each(signs)
            agreements = (int(s @ np.where(a, 1, -1)) / n for a, s in zip(best, same, strict=True))
            maxima = until_timeout(agreements, sampling.planned(n))
        return estimated(_undecided(instance, capacity(instance)), maxima, sampling, n, spread=1.0)
    present, finished = np.zeros(1 << n, dtype=np.bool_), False
    with suppress(OutOfTime), share_of_time(0.9):
        for block in hypotheses.watched_blocks(points):
            present[block[:, 0]] = True
        finished = True
    if finished and not present.any():
        raise InputError("an empty family has no Rademacher complexity; give at least one set")
    result = _undecided(instance, capacity(instance, int(present.sum()) if finished else None))
    value = max(mean_agreement(present), Fraction(0))
    return result.with_value(value) if finished else replace(result, interval=(value, result.interval[1]))


def _undecided(instance: Instance, known: Capacity) -> Rademacher:
    """What the bounds alone say."""
    bounds = {name: bound.value for name, bound in class_bounds(known, len(instance.points)).items()}
    return Rademacher(instance, None, False, (0.0, min(1.0, *bounds.values())), bounds, known, finished=False)
