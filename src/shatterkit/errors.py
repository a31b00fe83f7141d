"""The two ways in which a question goes unanswered, and the refusals that every layer needs."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral

from shatterkit.wording import in_full, printable, quoted, shortened

_FLAGS = {"output": "-o", "hypotheses": "--class"}
"""The arguments whose flag is not their name."""
_LENGTHS_FOR_ONE_MORE_SLIP = (3, 8)
_is_command_line = ContextVar("is_command_line", default=False)
_key_fields: ContextVar[Mapping[str, str]] = ContextVar("key_fields")


class InputError(ValueError):
    """Bad input. The message names the cause, its place and what to type instead."""

    def __str__(self) -> str:
        return printable(super().__str__())


class LimitError(InputError):
    """Input past a stated limit."""


class Undecided(Exception):
    """Neither proved nor refuted."""


class OutOfTime(Undecided):
    """The time allowed has run out.

    Attributes
    ----------
    at_least : int or None
        From a count, how many dichotomies are known to exist.
    """

    def __init__(self, message: str = "ran out of time", *, at_least: int | None = None) -> None:
        super().__init__(message if at_least is None else f"{message}; the count is at least {in_full(at_least)}")
        self.at_least = at_least


@contextmanager
def on_command_line() -> Iterator[None]:
    """Within this block, `argument` spells flags."""
    token = _is_command_line.set(True)
    try:
        yield
    finally:
        _is_command_line.reset(token)


@contextmanager
def in_answer_key(fields: Mapping[str, str]) -> Iterator[None]:
    """Within this block, `argument` spells these arguments as the fields that stand for them in a claim."""
    token = _key_fields.set(fields)
    try:
        yield
    finally:
        _key_fields.reset(token)


@contextmanager
def placed_at(place: str) -> Iterator[None]:
    """Within this block, the message of an `InputError` starts with its place."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def for_caller(*, python: str, command_line: str) -> str:
    """Advice that differs by more than the spelling of an argument."""
    return command_line if _is_command_line.get() else python


def argument(name: str, value: object = None) -> str:
    """An argument as the caller would type it, for a message. A value in capitals is a placeholder.

    >>> argument("max_n"), argument("positive", "VALUE"), argument("format", "libsvm"), argument("header", True)
    ('max_n', 'positive=VALUE', 'format="libsvm"', 'header=True')
    >>> with on_command_line():
    ...     argument("max_n"), argument("output", "FILE"), argument("header", True), argument("header", False)
    ('--max-n', '-o FILE', '--header', '--no-header')
    >>> with on_command_line(), in_answer_key({"hypotheses": "class", "header": "header"}):
    ...     argument("hypotheses", "affine"), argument("header", True), argument("jobs")
    ('class = "affine"', 'header = true', '--jobs')
    """
    if field := _key_fields.get({}).get(name):
        return field if value is None else f"{field} = {_in_toml(value)}"
    if _is_command_line.get():
        return _as_flag(name, value)
    return name if value is None else f"{name}={_in_python(value)}"


def _in_python(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) and not value.isupper() else str(value)


def _in_toml(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else _in_python(value)


def _as_flag(name: str, value: object) -> str:
    dashed = name.replace("_", "-")
    if value is False:
        return f"--no-{dashed}"
    flag = _FLAGS.get(name, f"--{dashed}")
    return flag if value is None or value is True else f"{flag} {value}"


def unknown(kind: str, name: str, known: Iterable[str], synonyms: Mapping[str, str] | None = None) -> InputError:
    """The error for a name that is not known. It suggests one only for a slip of the fingers, or one of the `synonyms`.

    >>> print(unknown("class", "afine", ["affine", "rings"]))
    unknown class 'afine'; did you mean 'affine'?
    >>> print(unknown("class", "strings", ["affine", "rings"]))
    unknown class 'strings'; choose from affine, rings
    """
    choices = list(known)
    meant = {choice: choice for choice in choices} | dict(synonyms or {})
    typed = _letters(name)
    # A short word is a slip or two away from many others, and few slips are in the first letter.
    most_slips = bisect_right(_LENGTHS_FOR_ONE_MORE_SLIP, len(typed))
    alike = [other for other in meant if _letters(other)[:1] == typed[:1]]
    near = (other for slips in range(most_slips + 1) for other in alike if _is_within(typed, _letters(other), slips))
    nearest = next(near, None)
    hint = f"choose from {', '.join(choices)}" if nearest is None else f"did you mean {meant[nearest]!r}?"
    return InputError(f"unknown {kind} {quoted(name, 60)}; {hint}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _is_within(typed: str, meant: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two neighbours."""
    if typed == meant or not slips:
        return typed == meant
    while typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    mended = (typed[1:], meant[:1] + typed, meant[:1] + typed[1:], typed[1:2] + typed[:1] + typed[2:])
    return any(_is_within(each, meant, slips - 1) for each in mended)


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """The value as an `int`, if it is one in this range. `most` is a limit of ours, so it raises `LimitError`.

    >>> whole_number("k", 0, 1, 1000)
    Traceback (most recent call last):
    shatterkit.errors.InputError: k must be from 1 to 1,000, not 0
    """
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise InputError(f"{name} must be a whole number, not {quoted(value)}")
    number = int(value)
    if number < least or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise (InputError if number < least else LimitError)(f"{name} must be {allowed}, not {shortened(number)}")
    return number
