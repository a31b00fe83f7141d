"""Conditions as SMT-LIB text, and the solver's numbers back again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from shatterkit.formulas.conditions import Atom, Condition
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.wording import in_full


@dataclass(frozen=True)
class Algebraic:
    """An irrational number: the `root`-th real root of a polynomial in t, from the left and from 1."""

    polynomial: Polynomial
    root: int
    near: Fraction

    def __float__(self) -> float:
        return float(self.near)

    def __str__(self) -> str:
        return f"root {self.root} of {self.polynomial} (about {float(self):.6g})"

    def to_json(self) -> str:
        return str(self)


Real = Fraction | Algebraic


def symbol(name: str) -> str:
    """The prefix keeps a user's names apart from the words of SMT-LIB."""
    return f"v.{name}" if re.fullmatch(r"[\w.]+", name, re.ASCII) else f"|v.{name}|"


def number(value: Fraction) -> str:
    size = f"{in_full(abs(value.numerator))}.0"
    size = size if value.denominator == 1 else f"(/ {size} {in_full(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size


def apply(operator: str, operands: list[str], empty: str) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0] if operands else empty


def term(polynomial: Polynomial, terms: Mapping[str, str] | None = None) -> str:
    """`terms` gives text to put in place of some variables."""
    given = terms or {}
    products = [
        apply("*", [number(factor)] * (factor != 1) + [given.get(v) or symbol(v) for v in monomial], "1.0")
        for monomial, factor in polynomial.terms.items()
    ]
    return apply("+", products, "0.0")


def proposition(condition: Condition, terms: Mapping[str, str] | None = None) -> str:
    """The condition as a Boolean term.

    >>> proposition(Atom(Polynomial.of("a") * 2 - 1, ">"))
    '(> (+ (- 1.0) (* 2.0 v.a)) 0.0)'
    """
    if isinstance(condition, Atom):
        operator = {"==": "=", "!=": "distinct"}.get(condition.relation, condition.relation)
        return f"({operator} {term(condition.polynomial, terms)} 0.0)"
    parts = [proposition(part, terms) for part in condition.parts]
    return apply(condition.word, parts, "true" if condition.word == "and" else "false")


def read_list(text: str) -> list[Any]:
    """One parenthesized expression, as nested lists of strings."""
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"\|[^|]*\||[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        else:
            finished = stack.pop() if token == ")" else token
            stack[-1].append(finished)
    return list(stack[0][0])


def read_term(expression: Any) -> Polynomial:
    """A rational number, or the polynomial of a `root-obj`."""
    if isinstance(expression, str):
        # Python limits the digits that it reads into an integer, but not into a Decimal.
        return Polynomial.of("t" if expression == "x" else Fraction(Decimal(expression.rstrip("?"))))
    first, *rest = map(read_term, expression[1:])
    match expression[0]:
        case "+":
            return Polynomial.sum([first, *rest])
        case "-":
            return first - rest[0] if rest else -first
        case "*":
            return first * rest[0]
        case "/":
            return first * (1 / rest[0].constant)
    return first ** int(rest[0].constant)
