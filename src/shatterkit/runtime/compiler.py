"""One source for each kernel: plain Python on small input, machine code on large.

Importing numba takes longer than a textbook question does, so nothing here imports it until `compiled` is
called. A kernel's callees must lie in its own layer or in `exact`, whose sources name its entry in numba's cache.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from shatterkit.runtime.work import within_deadline

Function = TypeVar("Function", bound=Callable[..., Any])

_unregistered: list[tuple[Callable[..., Any], dict[str, bool]]] = []
_registering = Lock()


def jitable(function: Function) -> Function:
    """Mark a function that kernels may call. It stays plain Python."""
    _unregistered.append((function, {}))
    return function


def inlined(function: Function) -> Function:
    """`jitable`, for a hot function with many array arguments, each of which costs a call several words."""
    _unregistered.append((function, {"forceinline": True}))
    return function


@dataclass
class PlainAllowance:
    """The work that a process does in plain Python before it loads one kernel, in that kernel's own steps.

    It starts at about as many as take the time of that loading, so neither choice costs over twice the other.

    >>> allowance = PlainAllowance(100)
    >>> allowance.spend(60)
    >>> allowance.covers(40), allowance.covers(41)
    (True, False)
    """

    steps: float

    def covers(self, steps: float) -> bool:
        return steps <= self.steps

    def spend(self, steps: float) -> None:
        self.steps -= steps

    def close(self) -> None:
        """The kernel is loaded, so plain Python has nothing more to save."""
        self.steps = -1


@cache
def layer_digest(module: str) -> str:
    """Of the sources in the subpackage that holds this module, and in `exact`. It is the same on every system."""
    from hashlib import sha256

    layer = import_module(".".join(module.split(".")[:2]))
    folders = [*map(Path, layer.__path__), Path(__file__).parents[1] / "exact"]
    sources = sorted(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    return sha256("".join(sources).encode()).hexdigest()[:12]


@cache
def _kernel(function: Callable[..., Any], allocates: bool) -> Any:
    import numba
    from numba.extending import register_jitable

    from shatterkit.runtime.kernel_cache import ForgivingCache

    while _unregistered:
        callee, options = _unregistered.pop()
        register_jitable(error_model="numpy", **options)(callee)
    # numba watches only the kernel's own file, and would go on running the old code of a callee in another.
    function.__qualname__ += f"_{layer_digest(function.__module__)}"
    kernel = numba.njit(nogil=True, error_model="numpy", _nrt=allocates)(function)
    with suppress(RuntimeError, OSError):  # No folder is writable: compile once in each process.
        kernel._cache = ForgivingCache(function)
    # The first call with each set of types comes here, and may take seconds.
    compile_now = kernel.compile
    kernel.compile = lambda signature: within_deadline(lambda: compile_now(signature))
    return kernel


def compiled(function: Function, *, allocates: bool = True) -> Function:
    """The function as machine code. It releases the GIL and ignores Ctrl-C, so give it short pieces.

    One that never `allocates`, nor do its callees, is spared counting the references to each array at every call.
    """
    with _registering:
        return cast(Function, _kernel(function, allocates))
