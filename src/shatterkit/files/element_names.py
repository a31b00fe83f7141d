"""The names of elements and vertices, from the cells that spell them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError
from shatterkit.files.sheets import SPREADSHEET_ERROR, Row
from shatterkit.runtime.work import in_time
from shatterkit.syntax.numerals import MINUS_SIGNS, looks_numeric, read_ratio
from shatterkit.wording import quoted

ElementName = int | str

# Atomic groups, since the first releases of Python 3.11 mismatch a possessive repeat of a group.
QUOTED = re.compile(r""""(?>(?:[^"\n]++|"")*)"|(?<!\w)'[^'\n]*+'(?!\w)""")
_WORD = re.compile(rf"(?>(?:{QUOTED.pattern}|\S)+)")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d{1,99})?([eE][-+]\d\d?)?", re.ASCII)
"""As programs write numbers. 007 and 1e5 are more likely to be codes, and stay text."""
_DIGITS = re.compile(r"(\d+)")
_PLAIN_NAME = re.compile(r"(?!NaN|nan|NA)\w+", re.ASCII)
"""Most names are like this, and need none of the checks below."""
_NOT_NAMES = {
    "is a missing value": re.compile(rf"^(NaN|nan|NA|<NA>|{SPREADSHEET_ERROR.pattern})$"),
    "may stand for a range, which must be written out": re.compile(r"\. ?\.|[…⋯]|\\\w*dots|^\d{1,3} ?[-–:] ?\d{1,3}$"),
    "mixes separators": re.compile(r"[,;|\t]"),
    "has stray punctuation": re.compile(r"""[][(){}`"\0]|^'|^[-–•=<>]+$|^\d+\.$|:$|: | = """),
}


def names_in(row: Row) -> list[ElementName]:
    """The names in the cells that are not empty. Whole numbers become integers.

    >>> names_in(Row(1, ["7.0", "07", "", '"New York"']))
    [7, '07', 'New York']
    """
    try:
        return [name for name in map(_remembered_name, row.cells) if name != ""]
    except InputError as error:
        raise InputError(f"row {row.number}: {error}; quote it if it is a name") from None


def name_of(text: str) -> ElementName:
    if not _NUMBER.fullmatch(text if text.isascii() else text.translate(MINUS_SIGNS)):
        return text
    numerator, denominator = (int(text), 1) if text.isdigit() else read_ratio(text)
    return text if numerator % denominator else numerator // denominator


def unquoted(cell: str) -> str:
    """The text of a cell, with accents in one spelling."""
    text = cell[1:-1].replace('""', '"').strip() if QUOTED.fullmatch(cell) else cell
    return unicodedata.normalize("NFC", text)


def words_of(cell: str) -> list[str]:
    """Split at spaces outside quotes."""
    return _WORD.findall(cell) if '"' in cell or "'" in cell else cell.split()


def are_atoms(words: Iterable[str]) -> bool:
    """Numbers, letters such as `a` or `x1`, and quoted text do not join into a name of several words."""
    return all(looks_numeric(word) or re.fullmatch(r"\w\d*", word) or QUOTED.fullmatch(word) for word in words)


def in_natural_order(names: Iterable[ElementName]) -> list[ElementName]:
    """Each name once: integers first, then text, in which digits count as numbers.

    >>> in_natural_order(["x10", 3, "x9", -1, 3])
    [-1, 3, 'x9', 'x10']
    """
    distinct = set(in_time(names))
    texts = [name for name in distinct if isinstance(name, str)]
    texts.sort()  # This settles the order of x1 and x01.
    texts.sort(key=_with_padded_digits)
    return [*sorted(distinct.difference(texts)), *texts]


def _with_padded_digits(text: str) -> str:
    parts = _DIGITS.split(text)
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return "".join(parts)


def places_of(names: Iterable[ElementName], among: Sequence[ElementName]) -> NDArray[np.int32]:
    place_of = dict(zip(among, range(len(among)), strict=True))
    return np.fromiter(map(place_of.__getitem__, in_time(names)), dtype=np.int32)


def checked_name(cell: str) -> ElementName:
    if _PLAIN_NAME.fullmatch(cell):
        return name_of(cell)
    if not QUOTED.fullmatch(cell):
        for fault, pattern in _NOT_NAMES.items():
            if pattern.search(cell):
                raise InputError(f"{quoted(cell)} {fault}")
        if len(words := words_of(cell)) > 1 and are_atoms(words):
            raise InputError(f"{quoted(cell)} mixes separators")
    return name_of(unquoted(cell))


_remembered_name = lru_cache(maxsize=2**17)(checked_name)
