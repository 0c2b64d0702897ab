"""Periodic boxes, as three row vectors in Å. A box of zeros means that there is none."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph.numerics.compiled import kernel

# Programs write a cell of 1 Å where there is none.
SHORTEST_REAL_EDGE = 5.0


def from_cell(lengths: ArrayLike, degrees: ArrayLike) -> NDArray[np.float32]:
    """Boxes from edge lengths and the angles α, β and γ, each of shape (..., 3)."""
    a, b, c = np.moveaxis(np.asarray(lengths, np.float64), -1, 0)
    cos_alpha, cos_beta, cos_gamma = np.moveaxis(np.cos(np.radians(degrees)), -1, 0)
    box = np.zeros((*a.shape, 3, 3), np.float32)
    with np.errstate(all="ignore"):
        sin_gamma = np.sqrt(1 - cos_gamma**2)
        lean = (cos_alpha - cos_beta * cos_gamma) / sin_gamma
        box[..., 0, 0] = a
        box[..., 1, 0], box[..., 1, 1] = b * cos_gamma, b * sin_gamma
        box[..., 2, 0], box[..., 2, 1] = c * cos_beta, c * lean
        box[..., 2, 2] = c * np.sqrt(1 - cos_beta**2 - lean**2)
    return box


def reciprocal(boxes: NDArray) -> NDArray[np.float32]:
    """Rows that turn a vector into fractions of the box's edges; zeros for a placeholder."""
    # With the frames last, NumPy's inner loops are long.
    edges = np.ascontiguousarray(boxes.reshape(-1, 3, 3).transpose(1, 2, 0))
    with np.errstate(all="ignore"):
        following, last = edges[[1, 2, 0]], edges[[2, 0, 1]]
        normals = following[:, [1, 2, 0]] * last[:, [2, 0, 1]]
        normals -= following[:, [2, 0, 1]] * last[:, [1, 2, 0]]
        rows = normals / (normals * edges).sum(axis=1, keepdims=True)
        real = (np.square(edges).sum(axis=1) >= SHORTEST_REAL_EDGE**2).all(axis=0)
    rows[:, :, ~(real & np.isfinite(rows).all(axis=(0, 1)))] = 0
    return rows.transpose(2, 0, 1).astype(np.float32, order="C").reshape(boxes.shape)


def minimum_image(vectors: NDArray, boxes: NDArray) -> NDArray:
    """The short image of each vector (..., n, 3). Exact for any that is short beside its box."""
    with np.errstate(all="ignore"):
        crossings = np.rint(vectors @ np.swapaxes(reciprocal(boxes), -1, -2))
        return vectors - crossings @ np.nan_to_num(boxes, posinf=0, neginf=0)


def image_distances(
    frames: NDArray, boxes: NDArray, first: NDArray[np.intp], second: NDArray[np.intp]
) -> NDArray:
    """Frames × pairs: the distances between the nearest images of pairs of atoms."""
    with np.errstate(all="ignore"):
        return np.linalg.norm(minimum_image(frames[:, first] - frames[:, second], boxes), axis=-1)


def make_whole(frames: NDArray[np.float32], boxes: NDArray, tree: NDArray[np.intp]) -> None:
    """For each (atom, anchor) in `tree`, in order, move the atom to its image by the anchor."""
    _gather(frames, np.nan_to_num(boxes.astype(np.float32)), reciprocal(boxes), tree)


@kernel
def _gather(frames: NDArray, boxes: NDArray, reciprocals: NDArray, tree: NDArray) -> None:
    for index in range(len(frames)):
        points, box, fractions = frames[index], boxes[index], reciprocals[index]
        for link in range(len(tree)):
            atom, anchor = tree[link, 0], tree[link, 1]
            x = points[atom, 0] - points[anchor, 0]
            y = points[atom, 1] - points[anchor, 1]
            z = points[atom, 2] - points[anchor, 2]
            for edge in range(3):
                share = x * fractions[edge, 0] + y * fractions[edge, 1] + z * fractions[edge, 2]
                if abs(share) > 0.5:
                    for axis in range(3):
                        points[atom, axis] -= np.rint(share) * box[edge, axis]
