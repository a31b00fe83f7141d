"""Reading a key: TOML with one [[claim]] table for each answer, or a list of dicts."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

from shatterkit.errors import InputError, unknown
from shatterkit.files.input_streams import opened, whole
from shatterkit.results import NumericResult
from shatterkit.runtime.output_files import FilePath
from shatterkit.wording import in_full, shortened

ClaimTable = dict[str, Any]
"""As typed, except that a decimal is still its text: its digits say how far it was rounded."""
KeyLike = FilePath | Iterable[Mapping[str, object]]

SAFE_DIGITS = 14
"""Of a float that arithmetic made. It may print 17."""

_HEADING = re.compile(r"\s*\[+\s*claim\b")
_NAME = re.compile(r"""\s*name\s*=\s*["'“‘]?([^"'”’]*)""")


def read_key(source: KeyLike) -> tuple[list[ClaimTable], Path]:
    """With the folder from which its paths start."""
    if isinstance(source, str | PathLike):
        return _read_toml(source), Path(source).parent
    claims = list(source) if isinstance(source, Iterable) else []
    if not claims or not all(isinstance(claim, Mapping) for claim in claims):
        raise InputError("a key is the path of a TOML file, or a list with one dict for each claim")
    tables = [{key: value for key, value in claim.items() if value is not None} for claim in claims]
    for table in tables:
        if "answer" in table:
            table["answer"] = _as_in_toml(table["answer"])
    return tables, Path()


def _as_in_toml(answer: object) -> object:
    if isinstance(answer, NumericResult):
        answer = answer.proved_number()
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if isinstance(answer, Mapping):
        return {str(name): _as_in_toml(value) for name, value in answer.items()}
    if isinstance(answer, list | tuple | set | frozenset):
        return list(map(_as_in_toml, answer))
    if isinstance(answer, float):
        return f"{answer:.{SAFE_DIGITS}g}"
    return in_full(answer) if isinstance(answer, Fraction | Decimal) else answer


def _read_toml(path: FilePath) -> list[ClaimTable]:
    with opened(path) as stream:
        text = whole(stream).decode("utf-8-sig")
        try:
            document = tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
            repr(document)  # Python refuses an overlong integer when it reads a decimal, but hex only when it prints.
        except (ValueError, RecursionError) as error:
            raise InputError(_describe_break(error, text.split("\n"))) from None
        if strays := document.keys() - {"claim", "title"}:
            raise unknown("top-level key", min(strays), ["claim", "title"])
        claims = document.get("claim")
        if not (claims and isinstance(claims, list) and all(isinstance(claim, dict) for claim in claims)):
            raise InputError("it holds no claims; start each with a line [[claim]]")
    return claims


def claim_name(table: ClaimTable, number: int) -> str:
    name = next((value for key, value in table.items() if str(key).lower() == "name"), None)
    text = "".join(letter if letter.isprintable() else " " for letter in str(name or "")).strip()
    return text or f"claim {number}"


def _describe_break(error: Exception, lines: list[str]) -> str:
    place = re.search(r"at line (\d+)", str(error))
    last = int(place[1]) if place else len(lines)
    cause = f"broken TOML: {shortened(error, 200)}"
    if re.search("[“”‘’]", lines[last - 1]):
        cause += '; use straight quotes (")'
    elif "\N{NO-BREAK SPACE}" in lines[last - 1]:
        cause += "; the line has a no-break space, so type its spaces again"
    elif "Invalid value" in cause or "Expected newline" in cause:
        cause += "; put text, fractions and formulas in quotes, and write true and false in lower case"
    starts = [index for index, line in enumerate(lines) if _HEADING.match(line)]
    if not (number := sum(start < last for start in starts)):
        return cause
    table = lines[starts[number - 1] : starts[number] if number < len(starts) else None]
    name = next((found[1] for found in map(_NAME.match, table) if found), None)
    return f"{claim_name({'name': name}, number)}: {cause}"
