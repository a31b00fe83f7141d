"""Empirical Rademacher complexity: E max σ·a / n over fair signs σ, with no absolute value.

It is exact where all 2ⁿ sign vectors can be gone through. Past that it is the mean over seeded draws of σ. Flipping
sign i moves the maximum by at most the range of coordinate i, so McDiarmid's inequality gives an interval for it.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import tee
from typing import Any

import numpy as np

from shatterkit.classes.instance import Instance
from shatterkit.errors import InputError, LimitError, OutOfTime
from shatterkit.families.packed import pack
from shatterkit.learning.capacity import Capacity, capacity
from shatterkit.learning.draws import checked_draws, checked_failure, checked_seed, until_timeout
from shatterkit.learning.optimum.optimiser import Optimiser
from shatterkit.learning.optimum.record import Weights
from shatterkit.learning.rademacher_exact import fits_in_words, mean_agreement, mean_maximum
from shatterkit.points.pointset import PointSet
from shatterkit.results import Report, Result, Status, Table, counted
from shatterkit.runtime.work import share_of_time
from shatterkit.separability.grouping import repeats
from shatterkit.separability.linalg import magnitude, over_one_denominator

MAX_EXACT_POINTS = 24
MAX_EXACT_PRODUCTS = 1 << 32
"""For real vectors: their number times 2ⁿ. Numbers too long for a machine word get a 64th of this."""
MAX_ENTRY = 10**100
_LEAST_DRAWS = 100
_DEFAULT_RADIUS = 0.01

Number = Fraction | float


@dataclass(frozen=True)
class Sampling:
    """How to estimate. By default there are draws enough for ±0.01 on sign vectors, and at least 100."""

    draws: int | None = None
    seed: int = 0
    failure: float = 0.05

    def __post_init__(self) -> None:
        checked_seed(self.seed)
        checked_failure(self.failure)
        if self.draws is not None:
            checked_draws(self.draws)

    def radius(self, n: int, draws: int) -> float:
        """Half the width of the interval, for coordinates of range 2."""
        return math.sqrt(2 * (math.log(2) - math.log(self.failure)) / (n * draws))

    def planned(self, n: int) -> int:
        return self.draws or max(_LEAST_DRAWS, math.ceil((self.radius(n, 1) / _DEFAULT_RADIUS) ** 2))

    def signs(self, n: int) -> Iterator[Weights]:
        generator = np.random.default_rng(self.seed)
        return (2 * generator.integers(2, size=n) - 1 for _ in range(self.planned(n)))


@dataclass(frozen=True)
class Vectors:
    """A matrix of real vectors, in the place of a class on points."""

    rows: PointSet

    def __str__(self) -> str:
        return f"Read {counted(len(self.rows), 'vector')} of length {self.rows.dimension}."

    def to_json(self) -> dict[str, Any]:
        return {"vectors_read": len(self.rows), "points_read": self.rows.dimension}


@dataclass(frozen=True)
class Rademacher(Result):
    """`value` is a fraction if `exact`, an estimate if there were `draws`, and otherwise None."""

    instance: Instance | Vectors
    value: Number | None
    exact: bool
    interval: tuple[Number, Number]
    """Holds the true value: for an estimate, with probability at least `confidence`; otherwise for certain."""
    bounds: dict[str, float]
    """Upper bounds, by name."""
    capacity: Capacity | None = None
    finished: bool = True
    confidence: float | None = None
    draws: int = 0
    seed: int | None = None

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.finished else Status.UNDECIDED

    def report(self) -> Report:
        low, high = (f"{float(end):.6g}" for end in self.interval)
        if self.value is None:
            yield f"Rademacher complexity: undecided. Time ran out; it is from {low} to {high}."
        elif self.exact:
            yield f"Rademacher complexity: {self.value}" + f" = {low}" * (Fraction(self.value).denominator > 1)
        else:
            yield f"Rademacher complexity: about {self.value:.4g} (an estimate)"
            yield f"It is from {low} to {high} with probability at least {self.confidence:g} (McDiarmid)."
            cut = "" if self.finished else ", until time ran out"
            yield f"From {counted(self.draws, 'draw')} of the signs with seed {self.seed}{cut}."
        formulas = self._formulas()
        yield Table(("upper bound", "value", "formula"), [(k, f"{v:.6g}", formulas[k]) for k, v in self.bounds.items()])

    def _formulas(self) -> dict[str, str]:
        if self.capacity is None:
            return {"massart": "max‖a‖·√(2 ln L)/n, for L distinct vectors a"}
        return {
            "massart": f"√(2 ln L/n), with dichotomy count L = {_rounded(self.capacity.count or 0)}",
            "growth": f"√(2 ln S/n), with growth function S ≤ {_rounded(self.capacity.growth_bound)}",
            "vc": f"√(2V ln(en/V)/n), with VC dimension V ≤ {self.capacity.vc_bound} on these points",
        }


def _rounded(count: int) -> str:
    return f"{count:,}" if count < 10**18 else f"2^{math.log2(count):.1f}"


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
        return _estimated(_undecided(instance, capacity(instance)), maxima, sampling, n, spread=1.0)
    present, finished = np.zeros(1 << n, dtype=np.bool_), False
    with suppress(OutOfTime), share_of_time(0.9):
        for block in hypotheses.watched_blocks(points):
            present[block[:, 0]] = True
        finished = True
    if finished and not present.any():
        raise InputError("an empty family has no Rademacher complexity; give at least one set")
    result = _undecided(instance, capacity(instance, int(present.sum()) if finished else None))
    value = max(mean_agreement(present), Fraction(0))
    return _exact(result, value) if finished else replace(result, interval=(value, result.interval[1]))


def of_vectors(rows: PointSet, sampling: Sampling) -> Rademacher:
    n, unit = rows.dimension, math.lcm(*rows.denominators)
    if len(rows) == 0 or n == 0:
        raise InputError("Rademacher complexity needs at least one vector, with at least one entry")
    distinct, _ = repeats(rows.numerators)
    vectors = over_one_denominator(rows.numerators[distinct], rows.denominators)
    size = magnitude(vectors)
    if size and not Fraction(1, MAX_ENTRY) <= Fraction(size, unit) <= MAX_ENTRY:
        raise LimitError("the largest entry must lie between 1e-100 and 1e100 in size; scale the vectors")
    exact = vectors.astype(object)
    massart = np.linalg.norm((exact / unit).astype(float), axis=1).max() * math.sqrt(2 * math.log(len(vectors))) / n
    result = Rademacher(Vectors(rows), None, False, (0.0, float(massart)), {"massart": float(massart)}, finished=False)
    low, high = exact.min(axis=0), exact.max(axis=0)
    if n <= MAX_EXACT_POINTS and not sampling.draws:
        least, most = low.min(), high.max()
        if ((vectors == least) | (vectors == most)).all():  # sign vectors, shifted and scaled
            present = np.zeros(1 << n, dtype=np.bool_)
            present[pack(vectors == most)[:, 0]] = True
            return _exact(result, mean_agreement(present) * Fraction(most - least, 2 * unit))
        if len(vectors) << n <= MAX_EXACT_PRODUCTS // (1 if fits_in_words(vectors) else 64):
            with suppress(OutOfTime):
                return _exact(result, mean_maximum(vectors) / unit)
            return result
    # A shift changes no mean, and centring makes each coordinate's range as small as it can be.
    centred = ((2 * exact - low - high) / (2 * unit)).astype(float)
    maxima = until_timeout((float((centred @ s).max()) / n for s in sampling.signs(n)), sampling.planned(n))
    return _estimated(result, maxima, sampling, n, spread=float(np.linalg.norm(centred.max(axis=0))) / math.sqrt(n))


def _undecided(instance: Instance, known: Capacity) -> Rademacher:
    """What the bounds alone say."""
    n, vc = len(instance.points), known.vc_bound
    logarithms = {"massart": math.log(known.count)} if known.count else {}
    logarithms |= {"growth": math.log(known.growth_bound)} | ({"vc": vc * math.log(math.e * n / vc)} if vc else {})
    bounds = {name: math.sqrt(2 * logarithm / n) for name, logarithm in logarithms.items()}
    return Rademacher(instance, None, False, (0.0, min(1.0, *bounds.values())), bounds, known, finished=False)


def _exact(result: Rademacher, value: Fraction) -> Rademacher:
    return replace(result, value=value, exact=True, interval=(value, value), finished=True)


def _estimated(result: Rademacher, maxima: list[float], sampling: Sampling, n: int, spread: float) -> Rademacher:
    """`spread` is the root mean square of the coordinates' half-ranges."""
    if not maxima:
        return result
    mean, radius = math.fsum(maxima) / len(maxima), spread * sampling.radius(n, len(maxima))
    low, value, high = (min(max(x, 0.0), float(result.interval[1])) for x in (mean - radius, mean, mean + radius))
    return replace(
        result,
        value=value,
        interval=(low, high),
        finished=len(maxima) == sampling.planned(n),
        confidence=1 - sampling.failure,
        draws=len(maxima),
        seed=sampling.seed,
    )
