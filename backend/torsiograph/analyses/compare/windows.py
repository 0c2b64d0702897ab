"""Stretches of equal duration and spacing.

Nearly every estimate depends on how long a run is, so only such stretches compare fairly.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.errors import TooFewFramesError
from torsiograph.messages import Message, counted, option
from torsiograph.model.series import MOST_REPLICATES, concatenated, replicate_groups
from torsiograph.numerics.statistics.moderated_t import Replicates
from torsiograph.numerics.turns import Turns, time_blocks
from torsiograph.runtime import paging

TIME_BLOCKS = 8
MOST_WINDOWS = 8


class Windowing(msgspec.Struct, frozen=True):
    """A window has `frames` frames, `step` rows apart, from `runs` successive runs."""

    frames: int
    step: int
    runs: int

    def cut(self, runs: Sequence[Turns]) -> list[list[Turns]]:
        """For each replicate, its windows."""
        units = [
            concatenated([run[:: self.step] for run in runs[some]])
            for some in _units(len(runs), self.runs)
        ]
        replicates = []
        for group in replicate_groups(list(map(len, units))):
            windows = [window for unit in units[group] for window in self._cover(unit)]
            replicates.append(windows[:: -(-len(windows) // MOST_WINDOWS)])
        return replicates

    def _cover(self, unit: Turns) -> list[Turns]:
        # A little left over is not worth another window.
        count = min(MOST_WINDOWS, math.ceil(len(unit) / self.frames - 0.2))
        starts = np.linspace(0, len(unit) - self.frames, count).astype(int)
        return [unit[start : start + self.frames] for start in starts]


def measured(
    windows: Sequence[Sequence[NDArray]],
    measure: Callable[[NDArray], NDArray],
    blocks: int,
    apply: Callable[..., Iterable[NDArray]] = map,
) -> Replicates:
    """Each replicate's mean over its `windows`. So many `blocks` of the first give the variance."""
    values = [np.mean(list(apply(measure, own)), axis=0) for own in windows]
    in_blocks = [list(apply(measure, np.array_split(own[0], blocks))) for own in windows]
    return Replicates.of_blocks(np.array(values), np.array(in_blocks))


def shared_windows(
    states: Sequence[Angles], names: Sequence[str]
) -> tuple[list[Windowing], list[str]]:
    """Each state's windows, and notes. Many short runs are pooled, by as many in every state."""
    steps, notes = _steps(states, names)
    together = max(1, min(len(state.replicates) for state in states) // MOST_REPLICATES)
    lengths = [
        sum(-(-length // step) for length in state.meta.replicates[some])
        for state, step in zip(states, steps, strict=True)
        for some in _units(len(state.replicates), together)
    ]
    if min(lengths) < TIME_BLOCKS:
        raise TooFewFramesError(
            "At one spacing in time, a run of these states has only "
            f"{counted(min(lengths), 'frame')}, and a comparison needs {TIME_BLOCKS}. Give runs of "
            "like duration or, if a clock is wrong, read that state with ",
            option("timestep"),
            ".",
        )
    if max(lengths) > 1.01 * min(lengths):
        notes.append(
            f"The runs have {min(lengths):,} to {max(lengths):,} frames. As length alone changes "
            f"a network, each was analysed in windows of {min(lengths):,} frames."
        )
    return [Windowing(min(lengths), step, together) for step in steps], notes


def _units(runs: int, together: int) -> list[slice]:
    return time_blocks(runs, runs // together)


def _steps(states: Sequence[Angles], names: Sequence[str]) -> tuple[list[int], list[str]]:
    """How far to thin each state, so that all have the coarsest one's time between frames."""
    spacings = [state.timestep for state in states]
    if not np.isfinite(spacings).all():
        spacings = [state.settings.get("stride", 1) for state in states]
    coarsest, steps = int(np.argmax(spacings)), []
    notes: list[str] = []
    for state, spacing, name in zip(states, spacings, names, strict=True):
        step = round(spacings[coarsest] / spacing)
        if step > 1 and not _clocks_are_borne_out(state, step, states[coarsest]):
            notes.append(
                Message(
                    f"By their clocks the frames of {names[coarsest]} lie {step:,} times as far "
                    f"apart as those of {name}, but their angles move alike, so the clocks were "
                    "ignored. To set one right, give ",
                    option("timestep"),
                    ".",
                )
            )
            step = 1
        elif step > 1:
            notes.append(
                f"Used 1 frame in {step:,} of {name}, so that its frames lie as far apart as "
                f"those of {names[coarsest]}."
            )
        steps.append(step)
    return steps, notes


def _clocks_are_borne_out(fine: Angles, step: int, coarse: Angles) -> bool:
    """Unless the finer state, as it is, moves between frames much more like the coarser one."""
    wanted, as_it_is = _movement(coarse, 1), _movement(fine, 1)
    if min(fine.meta.replicates) < step * TIME_BLOCKS:
        return as_it_is < 0.9 * wanted
    return 2 * abs(as_it_is - wanted) + 0.01 * wanted >= abs(_movement(fine, step) - wanted)


def _movement(angles: Angles, lag: int) -> float:
    """The mean distance that the median angle covers in so many frames."""
    runs, moves = angles.replicates, []
    for run in runs[:: 1 + len(runs) // 16]:
        stride = 1 + len(run) // 256
        steps = paging.fetch(run[lag::stride]) - paging.fetch(run[:-lag:stride])
        moves.append(np.abs(steps.astype(np.float32)))
    return float(np.median(np.concatenate(moves).mean(axis=0)))
