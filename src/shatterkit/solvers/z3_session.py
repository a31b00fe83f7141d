"""A conversation with z3 that ends at the deadline or at Ctrl-C, whatever z3 is doing."""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from shatterkit.errors import Undecided
from shatterkit.formulas.conditions import Condition
from shatterkit.formulas.variables import Variable
from shatterkit.runtime.work import SECONDS_BETWEEN_CHECKS, check_time
from shatterkit.solvers import smtlib
from shatterkit.solvers.smtlib import Algebraic, Real

_ROUNDS, _SEEDS_PER_ROUND, _FIRST_MILLISECONDS = 7, 3, 100
_FRESH_START = (
    "(reset)(set-option :pp.decimal false)(set-option :pp.decimal_precision 30)"
    "(set-option :smt.arith.propagation_mode 1)"
)
"""Options outlive a reset."""
_PLAIN_NLSAT = "(then simplify elim-term-ite tseitin-cnf nlsat)"
"""An easy question takes half as long without the rest of z3's preparation."""


class _Process:
    def __init__(self) -> None:
        script = Path(__file__).with_name("z3_worker.py")
        self.owner = os.getpid()
        self.child = subprocess.Popen(
            [sys.executable, "-P", str(script)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.replies: SimpleQueue[list[str] | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.child.stdout
        with self.child.stdout as lines, suppress(ValueError):  # A stopped solver may leave half a line.
            for line in lines:
                self.replies.put(json.loads(line))
        self.replies.put(None)

    def ask(self, questions: Sequence[str], if_sat: str) -> list[str]:
        assert self.child.stdin
        with suppress(OSError):  # A closed pipe, which is EINVAL on Windows.
            self.child.stdin.write(json.dumps([questions, if_sat]).encode() + b"\n")
            self.child.stdin.flush()
        while True:
            check_time()
            with suppress(Empty):
                replies = self.replies.get(timeout=SECONDS_BETWEEN_CHECKS)
                break
        if replies is None:
            raise Undecided("the solver failed: it stopped without an answer")
        for reply in replies:
            if "(error" in reply:
                raise Undecided(f"the solver failed: {reply}")
        return replies

    def stop(self) -> None:
        assert self.child.stdin
        self.child.kill()
        self.child.wait()
        with suppress(OSError):
            self.child.stdin.close()


_idle: list[_Process] = []


@atexit.register
def _stop_idle() -> None:
    for process in _idle:
        if process.owner == os.getpid():
            process.stop()


def _take_process() -> _Process:
    with suppress(IndexError):
        while True:
            if (process := _idle.pop()).owner == os.getpid():  # A fork inherits the list, not the threads.
                return process
    return _Process()


@contextmanager
def solver(*, linear: bool) -> Iterator[Solver]:
    """A fresh solver.

    >>> from shatterkit.formulas.conditions import compare
    >>> from shatterkit.formulas.polynomial import Polynomial
    >>> r = Variable("r")
    >>> with solver(linear=False) as z3:
    ...     z3.require(compare(Polynomial.of(r) ** 2 - 2, "=="), compare(Polynomial.of(r), ">"))
    ...     print(z3.check(), z3.values([r])["r"])
    True root 2 of t^2 - 2 (about 1.41421)
    """
    session = Solver(_take_process(), linear)
    try:
        yield session
    finally:
        if session.is_busy:
            session.process.stop()
        else:
            _idle.append(session.process)


class Solver:
    """Commands are held back until an answer is needed, so each question is one exchange."""

    def __init__(self, process: _Process, linear: bool) -> None:
        self.process, self.linear = process, linear
        self.is_busy = False
        self._unsent = [_FRESH_START]
        self._declared: set[Variable] = set()
        self._last_seed: int | None = None

    def send(self, *commands: str) -> None:
        self._unsent += commands

    def ask(self, command: str) -> str:
        return self.ask_each([command])[0]

    def ask_each(self, questions: Sequence[str], if_sat: str = "") -> list[str]:
        """In one exchange. Where a reply is "sat", that to `if_sat` takes its place."""
        if self.is_busy:  # The next reply would be to the question that was given up.
            raise Undecided("the solver was stopped in the middle of a question")
        first, self._unsent = "".join([*self._unsent, questions[0]]), []
        self.is_busy = True
        replies = self.process.ask([first, *questions[1:]], if_sat)
        self.is_busy = False
        return replies

    def declare(self, variables: Iterable[Variable]) -> None:
        fresh = sorted(set(variables) - self._declared)
        self._declared.update(fresh)
        self.send(*map(smtlib.declaration, fresh))

    def require(self, *conditions: Condition) -> None:
        for condition in conditions:
            self.declare(condition.variables)
            self.send(f"(assert {smtlib.proposition(condition)})")

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is required inside is forgotten afterwards."""
        declared = set(self._declared)
        self.send("(push)")
        try:
            yield
        finally:
            self.send("(pop)")
            self._declared = declared

    def check(self) -> bool:
        """Can everything required hold at once? "Unknown" is neither answer, so it raises `Undecided`."""
        for seed, command in self._tries():
            if (reply := self.ask(command)) in ("sat", "unsat"):
                self._last_seed = seed
                return reply == "sat"
        raise Undecided("the solver could not decide")

    @property
    def first_try(self) -> str:
        """The command with which `check` begins. Its reply may be "unknown" where `check` would go on."""
        return next(self._tries())[1]

    def _tries(self) -> Iterator[tuple[int | None, str]]:
        if self.linear or any(map(smtlib.needs_integers, self._declared)):
            return iter([(None, "(check-sat)")])
        return _nonlinear_tries(self._last_seed)

    def values(self, variables: Sequence[Variable]) -> dict[str, Real]:
        """The model of the last successful `check`, by name."""
        if not variables:
            return {}
        pairs = smtlib.read_list(self.ask(f"(get-value ({' '.join(map(smtlib.symbol, variables))}))"))
        values: dict[str, Real] = {}
        for variable, (symbol, value) in zip(variables, pairs, strict=True):
            if value[0] == "root-obj":
                query = f"(set-option :pp.decimal true)(get-value ({symbol}))(set-option :pp.decimal false)"
                near = smtlib.read_term(smtlib.read_list(self.ask(query))[0][1]).constant
                values[variable.name] = Algebraic(smtlib.read_term(value[1]), int(value[2]), near)
            else:
                values[variable.name] = smtlib.read_term(value).constant
        return values


def _nonlinear_tries(last_seed: int | None) -> Iterator[tuple[int | None, str]]:
    """nlsat is complete, but its time depends wildly on the order of the variables: try several, ever longer.

    The order that answered the last question leads each round. Each try is a command of its own, since z3 takes longer
    to build them all than to answer an easy question.
    """
    for round_ in range(_ROUNDS):
        fresh = range(round_ * _SEEDS_PER_ROUND, (round_ + 1) * _SEEDS_PER_ROUND)
        for seed in dict.fromkeys(fresh if last_seed is None else [last_seed, *fresh]):
            tactic = f"(using-params qfnra-nlsat :seed {seed} :shuffle_vars true)" if seed else _PLAIN_NLSAT
            yield seed, f"(check-sat-using (or-else (try-for {tactic} {_FIRST_MILLISECONDS << round_}) skip))"
    yield 0, "(check-sat-using qfnra-nlsat)"
