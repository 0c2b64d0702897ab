"""Frames that were given twice: copies, fitted or thinned copies, snapshots, and restarts.

Counted twice, they would pass for agreement between replicates, and shrink every error.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.rows import RowChoice
from torsiograph.messages import counted, listed
from torsiograph.numerics.arrays import Indices, Mask, even_places
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.turns import Turns, frozen
from torsiograph.runtime import paging

_PROBES = 32
# Frames are the same if they differ by under this share of the usual step between frames.
_SAME = 1 / 3
# Two runs may start from one structure, and few angles may meet by chance, but not for this long.
_SHORTEST_OVERLAP, _FEWEST_ANGLES = 8, 64
_FRAMES_CHECKED = 64
_FRAMES_AT_ONCE = 512
# A piece is sought all along so many on either side of it, and at the start of every other.
_NEIGHBOURS = 128


def distinct_frames(
    runs: Sequence[Turns],
    times: Sequence[NDArray],
    breaks: Sequence[Sequence[int]],
    names: Sequence[str],
) -> RowChoice:
    """The rows that count, with a note if any do not."""
    rows = distinct_rows(runs, times, breaks)
    lost = [
        f"{'all' if not len(own) else f'{len(run) - len(own):,}'} of {name}"
        for own, run, name in zip(rows, runs, names, strict=True)
        if len(own) < len(run)
    ]
    repeated = counted(sum(map(len, runs)) - sum(map(len, rows)), "frame")
    note = f"Left out {repeated} that repeat others, as in a copy or a restart: {listed(lost, 4)}."
    return RowChoice(rows, [note] if lost else [])


def distinct_rows(
    runs: Sequence[Turns], times: Sequence[NDArray], breaks: Sequence[Sequence[int]]
) -> list[Indices]:
    """For each run, the rows that count. `breaks` are the rows at which its files begin."""
    pieces, owners = [], []
    probed = list(map(_probes, runs))
    kept = [~_abandoned(clock) for clock in times]
    for number, run in enumerate(probed):
        resets = _resets(times[number])
        for start, stop in pairwise([*np.union1d([0, *breaks[number]], resets).tolist(), len(run)]):
            pieces.append(run[start:stop])
            owners.append(kept[number][start:stop])
    if len(pieces) > 1:
        _drop_overlaps(pieces, owners)
    return [
        np.flatnonzero(mask)[~_repeats_exactly(run[mask])]
        for run, mask in zip(probed, kept, strict=True)
    ]


def fingerprints(runs: Sequence[Turns]) -> NDArray[np.int64]:
    """The `frame_hashes` of the different frames."""
    return np.unique(np.concatenate([frame_hashes(run) for run in runs]))


def frame_hashes(run: Turns) -> NDArray[np.int64]:
    """A number for each frame, the same wherever its angles are exactly the same."""
    return np.concatenate([_hashes(frozen(run[rows])) for rows in paging.row_blocks(run)])


def _probes(run: Turns) -> Turns:
    return paging.take_columns_of(run, even_places(run.shape[1], _PROBES))


def _resets(times: NDArray) -> Indices:
    """The rows at which the clock goes back. One that jumps about is of frames in no order."""
    resets = np.flatnonzero(np.diff(times) < 0) + 1
    return resets if len(resets) * _SHORTEST_OVERLAP < len(times) else resets[:0]


def _abandoned(times: NDArray) -> Mask:
    """The frames after a checkpoint from which the run was started again."""
    dropped, start = np.zeros(len(times), bool), 0
    for reset in _resets(times).tolist():
        again = start + np.searchsorted(times[start:reset], times[reset])
        if reset - start >= _SHORTEST_OVERLAP and 2 * (again - start) >= reset - start:
            dropped[again:reset] = True
        start = reset
    return dropped


def _repeats_exactly(probes: Turns) -> Mask:
    """The stretches of a run that it has had before."""
    _, first, place = np.unique(_hashes(frozen(probes)), return_index=True, return_inverse=True)
    earlier = first[place]
    repeated = earlier < np.arange(len(probes))
    stretch = np.cumsum(np.diff(np.where(repeated, earlier, -2), prepend=-2) != 1)
    return repeated & (np.bincount(stretch)[stretch] >= _SHORTEST_OVERLAP)


def _drop_overlaps(pieces: list[Turns], kept: list[Mask]) -> None:
    """Where one piece begins inside another and follows it, it loses the shared frames."""
    firsts = np.array([piece[0] for piece in pieces])
    # Of two that begin together, the longer stays, or else the earlier.
    for host in sorted(range(len(pieces)), key=lambda number: -len(pieces[number])):
        if len(piece := pieces[host]) < 2:
            continue
        step = max(1, len(piece) // _FRAMES_CHECKED)
        limit = _SAME * np.median(_distances(piece[:-1:step], piece[1::step]))
        gaps, places = _distances(firsts, piece[0]), np.zeros(len(pieces), np.intp)
        near = slice(max(0, host - _NEIGHBOURS), host + _NEIGHBOURS + 1)
        gaps[near], places[near] = _nearest(firsts[near], piece)
        for guest in np.flatnonzero(gaps < limit).tolist():
            if guest != host:
                shared = places[guest] + _shared(pieces[guest], piece[places[guest] :], limit)
                kept[guest][: len(shared)] &= ~kept[host][shared]


def _shared(guest: Turns, host: Turns, limit: float) -> Indices:
    """The rows of `host` that `guest` begins with, at an even stride from the first on."""
    if min(len(guest), len(host)) < 2:
        return np.arange(0)
    stride = 1 + _nearest(guest[1:2], host[1:])[1][0]
    count = min(len(guest), len(host[::stride]))
    rows = even_places(count, _FRAMES_CHECKED)
    enough = count >= min(len(guest), _SHORTEST_OVERLAP) and guest[:count].size >= _FEWEST_ANGLES
    follows = np.quantile(_distances(guest[rows], host[rows * stride]), 0.9) < limit
    return stride * np.arange(count if enough and follows else 0)


def _distances(a: Turns, b: Turns) -> NDArray[np.int64]:
    return np.abs(a - b).view(np.uint16).sum(axis=1, dtype=np.int64)


def _nearest(wanted: Turns, frames: Turns) -> tuple[NDArray[np.int64], Indices]:
    """For each wanted frame, its distance from the nearest of `frames`, and that one's row."""
    gaps, places = np.full(len(wanted), np.iinfo(np.int64).max), np.zeros(len(wanted), np.intp)
    _search(frozen(wanted), frozen(frames), gaps, places)
    return gaps, places


@kernel
def _search(wanted: Turns, frames: Turns, gaps: NDArray, places: Indices) -> None:
    """Takes the frames in blocks, turned so that the innermost loop runs on vector instructions."""
    for start in range(0, len(frames), _FRAMES_AT_ONCE):
        block = frames[start : start + _FRAMES_AT_ONCE].T.copy()
        sums = np.empty(block.shape[1], np.int32)
        for each in range(len(wanted)):
            sums[:] = 0
            for probe in range(len(block)):
                angles, own = block[probe], wanted[each, probe]
                for row in range(len(sums)):
                    sums[row] += np.uint16(abs(np.int16(angles[row] - own)))
            if sums.min() < gaps[each]:
                gaps[each], places[each] = sums.min(), start + sums.argmin()


@kernel
def _hashes(probes: Turns) -> NDArray[np.int64]:
    hashes, powers = np.zeros(len(probes), np.int64), np.ones(probes.shape[1], np.int64)
    for column in range(1, len(powers)):
        powers[column] = powers[column - 1] * 1_000_003
    for row in range(len(probes)):
        total = 0
        for column in range(len(powers)):
            total += probes[row, column] * powers[column]
        hashes[row] = total
    return hashes
