"""Formulas such as `n(n+1)/2 + 1`. They are parsed and evaluated exactly, and never run as Python."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from shatterkit.answer_keys.real_arithmetic import REAL_ARITHMETIC, Arithmetic, Evaluated, RealNumber, whole
from shatterkit.errors import InputError, LimitError, unknown
from shatterkit.runtime.work import in_time
from shatterkit.syntax import nodes
from shatterkit.syntax.dialects import CLAIM
from shatterkit.syntax.parser import parse
from shatterkit.syntax.spans import GrammarError
from shatterkit.wording import quoted

_MOST_TERMS = 200
_SYNONYMS = {"N": "n", "binom": "comb", "C": "comb"}
_ARGUMENT_COUNTS = {
    **dict.fromkeys(["comb", "sauer", "cover"], 2),
    **dict.fromkeys(["floor", "ceil", "abs", "sqrt", "exp", "ln", "log2", "log10", "factorial"], 1),
    **dict.fromkeys(["min", "max"], None),
}
"""None for two or more."""
_ADVICE = {
    "log": "log may be to any base; write log2 or ln",
    **dict.fromkeys(["O", "Θ", "Ω", "Theta", "Omega"], "an order of growth cannot be checked; give its constants"),
}


class ClaimedFormula:
    """A formula in an answer, in which a product may leave out its sign.

    >>> print(ClaimedFormula("2N^2 - 2N + comb(n, 3) + log2(n)").value({"n": 4}))
    30
    """

    def __init__(self, text: str) -> None:
        unreadable = InputError(f'cannot read the answer {quoted(text)}; write a formula like "n*(n+1)/2 + 1"')
        try:
            self._tree = _in_usual_terms(parse(text, CLAIM))
        except GrammarError:
            raise unreadable from None
        parts = list(nodes.walk(self._tree))
        for part in parts:
            if isinstance(part, nodes.Call | nodes.Name) and part.name in _ADVICE:
                raise InputError(_ADVICE[part.name])
            if isinstance(part, nodes.Call) and part.name not in _ARGUMENT_COUNTS:
                raise unknown("name in the answer,", part.name, [*_ARGUMENT_COUNTS, "binom", "C"])
        if not all(map(_is_arithmetic, parts)):
            raise unreadable
        self.variables = sorted(_free_variables(self._tree))

    def value(self, at: Mapping[str, int]) -> RealNumber:
        for name in self.variables:
            if name not in at and name in CLAIM.variables:
                raise InputError(f"the answer is a formula in {name}, but this question has no {name}")
            if name not in at:
                raise unknown("name in the answer,", name, [*at, *_ARGUMENT_COUNTS])
        numbers: dict[str, RealNumber] = {name: Fraction(at[name]) for name in self.variables}
        try:
            return self.evaluate(REAL_ARITHMETIC, numbers, whole)
        except ZeroDivisionError:
            where = "".join(f" at {name} = {at[name]}" for name in self.variables)
            raise InputError(f"the answer divides by zero{where}") from None

    def evaluate(
        self, arithmetic: Arithmetic[Evaluated], at: Mapping[str, Evaluated], as_limit: Callable[[Evaluated], int]
    ) -> Evaluated:
        """`as_limit` gives the whole number at which a sum starts or ends."""
        number = arithmetic["number"]

        def value(node: nodes.Node, at: Mapping[str, Evaluated]) -> Evaluated:
            match node:
                case nodes.Number():
                    return number(node.value)
                case nodes.Name():
                    return at[node.name]
                case nodes.Call():
                    return arithmetic[node.name](*(value(each, at) for each in node.arguments))
                case nodes.Unary():
                    return arithmetic[node.operator](number(0), value(node.operand, at))
                case nodes.Power():
                    return arithmetic["^"](value(node.base, at), value(node.exponent, at))
                case nodes.Aggregate():
                    first, last = (as_limit(value(end, at)) for end in nodes.parts_of(node.range))
                    if last - first >= _MOST_TERMS:
                        raise LimitError(f"a sum has over {_MOST_TERMS} terms")
                    indices = in_time(range(first, last + 1), every=1)
                    terms = (value(node.body, {**at, node.index: number(i)}) for i in indices)
                    return reduce(arithmetic["+"], terms, number(0))
            assert isinstance(node, nodes.Chain)
            total = value(node.first, at)
            for sign, operand in node.rest:
                total = arithmetic[sign](total, value(operand, at))
            return total

        return value(self._tree, at)


def _in_usual_terms(node: nodes.Node) -> nodes.Node:
    """Without synonyms, with `e` as `exp(1)`, and with `sum(comb(top, i) for i in 0..last)` as `sauer(top, last)`."""
    match node := nodes.with_parts_changed(node, _in_usual_terms):
        case nodes.Name(name="e"):
            return nodes.Call(node.span, "exp", (nodes.Number(node.span, Fraction(1), "1"),), ())
        case nodes.Name() | nodes.Call() if node.name in _SYNONYMS:
            return replace(node, name=_SYNONYMS[node.name])
        case nodes.Aggregate():
            return _as_sauer(replace(node, index=_SYNONYMS.get(node.index, node.index)))
    return node


def _as_sauer(total: nodes.Aggregate) -> nodes.Node:
    match total:
        case nodes.Aggregate(
            name="sum",
            body=nodes.Call(name="comb", arguments=(top, nodes.Name(name=total.index) as index)),
            range=nodes.Range(first=nodes.Number(value=0), last=last),
        ) if index not in nodes.walk(top):
            return nodes.Call(total.span, "sauer", (top, last), ())
    return total


def _free_variables(node: nodes.Node) -> set[str]:
    if isinstance(node, nodes.Name):
        return {node.name}
    if isinstance(node, nodes.Aggregate):
        return _free_variables(node.body) - {node.index} | _free_variables(node.range)
    return set().union(*map(_free_variables, nodes.parts_of(node)))


def _is_arithmetic(node: nodes.Node) -> bool:
    match node:
        case nodes.Name():
            return node.name not in _ARGUMENT_COUNTS
        case nodes.Call():
            wanted = _ARGUMENT_COUNTS[node.name]
            return len(node.arguments) >= 2 if wanted is None else len(node.arguments) == wanted
        case nodes.Unary():
            return node.operator != "not"
        case nodes.Aggregate():
            return node.name == "sum" and not any(isinstance(each, nodes.Aggregate) for each in nodes.walk(node.body))
    return isinstance(node, nodes.Number | nodes.Power | nodes.Sum | nodes.Product | nodes.Range)
