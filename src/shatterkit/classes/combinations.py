"""Classes made of classes. Operand k keeps its own parameters, with `_k` added to their names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from shatterkit.classes.combination_base import Combination
from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.formulas.conditions import ALWAYS, NEVER, Condition, all_of, any_of, compare
from shatterkit.formulas.expressions import TRUE, Expression, Operation, chosen_by, connected, evaluate, parity
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.variables import Variable, coordinates
from shatterkit.points.pointset import Point
from shatterkit.proofs.constructions import Construction, constant_nearby
from shatterkit.routes.composed.compositions import Joined, Pooled
from shatterkit.routes.forwarding import LabelsSwapped, Reparametrized
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.planner import plan
from shatterkit.routes.route import Route
from shatterkit.shapes.general_shapes import GeneralShape
from shatterkit.solvers.satisfiability import satisfy

CHOICE = Variable("pick")
"""The parameter of `either` that says which operand, from 1, a hypothesis comes from."""


class _Pointwise(Combination):
    """The label of a point follows from those that one hypothesis of each operand gives it."""

    def neutral_labels(self) -> Sequence[bool | None]:
        """Labels for all the operands but one, that leave the decision to that one. None where either will do."""
        raise NotImplementedError

    def combine(self, parts: Sequence[Route], formula: Formula | None) -> Route:
        from shatterkit.routes.composed.layered import Layered

        top = self.body([Operation(">", (axis, Fraction(0))) for axis in coordinates(len(parts))])
        return Layered(parts, plan(Formula.of(len(parts), top)), BySolver(normal_form(formula)) if formula else None)

    def predict(self, parameters: Parameters, point: Point) -> bool:
        predictions = (self.prediction(index, parameters, point) for index in range(len(self.operands)))
        return bool(evaluate(self.body([TRUE if holds else Operation("not", (TRUE,)) for holds in predictions]), {}))

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        """A set is shattered if one operand shatters it, and each of the others gives all of it a neutral label."""
        own = dict(enumerate(self.constructions(dimension, suffix)))
        if (deciding := next((index for index, each in own.items() if each), None)) is None:
            return None
        first = own.pop(deciding)
        assert first

        def demand(index: int, label: bool | None) -> Condition:
            if construction := own[index]:
                return construction.demand
            formula, labels = self.operands[index].formula_in(dimension), [False, True] if label is None else [label]
            return any_of(*(constant_nearby(formula, self.suffix(index) + suffix, each) for each in labels))

        return replace(first, demand=all_of(first.demand, *map(demand, own, self.neutral_labels())))


class _Connective(_Pointwise):
    connective = ""

    def body(self, bodies: Sequence[Expression]) -> Expression:
        return connected(self.connective, bodies)

    def neutral_labels(self) -> Sequence[bool]:
        return [self.connective == "and" for _ in self.operands[1:]]

    def in_words(self, rules: Sequence[str]) -> str:
        return f" {self.connective} ".join(f"({rule})" for rule in rules)

    def combine(self, parts: Sequence[Route], formula: Formula | None) -> Route:
        return Joined(self.connective, parts, BySolver(normal_form(formula)) if formula else None)


class Union(_Connective):
    """+1 where a hypothesis of any operand says so, one from each."""

    word, connective = "union", "or"


class Intersection(_Connective):
    """+1 where hypotheses of all the operands say so, one from each."""

    word, connective = "intersection", "and"


class Difference(Intersection):
    """+1 where a hypothesis of the first operand says so, and one of the second does not."""

    word, arity = "difference", 2

    def __init__(self, *operands: HypothesisClass) -> None:
        super().__init__(*operands)
        self.operands = self.operands[0], Negation(self.operands[1])


class Xor(_Pointwise):
    """+1 where just one of two hypotheses says so, one from each operand."""

    word, arity = "xor", 2

    def body(self, bodies: Sequence[Expression]) -> Expression:
        return parity(bodies)

    def neutral_labels(self) -> Sequence[None]:
        return [None]

    def in_words(self, rules: Sequence[str]) -> str:
        return " xor ".join(f"({rule})" for rule in rules)


class Majority(_Pointwise):
    """+1 where at least half of the hypotheses say so, one from each operand. A tie is +1, as sign(0) is."""

    word = "majority"

    @property
    def quorum(self) -> int:
        return (len(self.operands) + 1) // 2

    def body(self, bodies: Sequence[Expression]) -> Expression:
        votes = Operation("+", tuple(Operation("step", (body,)) for body in bodies))
        return Operation(">=", (votes, Fraction(self.quorum)))

    def neutral_labels(self) -> Sequence[bool]:
        return [place < self.quorum for place in range(1, len(self.operands))]

    def in_words(self, rules: Sequence[str]) -> str:
        return f"at least {self.quorum} of these hold: " + "; ".join(f"({rule})" for rule in rules)


class Negation(Combination):
    """Every label the other way round."""

    word, arity = "complement", 1

    def suffix(self, index: int) -> str:
        return ""

    def body(self, bodies: Sequence[Expression]) -> Expression:
        return Operation("not", (bodies[0],))

    def in_words(self, rules: Sequence[str]) -> str:
        return f"not ({rules[0]})"

    def combine(self, parts: Sequence[Route], formula: Formula | None) -> Route:
        return LabelsSwapped(parts[0])

    def predict(self, parameters: Parameters, point: Point) -> bool:
        return not self.prediction(0, parameters, point)

    def general_shape(self) -> GeneralShape | None:
        shape = self.operands[0].trusted_shape()
        return shape._replace(is_complement=not shape.is_complement) if shape else None

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        return self.constructions(dimension, suffix)[0]


class Either(Combination):
    """The hypotheses of all the operands, pooled."""

    word = "either"

    def body(self, bodies: Sequence[Expression]) -> Expression:
        return chosen_by(CHOICE, bodies)

    def joint_proviso(self, provisos: Sequence[Expression]) -> Expression:
        """Only that of the operand which is picked."""
        return TRUE if all(proviso == TRUE for proviso in provisos) else chosen_by(CHOICE, provisos)

    def joint_size(self, sizes: Sequence[int]) -> int:
        return sum(sizes)

    def in_words(self, rules: Sequence[str]) -> str:
        return " or ".join(f"({CHOICE} == {number} and ({rule}))" for number, rule in enumerate(rules, start=1))

    def combine(self, parts: Sequence[Route], formula: Formula | None) -> Route:
        # The operands that are not picked still need values that their own `where` allows.
        idle = (satisfy(normal_form(formula).where) if formula else None) or {}
        return Pooled([Reparametrized(part, partial(_picked, idle, index)) for index, part in enumerate(parts)])

    def predict(self, parameters: Parameters, point: Point) -> bool:
        index = min(max(int(parameters.get(CHOICE.name, 1)), 1), len(self.operands)) - 1
        return self.prediction(index, parameters, point)

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        """A pool shatters what any of its operands does."""
        own = {number: each for number, each in enumerate(self.constructions(dimension, suffix), start=1) if each}
        if not own:
            return None
        # The points are those of one construction, so only an operand that has the same may be picked.
        first = min(own.values(), key=lambda each: (each.demand != ALWAYS, each.demand == NEVER))
        if first.demand == ALWAYS:
            return first
        own = {number: each for number, each in own.items() if each.name == first.name}
        pick = Polynomial.of(Variable(CHOICE.name + suffix))
        demand = any_of(*(all_of(compare(pick - number, "=="), each.demand) for number, each in own.items()))
        return replace(first, demand=demand)


class Signed(Either):
    """A class together with its complement."""

    word, arity = "signed", 1

    def __init__(self, *operands: HypothesisClass) -> None:
        super().__init__(*operands)
        self.operands += (Negation(*self.operands),)


COMBINATIONS = {kind.word: kind for kind in (Union, Intersection, Negation, Either, Signed, Difference, Xor, Majority)}


def _picked(idle: Parameters, index: int, parameters: Parameters) -> Parameters:
    return {**idle, **parameters, CHOICE.name: Fraction(index + 1)}
