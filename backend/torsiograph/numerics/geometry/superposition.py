"""Rigid fits of sets of points. SciPy fits one frame at a time.

Reference: B. K. P. Horn, J. Opt. Soc. Am. A 4, 629 (1987).
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.compiled import vector_kernel
from torsiograph.runtime import paging, parallel
from torsiograph.runtime.paging import Paged

_POINTS_AT_ONCE = 1 << 17
_MOST_SQUARINGS = 40
# A mean structure has settled once another fit moves no coordinate by this many Å.
_SETTLED, _MOST_ROUNDS = 1e-3, 30


def superposed(frames: NDArray, reference: NDArray) -> NDArray[np.float64]:
    """Each of `frames` (frames × points × 3) turned onto `reference`, both centred on zero."""
    frames = frames - frames.mean(axis=1, keepdims=True, dtype=np.float64)
    return frames @ _rotations(frames, reference)


def fitted_onto(points: NDArray, reference: NDArray, by: NDArray[np.intp]) -> NDArray[np.float64]:
    """All `points`, moved so that those at the indices `by` lie on the reference's."""
    centred = points - points[by].mean(axis=0, dtype=np.float64)
    return centred @ _rotations(centred[None, by], reference[by])[0] + reference[by].mean(axis=0)


def _rotations(centred: NDArray, reference: NDArray) -> NDArray[np.float64]:
    products = np.ascontiguousarray(centred.mT @ (reference - reference.mean(axis=0)), np.float64)
    _to_rotations(products)
    return products


def about_their_mean(frames: NDArray) -> NDArray[np.float64]:
    """The frames, fitted to their own mean structure."""
    return superposed(frames, superposed(frames, frames[0]).mean(axis=0))


def rmsd(first: NDArray, second: NDArray) -> float:
    """The root mean square distance between two sets of points, after the best fit."""
    offsets = superposed(first[None], second)[0] - (second - second.mean(axis=0))
    return float(np.sqrt(np.square(offsets).sum(axis=1).mean()))


def fitted_run(run: NDArray, reference: NDArray, by: NDArray[np.intp]) -> NDArray[np.float32]:
    """A long run (frames × 3 × points) fitted by some points to a `reference` (points × 3)."""
    fitted, share = paging.zeros(run.shape, np.float32), np.zeros(run.shape[2], np.float32)
    share[by] = 1 / len(by)
    target = np.ascontiguousarray((reference - reference[by].mean(axis=0)).T * share, np.float32)

    def fit(rows: slice) -> None:
        Paged(fitted)[rows] = _fitted(np.array(Paged(run)[rows]), target, share)

    parallel.each(fit, paging.row_blocks(run, 1 + _POINTS_AT_ONCE // run.shape[2]))
    return fitted


def settled_mean(frames: NDArray, by: NDArray[np.intp]) -> NDArray[np.float64]:
    """Points × 3: the structure that is the mean of `frames` when they are fitted to it."""
    mean = frames[0].T.astype(np.float64)
    for _ in range(_MOST_ROUNDS):
        before, mean = mean, fitted_run(frames, mean, by).mean(axis=0, dtype=np.float64).T
        if np.abs(mean - before).max() < _SETTLED:
            break
    return mean


@vector_kernel
def _fitted(frames: NDArray, target: NDArray, share: NDArray) -> NDArray:
    turn, fitted = np.empty((len(frames), 3, 3)), np.empty_like(frames)
    for number, frame in enumerate(frames):
        for axis in range(3):
            centre = np.float32(0)
            for point in range(len(share)):
                centre += frame[axis, point] * share[point]
            x = y = z = np.float32(0)
            for point in range(len(share)):
                frame[axis, point] -= centre
                x += frame[axis, point] * target[0, point]
                y += frame[axis, point] * target[1, point]
                z += frame[axis, point] * target[2, point]
            turn[number, axis, 0], turn[number, axis, 1], turn[number, axis, 2] = x, y, z
    _to_rotations(turn)
    for number, frame in enumerate(frames):
        for axis in range(3):
            x = np.float32(turn[number, 0, axis])
            y = np.float32(turn[number, 1, axis])
            z = np.float32(turn[number, 2, axis])
            for point in range(len(share)):
                fitted[number, axis, point] = (
                    frame[0, point] * x + frame[1, point] * y + frame[2, point] * z
                )
    return fitted


@vector_kernel
def _to_rotations(products: NDArray) -> None:
    """Replaces each 3 × 3 sum of products, points by reference, with the rotation of row vectors.

    Its quaternion is the leading eigenvector of Horn's matrix, so it is never a mirror image.
    """
    horn, square = np.empty((4, 4)), np.empty((4, 4))
    for s in products:
        trace, size = s[0, 0] + s[1, 1] + s[2, 2], 1e-100
        horn[0, 0] = trace
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            horn[0, i + 1] = horn[i + 1, 0] = s[j, k] - s[k, j]
            horn[j + 1, k + 1] = horn[k + 1, j + 1] = s[j, k] + s[k, j]
            horn[i + 1, i + 1] = 2 * s[i, i] - trace
            size += s[i, 0] ** 2 + s[i, 1] ** 2 + s[i, 2] ** 2
        # With no eigenvalue left below zero, squaring again and again leaves only the largest.
        for i in range(4):
            horn[i, i] += np.sqrt(3 * size)
        total = 4 * np.sqrt(3 * size)
        for _ in range(_MOST_SQUARINGS):
            scale, total = 1 / total**2, 0.0
            for i in range(4):
                for j in range(4):
                    entry = 0.0
                    for k in range(4):
                        entry += horn[i, k] * horn[k, j]
                    square[i, j] = entry * scale
                total += square[i, i]
            horn, square = square, horn
            if total > 1 - 1e-7:
                break
        best = 0
        for i in range(4):
            best = i if horn[i, i] > horn[best, best] else best
        q = horn[best]
        twice = 2 / (q[0] ** 2 + q[1] ** 2 + q[2] ** 2 + q[3] ** 2)
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            s[i, i] = 1 - twice * (q[j + 1] ** 2 + q[k + 1] ** 2)
            s[j, k] = twice * (q[j + 1] * q[k + 1] + q[0] * q[i + 1])
            s[k, j] = twice * (q[j + 1] * q[k + 1] - q[0] * q[i + 1])
