"""Runs tasks on this machine's threads or on a Dask cluster, with results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from torsiograph.errors import ArgumentError
from torsiograph.runtime import blas, progress, resources

if TYPE_CHECKING:
    from torsiograph.runtime.cluster import Cluster

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@contextmanager
def using(*, jobs: int | None = None, scheduler: Any = None) -> Iterator[None]:
    """Run the work inside a ``with`` block on so many threads, or on a Dask cluster.

    The threads are torsiograph's own. Inside the block, BLAS has one.

    Parameters
    ----------
    jobs : int, optional
        Threads to use; by default those of an enclosing block, or every granted core.
    scheduler : str, path, distributed.Client or cluster, optional
        The address or the file of a Dask scheduler, or Dask's own object.

    Returns
    -------
    context manager

    Examples
    --------
    >>> with tg.using(jobs=1):
    ...     tg.read_angles("oxidized.pdb", "oxidized-1.xtc").meta.frames
    700
    """
    if jobs is not None and jobs < 1:
        raise ArgumentError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    with ExitStack() as stack:
        # Counting the granted cores reads files, so it is done once for the block.
        stack.callback(_jobs.reset, _jobs.set(jobs or thread_count()))
        if scheduler is not None:
            cluster = stack.enter_context(_connected(scheduler))
            stack.callback(_cluster.reset, _cluster.set(cluster))
        stack.enter_context(blas.on_one_thread())
        yield


def thread_count() -> int:
    return _jobs.get() or resources.cores()


def on_cluster() -> bool:
    return _cluster.get() is not None


def on_threads(
    function: Callable[[Task], Answer], tasks: Iterable[Task], most: int | None = None
) -> Generator[Answer, None, None]:
    """`map` on this machine's threads, or at `most` so many. `function` gains only where it
    releases the GIL."""
    tasks = iter(tasks)
    if len(first := list(islice(tasks, 2))) < 2:
        yield from map(function, first)
        return
    threads = min(thread_count(), most or thread_count())
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Answer]] = deque()
    try:
        for task in chain(first, tasks):
            pending.append(pool.submit(copy_context().run, function, task))
            # Few tasks are in flight, so that waiting answers never fill the memory.
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def each(function: Callable[[Task], object], tasks: Iterable[Task]) -> None:
    """Do every task on this machine's threads, for its effect."""
    deque(on_threads(function, tasks), maxlen=0)


@contextmanager
def meanwhile() -> Iterator[Callable[..., None]]:
    """Yield a function that starts a call on one other thread. The block ends when they have.

    If the block fails, the call that is running stops at its next report of progress.
    """
    pool, started, abandoned = ThreadPoolExecutor(1), [], Event()
    with progress.cancelled_by(abandoned):
        context = copy_context()
    try:
        yield lambda call, *given: started.append(pool.submit(context.run, partial(call, *given)))
        for future in started:
            future.result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def anywhere(
    function: Callable[..., Answer], tasks: Iterable[Any], *shared: Any
) -> Generator[Answer, None, None]:
    """Yield `function(*shared, task)` for each task, from the cluster if one is in use.

    `function` is importable and changes none of its arguments; `shared` is sent only once.
    """
    if cluster := _cluster.get():
        return cluster.map(partial(_on_one_thread, function), tasks, shared)
    return on_threads(partial(function, *shared), tasks)


def _on_one_thread(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """A worker runs as many tasks at once as it has cores."""
    with using(jobs=1):
        return function(*arguments)


def _connected(scheduler: Any) -> AbstractContextManager["Cluster"]:
    if not find_spec("distributed"):
        raise ArgumentError(
            "A scheduler needs Dask, the extra [cluster]. Where torsiograph is installed, run: "
            'pip install "dask[distributed]"'
        )
    from torsiograph.runtime.cluster import connected

    return connected(scheduler)
