"""The covariance of a series, streamed over frames, with what is needed to know its error.

Integers are angles, which wrap. Floating-point numbers are lengths, which do not.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Mask, Matrix
from torsiograph.numerics.compiled import vector_kernel
from torsiograph.numerics.linalg import lapack
from torsiograph.numerics.linalg.matrices import mirror_lower, precision_for
from torsiograph.numerics.statistics.circular import (
    FRAMES_AT_ONCE,
    distribution,
    wrapped_deviations,
)
from torsiograph.numerics.statistics.wavelets import Contrasts, strides_for
from torsiograph.numerics.turns import RADIANS_PER_STEP, Turns
from torsiograph.runtime import paging, parallel, progress

# Single precision holds for a sum this long; longer sums go on in double precision.
_FRAMES_PER_SUM = 16_384
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Moments:
    """The sample `covariance` of wrapped deviations in rad², over so many `degrees_of_freedom`.

    That of a run has the `precision_for` its frames.
    """

    covariance: Matrix
    degrees_of_freedom: int
    contrasts: Contrasts

    @classmethod
    def of(cls, run: Turns, folded: Mask) -> "Moments":
        return moments_with_halves(run, folded, np.empty(0, np.intp), strides_for(len(run)))[0]

    @classmethod
    def pooled(cls, parts: Sequence["Moments"]) -> "Moments":
        """Of independent runs, each about its own mean."""
        total = sum(part.degrees_of_freedom for part in parts)
        covariance = sum(part.covariance * (part.degrees_of_freedom / total) for part in parts)
        contrasts = Contrasts.joined([part.contrasts for part in parts])
        return cls(np.asarray(covariance), total, contrasts)

    @property
    def frames(self) -> int:
        return self.degrees_of_freedom + 1

    def take(self, nodes: Indices) -> "Moments":
        block = self.covariance[np.ix_(nodes, nodes)].astype(np.float64, copy=False)
        return Moments(block, self.degrees_of_freedom, self.contrasts.take(nodes))

    def copy(self) -> "Moments":
        return replace(self, covariance=self.covariance.copy())


def moments_with_halves(
    run: Turns, folded: Mask, watched: Indices, strides: Indices
) -> tuple[Moments, list[Moments]]:
    """The moments of a run and, from the same pass, those of the `watched` nodes in its halves."""
    size, mean = len(folded), _mean(run, folded)
    products = np.zeros((size, size), precision_for(size, len(run)))
    block = np.ix_(watched, watched)
    halves, contrasts, totals = [], [], []
    parts = np.array_split(run, 2)
    for half in parts:
        before = products[block].astype(np.float64)
        total, own = _add_products(half, folded, mean, strides, products)
        covariance = _centered(products[block] - before, total[watched], len(half))
        halves.append(Moments(covariance, len(half) - 1, own.take(watched)))
        contrasts.append(own)
        totals.append(total)
    sums = np.array(totals, np.float32)
    contrasts.append(Contrasts.of(sums, np.array([len(part) for part in parts], float), strides))
    covariance = _centered(products, totals[0] + totals[1], len(run))
    return Moments(covariance, len(run) - 1, Contrasts.joined(contrasts)), halves


def _mean(run: NDArray, folded: Mask) -> NDArray:
    """Of lengths, any point near their mean will do, as the products are centred afterwards."""
    if run.dtype == np.int16:
        return distribution(run, folded).mean
    return paging.fetch(run[:: 1 + len(run) // 64]).mean(axis=0)


def _deviations(block: NDArray, folded: Mask, mean: NDArray, out: NDArray) -> NDArray[np.float32]:
    if block.dtype == np.int16:
        return wrapped_deviations(block, folded, mean, out)
    return np.subtract(block, mean, out=out)


def _add_products(
    run: Turns, folded: Mask, mean: NDArray, strides: Indices, products: Matrix
) -> tuple[NDArray[np.float64], Contrasts]:
    """Adds to the lower triangle of `products`. Returns the summed deviations, and contrasts."""
    size = len(folded)
    tasks = [(rows.start, run[rows]) for rows in paging.row_blocks(run, _FRAMES_PER_SUM)]
    if parallel.on_cluster():
        answers = parallel.anywhere(_sums, tasks, folded, mean, strides)
    else:
        # The threads share each product, so one buffer serves every stretch.
        is_single = products.dtype == np.float32
        buffer = products if is_single else np.zeros((size, size), np.float32)
        answers = (_sums(folded, mean, strides, task, buffer, keep=is_single) for task in tasks)
    blocks = []
    for own_products, own_blocks in progress.track(answers, "Covariance", len(tasks)):
        if own_products is not products:
            _by_rows(_add_lower, products, own_products)
        blocks += own_blocks
    totals, sizes, within = zip(*blocks, strict=True)
    between = Contrasts.of(np.array(totals), np.array(sizes, float), strides)
    return np.sum(totals, axis=0, dtype=np.float64), Contrasts.joined([*within, between])


def _sums(
    folded: Mask,
    mean: NDArray[np.float64],
    strides: Indices,
    task: tuple[int, Turns],
    buffer: NDArray | None = None,
    keep: bool = False,
) -> tuple[NDArray[np.float32], list[tuple[NDArray, int, Contrasts]]]:
    """The lower triangle of the summed products; and each block's sum, size and contrasts.

    They replace what is in the `buffer`, or with `keep` add to it.
    """
    offset, stretch = task
    size, blocks = len(folded), []
    products = np.zeros((size, size), np.float32) if buffer is None else buffer
    space = np.empty((min(len(stretch), FRAMES_AT_ONCE), size), np.float32)
    for number, rows in enumerate(paging.row_blocks(stretch, FRAMES_AT_ONCE)):
        block = stretch[rows]
        deviations = _deviations(block, folded, mean, space[: len(block)])
        lapack.add_products(products, deviations, keep=keep or number > 0)
        start = offset + number * FRAMES_AT_ONCE
        contrasts = Contrasts.of(deviations, np.ones(len(block)), strides, start)
        blocks.append((deviations[0].copy(), len(block), contrasts))
    return products, blocks


def _centered(products: Matrix, total: NDArray[np.float64], frames: int) -> Matrix:
    """A dihedral that stands still in these frames keeps the variance of its rounding."""
    _by_rows(_center_lower, products, total, frames)
    np.fill_diagonal(products, np.fmax(products.diagonal(), RADIANS_PER_STEP**2 / 12))
    return mirror_lower(products)


def _by_rows(kernel: Callable[..., None], matrix: NDArray, *arguments: Any) -> None:
    parallel.each(partial(kernel, matrix, *arguments), range(0, len(matrix), _ROWS_AT_ONCE))


@vector_kernel
def _add_lower(total: NDArray, addend: NDArray, start: int) -> None:
    for row in range(start, min(len(total), start + _ROWS_AT_ONCE)):
        for column in range(row + 1):
            total[row, column] += addend[row, column]


@vector_kernel
def _center_lower(products: NDArray, total: NDArray, frames: int, start: int) -> None:
    for row in range(start, min(len(products), start + _ROWS_AT_ONCE)):
        for column in range(row + 1):
            centered = products[row, column] - total[row] * total[column] / frames
            products[row, column] = centered / max(1, frames - 1)
