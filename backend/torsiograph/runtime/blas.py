"""Keeps BLAS to one thread, so that all of a job's threads are its own.

BLAS's threads wait for each other by spinning. On cores that are shared with another job, that
makes a network take ten times the processor time.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

# The limit holds for the whole process, so the first to ask sets it and the last one lifts it.
_lock, _limit, _holders = Lock(), ExitStack(), 0


@contextmanager
def on_one_thread() -> Iterator[None]:
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(libraries().limit(limits=1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


@cache
def libraries() -> Any:
    """NumPy and SciPy each bring one."""
    import scipy.linalg  # noqa: F401 - only a library that is loaded can be limited
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
