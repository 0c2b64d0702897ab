"""NPY files: large ones are written in blocks and mapped when read."""

from pathlib import Path

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from torsiograph.runtime import paging


def write_array(path: Path, array: NDArray) -> None:
    header = {
        "descr": npy.dtype_to_descr(array.dtype),
        "fortran_order": False,
        "shape": array.shape,
    }
    with path.open("wb") as file:
        npy.write_array_header_1_0(file, header)
        for rows in paging.row_blocks(array):
            file.write(np.ascontiguousarray(array[rows]).data)


def read_array(path: Path) -> NDArray:
    # A result has many arrays, and most jobs want few of them.
    large = path.stat().st_size > paging.LARGEST_IN_MEMORY // 4
    return np.asarray(np.load(path, mmap_mode="r" if large else None, allow_pickle=False))
