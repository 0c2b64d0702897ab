"""From weights or a mask to the rows that every analysis takes as ordinary frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.rows import RowChoice
from torsiograph.errors import TooFewFramesError
from torsiograph.features.sampling import HOPELESS
from torsiograph.messages import Message, counted, listed, option
from torsiograph.model.protein import Structure
from torsiograph.model.series import MOST_REPLICATES, rows_by_run
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.resampling import effective_size, systematic_sample

# Replicates count alike in a network, and the shortest sets the windows of a comparison.
_LEAST_OF_LONGEST = 1 / 4
# The mean weights of replicates may differ by this factor without a word.
_ALIKE = 2


@dataclass(frozen=True, eq=False)
class FrameWeights:
    """For each run, the natural logarithm of each row's weight; −∞ leaves a row out.

    They are on one scale if the runs are normalized `together`. `source` is what a sentence calls
    them, such as "conformation 2".
    """

    logs: Sequence[NDArray[np.float64]]
    source: str
    together: bool = True
    notes: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)

    def joined(self, lengths: Sequence[int]) -> "FrameWeights":
        """As one run, with so many rows of each."""
        parts = [run[:length] for run, length in zip(self.logs, lengths, strict=True)]
        return replace(self, logs=[np.concatenate(parts)])

    def sliced(self, frames: slice) -> "FrameWeights":
        return replace(self, logs=[run[frames] for run in self.logs])

    def only(self, choice: RowChoice) -> "FrameWeights":
        """With no weight at any other row."""
        logs = [np.full(len(run), -np.inf) for run in self.logs]
        for kept, run, rows in zip(logs, self.logs, choice.rows, strict=True):
            kept[rows] = run[rows]
        return replace(self, logs=logs, notes=[*choice.notes, *self.notes])


def resample(
    weights: FrameWeights,
    frame_numbers: Sequence[NDArray[np.int64]],
    names: Sequence[str],
    coverage: float,
) -> RowChoice:
    """As many rows as the weights are worth, in time order. A mask gives each of its rows once.

    The settings gain `coverage`: the share of the time that the rows span in which frames count.
    It is given for rows that were resampled before.
    """
    values = _normalized(weights)
    pooled = np.concatenate(values)
    worth = effective_size(pooled)
    _require_worth(worth, len(pooled), weights.source)
    drawn = systematic_sample(pooled, round(worth))
    lengths = list(map(len, values))
    rows = rows_by_run(drawn, lengths)
    choice = RowChoice(rows, groups=_groups(list(map(len, rows)), lengths))

    covered = sum(map(_frames_covered, values, frame_numbers))
    spanned = sum(np.ptp(numbers) for numbers in choice.frame_numbers(frame_numbers))
    is_mask = np.ptp(pooled[pooled > 0]) == 0
    notes = [*weights.notes, _account(weights.source, drawn, len(pooled), is_mask)]
    notes += _notes_on_runs(choice, values, names)
    if weights.together and not is_mask:
        notes += _notes_on_scales(choice, values, names)
    coverage *= covered / max(1, spanned)
    settings = {**weights.settings, "coverage": float(f"{coverage:.7g}")}
    return replace(choice, notes=notes, settings=settings)


def drawn_frames(
    structure: Structure | None, rows: Sequence[Indices]
) -> tuple[Structure | None, list[str]]:
    """Those of a result's whole frames that lie at these rows, each as often; and a note."""
    if structure is None:
        return None, []
    kept, replicate, row = [], [], []
    for number, run in enumerate(run for run, own in enumerate(rows) if len(own)):
        frames = np.flatnonzero(structure.replicate == run)
        places = np.flatnonzero(np.isin(rows[run], structure.row[frames]))
        # A lone frame would pass for a replicate in which nothing moves.
        if len(np.unique(rows[run][places])) > 1:
            kept += frames[np.searchsorted(structure.row[frames], rows[run][places])].tolist()
            replicate += [number] * len(places)
            row += places.tolist()
    if not kept:
        return None, [
            f"Too few of the {len(structure.row)} whole frames that the result keeps are left, so "
            "these angles have no coordinates. Read the trajectories themselves, with a mask."
        ]
    # The atoms that only the first frame has would lie beside another pose of the protein.
    atoms = np.arange(structure.frames.shape[1])
    drawn = Structure(
        structure.atoms.take(atoms),
        structure.residue[atoms],
        structure.frames[kept[0]],
        structure.frames[kept],
        np.array(replicate),
        np.array(row),
    )
    return drawn, [
        f"RMSF, secondary structure and hydrogen bonds rest on {len(set(kept))} of the "
        f"{len(structure.row)} whole frames that the result keeps."
    ]


