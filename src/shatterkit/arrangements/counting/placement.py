"""Where counts run, and where they are saved: on threads, any executor or a Dask cluster, with a checkpoint."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from shatterkit.errors import InputError, argument
from shatterkit.exact.arrays import Integers
from shatterkit.records import record
from shatterkit.runtime.output_files import FilePath, reserving
from shatterkit.runtime.work import before_long_work, threads

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from shatterkit.arrangements.counting.checkpoint import Checkpoint


@record
class Placement:
    executor: Executor | None = None
    width: Callable[[], int] = threads
    """How many subcounts can run at once."""
    checkpoint: Checkpoint | None = None
    awaiting_counts: tuple[Event, ...] = ()
    """One for each open `distributed` block, which has done nothing until it is set."""

    def begin_count(self, vectors: Integers, base: int) -> None:
        for event in self.awaiting_counts:
            event.set()
        if self.checkpoint:
            self.checkpoint.expect(vectors, base)


_ON_THREADS = Placement()
placement = ContextVar("placement", default=_ON_THREADS)


@contextmanager
def on_threads() -> Iterator[None]:
    """For a count on the side, which belongs in no checkpoint."""
    token = placement.set(_ON_THREADS)
    try:
        yield
    finally:
        placement.reset(token)


@contextmanager
def distributed(
    executor: Executor | None = None, scheduler: str | None = None, checkpoint: FilePath | None = None
) -> Iterator[None]:
    """Run the long counts of half-spaces within this block on other workers, or save them as they go.

    Parameters
    ----------
    executor : concurrent.futures.Executor, optional
        It is given as many subcounts at once as there are jobs.
    scheduler : str, optional
        The address of a Dask cluster, in place of an executor. It is given as many subcounts as it has threads.
    checkpoint : path, optional
        The same block, run again, resumes from this file. Other input is refused.

    Raises
    ------
    InputError
        If the block ends without a count of half-spaces, the only work to which these apply.

    Examples
    --------
    >>> from concurrent.futures import ThreadPoolExecutor
    >>> import shatterkit as sk
    >>> with ThreadPoolExecutor(2) as pool, distributed(pool):
    ...     sk.count("affine", "moment(100)")
    9902
    """
    if executor is not None and scheduler is not None:
        raise InputError("give an executor or a scheduler, not both")
    outer, has_counted = placement.get(), Event()
    chosen = replace(outer, awaiting_counts=(*outer.awaiting_counts, has_counted))
    with reserving(checkpoint=checkpoint), ExitStack() as stack:
        if checkpoint is not None:
            from shatterkit.arrangements.counting.checkpoint import Checkpoint

            chosen = replace(chosen, checkpoint=(file := Checkpoint(checkpoint)))
        if executor is not None:
            chosen = replace(chosen, executor=executor, width=threads)
        elif scheduler is not None:
            from shatterkit.arrangements.counting.dask_cluster import connected

            cluster = stack.enter_context(connected(scheduler))
            chosen = replace(chosen, executor=cluster.executor, width=cluster.threads)
        stack.callback(placement.reset, placement.set(chosen))
        yield
        _require_count(has_counted, executor=executor, scheduler=scheduler, checkpoint=checkpoint)
        if checkpoint is not None:
            file.close()


@contextmanager
def distributed_count(scheduler: str | None, checkpoint: FilePath | None) -> Iterator[None]:
    """`distributed` for a single count, which is refused as soon as it sets out on long work of another kind."""
    with distributed(scheduler=scheduler, checkpoint=checkpoint):
        has_counted = placement.get().awaiting_counts[-1]
        with before_long_work(lambda: _require_count(has_counted, scheduler=scheduler, checkpoint=checkpoint)):
            yield


def _require_count(has_counted: Event, **arguments: object) -> None:
    given = [argument(name) for name, value in arguments.items() if value is not None]
    if given and not has_counted.is_set():
        raise InputError(
            f"{' and '.join(given)} would do nothing here: only a count of half-spaces, such as affine or discs, "
            "can be saved or shared out"
        )
