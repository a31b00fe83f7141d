"""CLASS and POINTS, the options that say how to read a file, and the files that stand in for both."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import click

import shatterkit as sk
from shatterkit.cli.command import Callback
from shatterkit.errors import InputError
from shatterkit.files.family_files import FAMILY_FILES
from shatterkit.files.read_options import ReadOptions

_TABLE_READING = [
    click.option("--format", metavar="NAME", help="The format of the file, if not its extension."),
    click.option("--header/--no-header", default=None, help="Whether the first row is a header, if it could be data."),
    click.option("--columns", metavar="LIST", help="The columns to read, by name or from 1."),
]
_READING = [
    *_TABLE_READING,
    click.option("--label-column", metavar="NAME", help="The column that holds labels."),
    click.option("--positive", metavar="VALUE", help="The label that means +1."),
    click.option("--negative", metavar="VALUE", help="The label that means -1; other rows are left out."),
]

let_option = click.option(
    "--let",
    metavar="k=3",
    multiple=True,
    callback=lambda _context, _option, given: ",".join(given) or None,
    help="A size that the class leaves open; d is the dimension. vc and growth also take k=1..5.",
)
labels_option = click.option("--labels", metavar="+-+", help="One label a point.  [default: the file's]")


def _decorated(callback: Callback, *decorators: Callable[[Any], Any]) -> Callback:
    for decorator in reversed(decorators):
        callback = decorator(callback)
    return callback


def _reading(given: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**{field.name: given.pop(field.name, None) for field in fields(ReadOptions)})


def takes_reading(answer: Callback, options: Sequence[Callable[[Any], Any]] = _READING) -> Callback:
    """Pass on how to read a points file, as `reading`."""

    @functools.wraps(answer)
    def callback(**given: Any) -> Any:
        return answer(reading=_reading(given), **given)

    return _decorated(callback, *options)


def takes_table_reading(answer: Callback) -> Callback:
    """The same for a file without labels."""
    return takes_reading(answer, _TABLE_READING)


def takes_placement(answer: Callback) -> Callback:
    """Save the count to a checkpoint, or run it on a cluster."""

    @functools.wraps(answer)
    def callback(checkpoint: str | None, scheduler: str | None, **given: Any) -> Any:
        if scheduler is None and checkpoint is None:
            return answer(**given)
        from shatterkit.arrangements.counting.placement import distributed_count

        if scheduler is not None:
            import logging

            logging.disable()  # Dask logs a traceback for each failure that our own message covers.
        with distributed_count(scheduler, checkpoint):
            return answer(**given)

    return _decorated(
        callback,
        click.option("--checkpoint", metavar="FILE", help="Save a long count of half-spaces here, and resume from it."),
        click.option("--scheduler", metavar="ADDRESS", help="Run it on this Dask cluster."),
    )


def takes_points(answer: Callback) -> Callback:
    """Pass on POINTS as `points`."""

    @functools.wraps(answer)
    def callback(points: str, **given: Any) -> Any:
        return answer(points=sk.as_points(points, reading=_reading(given)), **given)

    return _decorated(callback, click.argument("points"), *_READING)


def takes_class_and_points(answer: Callback) -> Callback:
    """Pass on CLASS as `hypotheses`, and POINTS as `points`, which is None if there are none."""

    @functools.wraps(answer)
    def callback(hypotheses: str | None, points: str | None, let: str | None, **given: Any) -> Any:
        reading = _reading(given)
        files = {kind: path for kind in FAMILY_FILES if (path := given.pop(kind)) is not None}
        if len(files) + (hypotheses is not None) != 1:
            raise InputError("give a class, such as affine, or else one of --sets, --matrix and --graph")
        if hypotheses is None:
            if let:
                raise InputError("--let gives the sizes of an indexed formula; a finite family has none")
            ((kind, path),) = files.items()
            return answer(hypotheses=FAMILY_FILES[kind].read(path, reading), points=None, **given)
        if points is None:
            reading.allow_only("a question without POINTS")
        chosen = sk.as_class(hypotheses, let=let)
        read = None if points is None else sk.as_points(points, on_line=chosen.dimension == 1, reading=reading)
        return answer(hypotheses=chosen, points=read, **given)

    return _decorated(
        callback,
        click.argument("hypotheses", metavar="CLASS", required=False),
        click.argument("points", required=False),
        let_option,
        *(click.option(f"--{kind}", metavar="FILE", help=file.help) for kind, file in FAMILY_FILES.items()),
        *_READING,
    )


def takes_class_and_points_or(name: str, metavar: str, explanation: str) -> Callable[[Callback], Callback]:
    """The same; or else pass on the option of this name, and how to read it as `reading`."""
    replaced = ("hypotheses", "points", "let", *FAMILY_FILES)

    def decorate(answer: Callback) -> Callback:
        on_class = takes_class_and_points(answer)

        @click.option(f"--{name}", metavar=metavar, help=f"In place of CLASS POINTS: {explanation}.")
        @functools.wraps(on_class)
        def callback(**given: Any) -> Any:
            if (given[name] is None) == all(given[other] is None for other in replaced):
                raise InputError(f"give a class and its points, or else one of --sets, --matrix, --graph and --{name}")
            if given[name] is None:
                return on_class(**given)
            for other in replaced:
                del given[other]
            return answer(reading=_reading(given), **given)

        return callback

    return decorate
