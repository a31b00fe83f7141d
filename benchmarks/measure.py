"""Timing one call or one whole process."""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

failures = []

# A process inherits its parent's peak memory, so it is started from a small one.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([done.returncode, done.stdout, seconds, peak / 1e6]))
"""


class Run(NamedTuple):
    status: int
    output: str
    seconds: float
    megabytes: float


def once(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def python(*arguments, **environment):
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # An installed package has its bytecode.
    launch = [sys.executable, "-c", _LAUNCHER, sys.executable, *arguments]
    return Run(*json.loads(subprocess.check_output(launch, env=os.environ | environment)))


def agree(what, answer, expected):
    """Note a wrong answer, and go on: the other figures are still worth having."""
    if answer != expected:
        failures.append(f"{what} gave {answer}, where {expected} is right")
    return answer == expected
