"""Lower bounds: searching for n points with many labellings. Whatever proposes them, they are confirmed exactly."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from shatterkit.classes.instance import Instance
from shatterkit.errors import InputError, Undecided
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.on_points import labels_on
from shatterkit.points.labels import as_labels, show_labels
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.exploring import Explorer
from shatterkit.proofs.layouts import LAYOUTS, lay_out, likenesses
from shatterkit.proofs.sampling import MAX_POINTS, Population, floats, on_equations
from shatterkit.proofs.subject import trusted
from shatterkit.questions.dichotomies import Witnesses
from shatterkit.questions.realization import all_labellings
from shatterkit.runtime.work import check_time, limits

MAX_SEARCHED_POINTS = 16
"""Past this, only the layouts are tried."""
_MOST_POINTS_SOLVED = 14
_MOST_POINTS_LISTED = 7
"""To shatter more, sampling is quicker than even the linear solver."""
_SECONDS_FOR_THE_SOLVER = 1.0


class Specimen(NamedTuple):
    """The points have at least so many labellings. If those came from sampling, here are their parameters."""

    points: PointSet
    labellings: int
    witnesses: Witnesses | None = None
    is_tidy: bool = False

    def resized(self, n: int, labellings: int) -> "Specimen":
        """The first n points, with the last repeated if need be, which are known to have so many labellings."""
        traces = {labels[:n].ljust(n, labels[-1]): found for labels, found in (self.witnesses or {}).items()}
        return Specimen(self.points.take(np.arange(n).clip(max=len(self.points) - 1)), labellings, traces or None)


class Search:
    """Keeps the best set of each size. Each method says whether n points with `goal` labellings are now known."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.hypotheses, self.dimension = instance, trusted(instance), instance.dimension
        self.best = {0: Specimen(instance.points.take([]), 1, is_tidy=True)}
        self._layouts = list(LAYOUTS)
        self._laid_out: set[tuple[int, bool]] = set()
        self._formula = self.hypotheses.formula_in(self.dimension)
        self._form = normal_form(self._formula) if self._formula else None
        self._explorer = Explorer(self._form, self.dimension)
        self._uses_solver = self._form is not None and self.hypotheses.lists_by_solver(self.dimension)
        # Listing through the non-linear solver can take any time at all, so such classes are sampled.
        self._is_sampled = self._uses_solver and self._form is not None and not self._form.is_linear

    @property
    def shattered(self) -> Specimen:
        return self.best[max(n for n, specimen in self.best.items() if specimen.labellings == 1 << n)]

    def count(self, n: int) -> int:
        return self.best[n].labellings if n in self.best else 0

    def try_layouts(self, n: int, goal: int, *, all_or_nothing: bool = False) -> bool:
        """With `all_or_nothing`, only ask whether each layout is shattered, which is quicker."""
        seen: list[PointSet] = []
        for layout in [] if (n, all_or_nothing) in self._laid_out else list(self._layouts):
            if self.count(n) >= goal:
                break
            points = lay_out(layout, n, self.dimension)
            if points is None or any(np.array_equal(points.numerators, other.numerators) for other in seen):
                continue
            seen.append(points)
            if self._keep(self._examine(points, all_or_nothing)._replace(is_tidy=True)) >= goal and goal < 1 << n:
                self._layouts.remove(layout)
                self._layouts.insert(0, layout)  # It may well suit n + 1 too.
        self._laid_out.add((n, all_or_nothing))
        return self.count(n) >= goal

    def try_points(self, points: PointSet) -> int:
        return self._keep(self._examine(points))

    def improve(self, n: int, goal: int, effort: int) -> bool:
        """Move points about, for a number of steps in proportion to the effort."""
        if n > MAX_SEARCHED_POINTS or self.count(n) >= goal:
            return self.count(n) >= goal
        starts = [self.best[size].points for size in (n - 1, n) if size in self.best]
        for points, population in self._explorer.breed(n, goal, effort, starts):
            is_promising = population.has_equations or population.count > self.count(n)
            if is_promising and self._keep(self._examine(points, population=population)) >= goal:
                return True
        if not self._uses_solver:
            self._explorer.climb(n, goal, effort, starts, self.try_points)
        return self.count(n) >= goal

    def tidy(self, n: int) -> None:
        """Replace the best set with simpler numbers that do as well."""
        best = self.best[n]
        for points in () if best.is_tidy else likenesses(best.points):
            if (specimen := self._examine(points, best.labellings == 1 << n)).labellings >= best.labellings:
                self.best[n] = specimen._replace(is_tidy=True)
                break

    def _keep(self, specimen: Specimen) -> int:
        if specimen.labellings > self.count(len(specimen.points)):
            self.best[len(specimen.points)] = specimen
        return specimen.labellings

    def _examine(
        self, points: PointSet, all_or_nothing: bool = False, population: Population | None = None
    ) -> Specimen:
        """A count of 0 stands for points that are of no use, or that the class refuses."""
        check_time()
        with suppress(InputError):
            self.instance.hypotheses.check(points)
            if self._is_sampled or (self._uses_solver and all_or_nothing and len(points) > _MOST_POINTS_LISTED):
                witnesses = self._sample(points, all_or_nothing, population)
                return Specimen(points, len(witnesses), dict(sorted(witnesses.items(), reverse=True)))
            if not all_or_nothing:
                return Specimen(points, self.hypotheses.count(points))
            if self.hypotheses.missing(points) is None:
                return Specimen(points, 1 << len(points))
        return Specimen(points, 0)

    def _sample(self, points: PointSet, all_or_nothing: bool, population: Population | None) -> Witnesses:
        """The labellings that sampling finds witnesses for, and those that the solver adds at once."""
        if (n := len(points)) > MAX_POINTS or self._form is None:
            return {}
        population = population or Population(self._form, floats(points), self._explorer.random).settled()
        # Sampling seldom lands on an equation, or in the last thin cell.
        is_hopeful = n <= _MOST_POINTS_SOLVED and (population.has_equations or population.count >= 0.9 * (1 << n))
        if all_or_nothing and population.count < 1 << n and not is_hopeful:
            return {}
        found = self._confirmed(population, points)
        with suppress(Undecided), limits(timeout=_SECONDS_FOR_THE_SOLVER):
            for labels in sorted(set(all_labellings(n) if is_hopeful else ()) - found.keys()):
                if (parameters := self.hypotheses.witness(points, as_labels(labels, n))) is not None:
                    found[labels] = parameters
                elif all_or_nothing:
                    break
        return found

    def _confirmed(self, population: Population, points: PointSet) -> Witnesses:
        assert self._formula and self._form
        found: Witnesses = {}
        done, exact = set[int](), list(points)
        for code, proposal in population.proposals(done):
            check_time()
            with suppress(ZeroDivisionError):
                parameters = self._formula.complete(on_equations(self._form.where, proposal))
                if self._formula.allows(parameters, exact):
                    labels = labels_on(self._form.body, parameters, points)
                    found.setdefault(show_labels(labels), parameters)
                    if all(label == code >> index & 1 for index, label in enumerate(labels)):
                        done.add(code)
        return found
