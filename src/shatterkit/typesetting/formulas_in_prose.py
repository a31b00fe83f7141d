"""Finding the formulas in a line of a report.

A wrong guess changes only a typeface: a formula is spelt from known tokens alone, and all else is left to be escaped.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

from shatterkit.typesetting.report_tokens import Part, ReportToken, tokens_of
from shatterkit.typesetting.tex_characters import BREAK, LONGEST_UNBROKEN, OPERATORS

_OPERANDS = (Part.NUMBER, Part.VALUE, Part.FUNCTION)
_LINKS = (Part.OPERATOR, Part.SIGN)
_EDGE = ReportToken(Part.PROSE, "", "", " ")
_TIMES = OPERATORS["*"]
_DIVISIONS = ("/", "//")
_CARET = r"\uparrow "
"""For an exponent that is too long to raise."""
_LONGEST_ROOT = 64
"""In characters. A line cannot break under a root sign."""
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}


class Face(Enum):
    TEXT = auto()
    TYPEWRITER = auto()
    FORMULA = auto()


class Passage(NamedTuple):
    face: Face
    content: str
    """TeX for a formula, and otherwise the text as it is."""


def passages(line: str, names: Sequence[str] = ()) -> list[Passage]:
    r"""The line as text and formulas. The `names` are a user's, and stay text.

    >>> [passage.content for passage in passages("So x1 >= 2^(n-1), for s1.", names=["s1"])]
    ['So ', 'x_{1}\\ge 2^{n-1}', ', for s1.']
    """
    found = []
    for run in _runs(_with_quantities(_with_brackets_closed(tokens_of(line.strip(), names)))):
        first = run[0]
        found.append(Passage(Face.TEXT, first.gap))
        if first.part is Part.CODE:
            found.append(Passage(Face.TYPEWRITER, first.text.strip("`")))
        elif _is_mathematics(first) and (len(run) > 1 or (first.part is not Part.NUMBER and first.text != "...")):
            found.append(Passage(Face.FORMULA, _spelt(run)))
        else:
            found.append(Passage(Face.TEXT, first.text))
    faces = groupby((passage for passage in found if passage.content), key=lambda passage: passage.face)
    return [Passage(face, "".join(passage.content for passage in same)) for face, same in faces]


def _is_mathematics(token: ReportToken) -> bool:
    return token.part in _OPERANDS or token.part in _LINKS


def _with_neighbours(tokens: Sequence[ReportToken]) -> Iterator[tuple[ReportToken, ReportToken, ReportToken]]:
    return zip([_EDGE, *tokens], tokens, [*tokens[1:], _EDGE], strict=False)


def _with_brackets_closed(tokens: Iterator[ReportToken]) -> list[ReportToken]:
    """Each pair of brackets that holds a formula becomes one value, with any function before it."""
    done: list[ReportToken] = []
    openers: list[int] = []
    for token in tokens:
        if token.part is Part.OPENER:
            openers.append(len(done))
        done.append(token)
        if token.part is not Part.CLOSER or not openers:
            continue
        start = openers.pop()
        before = done[start - 1] if start and not done[start].gap else _EDGE
        is_call = before.part in (Part.WORD, Part.FUNCTION) or (before.part is Part.VALUE and len(before.text) == 1)
        if _is_formula(done[start + 1 : -1], is_call=is_call or before.part is Part.OPERATOR):
            group = done[start:]
            if is_call:
                done[start - 1 :] = [_value([before, *group], _call(before, group))]
            else:
                done[start:] = [_value(group, _spelt(group))]
    return done


def _is_formula(tokens: Sequence[ReportToken], *, is_call: bool) -> bool:
    parts = {token.part for token in tokens}
    if parts & {Part.PROSE, Part.CODE, Part.OPENER, Part.CLOSER}:
        return False
    for left, right in pairwise(tokens):
        pair = {left.part, right.part}
        if right.gap and Part.WORD in pair and pair <= {Part.WORD, Part.NUMBER, Part.VALUE}:
            return False
    return is_call or bool(parts & set(_LINKS)) or all(t.part is not Part.WORD or len(t.text) == 1 for t in tokens)


def _value(tokens: Sequence[ReportToken], tex: str) -> ReportToken:
    return ReportToken(Part.VALUE, _source(tokens), tex, tokens[0].gap)


def _source(tokens: Sequence[ReportToken]) -> str:
    return "".join(token.gap + token.text for token in tokens).strip()


def _call(function: ReportToken, group: Sequence[ReportToken]) -> str:
    name, inside, length = function.text, group[1:-1], len(_source(group))
    commas = [index for index, token in enumerate(inside) if token.part is Part.COMMA]
    if name in ("sqrt", "√"):
        return rf"\sqrt{{{_spelt(inside)}}}" if length <= _LONGEST_ROOT else rf"\surd {_spelt(group)}"
    if name in _FENCES:
        return _spelt(inside).join(_FENCES[name])
    if name in ("C", "comb", "binom") and len(commas) == 1 and length <= 2 * LONGEST_UNBROKEN:
        return rf"\binom{{{_spelt(inside[: commas[0]])}}}{{{_spelt(inside[commas[0] + 1 :])}}}"
    if group[0].text == "[" and name.isalpha() and length <= LONGEST_UNBROKEN:
        return f"{function.tex}_{{{_spelt(inside)}}}"
    return function.tex.replace(r"\mathit", r"\mathrm") + _spelt(group)


def _with_quantities(tokens: Sequence[ReportToken]) -> list[ReportToken]:
    """Settle which words name quantities, and which signs are hyphens."""
    settled = list(tokens)
    for index, (before, token, after) in enumerate(_with_neighbours(tokens)):
        if token.part is not Part.WORD:
            continue
        is_quantity = Part.OPERATOR in (before.part, after.part)
        if token.text == "a":  # The article comes before a word, a number or a label.
            is_added_to = after.part is Part.SIGN and index + 2 < len(tokens) and tokens[index + 2].part in _OPERANDS
            is_quantity |= is_added_to or not after.gap or after.text in ("", "and", "or", "is")
        if is_quantity:
            settled[index] = token._replace(part=Part.VALUE)
    for index, (before, token, after) in enumerate(_with_neighbours(settled)):
        is_between = not token.gap and not after.gap and before is not _EDGE
        if token.text == "-" and is_between and Part.WORD in (before.part, after.part):
            settled[index] = token._replace(part=Part.PROSE)
        elif token.text == "in" and before.part is after.part is Part.VALUE and after.text[0] in "[{":
            settled[index] = token._replace(part=Part.OPERATOR, tex=OPERATORS["∈"])
    return settled


def _runs(tokens: Sequence[ReportToken]) -> list[list[ReportToken]]:
    """The tokens of each formula together, and each other token alone."""
    runs: list[list[ReportToken]] = []
    for before, token, _ in _with_neighbours(tokens):
        is_bound = not token.gap or bool({before.part, token.part} & {*_LINKS, Part.FUNCTION})
        if _is_mathematics(before) and _is_mathematics(token) and is_bound:
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _spelt(tokens: Sequence[ReportToken]) -> str:
    tokens = _with_fractions(_with_powers(tokens))
    may_break = BREAK if len(_source(tokens)) > LONGEST_UNBROKEN else ""
    parts, has_divided = [], False
    for before, token, after in _with_neighbours(tokens):
        if token.text == "*" and not has_divided and _needs_no_dot(before, after):
            parts.append(may_break)
        elif token.part is Part.COMMA or token.tex in _DIVISIONS or token.part is after.part is Part.VALUE:
            parts.append(token.tex + may_break)
        else:
            parts.append(token.tex)
        if token.part in _LINKS:
            has_divided = token.tex in _DIVISIONS  # a/bc would read as a/(bc)
    return "".join(parts)


def _needs_no_dot(left: ReportToken, right: ReportToken) -> bool:
    has_word = any(factor.tex.startswith((r"\mathit", r"\mathrm")) for factor in (left, right))
    return not has_word and left is not _EDGE and right.part in (Part.VALUE, Part.WORD) and not right.text[0].isdigit()


def _with_fractions(tokens: Sequence[ReportToken]) -> list[ReportToken]:
    """A coefficient such as that of 1/2*n is stacked. Elsewhere a slash is easier to read in a line."""
    done: list[ReportToken] = []
    for token in tokens:
        before, upper, bar, lower = [_EDGE, _EDGE, _EDGE, _EDGE, *done[-4:]][-4:]
        is_ratio = bar.tex == "/" and upper.part is lower.part is Part.NUMBER and BREAK not in upper.tex + lower.tex
        if token.text == "*" and is_ratio and before.tex not in (*_DIVISIONS, _TIMES, _CARET):
            done[-3:] = [_value(done[-3:], rf"\frac{{{upper.tex}}}{{{lower.tex}}}")]
        done.append(token)
    return done


def _with_powers(tokens: Sequence[ReportToken]) -> list[ReportToken]:
    """Each base with its exponent as one value. Powers group from the right."""
    waiting, done = list(tokens), list[ReportToken]()
    while waiting:
        token = waiting.pop()
        if token.tex != "^":
            done.append(token)
            continue
        exponent = done[-2:][::-1] if done and done[-1].part is Part.SIGN else done[-1:]
        has_base = bool(waiting) and waiting[-1].part not in _LINKS
        if not (has_base and exponent and len(_source(exponent)) <= LONGEST_UNBROKEN):
            done.append(token._replace(tex=_CARET))
            continue
        del done[-len(exponent) :]
        base, raised = waiting.pop(), "".join(each.tex for each in exponent)
        if raised.startswith("(") and raised.endswith(")"):
            raised = raised[1:-1]
        tex = f"({base.tex})" if base.part is Part.VALUE and base.text[0].isdigit() else base.tex
        done.append(_value([base, token, *exponent], f"{tex}^{{{raised}}}"))
    return done[::-1]
