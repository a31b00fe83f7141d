"""How the time for a question is shared out. Every allowance is here, and none can decide an answer.

A stage that overruns its allowance is dropped: the answer then has wider bounds, or plainer evidence.
"""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from shatterkit.errors import LimitError, Undecided
from shatterkit.runtime.work import limits, seconds_left

_AN_INSTANT = 1e-9


class Allowance(NamedTuple):
    """At most this share of the time that is left, and at most so many seconds."""

    share: float = 1.0
    seconds: float = math.inf


THE_REST = Allowance()

# Over all point sets. The search leaves a little for tidying the points that it found.
SEARCH_AND_PROOF = Allowance(share=0.95)
FIRST_LAYOUTS = Allowance(share=1 / 4)
CHEAP_RULES = Allowance(share=1 / 2)
COUNTING_RULES = Allowance(share=3 / 4)
LAYOUTS_AT_THE_BOUND = Allowance(share=3 / 4)
RELATIVES = Allowance(share=1 / 2)
OPEN_ENDED_RULE = Allowance(seconds=1.5)
RULE_THAT_RESUMES = Allowance(share=1 / 2, seconds=3)
TIDYING = Allowance(seconds=1.5)
PLACING_A_CONSTRUCTION = Allowance(share=1 / 2)
PREMISE_BY_SOLVER = Allowance(seconds=3)
WITNESSES_THAT_SAMPLING_MISSED = Allowance(seconds=1)
DIMENSION_BEFORE_GROWTH = Allowance(share=1 / 3)
GUESSING_GROWTH = Allowance(share=1 / 2)
ONE_OF_ENDLESS_VALUES = Allowance(share=1 / 2, seconds=5)

# On given points.
THEOREMS_ON_POINTS = Allowance(share=1 / 3, seconds=2)
GUESSING_SUBSETS = Allowance(seconds=3)
GUESSING_AGAIN = Allowance(seconds=0.5)
BOUNDS_EVERYWHERE = Allowance(share=1 / 2, seconds=10)
EXCHANGING_POINTS = Allowance(share=1 / 2, seconds=3)
SIZING_UP_A_FAMILY = Allowance(seconds=3)
BOUNDING_A_LATE_COUNT = Allowance(share=1 / 10, seconds=0.5)
COUNTING_FOR_SAUER = Allowance(share=0.85)
NARROWING_A_CONFLICT = Allowance(seconds=10)
WAITING_FOR_A_KERNEL = Allowance(share=1 / 3)
MATCHING_COEFFICIENTS = Allowance(seconds=1)
ROUNDING_A_ROOT = Allowance(seconds=1)

# The other dimensions take turns, and leave a little for the report.
SEARCHING_DIMENSIONS = Allowance(share=0.97)
FIRST_TURN_OF_A_DIMENSION = Allowance(seconds=0.5)

# Learning. The search leaves a little for parameters and bounds.
OPTIMISING = Allowance(share=0.9)
FITTING_THE_PARTS = Allowance(share=4 / 5)
FITTING_ONE_PART = Allowance(share=1 / 2)
FORECASTING_A_LISTING = Allowance(share=1 / 4, seconds=1.5)
HEAD_START_OF_A_SEARCH = Allowance(seconds=0.5)
INTEGER_PROGRAM = Allowance(seconds=0.6)  # Its solver ignores Ctrl-C.
CAPACITY = Allowance(share=1 / 3, seconds=5)

# Checking and drawing.
FIRST_LOOK_AT_A_BOUND = Allowance(seconds=1)
WITNESSES_BESIDE_A_THEOREM = Allowance(seconds=3)
FIRST_TRY_AT_A_CLAIM = Allowance(share=1 / 5, seconds=2)
ONE_VALUE_OF_A_CLAIM = Allowance(share=1 / 2)
A_FORMULA_AT_EVERY_VALUE = Allowance(seconds=2)
A_WITNESS = Allowance(seconds=5)
LOOKING_FURTHER = Allowance(seconds=6)
POLISHING_A_PICTURE = Allowance(seconds=30)
FITTING_BY_SOLVER = Allowance(share=1 / 12)


@dataclass
class Turn:
    finished: bool = False


def seconds_for(allowance: Allowance, times: float = 1) -> float:
    return max(min(seconds_left() * allowance.share, allowance.seconds * times), _AN_INSTANT)


def within(allowance: Allowance, times: float = 1) -> AbstractContextManager[None]:
    """Run a block within an allowance, whose seconds are multiplied by `times`."""
    return limits(timeout=seconds_for(allowance, times))


def leaving(allowance: Allowance) -> AbstractContextManager[None]:
    """Run a block so that an allowance is left after it."""
    return limits(timeout=max(seconds_left() - seconds_for(allowance), _AN_INSTANT))


@contextmanager
def turn(allowance: Allowance = THE_REST, times: float = 1) -> Iterator[Turn]:
    """The same for work that the answer can do without. If it runs out of time or meets a limit, the rest goes on.

    >>> with turn() as stage:
    ...     raise LimitError("too many to list")
    >>> stage.finished
    False
    """
    stage = Turn()
    try:
        with within(allowance, times):
            yield stage
    except (Undecided, LimitError):
        return
    stage.finished = True
