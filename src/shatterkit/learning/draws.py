"""Seeded random draws: the options that govern them, and running them against the clock."""

from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from typing import TypeVar

from shatterkit.errors import InputError, LimitError, OutOfTime
from shatterkit.runtime.work import progress

Outcome = TypeVar("Outcome")

MAX_DRAWS = 10**7


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise InputError(f"{name} must be a whole number, not {value!r:.40}")
    if not least <= (number := int(value)) <= most:
        raise (LimitError if number > most else InputError)(f"{name} must be from {least} to {most:,}")
    return number


def checked_draws(draws: object) -> int:
    return whole_number("the number of draws", draws, 1, MAX_DRAWS)


def checked_failure(failure: float) -> float:
    if not 0 < failure < 0.5:
        raise InputError(f"the failure probability must be above 0 and below 1/2, such as 0.05, not {failure}")
    return float(failure)


def checked_seed(seed: object) -> int:
    return whole_number("the seed", seed, 0, 2**64 - 1)


def until_timeout(outcomes: Iterable[Outcome], planned: int) -> list[Outcome]:
    """As many as there is time for."""
    kept = []
    with suppress(OutOfTime), progress("draws", planned) as advance:
        for outcome in outcomes:
            kept.append(outcome)
            advance(1)
    return kept
