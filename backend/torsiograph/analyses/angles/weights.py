"""The weights that a user gives, as files or arrays, laid beside the frames that were read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.resampling import FrameWeights
from torsiograph.analyses.angles.weight_choices import Normalization
from torsiograph.errors import ArgumentError, InputError, require_choice
from torsiograph.features.measuring import Run
from torsiograph.io.opening import is_path
from torsiograph.io.patterns import expand_patterns
from torsiograph.io.sources import FrameSource
from torsiograph.io.weight_columns import WeightColumns
from torsiograph.io.weight_tables import WeightTable, as_column, read_weight_table
from torsiograph.io.weight_times import (
    WantedFrames,
    rows_by_time,
    rows_in_order,
)
from torsiograph.messages import counted, listed


@dataclass(frozen=True, eq=False)
class _Series:
    """One file or array. `formula` is empty for plain weights, and else has an exponential."""

    name: str
    logs: NDArray[np.float64]
    times: NDArray[np.float64] | None
    formula: str
    notes: list[str]

    def at(self, frames: WantedFrames) -> tuple[NDArray[np.float64], list[str]]:
        if self.times is None:
            return self.logs[rows_in_order(self.name, len(self.logs), frames)], self.notes
        rows, notes = rows_by_time(self.name, self.times, frames)
        return np.where(rows >= 0, self.logs[rows], -np.inf), self.notes + notes


class GivenWeights:
    """Read and checked on arrival, so that a bad file is refused before any frame is measured.

    A `timestep` overrules the clock of the frames.
    """

    def __init__(
        self,
        weights: Any,
        columns: WeightColumns | None = None,
        normalize: Normalization = "auto",
        timestep: float | None = None,
    ) -> None:
        require_choice("normalize", normalize, get_args(Normalization))
        inputs = _as_list(weights)
        self.files = [each for each in inputs if isinstance(each, Path)]
        self._columns = columns or WeightColumns()
        self._normalize = normalize
        self._timestep = timestep
        self._series = [self._read(each, number) for number, each in enumerate(inputs, 1)]

    def of_trajectories(
        self, runs: Sequence[Run], sources: Sequence[FrameSource], counts: Sequence[int]
    ) -> FrameWeights:
        """`counts` are the frames of the `sources` before any overlap was cut from their ends."""
        if len(runs) == len(self._series) == 1 < len(sources):
            total = sum(source.frame_count for source in sources)
            run = runs[0]
            return self.of_runs([WantedFrames(run.name, run.frame_numbers, run.times, total)])
        self._require_count(len(sources))
        # A slice may leave nothing of some parts of a joined run.
        places = {id(source): place for place, source in enumerate(sources)}
        wanted, series = [], []
        for number, run in enumerate(runs):
            parts = []
            for part in run.parts:
                source = part.source
                place = number if len(runs) == len(sources) else places[id(source)]
                times = Run((part,)).times
                parts.append(
                    WantedFrames(
                        source.name, part.frames, times, counts[place], skipped=source.skipped
                    )
                )
                series.append(self._series[place])
            wanted.append(parts)
        return self._aligned(wanted, series)

    def of_runs(self, runs: Sequence[WantedFrames]) -> FrameWeights:
        self._require_count(len(runs))
        return self._aligned([[run] for run in runs], self._series)

    def _require_count(self, count: int) -> None:
        if len(self._series) != count:
            raise ArgumentError(
                f"There are weights for {counted(len(self._series), 'run')}, but there "
                f"{'is 1 trajectory' if count == 1 else f'are {count:,} trajectories'}. Give a "
                "file or array of weights for each, in the same order."
            )

    def _aligned(
        self, runs: Sequence[Sequence[WantedFrames]], series: Sequence[_Series]
    ) -> FrameWeights:
        """Each run has the frames of one trajectory, or of several that are joined."""
        following = iter(series)
        found = [[next(following).at(self._timed(part)) for part in parts] for parts in runs]
        formulas = list(dict.fromkeys(each.formula for each in self._series if each.formula))
        # A bias has an arbitrary offset in each run, where plain weights may give a run its share.
        together = self._normalize == "together" or (self._normalize == "auto" and not formulas)
        names = [each.name for each in self._series]
        source = f"the weights in {listed(names, 3)}" if self.files else "the given weights"
        formula = " or ".join(formulas)
        return FrameWeights(
            [np.concatenate([logs for logs, _ in parts]) for parts in found],
            f"{source}, taken as {formula}" if formulas else source,
            together,
            list(dict.fromkeys(note for parts in found for _, notes in parts for note in notes)),
            {
                "weights": names,
                "weighting": formula or "as given",
                "normalize": "together" if together else "each",
                **({"weight_column": self._columns.named} if self._columns.named else {}),
            },
        )

    def _timed(self, frames: WantedFrames) -> WantedFrames:
        return replace(frames, timestep=self._timestep or frames.timestep)

    def _read(self, given: Any, number: int) -> _Series:
        if isinstance(given, Path):
            name = str(given)
            table = read_weight_table(given, partial(self._columns.choose, name))
        else:
            name = f"array {number} of the weights"
            table = WeightTable(as_column(np.asarray(given), name))
        if self._columns.named and not table.chosen:
            raise InputError(f"{name} has no named columns, so none is {self._columns.named}.")
        values = table.values
        found = self._columns.log_weights(name, values, table.chosen, table.is_plumed)
        # The logarithm of a weight of zero is a number too.
        is_finite = np.isfinite(values) | (np.isneginf(values) & (found is not None))
        if not is_finite.all():
            row = int(is_finite.argmin())
            raise InputError(
                f"Row {row + 1:,} of {name} is {values[row]}. Give finite weights, and 0 for a "
                "frame to leave out."
            )
        if found is not None:
            return _Series(name, found[0], table.times, found[1], _biases_left(name, table))
        if (values < 0).any():
            row = int((values < 0).argmax())
            raise InputError(
                f"Row {row + 1:,} of {name} is {values[row]:g}, and no weight is negative. If "
                "these are logarithms, give their exponentials, or write logweight in the first "
                "line of their file."
            )
        with np.errstate(divide="ignore"):
            return _Series(name, np.log(values), table.times, "", [])


def wanted_frames(
    names: Sequence[str],
    frame_numbers: Sequence[NDArray[np.int64]],
    times: Sequence[NDArray[np.float64]],
    settings: Mapping[str, Any],
) -> list[WantedFrames]:
    """For angles that were read before. Their trajectories' lengths are not kept."""
    wanted, timestep = [], settings.get("timestep")
    for name, numbers, clock in zip(names, frame_numbers, times, strict=True):
        spare = int(np.diff(numbers).max(initial=1)) - 1 if settings.get("stop") is None else np.inf
        count = int(numbers[-1]) + 1
        wanted.append(WantedFrames(name, numbers, clock, count, spare, timestep=timestep))
    return wanted


def _as_list(weights: Any) -> list[Any]:
    """A path or a sequence of numbers is for a single run."""
    if is_path(weights) or not isinstance(weights, Iterable):
        weights = [weights]
    elif not hasattr(weights, "__len__"):
        weights = list(weights)
    first = next(iter(weights), None)
    if isinstance(first, int | float | np.number | np.bool_):
        weights = [weights]
    return [one for each in weights for one in (expand_patterns(each) if is_path(each) else [each])]


def _biases_left(name: str, table: WeightTable) -> list[str]:
    """Those of walls and restraints, where another bias gave the weights."""
    labels = {each.rpartition(".")[0] for each in table.chosen if each.endswith("bias")}
    left = [
        each
        for each in table.columns
        if each.endswith(".bias") and each.removesuffix(".bias") not in labels
    ]
    if not (left and any(labels)):
        return []
    return [f"The weights do not undo {listed(left, 4)} of {name}, which still acts on the frames."]
