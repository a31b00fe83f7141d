"""Whether `explore` runs in plain Python, where the solver does most of the work, or as a kernel."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from shatterkit.formulas.formula import Formula
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.descent import descent_for
from shatterkit.routes.proposals.extensions import both_extensions, explore
from shatterkit.runtime import schedule
from shatterkit.runtime.compiler import PlainAllowance, compiled

PLAIN_ROWS = PlainAllowance(3000)


def kernel_for(rows: float, rounds: int = 1) -> Callable[..., int] | None:
    """For the first of some rounds of at least so many rows. None while plain Python is the quicker."""
    if PLAIN_ROWS.covers(rows * rounds):
        PLAIN_ROWS.spend(rows)
        return None
    PLAIN_ROWS.close()
    kernel = _loading_kernel()
    return kernel if kernel.signatures else None


@cache
def _loading_kernel() -> Any:
    """If it must be compiled first and a deadline is near, that goes on in the background."""
    kernel = compiled(explore, allocates=False)
    descent = descent_for(normal_form(Formula.parse("x >= t")), PointSet.of([[0]]))
    goal, _ = both_extensions(np.zeros((1, 1), dtype=np.bool_), np.zeros((1, 1)), point=0)
    nothing = np.zeros(0, dtype=np.intp)
    with schedule.turn(schedule.WAITING_FOR_A_KERNEL):
        kernel(goal, descent, 0, nothing, nothing, np.zeros((0, 1)))
    return kernel
