"""Where the parts of a restarted run overlap. As in `gmx trjcat`, the later part wins."""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from torsiograph.io.sources import FrameSource
from torsiograph.messages import counted, listed
from torsiograph.numerics.geometry.boxes import minimum_image
from torsiograph.numerics.turns import Turns

# In Å. A restart through a GRO file rounds the positions, and then constrains them again.
_SAME_PLACE = 0.05
# A repeated frame is sought among a part's last frames, by their first atoms.
_SEARCHED_FRAMES, _SEARCHED_SYSTEM_ATOMS, _PROBED_ATOMS = 1000, 1 << 23, 16


def joined_angles(runs: Sequence[Turns], names: Sequence[str]) -> tuple[list[Turns], list[str]]:
    """The same for angles. They have no clock, so only frames that repeat are found."""
    dropped = [*(_repeated_rows(*pair) for pair in pairwise(runs)), 0]
    parts = [run[: len(run) - count] for run, count in zip(runs, dropped, strict=True)]
    return parts, _overlap_notes(names, dropped)


def as_runs(
    sources: Sequence[FrameSource], join: bool
) -> tuple[list[list[FrameSource]], list[str]]:
    """The parts of each run, and notes. Unasked, only a file that continues another is joined."""
    groups = [[sources[0]]]
    for part, following in pairwise(sources):
        if not (join or _continues(part, following)):
            groups.append([])
        groups[-1].append(following)
    runs, notes = [], []
    for group in groups:
        parts, own = _joined(group) if group[1:] else (group, [])
        runs.append(parts)
        notes += own
    if join or len(groups) == len(sources):
        return runs, notes
    first, second, *_ = next(group for group in groups if group[1:])
    return runs, [
        f"{second.name} begins with the last frame of {first.name}, so they are parts of one run "
        f"and not replicates. Joined such parts, which leaves {counted(len(runs), 'run')}."
    ]


def _joined(sources: Sequence[FrameSource]) -> tuple[list[FrameSource], list[str]]:
    """The parts, each ending where the next begins, and notes."""
    parts = [copy(source) for source in sources]
    for part, following in pairwise(parts):
        part.frame_count = _restart(part, following)
    dropped = [
        whole.frame_count - part.frame_count for whole, part in zip(sources, parts, strict=True)
    ]
    return parts, _overlap_notes([part.name for part in parts], dropped) + _order_notes(sources)


def _continues(part: FrameSource, following: FrameSource) -> bool:
    last = part.frame_count - 1
    return last > 0 and _begins_at(part, np.array([last]), following) is not None


def _restart(part: FrameSource, following: FrameSource) -> int:
    """How many frames of `part` come before `following`. Never 0: a file may be given twice."""
    count = part.frame_count
    reach = min(_SEARCHED_FRAMES, 1 + _SEARCHED_SYSTEM_ATOMS // part.atom_count)
    repeated = _begins_at(part, np.arange(max(1, count - reach), count), following)
    if repeated is not None:
        return repeated
    times, begin = part.times(), following.times()[0]
    if not times[0] < begin <= times[-1]:
        return count
    # After a crash the two parts drift apart, and only the clock tells. A run that saves
    # checkpoints at intervals loses under half of itself; more may be a clock that was set anew.
    frame = bisect_left(times, begin)
    return frame if 2 * frame >= count or _begins_at(part, np.array([frame]), following) else count


def _begins_at(part: FrameSource, frames: NDArray[np.int64], following: FrameSource) -> int | None:
    """The one of `frames` that is closest to the first frame of `following`, if they are alike."""
    for atoms in min(_PROBED_ATOMS, part.atom_count), part.atom_count:
        if not len(frames):
            return None
        first, _ = following.read(np.zeros(1, np.int64), atoms)
        points, boxes = part.read(frames, atoms)
        with np.errstate(all="ignore"):
            gaps = np.abs(minimum_image(points - first, boxes)).max(axis=(1, 2))
        frames, gaps = frames[gaps < _SAME_PLACE], gaps[gaps < _SAME_PLACE]
    return int(frames[gaps == gaps.min()][-1]) if len(frames) else None


def _repeated_rows(run: Turns, following: Turns) -> int:
    tail = run[1:][-_SEARCHED_FRAMES:]
    counts = len(tail) - np.flatnonzero((tail == following[0]).all(axis=1))[::-1]
    return next((int(n) for n in counts if np.array_equal(tail[-n:], following[:n])), 0)


def _overlap_notes(names: Sequence[str], dropped: Sequence[int]) -> list[str]:
    ends = [f"{count:,} of {name}" for name, count in zip(names, dropped, strict=True) if count]
    if not ends:
        return []
    return [
        f"The parts overlap by {counted(sum(dropped), 'frame')}, counted once. Left out at "
        f"their ends: {listed(ends, 3)}."
    ]


def _order_notes(sources: Sequence[FrameSource]) -> list[str]:
    """A shell sorts part10 before part2."""
    for part, following in pairwise(sources):
        times = following.times()
        if times[0] < times[-1] <= part.times()[0]:
            return [
                f"By their times, {following.name} comes before {part.name}, but they were joined "
                "as given. Check the order of the parts."
            ]
    return []
