"""What all commands share: their common options, and how an answer is written out."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import click

import shatterkit as sk
from shatterkit.cli.process import end_process, write_answer
from shatterkit.cli.progress_bars import ProgressBars
from shatterkit.errors import OutOfTime
from shatterkit.results import Result, Status
from shatterkit.runtime.watchdog import enforcing_deadline
from shatterkit.runtime.work import limits

Callback = Callable[..., Result]

_OUTPUT_FILES = ("output", "certificate", "plot", "smtlib", "dimacs", "checkpoint")
_OPTION = re.compile(r"-|--|-[A-Za-z]|--[A-Za-z][\w-]*(=.*)?", re.DOTALL)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Points and formulas may start with a minus sign. A space before it keeps them from being options."""
        options = (param for param in self.params if isinstance(param, click.Option) and not param.is_flag)
        take_values = {name for option in options for name in option.opts}
        shielded = [
            f" {arg}" if arg.startswith("-") and not _OPTION.fullmatch(arg) and before not in take_values else arg
            for before, arg in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, shielded)


_SHARED: dict[str, dict[str, Any]] = {
    "certificate": {"metavar": "FILE", "help": "Write the evidence as JSON, for `shatter verify`."},
    "plot": {"metavar": "FILE", "help": "Draw the answer, as .png, .svg, .pdf or .pgf."},
    "latex": {"is_flag": True, "help": "Answer in LaTeX, with any figure."},
    "json": {"is_flag": True, "help": "Answer in JSON."},
    "timeout": {"type": float, "metavar": "SECONDS", "show_default": True, "help": "Stop after this long."},
    "jobs": {"type": int, "metavar": "N", "help": "Threads to use.  [default: one for each core]"},
}


def command(
    *examples: str,
    name: str | None = None,
    timeout: float | None = None,
    offers: Sequence[str] = (),
    own_timeout: bool = False,
    figure_option: str = "plot",
) -> Callable[[Callback], click.Command]:
    """Make a command of a function that returns a `Result`.

    `timeout` is the default for its --timeout, and `offers` names any of --certificate and --plot.
    A command whose time limit is not for the whole run declares its `own_timeout` option.
    `figure_option` is the one that names the file of its picture.
    """
    offered = [*offers, "latex", "json", "timeout", "jobs"]
    if own_timeout:
        offered.remove("timeout")

    def decorate(answer: Callback) -> click.Command:
        @functools.wraps(answer)
        def callback(**given: Any) -> int:
            from shatterkit.runtime.output_files import reserving

            outputs = {option: given.get(option) for option in _OUTPUT_FILES}
            shared = {option: given.pop(option) for option in offered}
            figure = outputs[figure_option]
            bars = ProgressBars() if sys.stderr.isatty() else None
            with reserving(**outputs), limits(watcher=bars, jobs=shared["jobs"]):
                with limits(shared.get("timeout")), enforcing_deadline(last_resort=lambda: _give_up(bars)):
                    if figure is not None:
                        _check_figure(figure, for_latex=shared["latex"])
                    try:
                        result = answer(**given)
                    except OutOfTime as late:
                        if shared["json"] and late.at_least is not None:
                            write_answer([f'{{"count": null, "at_least": {late.at_least}}}\n'])
                        raise
                _deliver(result, shared, figure)
            return result.status

        epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
        made = click.command(name, cls=_Command, epilog=epilog)(callback)
        for option in offered:
            default: dict[str, Any] = {"default": timeout} if option == "timeout" else {}
            made.params.append(click.Option([f"--{option}"], **_SHARED[option], **default))
        return made

    return decorate


def _check_figure(path: str, *, for_latex: bool) -> None:
    """Refuse before the work what could not be written or included after it."""
    from shatterkit.plots.picture_files import format_of
    from shatterkit.typesetting.latex_fragment import inclusion

    format_of(path)
    if for_latex:
        inclusion(path)


def _give_up(bars: ProgressBars | None) -> None:
    if bars is not None:
        bars.close()
    click.echo(f"undecided: {OutOfTime()}", err=True)
    end_process(Status.UNDECIDED)


def _deliver(result: Any, options: dict[str, Any], figure: str | None) -> None:
    """The answer goes out first, so that it is not lost if a file cannot be written."""
    if options["json"]:
        write_answer(chain(result.json_text(), "\n"))
    else:
        lines = [result.to_latex(figure)] if options["latex"] else result.full_report()
        write_answer(f"{line}\n" for line in lines)
    if options.get("certificate") is not None:
        sk.write_certificate(result, options["certificate"])
    if options.get("plot") is not None:
        result.plot(output=options["plot"])
