"""Any condition at all, through the solver."""

import random
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import Blocks
from shatterkit.formulas.conditions import ALWAYS, Atom, Condition, all_of, linearized
from shatterkit.formulas.exact_values import are_computable, are_rational, at_point, labels_on, under
from shatterkit.formulas.expansion import expanded_if_few
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.simplification import simplified
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime import schedule
from shatterkit.solvers.coefficient_matching import match
from shatterkit.solvers.satisfiability import rational_model
from shatterkit.solvers.z3_session import solver

_POINTS_PER_ROUND = 12
_SCALES_OF_BRACKETS = (1 << 7, 1 << 24)
_ROUNDS_TO_DOUBLE = 4
_POINTS_FOR_THE_SOLVER_ALONE = 4


class BySolver(Route):
    """`relaxed`, if given, is a quicker route to a class that contains this one."""

    method = "the solver, one dichotomy at a time"
    takes_irrationals = True

    def __init__(self, form: NormalForm, relaxed: Route | None = None) -> None:
        self.form, self.relaxed = form, relaxed

    def completed(self, parameters: Parameters) -> Parameters:
        return {each.name: parameters.get(each.name, each.sort.example) for each in self.form.parameters}

    def labels(self, parameters: Parameters, points: PointSet) -> Labels | None:
        if not are_computable(parameters):
            return None
        allowed = labels_on(self.form.proviso, parameters, points).all()
        return labels_on(self.form.body, parameters, points) if allowed else None

    def lists_by_solver(self) -> bool:
        return True

    def vc_bound(self, points: PointSet) -> int | None:
        return None if self.relaxed is None else self.relaxed.vc_bound(points)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if self.relaxed is not None:
            if (found := self.relaxed.realize(points, labels)) is None:
                return None
            if guess := self._first_right(self._guesses(found), points, labels):
                return guess
        if self.form.is_linear or not points.is_rational or len(points) <= _POINTS_FOR_THE_SOLVER_ALONE:
            return self.decide(points, labels)
        from shatterkit.routes.proposals.blind_starts import guesses_for

        def fit(shown: list[int], fresh: list[int]) -> Parameters | None:
            some, wanted = points.take(shown), labels[shown]
            return self._first_right(guesses_for(self.form, some, wanted), some, wanted) or self.decide(some, wanted)

        # The non-linear solver slows down with every point, so they come a few at a time.
        first_round = _POINTS_FOR_THE_SOLVER_ALONE + 1
        return self.by_mistakes(
            points, labels, fit, lambda shown: 1 + shown // _ROUNDS_TO_DOUBLE if shown else first_round
        )

    def _first_right(self, guesses: Iterable[Parameters], points: PointSet, labels: Labels) -> Parameters | None:
        for guess in guesses:
            given = self.labels(guess, points)
            if given is not None and (given == labels).all() and under(self.form.where, guess) == ALWAYS:
                return guess
        return None

    def _guesses(self, relaxed: Parameters) -> Iterator[Parameters]:
        """The relaxed hypothesis may be one of ours: as it stands, or once its coefficients are matched."""
        form = self.form
        yield self.completed(relaxed)
        if isinstance(form.body, Atom) and not form.body.is_linear and are_rational(relaxed):
            free = next(linearized(form.body).atoms())
            values = {each: relaxed.get(each.name, Fraction(0)) for each in free.parameters}
            matched = None
            with schedule.turn(schedule.MATCHING_COEFFICIENTS):
                matched = match(form.body, form.where, free.polynomial.substitute(values))
            if matched is not None:
                yield matched

    def decide(self, points: PointSet, labels: Labels) -> Parameters | None:
        """`realize`, once the guesses have failed. Irrational numbers come to the solver only if they must."""
        if not points.is_rational and (cases := expanded_if_few(self.form)):
            from shatterkit.routes.general.brackets import LOOSER, STRICTER, bracket
            from shatterkit.routes.general.case_splitting import realize_by_cases

            if cases.is_linear and cases.is_real:
                return realize_by_cases(cases, points, labels)
            for scale in _SCALES_OF_BRACKETS:
                stricter, looser = (partial(bracket, side=side, scale=scale) for side in (STRICTER, LOOSER))
                if (found := self._ask(cases, points, labels, stricter)) is not None:
                    return found
                if self._ask(cases, points, labels, looser) is None:
                    return None
        return self._ask(self.form, points, labels)

    def _ask(
        self,
        form: NormalForm,
        points: PointSet,
        labels: Labels,
        bracketed: Callable[[Condition, PointSet], Condition] | None = None,
    ) -> Parameters | None:
        parameters = sorted(form.parameters)
        demands = all_of(~form.body, form.proviso), all_of(form.body, form.proviso)

        def demand_at(index: int) -> Condition:
            demand = demands[int(labels[index])]
            return bracketed(demand, points.take([index])) if bracketed else at_point(demand, points[index])

        with solver(linear=form.is_linear and (points.is_rational or bracketed is not None)) as z3:
            z3.declare(parameters)
            z3.require(form.where)

            def fit(shown: list[int], fresh: list[int]) -> Parameters | None:
                z3.require(*map(demand_at, fresh))
                return rational_model(z3, parameters) if z3.check() else None

            return self.by_mistakes(points, labels, fit, lambda shown: _POINTS_PER_ROUND)

    def by_mistakes(
        self,
        points: PointSet,
        labels: Labels,
        fit: Callable[[list[int], list[int]], Parameters | None],
        round_size: Callable[[int], int],
    ) -> Parameters | None:
        """Fit only the points that earlier hypotheses got wrong, so that most of a large set costs nothing.

        `fit` gets the indices of all the points shown so far, and of those that are new in this round.
        """
        chooser = random.Random(0)
        shown: list[int] = []
        wrong = list(range(len(points)))
        while True:
            fresh = sorted(chooser.sample(wrong, min(len(wrong), round_size(len(shown)))))
            shown += fresh
            if (found := fit(shown, fresh)) is None or len(shown) == len(points):
                return found
            given = self.labels(self.completed(found), points)
            in_doubt = np.full(len(points), True) if given is None else given != labels
            in_doubt[shown] = False
            if not (wrong := np.flatnonzero(in_doubt).tolist()):
                return found

    def blocks(self, points: PointSet) -> Blocks:
        from shatterkit.routes.general.point_by_point import blocks_point_by_point

        if not (len(points) and points.is_rational):
            return super().blocks(points)
        return blocks_point_by_point(_quickest_to_list(self.form), points)


def _quickest_to_list(form: NormalForm) -> NormalForm:
    """Linear comparisons alone, where cases and factors lead to them. Those of discrete weights only do harm."""
    if form.is_linear:
        return (form.is_real and expanded_if_few(form)) or form
    by_factors = simplified(form)
    return by_factors if by_factors and by_factors.is_linear else form
