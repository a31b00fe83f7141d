"""Sharing out the work on an `Extension`: between floats and the solver, and among threads."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from shatterkit.exact.arrays import Floats, Indices, Labels
from shatterkit.families.packed import unpack
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.descent import Descent, descent_for, suits_floats
from shatterkit.routes.proposals.explorer_choice import kernel_for
from shatterkit.routes.proposals.extensions import Extension, explore, reopen, take_hypothesis
from shatterkit.runtime.work import check_time, thread_pool, threads
from shatterkit.solvers.label_patterns import Answers, LabelPattern, Occurrence, PatternSolver, pattern_solver

Share = TypeVar("Share")
Outcome = TypeVar("Outcome")

_COST_OF_A_NONLINEAR_MODEL = 6
"""Against that of a linear one. A *model* is a hypothesis that the solver finds."""
_TRIES_PER_MODEL, _FEWEST_TRIES = 16, 2
"""Floats make about so many tries at a pattern in the time of a linear model."""
_TRIES_AT_A_HARD_PATTERN = 512
_MARGINS_PER_MODEL = 4000
"""Floats go over rows with about so many labels in the time of the models that one more hypothesis saves."""
_ROWS_PER_THREAD, _MOST_THREADS = 1024, 8
"""Each thread has a solver, which is a process."""
_MARGINS_PER_CALL = 1 << 21


class _Worker(NamedTuple):
    descent: Descent
    solver: PatternSolver


class ExtensionTeam:
    """Its solvers are let go when the stack closes."""

    def __init__(self, stack: ExitStack, form: NormalForm, points: PointSet) -> None:
        self.stack, self.form, self.points = stack, form, points
        self.cost_of_a_model = 1 if form.is_linear else _COST_OF_A_NONLINEAR_MODEL
        self.workers = [self._new_worker()]
        self.kernel: Callable[..., int] | None = None
        """Without it, the solver finds the hypotheses too."""
        self.tries = _FEWEST_TRIES
        self.are_models_common = True
        """At the last point. Then floats go over all the rows before any pattern is drawn up."""
        self.put_off: set[LabelPattern] = set()
        # Most classes average at least so many rows. If those need the kernel, let it load while z3 starts.
        self._prepare(rows=len(points) ** 2 // 6 if len(form.parameters) > 1 else 1, points_left=len(points))

    def any_hypothesis(self) -> tuple[Labels, Floats] | None:
        occurrence = self.workers[0].solver.decide(())
        return self._hypothesis(occurrence) if occurrence else None

    def settle(self, goals: Sequence[Extension], context: Sequence[int]) -> None:
        """Until every row is known, or has a pattern that is refuted."""
        self._prepare(rows=len(goals[0].labels), points_left=len(self.points) - goals[0].point)
        if self.are_models_common and self._uses_floats:
            # A pattern that is drawn up too early is false, and holds back rows that floats could have reached.
            for goal in goals:
                self._reach_all_rows(goal)
        models = 0
        while any(goal.is_open.any() for goal in goals):
            drawn_up = self._shared(partial(self._patterns_for, context), goals)
            asked = [pattern for patterns in drawn_up for pattern in patterns]
            answers = self._answers(asked)
            self._adapt_effort(asked, answers)
            for goal, patterns in zip(goals, drawn_up, strict=True):
                for pattern in patterns:
                    if occurrence := answers.get(pattern):
                        take_hypothesis(goal, *self._hypothesis(occurrence))
                        models += 1
                    if occurrence or pattern not in answers:
                        reopen(goal, pattern)
        self.are_models_common = models * _MARGINS_PER_MODEL > len(goals[0].labels) * goals[0].point

    def _answers(self, patterns: Sequence[LabelPattern]) -> Answers:
        """One that is hard for the solver is left out, unless it has been put off before."""

        def answer(worker: _Worker, share: Sequence[LabelPattern]) -> Answers:
            answers = worker.solver.quick_answers([each for each in share if each not in self.put_off])
            return answers | {each: worker.solver.decide(each) for each in share if each in self.put_off}

        shares = [patterns[start :: len(self.workers)] for start in range(len(self.workers))]
        return {pattern: found for own in self._shared(answer, shares) for pattern, found in own.items()}

    def _adapt_effort(self, patterns: Sequence[LabelPattern], answers: Answers) -> None:
        """A hard pattern is put off once, so that floats can try much harder first."""
        if hard := set(patterns) - answers.keys():
            self.put_off |= hard
            if suits_floats(self.form):
                self.kernel, self.tries = kernel_for(math.inf), _TRIES_AT_A_HARD_PATTERN
        elif patterns:
            # Move towards spending as long on tries as on the models that they might have saved.
            even = _TRIES_PER_MODEL * self.cost_of_a_model * sum(map(bool, answers.values())) / len(patterns)
            self.tries = max(_FEWEST_TRIES, round(math.sqrt(self.tries * (even + 1))))

    @property
    def _uses_floats(self) -> bool:
        return self.kernel is not None and suits_floats(self.form)

    def _prepare(self, rows: int, points_left: int) -> None:
        cost = rows * self.cost_of_a_model
        while len(self.workers) < min(threads(), _MOST_THREADS, cost * points_left // _ROWS_PER_THREAD):
            self.workers.append(self._new_worker())
        self.kernel = kernel_for(cost, rounds=points_left)

    def _new_worker(self) -> _Worker:
        solver = self.stack.enter_context(pattern_solver(self.form, self.points))
        return _Worker(descent_for(self.form, self.points), solver)

    def _shared(self, task: Callable[[_Worker, Share], Outcome], shares: Sequence[Share]) -> list[Outcome]:
        if len(self.workers) == 1:
            return [task(self.workers[0], share) for share in shares]
        with thread_pool(len(shares)) as submit:
            futures = [submit(task, worker, share) for worker, share in zip(self.workers, shares, strict=False)]
            return [future.result() for future in futures]

    def _reach_all_rows(self, goal: Extension) -> None:
        """A thread writes only its own rows. It has its own bits too, so that nothing hangs on the threads' timing."""

        def reach(worker: _Worker, rows: Indices) -> Extension:
            own = goal._replace(is_known=goal.is_known.copy(), is_open=goal.is_open.copy())
            self._explore(worker, own, rows, context=(), with_patterns=False)
            return own

        for own in self._shared(reach, np.array_split(_open_rows(goal), len(self.workers))):
            goal.is_known[:] |= own.is_known
            goal.is_open[:] &= own.is_open

    def _patterns_for(self, context: Sequence[int], worker: _Worker, goal: Extension) -> list[LabelPattern]:
        return self._explore(worker, goal, _open_rows(goal), context, with_patterns=True)

    def _explore(
        self, worker: _Worker, goal: Extension, rows: Indices, context: Sequence[int], *, with_patterns: bool
    ) -> list[LabelPattern]:
        kernel = self.kernel or explore
        tries = self.tries if self._uses_floats else 0
        step = max(1, _MARGINS_PER_CALL // (worker.descent.program.table.size * (1 + tries)))
        room = np.zeros((min(step, len(rows)) if with_patterns else 0, goal.point + 1))
        patterns: list[LabelPattern] = []
        for start in range(0, len(rows), step):
            check_time()
            found = kernel(goal, worker.descent, tries, rows[start : start + step], np.array(context, np.intp), room)
            patterns += (tuple((i, sign > 0) for i, sign in enumerate(row) if sign) for row in room[:found].tolist())
        return patterns

    def _hypothesis(self, occurrence: Occurrence) -> tuple[Labels, Floats]:
        """Floats may keep the value of a discrete parameter, so one that rounding has spoilt must not pass."""
        values = [
            value if math.isfinite(value) and parameter.sort.allows(Fraction(value)) else math.nan
            for parameter, value in zip(sorted(self.form.parameters), occurrence.values, strict=True)
        ]
        return np.array(occurrence.labels), np.array(values)


def _open_rows(goal: Extension) -> Indices:
    return np.flatnonzero(unpack(goal.is_open, len(goal.labels)))
