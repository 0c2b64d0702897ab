"""Mutual information between points in space, from their nearest neighbours in the frames.

For one frame at a time, each point's distances to all other frames are sorted into narrow shells,
once. Every pair then walks outwards through the shells of one of its points, and counts by them.

Reference: A. Kraskov, H. Stögbauer and P. Grassberger, Phys. Rev. E 69, 066138 (2004), equation 9.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.compiled import kernel, vector_kernel
from torsiograph.numerics.turns import time_blocks
from torsiograph.runtime import parallel, progress

NEIGHBOURS = 7
# In standard deviations. The last shell takes all that lies beyond.
_OUTERMOST = 4.0
# About a second of work.
_PAIRS_IN_A_TASK = 1 << 21


def neighbour_information(run: NDArray[np.float32]) -> Matrix:
    """Points × points, in nats, from frames × 3 × points. Each coordinate is standardized."""
    frames, _, size = run.shape
    spread = np.maximum(run.std(axis=0, dtype=np.float64), 1e-9)
    standard = (run - run.mean(axis=0, dtype=np.float64)) / spread
    points = np.ascontiguousarray(standard.T, np.float32)
    work = frames * size * (size // 2 + frames // 200)
    blocks = time_blocks(frames, min(frames, max(16, work // _PAIRS_IN_A_TASK)))
    sums = np.zeros((size, size))
    for part in progress.track(
        parallel.anywhere(_summed_digammas, blocks, points), "Nearest neighbours", len(blocks)
    ):
        sums += part
    return digamma(NEIGHBOURS) - 1 / NEIGHBOURS + digamma(frames) - (sums + sums.T) / frames


def _summed_digammas(points: NDArray[np.float32], rows: slice) -> Matrix:
    size, _, frames = points.shape
    shells = max(16, frames // 4)
    distances, ranked = np.empty((2, size, frames), np.float32)
    order, ends = np.empty((size, frames), np.uint32), np.empty((size, shells + 1), np.uint32)
    sums, digammas = np.zeros((size, size)), digamma(np.arange(frames + 1))
    for frame in range(rows.start, rows.stop):
        _sort_into_shells(points, frame, distances, ranked, order, ends)
        _add_pairs(distances, ranked, order, ends, digammas, sums)
    return sums


@kernel
def _shell(distance: np.float32, shells: int) -> np.uint32:
    return np.uint32(min(np.float32(shells - 1), distance * np.float32(shells / _OUTERMOST)))


@vector_kernel
def _sort_into_shells(
    points: NDArray, frame: int, distances: NDArray, ranked: NDArray, order: NDArray, ends: NDArray
) -> None:
    """By the maximum norm. Shell s of a point lies between `ends[s]` and `ends[s + 1]`."""
    frames, shells = points.shape[2], ends.shape[1] - 1
    shell = np.empty(frames, np.uint32)
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        own, filled = distances[point], ends[point, 1:]
        x0, y0, z0 = x[frame], y[frame], z[frame]
        for other in range(frames):
            own[other] = max(abs(x[other] - x0), abs(y[other] - y0), abs(z[other] - z0))
        own[frame] = np.inf
        for other in range(frames):
            shell[other] = _shell(own[other], shells)
        ends[point] = 0
        for other in range(frames):
            filled[shell[other]] += 1
        start = 0
        for number in range(shells):
            start, filled[number] = start + filled[number], start
        for other in range(frames):
            place = filled[shell[other]]
            filled[shell[other]] += 1
            ranked[point, place], order[point, place] = own[other], other


@kernel
def _add_pairs(
    distances: NDArray,
    ranked: NDArray,
    order: NDArray,
    ends: NDArray,
    digammas: NDArray,
    sums: NDArray,
) -> None:
    size, frames = distances.shape
    shells = ends.shape[1] - 1
    joint, places = np.empty(NEIGHBOURS, np.float32), np.zeros(NEIGHBOURS, np.uint32)
    remoteness = ranked[:, int(np.sqrt(NEIGHBOURS * frames)) - 1].copy()
    for first in range(size):
        for second in range(first):
            # The walk is shorter through the emptier neighbourhood.
            a, b = (first, second) if remoteness[first] > remoteness[second] else (second, first)
            joint[:] = np.inf
            furthest, place, stop = np.float32(np.inf), np.uint32(0), np.uint32(frames)
            while place < stop:
                distance = max(ranked[a, place], distances[b, order[a, place]])
                if distance < furthest:
                    slot = NEIGHBOURS - 1
                    while slot and joint[slot - 1] > distance:
                        joint[slot], places[slot] = joint[slot - 1], places[slot - 1]
                        slot -= 1
                    joint[slot], places[slot] = distance, place
                    furthest = joint[NEIGHBOURS - 1]
                    stop = ends[a, _shell(furthest, shells) + 1]
                place += np.uint32(1)
            reach_a = reach_b = np.float32(0)
            for place in places:
                reach_a = max(reach_a, ranked[a, place])
                reach_b = max(reach_b, distances[b, order[a, place]])
            for point, reach in (a, reach_a), (b, reach_b):
                shell = _shell(reach, shells)
                count = np.int64(ends[point, shell])
                for rank in range(ends[point, shell], ends[point, shell + 1]):
                    count += ranked[point, rank] <= reach
                sums[first, second] += digammas[count]
