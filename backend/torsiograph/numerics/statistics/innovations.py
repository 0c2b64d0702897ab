"""What a group of dihedrals does that its own past did not foretell.

A side chain stays in a well for many frames, so two of them look coupled by chance. Their hops and
jolts are nearly independent from frame to frame, and coincide only if they are coupled.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.compiled import vector_kernel
from torsiograph.numerics.statistics.circular import CIRCLE, FRAMES_AT_ONCE, distribution
from torsiograph.numerics.turns import RADIANS_PER_STEP, STEPS, Turns, frozen
from torsiograph.runtime import paging, parallel
from torsiograph.runtime.paging import Paged

# A run of fewer frames has no mean or past of its own to take out.
SHORTEST_RUN = 16
_RIDGE = 1e-4


@dataclass(frozen=True, eq=False)
class Waves:
    """Features of angles: each is sin(θ − phase) of a `node`, with θ doubled if `folded`."""

    node: Indices
    phase: NDArray[np.int16]
    folded: Mask

    @classmethod
    def of(cls, runs: Sequence[Turns], folded: Mask, hopping: Mask) -> "Waves":
        """First a sine for each node that keeps to its mean; then two for each `hopping` one."""
        step = 1 + sum(map(len, runs)) // FRAMES_AT_ONCE
        sample = np.concatenate([paging.fetch(run[::step]) for run in runs])
        mean = np.rint(np.angle(distribution(sample, folded).resultant) / RADIANS_PER_STEP)
        node = np.r_[np.flatnonzero(~hopping), np.repeat(np.flatnonzero(hopping), 2)]
        is_cosine = np.r_[False, node[1:] == node[:-1]]
        phase = mean[node].astype(np.int64) - is_cosine * (STEPS // 4)
        return cls(node, phase.astype(np.int16), folded[node])

    def __call__(self, turns: Turns) -> NDArray[np.float32]:
        values = np.empty((len(turns), len(self.node)), np.float32)
        _sines(frozen(turns), self.node, self.folded.astype(np.int16), self.phase, CIRCLE, values)
        return values


def innovations(runs: Sequence[Turns], waves: Waves, group: Indices) -> list[NDArray[np.float32]]:
    """For each run, frames × features: the residuals of a regression on the frame before.

    Each feature is centred within its run, and regressed on those of its own `group`. The first
    frame of a run has no past, and is left at zero.
    """
    order = np.argsort(group, kind="stable")
    starts = np.r_[np.unique(group[order], return_index=True)[1], len(group)]
    widest = int(np.diff(starts).max())
    found = [_centred(run, waves) for run in runs]

    def sums_of(task: tuple[NDArray, slice]) -> NDArray:
        sums = np.zeros((2, len(starts) - 1, widest, widest))
        _add_lagged(Paged(task[0])[max(0, task[1].start - 1) : task[1].stop], order, starts, sums)
        return sums

    tasks = ((run, rows) for run in found for rows in paging.row_blocks(run, 256))
    past, lagged = sum(parallel.on_threads(sums_of, tasks), np.zeros(1))
    slopes = np.linalg.solve(past + _RIDGE * sum(map(len, runs)) * np.eye(widest), lagged)

    def take_out_the_past(run: NDArray) -> None:
        before = None
        for rows in paging.row_blocks(run, 256):
            block = run[rows].copy()
            _residuals(
                block, block[0] if before is None else before, order, starts, slopes, run[rows]
            )
            before = block[-1]
        run[0] = 0

    parallel.each(take_out_the_past, found)
    return found


def summed(frames: NDArray[np.float32], span: int) -> NDArray[np.float32]:
    """Sums over `span` frames that overlap by half, scaled to the variance of one frame."""
    if span == 1:
        return frames
    half = span // 2
    halves = (
        frames[: len(frames) - len(frames) % half].reshape(-1, half, frames.shape[1]).sum(axis=1)
    )
    return (halves[1:] + halves[:-1]) / np.float32(np.sqrt(span))


def last_frames(rows: int, span: int) -> Indices:
    """Where each of so many rows of `summed` ends."""
    return np.arange(rows) * max(1, span // 2) + span - 1


def stretches(run: NDArray, frames: int) -> Iterator[NDArray]:
    """A run in equal stretches of so many frames at most."""
    count = -(-len(run) // frames)
    return (run[rows] for rows in paging.row_blocks(run, -(-len(run) // count)))


def scrambled(frames: NDArray, group: Indices, random: np.random.Generator) -> NDArray:
    """Each group of features turned in time by an offset of its own."""
    count = int(group.max()) + 1
    offsets = random.permutation(count) * len(frames) // count
    return _turned(frames, offsets[group])


def _centred(run: Turns, waves: Waves) -> NDArray[np.float32]:
    values, total = paging.zeros((len(run), len(waves.node)), np.float32), np.zeros(len(waves.node))
    for rows in paging.row_blocks(values, FRAMES_AT_ONCE):
        values[rows] = block = waves(Paged(run)[rows])
        total += block.sum(axis=0)
    for rows in paging.row_blocks(values):
        values[rows] -= (total / len(run)).astype(np.float32)
    return values


@vector_kernel
def _sines(
    turns: Turns, node: Indices, doublings: NDArray, phase: NDArray, circle: NDArray, out: NDArray
) -> None:
    for frame in range(len(turns)):
        for column in range(len(node)):
            angle = turns[frame, np.uintp(node[column])] << doublings[column]
            out[frame, column] = circle[np.uint16(angle - phase[column])].imag


@vector_kernel
def _add_lagged(frames: NDArray, order: Indices, starts: Indices, sums: NDArray) -> None:
    """For each group, the products of the past with itself, and with the present."""
    series = np.ascontiguousarray(frames.T)
    for group in range(len(starts) - 1):
        members = order[starts[group] : starts[group + 1]]
        for i, past in enumerate(members):
            for j, other in enumerate(members):
                same = lagged = np.float32(0)
                for frame in range(len(frames) - 1):
                    same += series[past, frame] * series[other, frame]
                    lagged += series[past, frame] * series[other, frame + 1]
                sums[0, group, i, j] += same
                sums[1, group, i, j] += lagged


@vector_kernel
def _residuals(
    frames: NDArray, before: NDArray, order: Indices, starts: Indices, slopes: NDArray, out: NDArray
) -> None:
    series, left = np.ascontiguousarray(frames.T), np.empty(len(frames), np.float32)
    for group in range(len(starts) - 1):
        members = order[starts[group] : starts[group + 1]]
        for j, present in enumerate(members):
            for frame in range(len(frames)):
                left[frame] = series[present, frame]
            for i, past in enumerate(members):
                slope = np.float32(slopes[group, i, j])
                left[0] -= slope * before[past]
                for frame in range(len(frames) - 1):
                    left[frame + 1] -= slope * series[past, frame]
            for frame in range(len(frames)):
                out[frame, present] = left[frame]


@vector_kernel
def _turned(frames: NDArray, offsets: Indices) -> NDArray:
    turned = np.empty(frames.shape, np.float32)
    for start in range(0, len(offsets), 16):
        for frame in range(len(frames)):
            for column in range(np.uintp(start), np.uintp(min(start + 16, len(offsets)))):
                source = frame + offsets[column]
                source -= len(frames) * (source >= len(frames))
                turned[frame, column] = frames[np.uintp(source), column]
    return turned
