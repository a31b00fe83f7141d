"""The two ways in which a question goes unanswered."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause, its place and what to type instead."""


class LimitError(InputError):
    """Input past a stated limit."""


class Undecided(Exception):
    """Neither proved nor refuted."""


class OutOfTime(Undecided):
    """The time allowed has run out."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest known one.

    >>> print(unknown("class", "afine", ["affine", "rings"]))
    unknown class 'afine'; did you mean 'affine'?
    """
    from difflib import get_close_matches

    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} {name[:60]!r}; {hint}")
