"""From a syntax tree to its normal form, which has no `not`, `abs`, `min` or `max`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

from shatterkit.errors import LimitError
from shatterkit.formulas.conditions import ALWAYS, Atom, Condition, all_of, any_of, compare, join, parts_of
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.names import axis_of
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.tree import COMPARISONS, Node, Operation

MAX_ATOMS = 10_000


@dataclass(frozen=True)
class NormalForm:
    """The three parts of a `Formula`, as conditions. The body is right for the parameters that `where` allows."""

    body: Condition
    where: Condition = ALWAYS
    proviso: Condition = ALWAYS

    @property
    def parameters(self) -> list[str]:
        return sorted(self.body.parameters | self.where.parameters | self.proviso.parameters)

    @property
    def is_linear(self) -> bool:
        return self.body.is_linear and self.where.is_linear and self.proviso.is_linear


@lru_cache(maxsize=256)
def normal_form(formula: Formula) -> NormalForm:
    """Multiply out, and split on the cases of abs, min and max.

    >>> print(normal_form(Formula.parse("abs(x-a) <= 1")).body)
    a - x1 + 1 >= 0 and -a + x1 + 1 >= 0
    """
    expander = _Expander()
    proviso = expander.condition(formula.proviso.body) if formula.proviso else ALWAYS
    where = expander.condition(formula.where)
    known = (part for part in parts_of(where, "and") if isinstance(part, Atom) and part.is_inequality)
    expander.non_negative.update(atom.polynomial for atom in known)
    return NormalForm(expander.condition(formula.body), where, proviso)


class _Expander:
    """Stands a fresh variable in for each maximum, then removes those variables one at a time."""

    def __init__(self) -> None:
        self.maxima: dict[str, list[Polynomial]] = {}
        self.non_negative = {Polynomial.of(1)}
        self.atoms = 0

    def condition(self, node: Node) -> Condition:
        assert isinstance(node, Operation)
        if node.name in COMPARISONS:
            left, right = map(self.polynomial, node.operands)
            if "<" in node.name:
                left, right = right, left
            return self.comparison(left - right, node.name.replace("<", ">"))
        parts = [self.condition(operand) for operand in node.operands]
        return ~parts[0] if node.name == "not" else join(node.name, parts)

    def polynomial(self, node: Node) -> Polynomial:
        if not isinstance(node, Operation):
            axis = axis_of(node) if isinstance(node, str) else None
            return Polynomial.of(node if axis is None else f"x{axis + 1}")
        operands = [self.polynomial(operand) for operand in node.operands]
        match node.name:
            case "+":
                return Polynomial.sum(operands)
            case "*":
                return math.prod(operands[1:], start=operands[0])
            case "^":
                return operands[0] ** int(operands[1].constant)
            case "abs":
                return self.maximum([operands[0], -operands[0]])
            case "min":
                return -self.maximum([-operand for operand in operands])
        return self.maximum(operands)

    def maximum(self, options: list[Polynomial]) -> Polynomial:
        name = f"#{len(self.maxima)}"
        self.maxima[name] = options
        return Polynomial.of(name)

    def comparison(self, polynomial: Polynomial, relation: str) -> Condition:
        name = min(polynomial.variables & self.maxima.keys(), default=None)
        if name is None:
            self.atoms += 1
            if self.atoms > MAX_ATOMS:
                raise LimitError(f"without abs, min and max, the formula has over {MAX_ATOMS:,} comparisons")
            return compare(polynomial, relation)
        if len(polynomial.variables & self.maxima.keys()) > math.log2(MAX_ATOMS):
            raise LimitError(f"one comparison may use at most {int(math.log2(MAX_ATOMS))} of abs, min and max")
        options = self.maxima[name]
        cases = [self.comparison(polynomial.substitute({name: option}), relation) for option in options]
        if ">" in relation and polynomial.degree([name]) == 1:
            # Where the comparison is monotone in the maximum, which option is largest does not matter.
            factor = polynomial.coefficients([name])[name,].primitive()
            if factor in self.non_negative or -factor in self.non_negative:
                return any_of(*cases) if factor in self.non_negative else all_of(*cases)
        return any_of(
            *(
                all_of(case, *(self.comparison(option - other, ">=") for other in options))
                for option, case in zip(options, cases, strict=True)
            )
        )
