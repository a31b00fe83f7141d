"""Cutting a formula into tokens, and pointing at one that is wrong."""

import re
from dataclasses import dataclass

from shatterkit.errors import InputError, LimitError

MAX_LENGTH = 100_000

KEYWORDS = frozenset({"and", "or", "not", "where"})
_LETTER = "A-Za-zΑ-Ωα-ω"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
       | (?P<name>[{_LETTER}][{_LETTER}0-9_]*)
       | (?P<symbol>\*\*|[<>=!]=|=[<>]|<>|\S)""",
    re.VERBOSE,
)
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
_SYMBOLS = {*"+-*/^(),<>", "<=", ">=", "==", "!="}
_ADVICE = {
    "=": "write == for equality, or <= or >=",
    "=<": "write <=",
    "=>": "write >=",
    "<>": "write !=",
    "|": "write abs(...) for an absolute value, and the word 'or' between conditions",
    **dict.fromkeys("&∧", "write 'and'"),
    "∨": "write 'or'",
    **dict.fromkeys("!~¬", "write 'not'"),
    **dict.fromkeys("[]{}", "use round brackets, and x1, x2, ... for coordinates"),
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "write a power as x^2"),
}


@dataclass(frozen=True)
class Token:
    kind: str
    """"number", "name", "end", or the keyword or symbol itself."""
    text: str
    start: int
    source: str

    def error(self, message: str, kind: type[InputError] = InputError) -> InputError:
        """The message, over the stretch of the formula around this token and a caret."""
        left = max(0, self.start - 60)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[left : self.start + 40])
        return kind(f"{message}\n  {excerpt}\n  {' ' * (self.start - left)}^")


def check_length(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise LimitError(f"the formula has {len(source):,} characters; the limit is {MAX_LENGTH:,}")


def tokenize(source: str) -> list[Token]:
    """The tokens, closed by one of kind "end".

    >>> [token.kind for token in tokenize("x**2 ≤ r")]
    ['name', '^', 'number', '<=', 'name', 'end']
    """
    check_length(source)
    tokens = []
    for match in _TOKEN.finditer(source):
        text, is_symbol = match[0], match.lastgroup == "symbol"
        kind = _SPELLINGS.get(text, text) if is_symbol or text in KEYWORDS else str(match.lastgroup)
        token = Token(kind, text, match.start(), source)
        if is_symbol and kind not in _SYMBOLS:
            advice = _ADVICE.get(text, "a formula may use + - * / ^, comparisons, and, or, not, abs, min, max")
            raise token.error(f"cannot read {text!r}; {advice}")
        tokens.append(token)
    return [*tokens, Token("end", "", len(source), source)]