def _normalized(weights: FrameWeights) -> list[NDArray[np.float64]]:
    """Runs that are normalized each alone count by their effective frames, as is most precise."""
    peaks = np.array([run.max() for run in weights.logs])
    if weights.together:
        peaks[:] = peaks.max()
    peaks[np.isinf(peaks)] = 0
    values = [np.exp(run - peak) for run, peak in zip(weights.logs, peaks, strict=True)]
    if not weights.together:
        for run in values:
            run *= effective_size(run) / (run.sum() or 1)
    return values


def _require_worth(worth: float, frames: int, source: str) -> None:
    """A run that is short by itself is left to each analysis to judge."""
    if not worth:
        raise TooFewFramesError(f"By {source}, every one of the {frames:,} frames is left out.")
    if worth < min(HOPELESS, frames / 2):
        raise TooFewFramesError(
            f"By {source}, the {frames:,} frames are worth only "
            f"{counted(round(worth), 'effective frame')}, and {HOPELESS} are the least that can "
            "show anything. Simulate for longer or, if a few frames at the start outweigh the "
            "rest, leave them out with ",
            option("start"),
            ".",
        )


def _frames_covered(weights: NDArray[np.float64], numbers: NDArray[np.int64]) -> float:
    steps = max(0, int(np.count_nonzero(weights)) - 1)
    return int(np.ptp(numbers)) * steps / max(1, len(weights) - 1)


def _groups(lengths: Sequence[int], given: Sequence[int]) -> list[list[int]]:
    """Runs that are left short join the next, or the last. Dropping them would bias populations."""
    least = max(_LEAST_OF_LONGEST * max(lengths), HOPELESS / 2)
    groups: list[list[int]] = []
    waiting: list[int] = []
    for run in np.flatnonzero(lengths).tolist():
        waiting.append(run)
        if sum(lengths[each] for each in waiting) >= min(least, given[run]):
            groups.append(waiting)
            waiting = []
    if not groups:
        return [waiting]
    groups[-1] += waiting
    return groups


def _account(source: str, drawn: Indices, frames: int, is_mask: bool) -> str:
    if is_mask:
        return f"By {source}, kept {len(drawn):,} of the {frames:,} frames, each once."
    return (
        f"By {source}, the {frames:,} frames are worth {len(drawn):,} of equal weight, so that "
        f"many were drawn in time order: {len(np.unique(drawn)):,} different ones. Tests allow "
        "for the repeats."
    )


def _notes_on_runs(
    choice: RowChoice, values: Sequence[NDArray[np.float64]], names: Sequence[str]
) -> list[str]:
    notes = []
    if empty := [name for name, rows in zip(names, choice.rows, strict=True) if not len(rows)]:
        notes.append(f"No frame is left of {listed(empty, 4)}.")
    if (runs := len(values) - len(empty)) > len(choice.replicates):
        notes.append(
            f"Some runs are left with too few frames to stand alone, so the {runs:,} were pooled "
            f"into {counted(len(choice.replicates), 'replicate')}."
        )
    return notes


def _notes_on_scales(
    choice: RowChoice, values: Sequence[NDArray[np.float64]], names: Sequence[str]
) -> list[str]:
    """More runs than `MOST_REPLICATES` are pooled by their frames, which respects their weight."""
    means = {
        name: run[run > 0].mean() for name, run in zip(names, values, strict=True) if run.any()
    }
    light, heavy = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
    if len(choice.replicates) > MOST_REPLICATES or means[heavy] <= _ALIKE * means[light]:
        return []
    return [
        Message(
            f"A frame of {heavy} weighs {means[heavy] / means[light]:.3g} times as much as one of "
            f"{light}, on average. If the runs make up one ensemble only together, as umbrella "
            "windows do, give ",
            option("join"),
            ". If each run's weights have a scale of their own, give ",
            option("normalize", "each"),
            ".",
        )
    ]
