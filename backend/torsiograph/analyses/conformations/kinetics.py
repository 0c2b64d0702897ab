"""Which runs visit each conformation, how often they cross, and how sure the populations are."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.assignment import Assignment
from torsiograph.analyses.conformations.thinning import groups_at, spread_over
from torsiograph.model.series import Series
from torsiograph.numerics.statistics.blocking import statistical_inefficiency
from torsiograph.numerics.turns import time_blocks

_FRAMES_AT_ONCE = 1 << 16
# Two halves alone would give an error that is mostly noise.
_FEWEST_BLOCKS = 4
_FEWEST_TO_DOUBT_ORDER = 5
_STEPS_SAMPLED = 1000


@dataclass(frozen=True, eq=False)
class Traffic:
    """`frames` and `core_frames` are runs × conformations; `transitions` are from × to.

    A transition goes from one core to another, so that a frame that grazes the border makes none.
    `crossing` marks the runs that have one.
    """

    frames: NDArray[np.int64]
    core_frames: NDArray[np.int64]
    transitions: NDArray[np.int64]
    crossing: NDArray[np.bool_]

    @classmethod
    def of(cls, assignment: Assignment, lengths: list[int]) -> "Traffic":
        size = len(assignment)
        frames = np.zeros((len(lengths), size), np.int64)
        core_frames = np.zeros_like(frames)
        steps = np.zeros(size * size, np.int64)
        for run, (start, stop) in enumerate(pairwise(np.cumsum([0, *lengths]).tolist())):
            labels = assignment.labels[start:stop]
            in_core = assignment.in_core[start:stop]
            last = np.empty(0, np.intp)
            for block in time_blocks(len(labels), 1 + len(labels) // _FRAMES_AT_ONCE):
                cores = labels[block][in_core[block]]
                frames[run] += np.bincount(labels[block], minlength=size)
                core_frames[run] += np.bincount(cores, minlength=size)
                path = np.concatenate([last, cores])
                steps += np.bincount(path[:-1] * size + path[1:], minlength=size * size)
                last = path[-1:]
        transitions = steps.reshape(size, size)
        np.fill_diagonal(transitions, 0)
        return cls(frames, core_frames, transitions, np.count_nonzero(core_frames, axis=1) > 1)

    @property
    def shows_order(self) -> bool:
        """False if the runs switch at least half as often as they would in a random order."""
        lengths = self.core_frames.sum(axis=1)
        if lengths.max() < 2:
            return False
        shuffled = (lengths - np.square(self.core_frames).sum(axis=1) / lengths.clip(1)).sum()
        return bool(self.transitions.sum() < max(_FEWEST_TO_DOUBT_ORDER, shuffled / 2))

    @property
    def dead_end(self) -> tuple[int, int] | None:
        """Two conformations such that no chain of transitions leads from the first to the other."""
        size = len(self.transitions)
        linked = (self.transitions > 0) | np.eye(size, dtype=bool)
        unreached = np.argwhere(~np.linalg.matrix_power(linked, size))
        return (int(unreached[0, 0]), int(unreached[0, 1])) if len(unreached) else None


def population_errors(assignment: Assignment, series: Series) -> NDArray[np.float64]:
    """Standard errors by block averaging. A run that never crosses is worth one frame at most."""
    places = spread_over(series.frames, _FRAMES_AT_ONCE)
    members = assignment.labels[places, None] == np.arange(len(assignment))
    slowness = statistical_inefficiency(
        members.astype(np.float32), groups_at(series, places), _FEWEST_BLOCKS
    )
    populations = assignment.populations
    return np.sqrt(populations * (1 - populations) * slowness / len(places))


def even_timestep(angles: Angles) -> float:
    """The time between frames in ps; NaN unless it is believed, and nearly all frames share it."""
    if angles.meta.nanoseconds is None:
        return np.nan
    times = angles.times
    rows = [spread_over(len(clock) - 1, 1 + _STEPS_SAMPLED // len(times)) for clock in times]
    steps = np.concatenate([each[at + 1] - each[at] for each, at in zip(times, rows, strict=True)])
    usual = float(np.median(steps)) if len(steps) else np.nan
    is_even = usual > 0 and np.isclose(steps, usual, rtol=0.05).mean() >= 0.95
    return usual if is_even else np.nan
