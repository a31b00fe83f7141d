"""The commands for VC dimension, its relatives and growth."""

from typing import Any

import click

import shatterkit as sk
from shatterkit.cli.arguments import takes_class_and_points, takes_class_and_points_or
from shatterkit.cli.command import command
from shatterkit.results import Result
from shatterkit.runtime.work import DEFAULT_TIMEOUT


@command(
    "shatter vc squares",
    'shatter vc affine "grid(3,3)"',
    'shatter vc "rectangles(d)"',
    timeout=DEFAULT_TIMEOUT,
    offers=["certificate", "plot"],
)
@takes_class_and_points
def vc(**given: Any) -> Result:
    """The VC dimension, on POINTS or over all point sets."""
    return sk.vc_dimension(**given, timeout=None)


@command(
    'shatter growth "intervals(k=2)" --max-n 8',
    'shatter growth "affine(d)"',
    timeout=DEFAULT_TIMEOUT,
    offers=["certificate", "plot"],
)
@takes_class_and_points
@click.option("--max-n", type=int, metavar="N", help="The largest number of points.  [default: 5]")
def growth(max_n: int | None, **given: Any) -> Result:
    """The growth function, on POINTS or over all point sets."""
    if max_n is not None:
        given["max_n"] = max_n
    return sk.growth(**given, timeout=None)


@command(
    'shatter dimensions thresholds "grid(7)"',
    "shatter dimensions --sets family.txt --only littlestone,teaching",
    "shatter dimensions --values scores.csv --margin 1/2",
    timeout=DEFAULT_TIMEOUT,
)
@takes_class_and_points_or("values", "FILE", "a matrix of classes or numbers, one hypothesis a row")
@click.option("--only", metavar="LIST", multiple=True, help="The dimensions to find, such as littlestone,star.")
@click.option("--margin", metavar="NUMBER", help="For fat-shattering: the distance on each side of a level.")
def dimensions(only: tuple[str, ...], **given: Any) -> Result:
    """Littlestone, teaching, Natarajan and other dimensions."""
    return sk.dimensions(**given, only=",".join(only) if only else None, timeout=None)


COMMANDS = [vc, growth, dimensions]
