"""Which patterns of labels a formula gives some points. The solver gets many questions at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from shatterkit.formulas.conditions import Atom, all_of
from shatterkit.formulas.exact_values import at_point
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.solvers import smtlib
from shatterkit.solvers.z3_session import Solver, solver

LabelPattern = tuple[tuple[int, bool], ...]
"""The places of some points, in order, with their labels."""

_PATTERNS_PER_EXCHANGE = 64


class Occurrence(NamedTuple):
    """A hypothesis that gives a pattern."""

    labels: list[bool]
    """Of all the points. The solver works them out itself, since its values may be irrational."""
    values: list[float]
    """Near the parameters, in sorted order."""


Answers = dict[LabelPattern, Occurrence | None]
"""None where the pattern is refuted."""


@contextmanager
def pattern_solver(form: NormalForm, points: PointSet) -> Iterator["PatternSolver"]:
    """There must be a point.

    >>> from shatterkit.formulas.formula import Formula
    >>> from shatterkit.formulas.normal_form import normal_form
    >>> with pattern_solver(normal_form(Formula.parse("x >= t")), PointSet.of([[1], [2], [3]])) as patterns:
    ...     patterns.decide(((0, True), (1, False))), patterns.decide(((0, True),)).labels
    (None, [True, True, True])
    """
    with solver(linear=form.is_linear) as z3:
        yield PatternSolver(z3, form, points)


class PatternSolver:
    def __init__(self, z3: Solver, form: NormalForm, points: PointSet) -> None:
        parameters = sorted(form.parameters)
        names = [*(f"p{index}" for index in range(len(points))), *map(smtlib.symbol, parameters)]
        self.z3, self.sizes = z3, (len(points), len(parameters))
        self.ask_for_model = f"(get-value ({' '.join(names)}))"
        self.has_all_points = z3.linear and not any(map(_turns_freely, form.body.atoms()))
        """Then it learns across questions. Otherwise it is quicker with only the points that it is asked about."""
        z3.send("(set-option :pp.decimal true)")
        if z3.linear:
            # Propagating bounds costs more than it saves on such short questions.
            logic = "QF_LIRA" if any(map(smtlib.needs_integers, parameters)) else "QF_LRA"
            z3.send(f"(set-option :smt.arith.propagation_mode 0)(set-logic {logic})")
        z3.declare(parameters)
        z3.require(all_of(form.where, *(at_point(form.proviso, point) for point in points)))
        for index, point in enumerate(points):
            label = smtlib.proposition(at_point(form.body, point))
            declared = f"(declare-const p{index} Bool)(assert (= p{index} {label}))"
            z3.send(declared if self.has_all_points else f"(define-fun p{index} () Bool {label})")
        z3.send("(push)")

    def quick_answers(self, patterns: Sequence[LabelPattern]) -> Answers:
        """A pattern that the solver would take long over is left out."""
        answers: Answers = {}
        for start in range(0, len(patterns), _PATTERNS_PER_EXCHANGE):
            batch = patterns[start : start + _PATTERNS_PER_EXCHANGE]
            replies = self.z3.ask_each(list(map(self._question, batch)), if_sat=self.ask_for_model)
            for pattern, reply in zip(batch, replies, strict=True):
                if reply != "unknown":
                    answers[pattern] = None if reply == "unsat" else self._read(reply)
        return answers

    def decide(self, pattern: LabelPattern) -> Occurrence | None:
        self.z3.send(_in_place_of_the_last(pattern))
        occurrence = self._read(self.z3.ask(self.ask_for_model)) if self.z3.check() else None
        self.z3.send("(pop)(push)")
        return occurrence

    def _question(self, pattern: LabelPattern) -> str:
        if self.has_all_points:
            return f"(check-sat-assuming ({_literals(pattern)}))"
        return _in_place_of_the_last(pattern) + self.z3.first_try

    def _read(self, model: str) -> Occurrence:
        labels = [word == "true" for word in re.findall(r"\(p\d+ (true|false)\)", model)]
        decimals = re.findall(r" \(?(-?) ?([\d.]+)\??\)", model)
        assert (len(labels), len(decimals)) == self.sizes, model
        return Occurrence(labels, [float(sign + digits) for sign, digits in decimals])


def _turns_freely(atom: Atom) -> bool:
    """Two or more parameters multiply functions of the point, which gives linear programs long numbers."""
    terms = (term for term in atom.polynomial.terms if any(each.is_coordinate for each in term))
    return len({each for term in terms for each in term if each.is_parameter}) > 1


def _literals(pattern: LabelPattern) -> str:
    return " ".join([f"p{i}" if label else f"(not p{i})" for i, label in pattern])


def _in_place_of_the_last(pattern: LabelPattern) -> str:
    return f"(pop)(push)(assert (and true {_literals(pattern)}))"
