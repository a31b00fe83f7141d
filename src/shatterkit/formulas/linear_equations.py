"""Hyperplanes typed as equations, such as `y = 0; 2x + y = -1`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from shatterkit.errors import placed_at
from shatterkit.exact.irrationals import Exact
from shatterkit.formulas.variable_names import axis_of, read_coordinates
from shatterkit.points.pointset import PointSet, check_size
from shatterkit.points.surds import PI, constant_of
from shatterkit.runtime.work import in_time
from shatterkit.syntax import nodes
from shatterkit.syntax.dialects import EQUATION
from shatterkit.syntax.parser import parse_tokens
from shatterkit.syntax.tokens import tokenize

_Terms = dict[int | None, Exact]
"""The coefficient of each axis, and under None the constant."""


def equation_texts(lines: Iterable[str]) -> Iterator[str]:
    """A semicolon or a comma also ends an equation, and # starts a comment."""
    for line in lines:
        yield from filter(None, (part.strip(' \t\r\n"') for part in re.split("[;,]", line.partition("#")[0])))


def read_equations(texts: Iterable[str]) -> PointSet:
    """A row (a, b) for each equation a·x = b, over the coordinates up to the last one named.

    >>> print(read_equations(["y = 0", "2x = y/2 - 1"]))
    (0, 1, 0); (2, -1/2, -1)
    """
    names: dict[str, nodes.Name] = {}
    differences = []
    for number, text in enumerate(in_time(texts, every=16), 1):
        with placed_at(f"equation {number}"):
            differences.append(_difference(text, names))
    dimension = len(read_coordinates(list(names.values())))
    check_size(len(differences), dimension, "the table of these equations")
    rows = ([*(each.get(axis, 0) for axis in range(dimension)), -each.get(None, 0)] for each in in_time(differences))
    return PointSet.of(rows)


def _difference(text: str, names: dict[str, nodes.Name]) -> _Terms:
    """The left side minus the right. Notes the first use of each name."""
    tokens = [replace(token, kind="==") if token.kind == "=" else token for token in tokenize(text, EQUATION)]
    tree = parse_tokens(tokens, EQUATION)
    if not isinstance(tree, nodes.Comparison) or [sign for sign, _ in tree.rest] != ["=="]:
        raise tree.span.error("a hyperplane is two sides with one = between them, as in x + 2y = 1")
    for node in _names_in(tree):
        if axis_of(node.name) is None:
            raise node.span.error("an equation may name only the coordinates: x, y, z or x1, x2, ...")
        names.setdefault(node.name, node)
    left, right = tree.operands
    try:
        return _terms(nodes.Sum(tree.span, left, (("-", right),)))
    except ZeroDivisionError:
        raise tree.span.error("this divides by zero") from None


def _names_in(tree: nodes.Node) -> list[nodes.Name]:
    return [node for node in nodes.walk(tree) if isinstance(node, nodes.Name) and node.name not in PI]


def _terms(node: nodes.Node, factor: Exact = Fraction(1)) -> _Terms:
    """Of the node times the factor."""
    if not _names_in(node):
        return {None: factor * constant_of(node)}
    match node:
        case nodes.Name():
            return {axis_of(node.name): factor}
        case nodes.Unary():
            return _terms(node.operand, -factor if node.operator == "-" else factor)
        case nodes.Sum():
            total: _Terms = {}
            for sign, term in [("+", node.first), *node.rest]:
                for axis, value in _terms(term, -factor if sign == "-" else factor).items():
                    total[axis] = total.get(axis, 0) + value
            return total
        case nodes.Product():
            for place, (sign, part) in enumerate([("*", node.first), *node.rest]):
                others = nodes.without_factor(node, place)
                if sign == "*" and not _names_in(others):
                    return _terms(part, factor * constant_of(others))
    raise node.span.error("this is not linear, so it is no hyperplane")
