"""The syntax tree of a formula, and its exact value. Trusting a witness means trusting this file."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class Operation:
    name: str
    operands: tuple[Node, ...]


Node = Operation | Fraction | str
"""An operation, a number or a name."""

COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
CONNECTIVES: dict[str, Callable[..., Any]] = {
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
    "not": operator.not_,
}
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: math.prod(factors),
    "^": operator.pow,
    "abs": abs,
    "min": min,
    "max": max,
}
_MEANINGS = COMPARISONS | CONNECTIVES | ARITHMETIC

TRUE = Operation("and", ())


def evaluate(node: Node, values: Mapping[str, Fraction]) -> Any:
    """A truth value or a fraction.

    >>> evaluate(Operation("<=", (Operation("abs", ("x",)), Fraction(1, 2))), {"x": Fraction(-1, 3)})
    True
    """
    if isinstance(node, Operation):
        return _MEANINGS[node.name](*(evaluate(operand, values) for operand in node.operands))
    return values[node] if isinstance(node, str) else node


def is_condition(node: Node) -> bool:
    return isinstance(node, Operation) and node.name not in ARITHMETIC


def degree(node: Node) -> int:
    """An upper bound on the total degree, found without expanding anything."""
    if not isinstance(node, Operation):
        return int(isinstance(node, str))
    degrees = [degree(operand) for operand in node.operands]
    if node.name == "^":
        return degrees[0] * int(evaluate(node.operands[1], {}))
    return sum(degrees) if node.name == "*" else max(degrees, default=0)
