"""Timing one call or one whole process."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

failures = []


class Run(NamedTuple):
    status: int
    output: str
    seconds: float
    megabytes: float


def once(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def python(*arguments, **environment):
    """Run this Python in a process of its own, and take its peak memory from the system."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=output, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(process.returncode, output.read(), seconds, usage.ru_maxrss * unit / 1e6)


def agree(what, answer, expected):
    """Note a wrong answer, and go on: the other figures are still worth having."""
    if answer != expected:
        failures.append(f"{what} gave {answer}, where {expected} is right")
    return answer == expected
