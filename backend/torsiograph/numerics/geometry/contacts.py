"""Which groups of atoms touch, in up to 64 frames at a time.

Every inner loop runs over the frames, so that it fills the processor's vector registers.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import vector_kernel

FRAMES_AT_ONCE = 64
_Y, _Z = FRAMES_AT_ONCE, 2 * FRAMES_AT_ONCE


def touching(
    frames: NDArray[np.float32], atoms: Indices, starts: Indices, reach: float
) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """The pairs of groups that have two atoms closer than `reach` in any frame, and in which.

    Group g is `atoms[starts[g]:starts[g + 1]]`. A pair a < b is the key a << 32 | b, and its frames
    are the bits of a word, the first frame lowest.
    """
    points = _by_atom(frames, atoms)
    keys, words = _touching(points, starts, *_spheres(points, starts), np.float32(reach))
    return keys, words & np.uint64((1 << len(frames)) - 1)


@vector_kernel
def _by_atom(frames: NDArray, atoms: Indices) -> NDArray:
    """For each atom a row: x in every frame, then y, then z. The last frame fills what is left."""
    points = np.empty((len(atoms), 3 * FRAMES_AT_ONCE), np.float32)
    for start in range(0, len(atoms), 16):
        for frame in range(FRAMES_AT_ONCE):
            source = np.uintp(min(frame, len(frames) - 1))
            for place in range(np.uintp(start), np.uintp(min(start + 16, len(atoms)))):
                atom = np.uintp(atoms[place])
                points[place, frame] = frames[source, atom, 0]
                points[place, frame + _Y] = frames[source, atom, 1]
                points[place, frame + _Z] = frames[source, atom, 2]
    return points


@vector_kernel
def _spheres(points: NDArray, starts: Indices) -> tuple[NDArray, NDArray]:
    """In each frame, each group's centre and the distance to its furthest atom."""
    centres = np.zeros((len(starts) - 1, 3 * FRAMES_AT_ONCE), np.float32)
    radii = np.zeros((len(centres), FRAMES_AT_ONCE), np.float32)
    for group in range(len(centres)):
        members = range(starts[group], starts[group + 1])
        share = np.float32(1 / max(1, len(members)))
        for atom in members:
            for place in range(3 * FRAMES_AT_ONCE):
                centres[group, place] += share * points[atom, place]
        for atom in members:
            for frame in range(FRAMES_AT_ONCE):
                square = _square(points, atom, centres, group, frame)
                radii[group, frame] = max(radii[group, frame], square)
    return centres, np.sqrt(radii)


@vector_kernel
def _touching(
    points: NDArray, starts: Indices, centres: NDArray, radii: NDArray, reach: np.float32
) -> tuple[NDArray, NDArray]:
    nearest = np.empty(FRAMES_AT_ONCE, np.float32)
    keys, words = [0] * 0, [np.uint64(0)] * 0
    for a in range(len(centres)):
        for b in range(a + 1, len(centres)):
            close = False
            for frame in range(FRAMES_AT_ONCE):
                apart = radii[a, frame] + radii[b, frame] + reach
                close |= _square(centres, a, centres, b, frame) <= apart * apart
            if not close:
                continue
            nearest[:] = np.inf
            for atom in range(starts[a], starts[a + 1]):
                # Only frames that have no contact yet can need this atom.
                close = False
                for frame in range(FRAMES_AT_ONCE):
                    apart = radii[b, frame] + reach
                    within = _square(points, atom, centres, b, frame) <= apart * apart
                    close |= within & (nearest[frame] >= reach * reach)
                for other in range(starts[b], starts[b + 1] if close else 0):
                    for frame in range(FRAMES_AT_ONCE):
                        square = _square(points, atom, points, other, frame)
                        nearest[frame] = square if square < nearest[frame] else nearest[frame]
            word = np.uint64(0)
            for frame in range(FRAMES_AT_ONCE):
                word |= np.uint64(nearest[frame] < reach * reach) << np.uint64(frame)
            if word:
                keys.append(a << 32 | b)
                words.append(word)
    return np.array(keys), np.array(words)


@vector_kernel
def _square(these: NDArray, this: int, those: NDArray, that: int, frame: int) -> np.float32:
    x = these[this, frame] - those[that, frame]
    y = these[this, frame + _Y] - those[that, frame + _Y]
    z = these[this, frame + _Z] - those[that, frame + _Z]
    return x * x + y * y + z * z
