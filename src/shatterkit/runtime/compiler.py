"""One source for each kernel: plain Python on small input, machine code on large.

Importing numba takes longer than a textbook question does, so nothing here imports it until `compiled` is
called. numba's cache does not notice edits to a callee in another file: keep a kernel with its callees.
"""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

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


@cache
def _compile(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        callee, options = _unregistered.pop()
        register_jitable(error_model="numpy", **options)(callee)
    kernel = numba.njit(nogil=True, error_model="numpy")(function)
    try:  # noqa: SIM105
        kernel.enable_caching()
    except RuntimeError:
        pass  # No folder is writable: compile once in each process.
    return kernel


def compiled(function: Function) -> Function:
    """The function as machine code. It releases the GIL and ignores Ctrl-C, so give it short pieces."""
    with _registering:
        return cast(Function, _compile(function))
