"""The one way that kernels are compiled: cached on disk, and free of the GIL."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from torsiograph.numerics.kernel_cache import MendingCache

Function = TypeVar("Function", bound=Callable[..., Any])

_NOTICE = "Compiling this analysis for your machine, which is needed only once."
# These let loops use vector instructions, while NaN and infinity keep their meaning.
_RELAXED_ARITHMETIC = {"contract", "reassoc", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile a function. Run it on several cores with `parallel.on_threads`."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """A kernel whose floating-point operations may be reordered."""
    return _compile(function, fastmath=_RELAXED_ARITHMETIC)


def typed_kernel(*argument_types: Any) -> Callable[[Function], Function]:
    """A vector kernel compiled once, for types that arrays of any layout can take."""

    def compile_now(function: Function) -> Function:
        compiled: Any = vector_kernel(function)
        compiled.compile(argument_types)
        compiled.disable_compile()
        return cast(Function, compiled)

    return compile_now


def _compile(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # With a read-only installation and home there is nowhere to cache, so each run compiles.
    with suppress(RuntimeError):
        compiled._cache = MendingCache(function)
    return cast(Function, compiled)


class _FirstRunNotice(event.Listener):
    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("torsiograph"):
            self.given = True
            logging.getLogger(__name__).warning(_NOTICE)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
