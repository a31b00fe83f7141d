"""The commands about learning from given points."""

from collections.abc import Callable
from typing import Any

import click

import shatterkit as sk
from shatterkit.cli.arguments import labels_option, takes_class_and_points, takes_class_and_points_or
from shatterkit.cli.command import Callback, command
from shatterkit.results import Result
from shatterkit.runtime.work import DEFAULT_TIMEOUT

_seed_option = click.option("--seed", type=int, default=0, show_default=True, help="Fixes the random draws.")


def _failure_option(meaning: str) -> Callable[[Callback], Callback]:
    return click.option("--failure", type=float, default=0.05, show_default=True, metavar="P", help=meaning)


@command(
    "shatter rademacher thresholds 0,2,3",
    'shatter rademacher affine "random(100)" --seed 1',
    'shatter rademacher --vectors "1,0.5; -1,2"',
    timeout=DEFAULT_TIMEOUT,
)
@takes_class_and_points_or("vectors", "ROWS", "real vectors, typed or in a file")
@click.option("--draws", type=int, metavar="N", help="Estimate from N draws.  [default: exact up to 24 points]")
@_seed_option
@_failure_option("The chance that an estimate's interval misses.")
def rademacher(vectors: str | None, reading: "sk.ReadOptions | None" = None, **given: Any) -> Result:
    """Empirical Rademacher complexity, beside its upper bounds."""
    rows = None if vectors is None else sk.as_points(vectors, reading=reading)
    return sk.rademacher(**given, vectors=rows, timeout=None)


@command(
    "shatter erm intervals 1,2,3,4,5 --labels=+-++-",
    "shatter erm affine iris.csv --label-column species --positive setosa",
    timeout=DEFAULT_TIMEOUT,
)
@takes_class_and_points
@labels_option
def erm(**given: Any) -> Result:
    """The fewest errors, and parameters that reach it."""
    return sk.erm(**given, timeout=None)


@command("shatter gap thresholds 1,2,3,4,5 --labels=-+-++ --n 100", timeout=DEFAULT_TIMEOUT, offers=["plot"])
@takes_class_and_points
@labels_option
@click.option("--n", type=int, required=True, metavar="N", help="The size of each sample.")
@click.option("--draws", type=int, default=200, show_default=True, metavar="N", help="How many samples.")
@_seed_option
@_failure_option("The share of samples whose gap may exceed the quantile.")
def gap(**given: Any) -> Result:
    """The gap between true and empirical risk, beside its bounds.

    The labelled points are the population, and samples are drawn from it with replacement.
    """
    return sk.gap(**given, timeout=None)


COMMANDS = [rademacher, erm, gap]
