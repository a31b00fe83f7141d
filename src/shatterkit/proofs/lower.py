"""Lower bounds: searching for n points with many labellings. Whatever proposes them, they are confirmed exactly."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from shatterkit.classes.instance import Instance
from shatterkit.classes.routes.solving import Solving
from shatterkit.errors import InputError
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.layouts import LAYOUTS, scaled_down
from shatterkit.proofs.sampling import Sampler
from shatterkit.proofs.subject import trusted
from shatterkit.questions.dichotomies import Witnesses
from shatterkit.runtime.work import check_time

MAX_SEARCHED_POINTS = 16
"""Past this, only the layouts are tried."""
_STEPS_PER_EFFORT = 150
_WIDEST_TIDY = 16


class Specimen(NamedTuple):
    """The points have at least `count` labellings. If they came from sampling, here are their parameters."""

    points: PointSet
    count: int
    witnesses: Witnesses | None = None


class Search:
    """Keeps the best set of each size. Each method says whether n points with `goal` labellings are now known."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.hypotheses, self.dimension = instance, trusted(instance), instance.dimension
        self.best = {0: Specimen(instance.points.take([]), 1)}
        self._layouts = list(LAYOUTS)
        self._laid_out: set[tuple[int, int]] = set()
        self._chooser = random.Random(0)
        formula = self.hypotheses.formula_in(self.dimension)
        self._sampler = None
        self._is_exact = True
        if formula:
            self._sampler = Sampler(formula, self.hypotheses)
            self._is_exact = normal_form(formula).is_linear or Solving.method not in self.hypotheses.method_in(
                self.dimension
            )

    @property
    def shattered(self) -> Specimen:
        return self.best[max(n for n, specimen in self.best.items() if specimen.count == 1 << n)]

    def has(self, n: int, goal: int) -> bool:
        return n in self.best and self.best[n].count >= goal

    def try_layouts(self, n: int, goal: int, *, all_or_nothing: bool = False) -> bool:
        if self.has(n, goal) or (n, goal * all_or_nothing) in self._laid_out:
            return self.has(n, goal)
        seen = []
        for layout in self._layouts:
            if (coordinates := layout(n, self.dimension)) is not None and coordinates not in seen:
                seen.append(coordinates)
                if self._keep(self._examine(PointSet.of(coordinates), all_or_nothing)) >= goal:
                    if not all_or_nothing and goal < 1 << n:
                        self._layouts.sort(key=lambda other: other is not layout)  # It may well suit n + 1 too.
                    break
        self._laid_out.add((n, goal * all_or_nothing))
        return self.has(n, goal)

    def try_points(self, points: PointSet, goal: int) -> bool:
        self._keep(self._examine(points))
        return self.has(len(points), goal)

    def improve(self, n: int, goal: int, effort: int) -> bool:
        """Move points about, for a number of steps in proportion to the effort."""
        if n <= MAX_SEARCHED_POINTS and not self.has(n, goal):
            for specimen in self._wander(n, goal, effort):
                if self._keep(specimen) >= goal:
                    break
        return self.has(n, goal)

    def tidy(self, n: int) -> None:
        """Replace the best set with small whole numbers that do as well."""
        best = self.best[n]
        if n and _ugliness(best.points) > (1, n + 1):
            for coordinates in scaled_down([list(map(float, point)) for point in best.points], _WIDEST_TIDY):
                if _ugliness(points := PointSet.of(coordinates)) >= _ugliness(best.points):
                    break
                if (specimen := self._examine(points, best.count == 1 << n)).count >= best.count:
                    self.best[n] = specimen
                    break

    def _keep(self, specimen: Specimen) -> int:
        if specimen.count and not self.has(len(specimen.points), specimen.count):
            self.best[len(specimen.points)] = specimen
        return specimen.count

    def _examine(self, points: PointSet, all_or_nothing: bool = False) -> Specimen:
        """A count of 0 stands for points that are of no use, or that the class refuses."""
        check_time()
        with suppress(InputError):
            self.instance.hypotheses.check(points)
            if self._sampler and not self._is_exact:
                witnesses = self._sampler.witnesses(points, all_or_nothing)
                return Specimen(points, len(witnesses), witnesses)
            if not all_or_nothing:
                return Specimen(points, self.hypotheses.count(points))
            if self.hypotheses.missing(points) is None:
                return Specimen(points, 1 << len(points))
        return Specimen(points, 0)

    def _wander(self, n: int, goal: int, effort: int) -> Iterator[Specimen]:
        if self._sampler is None:
            yield from self._climb(n, effort * _STEPS_PER_EFFORT)
            return
        for points, witnesses in self._sampler.explore(n, goal, effort, self.best[n].count if n in self.best else 0):
            with suppress(InputError):
                self.instance.hypotheses.check(points)
                yield self._examine(points) if self._is_exact else Specimen(points, len(witnesses()), witnesses())

    def _climb(self, n: int, steps: int) -> Iterator[Specimen]:
        """Move one coordinate at a time, and keep each move that loses nothing."""
        choose = self._chooser
        radius, unit = choose.choice([(n, 1), (3 * n, 1), (3 * n, n)])

        def examined(rows: Sequence[Sequence[int]]) -> Specimen:
            return self._examine(PointSet.of([Fraction(x, unit) for x in row] for row in rows))

        rows = [[choose.randint(-radius, radius) for _ in range(self.dimension)] for _ in range(n)]
        record = 0
        for _ in range(steps):
            moved = [list(row) for row in rows]
            choose.choice(moved)[choose.randrange(self.dimension)] = choose.randint(-radius, radius)
            if (specimen := examined(moved)).count >= record:
                rows, record = moved, specimen.count
                yield specimen


def _ugliness(points: PointSet) -> tuple[int, int]:
    return max(points.denominators), int(abs(points.numerators).max())
