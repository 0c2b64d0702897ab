"""Dihedral angles over time: what every analysis starts from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph.analyses.angles.bare_arrays import packed_angles, protein_from
from torsiograph.analyses.angles.description import DIHEDRALS, dihedral_table, summary_of
from torsiograph.analyses.angles.spans import time_spanned
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError, InputError
from torsiograph.messages import option
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.record import Meta, made_from
from torsiograph.model.series import Series
from torsiograph.model.summary import SeriesSummary, to_entries
from torsiograph.model.tracks import tracks_within
from torsiograph.numerics import turns
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.turns import Turns
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    from torsiograph.analyses.angles.resampling import FrameWeights
    from torsiograph.analyses.angles.rows import RowChoice
    from torsiograph.features.sampling import Verdict
    from torsiograph.numerics.statistics.resampling import Inflation

# From the chosen rows of each run to whole frames at some of them, and notes.
FrameKeeper = Callable[[Sequence[Indices]], tuple[Structure | None, list[str]]]


class Angles(Result[SeriesSummary]):
    """Dihedral angles over time, from `read_angles` or `Angles.from_arrays`.

    Each replicate is an array of frames × dihedrals, with its columns in the order of `labels`.

    Notes
    -----
    Angles are kept unfolded, as 16-bit integers: -32768 is -180°, and a step is 0.0055°.

    Examples
    --------
    >>> angles = tg.load("oxidized").angles
    >>> angles.degrees(replicate=0).shape
    (700, 225)
    """

    kind = "angles"
    title = "Dihedral angles"
    question = "How do the bonds twist? These angles are the raw material of every other analysis."
    summary_type = SeriesSummary
    schema: ClassVar = {"dihedrals": DIHEDRALS}
    figures = deferred("torsiograph.analyses.angles.figures:figures")

    @classmethod
    def from_arrays(
        cls,
        replicates: Sequence[ArrayLike],
        labels: Sequence[tuple[str, str]],
        *,
        timestep: float | None = None,
        weights: Sequence[ArrayLike] | None = None,
    ) -> "Angles":
        """Angles that were measured elsewhere. They have no coordinates.

        Parameters
        ----------
        replicates : sequence of (frames, dihedrals) arrays
            In radians.
        labels : sequence of (str, str)
            Each column's residue id and kind.
        timestep : float, optional
            The time between frames, in ps.
        weights : sequence of (frames,) arrays, optional
            For each replicate, on one scale. Zero leaves a frame out. See `read_angles`.

        Returns
        -------
        Angles

        Examples
        --------
        >>> import numpy as np
        >>> radians = np.random.default_rng(0).normal(size=(100, 2))
        >>> tg.Angles.from_arrays([radians], [("A:1", "psi"), ("A:2", "phi")]).meta.frames
        100
        """
        protein = protein_from(labels)
        arrays = [np.asarray(replicate) for replicate in replicates]
        if not arrays:
            raise InputError("No angles were given. Pass a list with one array for each replicate.")
        packed = [
            packed_angles(array, len(labels), number) for number, array in enumerate(arrays, 1)
        ]
        angles = cls.assemble(protein, packed, inputs={}, settings={"fold": True})
        if weights is None:
            return angles.without_repeats().timed(timestep)
        from torsiograph.analyses.angles.weights import GivenWeights, wanted_frames

        runs = wanted_frames(angles.names, angles.frame_numbers, angles.times, {})
        found = GivenWeights(weights, timestep=timestep).of_runs(runs)
        return angles.resampled(found, [()] * len(packed)).timed(timestep)

    @classmethod
    def assemble(
        cls,
        protein: Protein,
        replicates: Sequence[Turns],
        *,
        inputs: Mapping[str, Any],
        settings: Mapping[str, Any],
        notes: Sequence[str] = (),
        frame_numbers: Sequence[NDArray[np.int64]] | None = None,
        times: Sequence[NDArray[np.float64]] | None = None,
    ) -> "Angles":
        """Angles with their summary and table, from arrays that are taken unchecked.

        Parameters
        ----------
        protein : Protein
            Its nodes are the arrays' columns.
        replicates : sequence of (frames, dihedrals) int16 arrays
            In 65,536ths of a turn.
        inputs, settings, notes
            As in `Summary`. The settings must have `fold`.
        frame_numbers, times : sequence of (frames,) arrays, optional
            For each replicate, each row's place in its trajectory, and its time in ps.

        Returns
        -------
        Angles
        """
        lengths = [len(replicate) for replicate in replicates]
        if frame_numbers is None:
            frame_numbers = [np.arange(length) for length in lengths]
        arrays: dict[str, NDArray] = {}
        for index, replicate in enumerate(replicates):
            arrays[f"angles-{index + 1}"] = replicate
            arrays[f"frame-numbers-{index + 1}"] = frame_numbers[index]
            if times is not None and np.isfinite(times[index]).any():
                arrays[f"times-{index + 1}"] = times[index]
        span = (None, None) if times is None else time_spanned(times, frame_numbers, settings)
        summary = summary_of(protein, lengths, *span, inputs=inputs, settings=settings, notes=notes)
        table = dihedral_table(protein, replicates, protein.nodes.symmetric & settings["fold"])
        return cls(protein, summary, {"dihedrals": table}, arrays)

    @property
    def replicates(self) -> list[Turns]:
        """Each replicate's frames × dihedrals, in 65,536ths of a turn."""
        return self._for_each_replicate("angles")

    @property
    def frame_numbers(self) -> list[NDArray[np.int64]]:
        """Where each row lies in its trajectory, counting from 0."""
        return self._for_each_replicate("frame-numbers")

    @property
    def times(self) -> list[NDArray[np.float64]]:
        """The time of each row in ps, or NaN where its file has no clock."""
        return [
            self.arrays.get(f"times-{number}", np.broadcast_to(np.nan, length))
            for number, length in enumerate(self.meta.replicates, 1)
        ]

    @property
    def timestep(self) -> float:
        """The usual time between rows in ps, or NaN."""
        steps = np.concatenate([np.diff(clock) for clock in self.times])
        return float(np.median(steps[steps > 0])) if (steps > 0).any() else np.nan

    @property
    def names(self) -> list[str]:
        """What each replicate is called in a sentence."""
        numbered = [f"replicate {n}" for n in range(1, len(self.meta.replicates) + 1)]
        return self.meta.inputs.get("replicates") or numbered

    @cached_property
    def judged(self) -> "Angles":
        """With a verdict on sampling in its summary, which costs a pass over the frames."""
        if self.meta.sampling is not None:
            return self
        from torsiograph.features.sampling import Assessment

        assessment = Assessment(self.protein, self.series, self.names)
        assessment.add_watched()
        return self.with_verdict(assessment.verdict())

    @property
    def summary(self) -> dict[str, Any]:
        """The entries of summary.json, with the verdict on sampling that `judged` adds."""
        return to_entries(self.judged.meta)

    @property
    def angles(self) -> "Angles":
        """Itself, so that it can stand wherever a result made from angles does."""
        return self

    @property
    def series(self) -> Series:
        """The frames, as estimators take them."""
        return Series(self.replicates, self.folded, self._inflation)

    @property
    def is_resampled(self) -> bool:
        """Whether weights, a mask or a conformation chose the rows, which may repeat frames."""
        return "coverage" in self.meta.settings

    @property
    def folds(self) -> bool:
        """Whether the flip of a symmetric group counts as no motion."""
        return self.meta.settings["fold"]

    @property
    def folded(self) -> NDArray[np.bool_]:
        """The dihedrals that analyses give a period of half a turn."""
        return self.protein.nodes.symmetric & self.folds

    def radians(self, replicate: int = 0) -> NDArray[np.float64]:
        """One replicate's angles in radians.

        Parameters
        ----------
        replicate : int
            Counting from 0.

        Returns
        -------
        (frames, dihedrals) array
            From -π to π, not folded.
        """
        return turns.to_radians(self.replicates[replicate])

    def degrees(self, replicate: int = 0) -> NDArray[np.float64]:
        """One replicate's angles in degrees.

        Parameters
        ----------
        replicate : int
            Counting from 0.

        Returns
        -------
        (frames, dihedrals) array
            From -180 to 180, not folded.
        """
        return turns.to_degrees(self.replicates[replicate])

    def with_verdict(self, verdict: "Verdict") -> "Angles":
        """The same angles, with a verdict on sampling that an analysis has already reached.

        Parameters
        ----------
        verdict : Verdict
            Its entries go into the summary.

        Returns
        -------
        Angles
        """
        meta = msgspec.structs.replace(self.meta, **verdict.entries)
        return Angles(self.protein, meta, self.tables, self.arrays)

    def take(
        self,
        dihedrals: Indices | None = None,
        frames: slice = slice(None),
        *,
        residues: Indices | None = None,
        settings: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
    ) -> "Angles":
        """Some of the dihedrals, residues or frames.

        Parameters
        ----------
        dihedrals : int array, optional
            Places in `labels`; by default all.
        frames : slice
            Applied to each replicate.
        residues : int array, optional
            With `dihedrals`: the residues to keep, which must include their owners; by default all.
        settings, notes : optional
            Additions to the summary.

        Returns
        -------
        Angles

        Examples
        --------
        >>> tg.load("oxidized").angles.take(frames=slice(100, None)).meta.replicates
        [600, 600, 600]
        """
        protein, replicates = self.protein, [run[frames] for run in self.replicates]
        if protein.structure is not None and frames != slice(None):
            rows = [np.arange(len(run))[frames] for run in self.replicates]
            protein = replace(protein, structure=protein.structure.within(rows))
        if dihedrals is not None:
            everything = np.arange(len(protein.residues))
            protein = protein.take(everything if residues is None else residues, dihedrals)
            replicates = list(self.series.over(*replicates).take(dihedrals).runs)
        taken = Angles.assemble(
            protein,
            replicates,
            inputs=self.meta.inputs,
            settings={**self.settings, **(settings or {})},
            notes=[*self.notes, *notes],
            frame_numbers=[numbers[frames] for numbers in self.frame_numbers],
            times=[clock[frames] for clock in self.times],
        )
        tracks = tracks_within(self.arrays, frames, residues, len(self.protein.residues))
        return made_from(replace(taken, arrays={**taken.arrays, **tracks}), self)

    def timed(self, timestep: float | None) -> "Angles":
        """The same angles on another clock.

        Parameters
        ----------
        timestep : float or None
            The time between the files' frames, in ps. None leaves the times as they are.

        Returns
        -------
        Angles
        """
        if timestep is None:
            return self
        if not 0 < timestep < np.inf:
            raise ArgumentError(f"timestep is {timestep}. Give the time between frames, in ps.")
        clocks = {
            f"times-{n}": timestep * rows.astype(float)
            for n, rows in enumerate(self.frame_numbers, 1)
        }
        return replace(self, arrays={**self.arrays, **clocks}).take(settings={"timestep": timestep})

    def without_repeats(self, breaks: Sequence[Sequence[int]] | None = None) -> "Angles":
        """With each frame once, and a note on those that repeat others, as after a restart.

        Parameters
        ----------
        breaks : sequence of sequences of int, optional
            For each replicate, the rows at which its files begin.

        Returns
        -------
        Angles
        """
        choice = self._distinct(breaks or [()] * len(self.meta.replicates))
        if not choice.notes:
            return self
        structure = self.protein.structure
        return self._at(choice, structure and structure.within(choice.rows))

    def resampled(
        self,
        weights: "FrameWeights",
        breaks: Sequence[Sequence[int]] | None = None,
        keep: FrameKeeper | None = None,
    ) -> "Angles":
        """With rows drawn by their weights. `read_angles` is the usual way to this.

        Parameters
        ----------
        weights : FrameWeights
            For each row of each replicate.
        breaks : sequence of sequences of int, optional
            As in `without_repeats`, if that is still to be done.
        keep : callable, optional
            Reads whole frames at the drawn rows. By default they come from those already kept.

        Returns
        -------
        Angles
        """
        from torsiograph.analyses.angles.resampling import drawn_frames, resample

        if breaks is not None:
            weights = weights.only(self._distinct(breaks))
        choice = resample(weights, self.frame_numbers, self.names, self.settings.get("coverage", 1))
        structure, notes = (keep or partial(drawn_frames, self.protein.structure))(choice.rows)
        return self._at(replace(choice, notes=[*choice.notes, *notes]), structure)

    def _distinct(self, breaks: Sequence[Sequence[int]]) -> "RowChoice":
        from torsiograph.analyses.angles.repeats import distinct_frames

        # The clock of pooled runs goes back, though none was restarted.
        times = [np.zeros_like(clock) for clock in self.times] if self.is_resampled else self.times
        return distinct_frames(self.replicates, times, breaks, self.names)

    def _at(self, choice: "RowChoice", structure: Structure | None) -> "Angles":
        inputs = dict(self.meta.inputs)
        if "replicates" in inputs:
            inputs["replicates"] = choice.names(self.names)
        chosen = Angles.assemble(
            replace(self.protein, structure=structure and choice.placed(structure)),
            choice.angles(self.replicates),
            inputs=inputs,
            settings={**self.settings, **choice.settings},
            notes=[*self.notes, *choice.notes],
            frame_numbers=choice.frame_numbers(self.frame_numbers),
            times=choice.times(self.times),
        )
        return made_from(chosen, self)

    @cached_property
    def _inflation(self) -> "Inflation | None":
        if not self.is_resampled:
            return None
        from torsiograph.numerics.statistics.resampling import Inflation

        return Inflation.of(self.frame_numbers)

    def _for_each_replicate(self, name: str) -> list[NDArray]:
        count = len(self.meta.replicates)
        return [self.arrays[f"{name}-{number}"] for number in range(1, count + 1)]


class FromAngles(Result[Meta]):
    """A result that keeps the angles that it was made from."""

    @property
    def angles(self) -> Angles:
        """The angles that this result was made from."""
        return self.parts["angles"]

    def conformation_masks(self, number: int) -> list[Mask]:
        """The frames of one conformation, if this is a result of `conformations`.

        Parameters
        ----------
        number : int
            Counting from 1.

        Returns
        -------
        list of (frames,) bool arrays
            One for each replicate of its `angles`.
        """
        raise no_conformations(self)


def no_conformations(result: Result) -> InputError:
    return InputError(
        f"This {result.kind} result has no conformations. Run conformations first, and give its "
        "result with ",
        option("conformation"),
        ".",
    )


def angles_of(result: Result) -> Angles:
    if not isinstance(result, Angles | FromAngles):
        raise InputError(
            f"This {result.kind} result keeps no single set of angles. "
            "Give an angles, network or information result."
        )
    return result.angles
