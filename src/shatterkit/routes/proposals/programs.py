"""A formula as a straight-line program, whose every node has a float for each point. `program_passes` runs it."""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.exact.arrays import FLOAT64_EXACT, Floats
from shatterkit.formulas.conditions import Atom, Condition, all_of, as_inequalities, compare, fold, rewrite
from shatterkit.formulas.exact_values import lifted
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.pieces import Indicator
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.variables import Variable
from shatterkit.points.pointset import PointSet

PARAMETER, CONSTANT, MULTIPLY_ADD, LARGER, SMALLER, STEP, MARGIN = range(7)
"""A *margin* is positive where its condition holds. That of a comparison is its left side, times a weight."""
BODY, ALLOWED = -2, -1
"""The last two nodes: the margins of the label, and of all that the parameters must meet."""
ROUNDING, UNDERFLOW = 2.0**-51, 1e-300
"""Generous bounds on the relative error of one operation, and on its absolute error among the tiniest floats."""

Instruction = tuple[int, int, int, int]


class Program(NamedTuple):
    """The first nodes are the parameters, in sorted order."""

    code: NDArray[np.int64]
    """For each node, its operation and three earlier nodes. A margin has its side, and then its value for a tie."""
    table: Floats
    """By node and point."""
    errors: Floats
    """Bounds on how far the table is from the exact values."""
    weights: Floats
    """By node, of the margins."""
    offsets: Floats
    """By node and point, added to the margins. A large one rules out a comparison as the way to meet an `or`."""


def program_for(form: NormalForm, points: PointSet) -> Program:
    """The points must be rational."""
    writer = _writer_of(form)
    table, errors, offsets = np.zeros((3, len(writer.code), len(points)))
    exact = lifted(list(writer.constants), points)
    for node, column, denominator in zip(
        writer.constants.values(), exact.numerators.T, exact.denominators, strict=True
    ):
        table[node], errors[node] = np.array([_with_error(each, denominator) for each in column.tolist()]).T
    return Program(np.array(writer.code, dtype=np.int64), table, errors, np.ones(len(writer.code)), offsets)


def _with_error(numerator: int, denominator: int) -> tuple[float, float]:
    try:
        value = numerator / denominator
    except OverflowError:
        return math.nan, math.nan
    is_exact = numerator % denominator == 0 and abs(value) < FLOAT64_EXACT
    return value, 0 if is_exact else ROUNDING * abs(value) + UNDERFLOW


class _ProgramWriter:
    """Each method gives the node that holds something. Equal instructions share one."""

    def __init__(self, form: NormalForm) -> None:
        self.variables = {each: node for node, each in enumerate(sorted(form.parameters))}
        self.code: list[Instruction] = [(PARAMETER, 0, 0, 0)] * len(self.variables)
        self.nodes: dict[Instruction, int] = {}
        self.constants: dict[Polynomial, int] = {}
        self.zero = self.constant(Polynomial())
        outputs = self.margin(form.body), self.margin(all_of(form.where, form.proviso, *map(_range_of, self.variables)))
        self.code += [(LARGER, node, node, 0) for node in outputs]

    def node(self, operation: int, first: int, second: int = 0, third: int = 0) -> int:
        instruction = operation, first, second, third
        if instruction not in self.nodes:
            self.nodes[instruction] = len(self.code)
            self.code.append(instruction)
        return self.nodes[instruction]

    def constant(self, function: Polynomial) -> int:
        """Of the point alone."""
        if function not in self.constants:
            self.constants[function] = self.node(CONSTANT, len(self.constants))
        return self.constants[function]

    def margin(self, condition: Condition) -> int:
        def of_atom(atom: Atom) -> int:
            return self.node(MARGIN, self.polynomial(atom.polynomial), 1 if atom.relation == ">=" else -1)

        def combine(word: str, parts: list[int]) -> int:
            if not parts:
                return self.constant(Polynomial.of(1 if word == "and" else -1))
            return self.extreme(SMALLER if word == "and" else LARGER, parts)

        return fold(rewrite(condition, as_inequalities), of_atom, combine)

    def extreme(self, operation: int, nodes: list[int]) -> int:
        return reduce(lambda one, other: self.node(operation, one, other), nodes)

    def polynomial(self, polynomial: Polynomial) -> int:
        functions = polynomial.coefficients([each for each in polynomial.variables if not each.is_coordinate])
        total = self.constant(functions.pop((), Polynomial()))
        for monomial, function in functions.items():
            factors = map(self.variable, monomial)
            product = reduce(lambda one, other: self.node(MULTIPLY_ADD, one, other, self.zero), factors)
            total = self.node(MULTIPLY_ADD, product, self.constant(function), total)
        return total

    def variable(self, variable: Variable) -> int:
        if variable not in self.variables:
            assert variable.piece
            if isinstance(variable.piece, Indicator):
                self.variables[variable] = self.node(STEP, self.margin(variable.piece.condition))
            else:
                self.variables[variable] = self.extreme(LARGER, list(map(self.polynomial, variable.piece.options)))
        return self.variables[variable]


_writer_of = lru_cache(maxsize=64)(_ProgramWriter)


def _range_of(variable: Variable) -> Condition:
    if not (between := variable.sort.whole_range):
        return all_of()
    term = Polynomial.of(variable)
    return all_of(compare(term - Fraction(between[0]), ">="), compare(term - Fraction(between[-1]), "<="))
