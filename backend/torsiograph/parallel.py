"""Runs tasks on this machine's threads or on a Dask cluster, with results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from torsiograph import resources
from torsiograph.errors import ArgumentError

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def using(*, jobs: int | None = None, scheduler: Any = None) -> Iterator[None]:
    """Run the work inside the block on `jobs` threads, or on a Dask cluster.

    `scheduler` is an address or a `distributed.Client`.
    """
    if jobs is not None and jobs < 1:
        raise ArgumentError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    with ExitStack() as stack:
        if jobs is not None:
            stack.callback(_jobs.reset, _jobs.set(jobs))
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_connect(scheduler))
        if scheduler is not None:
            stack.callback(_client.reset, _client.set(scheduler))
        if thread_count() < (os.cpu_count() or 1):
            stack.enter_context(_limited_blas(thread_count()))
        yield


def thread_count() -> int:
    return _jobs.get() or resources.cores()


def on_cluster() -> bool:
    return _client.get() is not None


def on_threads(
    function: Callable[[Task], Answer], tasks: Iterable[Task]
) -> Generator[Answer, None, None]:
    """`map` on this machine's threads. `function` gains only where it releases the GIL."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(
            lambda task: pool.submit(copy_context().run, function, task), tasks, 2 * threads
        )


def anywhere(
    function: Callable[..., Answer], tasks: Iterable[Any], *shared: Any
) -> Generator[Answer, None, None]:
    """Yield `function(*shared, task)` for each task, from the cluster if one is in use.

    `function` is importable and changes none of its arguments; `shared` is sent only once.
    """
    client = _client.get()
    if client is None:
        return on_threads(lambda task: function(*shared, task), tasks)
    # A task, unlike scattered data, is made again if the worker that holds it dies.
    held = client.submit(_Parcel(shared).open, pure=False)
    return _in_order(
        lambda task: client.submit(_apply, function, held, _Parcel(task), pure=False),
        tasks,
        ahead=max(4, 2 * sum(client.nthreads().values())),
    )


class _Parcel:
    """Hides a value from Dask, which would search tuples and lists for tasks of its own."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents

    def open(self) -> Any:
        return self.contents


def _apply(function: Callable[..., Answer], shared: tuple[Any, ...], task: _Parcel) -> Answer:
    return function(*shared, task.open())


def _in_order(
    submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int
) -> Generator[Any, None, None]:
    """Keep few tasks in flight, so that waiting answers never fill the memory."""
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            pending.append(submit(task))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _limited_blas(threads: int) -> Any:
    import scipy.linalg  # noqa: F401 - only a library that is loaded can be limited
    from threadpoolctl import threadpool_limits

    return threadpool_limits(threads)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ArgumentError(
            'A scheduler needs Dask. In the torsiograph checkout run: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArgumentError(
            f"No Dask scheduler answers at {address} ({error}). Check its address and port."
        ) from error
