"""Recursive descent from tokens to a syntax tree, with Python's precedence and `^` as a power."""

from collections.abc import Callable
from fractions import Fraction

from shatterkit.errors import InputError, LimitError
from shatterkit.formulas.tokens import KEYWORDS, Token
from shatterkit.formulas.tree import COMPARISONS, TRUE, Node, Operation, degree, evaluate, is_condition
from shatterkit.points.numbers import as_number

MAX_NESTING = 32
MAX_DEGREE = 64
MAX_POWER_BITS = 100_000

FUNCTIONS = ("abs", "min", "max")
_MINUS_ONE = Fraction(-1)


def parse_conditions(tokens: list[Token]) -> tuple[Node, Node]:
    """The formula's body and its `where` clause."""
    parser = _Parser(tokens)
    body = parser.condition(parser.disjunction)
    where = parser.condition(parser.disjunction) if parser.take("where") else TRUE
    parser.expect("end")
    return body, where


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.position += 1
        return token

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            raise self.unexpected("the end of the formula" if kind == "end" else repr(kind))

    def unexpected(self, wanted: str) -> InputError:
        token, before = self.next, self.tokens[self.position - 1]
        if token.kind == "name" and token.text.lower() in KEYWORDS:
            return token.error(f"write {token.text.lower()!r} in lower case")
        if token.kind in ("name", "number", "("):
            return token.error(f"an operator is missing; for a product write {before.text}*{token.text}")
        if token.kind == ",":
            return token.error("join conditions with 'and', and write decimals with a point")
        return token.error(f"expected {wanted}" + (f", not {token.text!r}" if token.text else ""))

    def condition(self, rule: Callable[[], Node]) -> Node:
        start = self.next
        return self.as_condition(rule(), start)

    def as_condition(self, node: Node, start: Token) -> Node:
        if is_condition(node):
            return node
        if self.next.kind in ("name", "number", "(", ","):
            raise self.unexpected("a comparison")
        raise start.error("this is a number, not a condition; compare it, as in '... >= 0'")

    def as_quantity(self, node: Node, start: Token) -> Node:
        if is_condition(node):
            raise start.error("this is a condition, not a number; join conditions with 'and' or 'or'")
        return node

    def quantity(self, rule: Callable[[], Node]) -> Node:
        start = self.next
        return self.as_quantity(rule(), start)

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.next.error(f"the formula nests more than {MAX_NESTING} deep", LimitError)
        node = rule()
        self.depth -= 1
        return node

    def connective(self, word: str, rule: Callable[[], Node]) -> Node:
        start, first = self.next, rule()
        if self.next.kind != word:
            return first
        parts = [self.as_condition(first, start)]
        while self.take(word):
            parts.append(self.condition(rule))
        return Operation(word, tuple(parts))

    def disjunction(self) -> Node:
        return self.connective("or", self.conjunction)

    def conjunction(self) -> Node:
        return self.connective("and", self.negation)

    def negation(self) -> Node:
        if self.take("not"):
            return Operation("not", (self.condition(lambda: self.nested(self.negation)),))
        return self.comparison()

    def comparison(self) -> Node:
        start, left = self.next, self.sum()
        links = []
        while sign := self.take(*COMPARISONS):
            right = self.quantity(self.sum)
            links.append(Operation(sign.kind, (self.as_quantity(left, start), right)))
            left = right
        return left if not links else links[0] if len(links) == 1 else Operation("and", tuple(links))

    def sum(self) -> Node:
        start, terms = self.next, [self.product()]
        while sign := self.take("+", "-"):
            term = self.quantity(self.product)
            terms.append(term if sign.kind == "+" else Operation("*", (_MINUS_ONE, term)))
        return self.arithmetic("+", terms, start)

    def product(self) -> Node:
        start, factors = self.next, [self.signed()]
        while sign := self.take("*", "/"):
            place, factor = self.next, self.quantity(self.signed)
            if sign.kind == "/":
                if degree(factor) or not evaluate(factor, {}):
                    raise place.error("divide only by a non-zero number; multiply both sides instead")
                factor = 1 / evaluate(factor, {})
            factors.append(factor)
        return self.arithmetic("*", factors, start)

    def signed(self) -> Node:
        if sign := self.take("+", "-"):
            operand = self.quantity(lambda: self.nested(self.signed))
            return operand if sign.kind == "+" else Operation("*", (_MINUS_ONE, operand))
        return self.power()

    def power(self) -> Node:
        start, base = self.next, self.primary()
        if not self.take("^"):
            return base
        place, exponent = self.next, self.quantity(lambda: self.nested(self.signed))
        times = _MINUS_ONE if degree(exponent) else evaluate(exponent, {})
        if times < 0 or times.denominator != 1:
            raise place.error("a power must be a whole number, such as 2; multiply or square both sides instead")
        if times == 0:
            self.as_quantity(base, start)
            return Fraction(1)
        if not degree(base) and not is_condition(base):
            value = evaluate(base, {})
            if max(value.numerator.bit_length(), value.denominator.bit_length()) * times > MAX_POWER_BITS:
                raise start.error(f"this power has more than {MAX_POWER_BITS:,} bits", LimitError)
        return self.arithmetic("^", [base, times], start)

    def arithmetic(self, name: str, operands: list[Node], start: Token) -> Node:
        if len(operands) == 1:
            return operands[0]
        self.as_quantity(operands[0], start)
        node = Operation(name, tuple(operands))
        if degree(node) > MAX_DEGREE:
            raise start.error(f"the degree here is over the limit of {MAX_DEGREE}", LimitError)
        return node

    def primary(self) -> Node:
        if number := self.take("number"):
            try:
                return as_number(number.text)
            except InputError as error:
                raise number.error(str(error), type(error)) from None
        if name := self.take("name"):
            return self.call(name) if name.text in FUNCTIONS or self.next.kind == "(" else name.text
        if not self.take("("):
            raise self.unexpected("a number, a name or '('")
        inside = self.nested(self.disjunction)
        self.expect(")")
        return inside

    def call(self, name: Token) -> Node:
        if name.text not in FUNCTIONS:
            advice = "the class 'sine' is sin(w*x) > 0" if name.text == "sin" else "for a product write *"
            raise name.error(f"{name.text}(...) is not supported: the functions are abs, min and max; {advice}")
        if not self.take("("):
            raise name.error(f"{name.text} is a function: write {name.text}(...), or rename the parameter")
        arguments = [self.quantity(lambda: self.nested(self.sum))]
        while self.take(","):
            arguments.append(self.quantity(lambda: self.nested(self.sum)))
        self.expect(")")
        if (name.text == "abs") != (len(arguments) == 1):
            raise name.error("abs takes one argument, and min and max take two or more")
        return Operation(name.text, tuple(arguments))
