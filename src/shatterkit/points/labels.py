"""Labels as people type them."""

import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from shatterkit.errors import InputError, argument
from shatterkit.exact.arrays import Labels
from shatterkit.points.numbers import as_number
from shatterkit.points.pointset import PointSet
from shatterkit.syntax.numerals import MINUS_SIGNS
from shatterkit.wording import counted, quoted

LabelsLike = str | ArrayLike | Iterable[bool | float | str]

_WORDS = {"+": 1, "-": -1, "true": 1, "false": 0}
_HINT = "write labels like +-+, 1,-1,1 or 101"


def as_labels(source: object, n: int) -> Labels:
    """Labels for `n` points, from text or from a sequence of ±1, of 0 and 1, or of booleans.

    >>> [show_labels(as_labels(source, 3)) for source in ("+-+", "1,-1,1", "101", [True, False, True])]
    ['+-+', '+-+', '+-+', '+-+']
    """
    values = label_values(source)
    signs = [sign_of(value) for value in values]
    if None in signs:
        index = signs.index(None)
        raise InputError(f"label {index + 1} is {quoted(values[index])}; {_HINT}")
    if 0 in signs and -1 in signs:
        raise InputError(f"the labels hold both 0 and -1; {_HINT}")
    if len(signs) != n:
        raise InputError(f"{counted(len(signs), 'label')} for {counted(n, 'point')}; give one for each point")
    return np.array([sign == 1 for sign in signs], dtype=np.bool_)


def all_labellings(n: int) -> list[str]:
    return ["".join(signs) for signs in product("-+", repeat=n)]


def labels_for(points: PointSet, source: LabelsLike | None = None) -> Labels:
    """The labels given, or else those that came with the points."""
    if source is not None:
        return as_labels(source, len(points))
    if points.labels is None:
        hint = f"this question needs labels, such as {argument('labels', '+-+')}, or a file with a label column"
        raise InputError(points.why_no_labels or hint)
    return points.labels


def show_labels(labels: Labels) -> str:
    return np.where(labels, ord("+"), ord("-")).astype(np.uint8).tobytes().decode()


def sign_of(value: object) -> int | None:
    """1, 0 or -1 for a value that is a label as it stands, else None."""
    if isinstance(value, int) and value in (1, 0, -1):
        return int(value)
    text = str(value).strip().translate(MINUS_SIGNS).lower()
    if text in _WORDS:
        return _WORDS[text]
    with suppress(InputError):
        if (number := as_number(text)) in (1, 0, -1):
            return int(number)
    return None


def label_values(source: object) -> list[object]:
    if isinstance(source, str):
        text = source.translate(MINUS_SIGNS).strip().strip("()[]").strip()
        if re.fullmatch(r"[-+\s]*|[01\s]*", text):
            return list("".join(text.split()))
        return list(re.split(r"\s*[,;]\s*|\s+", text))
    if hasattr(source, "__array__"):
        array = np.asarray(source)
        if array.size == max(array.shape, default=0) or not array.size:
            return list(array.ravel().tolist())
    elif isinstance(source, Iterable) and not isinstance(source, Set | Mapping):
        return list(source)
    raise InputError(f"labels must be text or one flat sequence; {_HINT}")


def most_runs_first(labels: str) -> tuple[int, str]:
    """A key to sort by. On sorted points, the labellings that change most often are the likeliest to be lacking."""
    return -labels.count("+-") - labels.count("-+"), labels
