"""Arrays too large to keep in memory: they live in nameless temporary files, mapped."""

import math
import mmap
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import ArrayLike, DTypeLike, NDArray

from torsiograph.runtime import resources

LARGEST_IN_MEMORY = 64 << 20
# The system maps up to this much around each page that is touched.
_NEIGHBOURHOOD = 2 << 20


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray:
    """Like `numpy.zeros`, but on disk when large. The file goes when the array or process does."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size <= LARGEST_IN_MEMORY:
        return np.zeros(shape, dtype)
    with _nameless_file(size) as file:
        # Claim the space now: a mapped write to a full disk would kill the process.
        if reserve := getattr(os, "posix_fallocate", None):
            reserve(file.fileno(), 0, size)
        return np.asarray(np.memmap(file, dtype, "w+", shape=shape))


def one_of_many(rows_of: Callable[[slice], NDArray], like: NDArray) -> NDArray[np.float32]:
    """An array that is made a few rows at a time. Since many are held, it goes to the disk sooner.

    Writing it takes a third of the time of filling a map.
    """
    blocks = (np.ascontiguousarray(rows_of(rows), np.float32) for rows in row_blocks(like))
    if 4 * like.size <= LARGEST_IN_MEMORY // 4:
        return np.concatenate(list(blocks))
    with _nameless_file(4 * like.size) as file:
        file.writelines(block.data for block in blocks)
        return np.asarray(np.memmap(file, np.float32, "r+", shape=like.shape))


def _nameless_file(size: int) -> IO[bytes]:
    resources.require_disk(
        size,
        Path(tempfile.gettempdir()),
        "a temporary array",
        "Set TMPDIR to a larger disk, or use fewer frames or residues.",
    )
    return tempfile.TemporaryFile()


class Paged:
    """An array of which only the part in use stays in memory.

    Each access releases the pages of the one before, and so does dropping this object.
    """

    def __init__(self, array: NDArray) -> None:
        self._array = array
        self._is_mapped = _mapping(array) is not None
        self._touched: NDArray | None = None

    def __getitem__(self, where: Any) -> NDArray:
        self.use(where)
        return self._array[where]

    def __setitem__(self, where: Any, values: ArrayLike) -> None:
        self._array[where] = values
        self.use(where)

    def __del__(self) -> None:
        self.use(None)

    def use(self, where: Any) -> None:
        """Announce an access that a kernel makes on its own."""
        if self._touched is not None:
            _release(self._touched)
        if not self._is_mapped:
            return
        rows = where[0] if isinstance(where, tuple) else where
        self._touched = self._array[rows] if isinstance(rows, slice | int) else self._array


def _mapping(array: NDArray) -> mmap.mmap | None:
    """The file behind an array, if its pages can be dropped with nothing lost."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        if isinstance(owner, np.memmap) and owner.mode == "c":
            return None
        owner = owner.base
    return owner if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED") else None


def _release(array: NDArray) -> None:
    """Let the system take back the memory of a mapped array. Its values stay, on disk."""
    if (mapping := _mapping(array)) is not None and array.size:
        base = np.frombuffer(mapping, np.uint8).ctypes.data
        low, high = (address - base for address in byte_bounds(array))
        start = max(0, low - _NEIGHBOURHOOD) // mmap.PAGESIZE * mmap.PAGESIZE
        mapping.madvise(mmap.MADV_DONTNEED, start, high + _NEIGHBOURHOOD - start)


def fetch(array: NDArray) -> NDArray:
    """A copy in memory. Copying rows from far apart at once would map all that lies between."""
    copy = np.empty(array.shape, array.dtype)
    for rows in row_blocks(array):
        copy[rows] = array[rows]
    return copy


def row_blocks(array: NDArray, rows: int | None = None) -> Iterator[slice]:
    """Slices that walk down an array, about 16 MiB at a time, releasing what lies behind."""
    rows = rows or max(1, (16 << 20) // max(1, array[:1].nbytes, array.strides[0]))
    for start in range(0, len(array), rows):
        yield slice(start, min(start + rows, len(array)))
        _release(array)


def take_columns_of(array: NDArray, wanted: NDArray[np.intp]) -> NDArray:
    """A copy of some places along the last axis, on disk if large."""
    taken = zeros((*array.shape[:-1], len(wanted)), array.dtype)
    for rows in row_blocks(array):
        Paged(taken)[rows] = array[rows].take(wanted, axis=-1)
    return taken


def take_rows_of(array: NDArray, wanted: NDArray[np.intp]) -> NDArray:
    """Some rows, which never descend: a view if consecutive, or else a copy, on disk if large."""
    if (np.diff(wanted) == 1).all():
        return array[wanted[0] : wanted[-1] + 1]
    taken = zeros((len(wanted), *array.shape[1:]), array.dtype)
    # By blocks of the source: rows from far apart would map all that lies between.
    for block in row_blocks(array):
        places = slice(*np.searchsorted(wanted, [block.start, block.stop]))
        Paged(taken)[places] = array[wanted[places]]
    return taken
