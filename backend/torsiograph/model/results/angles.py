"""Dihedral angles over time: what every analysis starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph import scratch
from torsiograph.errors import InputError
from torsiograph.model.dihedrals import KINDS, Dihedrals
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residue, Residues
from torsiograph.model.results.base import Result
from torsiograph.model.tables import Table
from torsiograph.model.wording import counted
from torsiograph.numerics import turns
from torsiograph.numerics.turns import Turns


class Angles(Result):
    """For each replicate, an array of frames × dihedrals: unfolded, in 16-bit turns."""

    kind = "angles"

    @classmethod
    def from_arrays(
        cls, replicates: Sequence[ArrayLike], labels: Sequence[tuple[str, str]]
    ) -> "Angles":
        """Angles from one array of radians (frames × dihedrals) for each replicate.

        `labels` gives each column's residue id and kind, such as `("A:1", "psi")`.
        """
        protein = _protein_from(labels)
        arrays = [np.asarray(replicate) for replicate in replicates]
        if not arrays:
            raise InputError("No angles were given. Pass a list with one array for each replicate.")
        packed = [_packed(array, len(labels), number) for number, array in enumerate(arrays, 1)]
        return cls.assemble(protein, packed, inputs={}, settings={"fold": True})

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
    ) -> "Angles":
        lengths = [len(replicate) for replicate in replicates]
        arrays: dict[str, NDArray] = {}
        for index, replicate in enumerate(replicates):
            arrays[f"angles-{index + 1}"] = replicate
            numbers = np.arange(len(replicate)) if frame_numbers is None else frame_numbers[index]
            arrays[f"frame-numbers-{index + 1}"] = numbers
        runs = f"{len(lengths)} replicates" if len(lengths) > 1 else "one run"
        summary = {
            "inputs": dict(inputs),
            "settings": dict(settings),
            "notes": list(notes),
            "findings": [
                f"Read {counted(sum(lengths), 'frame')} in {runs}: {protein.size_in_words}."
            ],
            "frames": sum(lengths),
            "replicates": lengths,
            "dihedrals": protein.dihedrals.counts(),
            "disulfides": [
                protein.residues.ids[list(bond)].tolist() for bond in protein.disulfides
            ],
        }
        table = _dihedral_table(protein, replicates, protein.dihedrals.symmetric & settings["fold"])
        return cls(protein, summary, {"dihedrals": table}, arrays)

    @property
    def angles(self) -> "Angles":
        return self

    @property
    def replicates(self) -> list[Turns]:
        return self._for_each_replicate("angles")

    @property
    def frame_numbers(self) -> list[NDArray[np.int64]]:
        """Where each row lies in its trajectory, counting from 0."""
        return self._for_each_replicate("frame-numbers")

    @property
    def folded(self) -> NDArray[np.bool_]:
        """The dihedrals that analyses give a period of half a turn."""
        return self.protein.dihedrals.symmetric & self.summary["settings"]["fold"]

    def radians(self, replicate: int = 0) -> NDArray[np.float64]:
        return turns.to_radians(self.replicates[replicate])

    def degrees(self, replicate: int = 0) -> NDArray[np.float64]:
        return turns.to_degrees(self.replicates[replicate])

    def summary_for(
        self,
        *,
        settings: Mapping[str, Any],
        findings: Sequence[str],
        notes: Sequence[str] = (),
        **entries: Any,
    ) -> dict[str, Any]:
        """The summary of a result made from these angles: theirs, with these additions."""
        return {
            **self.summary,
            "settings": {**self.settings, **settings},
            "findings": [*self.findings, *findings],
            "notes": [*self.notes, *notes],
            **entries,
        }

    def take(
        self,
        dihedrals: NDArray[np.intp] | None = None,
        frames: slice = slice(None),
        *,
        residues: NDArray[np.intp] | None = None,
        settings: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
    ) -> "Angles":
        """These dihedrals and residues, and these frames of each replicate."""
        protein, replicates = self.protein, [run[frames] for run in self.replicates]
        if protein.structure is not None and frames != slice(None):
            rows = [range(len(run))[frames] for run in self.replicates]
            protein = replace(protein, structure=protein.structure.within(rows))
        if dihedrals is not None:
            everything = np.arange(len(protein.residues))
            protein = protein.take(everything if residues is None else residues, dihedrals)
            replicates = [_columns(run, dihedrals) for run in replicates]
        return Angles.assemble(
            protein,
            replicates,
            inputs=self.summary["inputs"],
            settings={**self.settings, **(settings or {})},
            notes=[*self.notes, *notes],
            frame_numbers=[numbers[frames] for numbers in self.frame_numbers],
        )

    def _for_each_replicate(self, name: str) -> list[NDArray]:
        count = len(self.summary["replicates"])
        return [self.arrays[f"{name}-{number}"] for number in range(1, count + 1)]


def _columns(run: Turns, dihedrals: NDArray[np.intp]) -> Turns:
    taken = scratch.zeros((len(run), len(dihedrals)), np.int16)
    for rows in scratch.row_blocks(run):
        taken[rows] = run[rows].take(dihedrals, axis=1)
        scratch.release(taken)
    return taken


def _dihedral_table(protein: Protein, replicates: Sequence[Turns], folded: NDArray) -> Table:
    from torsiograph.numerics.circular import distribution

    first, *others = (distribution(run, folded) for run in replicates)
    pooled = sum(others, start=first)
    dihedrals = protein.dihedrals
    return {
        "index": np.arange(len(dihedrals)),
        "residue": protein.residues.ids[dihedrals.residue],
        "name": protein.residues.names[dihedrals.residue],
        "kind": dihedrals.kind_names,
        "period": np.where(folded, 180, 360),
        "mean": np.degrees(pooled.mean).round(2),
        "wells": pooled.wells,
        "several_wells": pooled.wells > 1,
    }


def _protein_from(labels: Sequence[tuple[str, str]]) -> Protein:
    seen: set[tuple[str, str]] = set()
    for label in labels:
        if isinstance(label, str) or len(label) != 2:
            raise InputError(f"{label!r} is not a label. Give pairs such as ('A:1', 'psi').")
        residue, kind = label
        if kind not in KINDS:
            raise InputError(f"{residue} has the kind {kind!r}. Choose from {', '.join(KINDS)}.")
        if (residue, kind) in seen:
            raise InputError(f"{residue} {kind} labels two columns. Give each its own label.")
        seen.add((residue, kind))
    ids = list(dict.fromkeys(residue for residue, _ in labels))
    residues = Residues(Residue.from_id(text) for text in ids)
    index_of = {text: index for index, text in enumerate(ids)}
    dihedrals = Dihedrals(
        np.array([index_of[residue] for residue, _ in labels], np.intp),
        np.array([KINDS.index(kind) for _, kind in labels], np.intp),
        np.zeros(len(labels), bool),
    )
    return Protein(residues, dihedrals)


def _packed(radians: NDArray, columns: int, replicate: int) -> Turns:
    if radians.ndim != 2 or radians.shape[1] != columns or not radians.size:
        raise InputError(
            f"Replicate {replicate} has the shape {radians.shape}, but there are {columns} labels. "
            "Pass a list of arrays, each with a row for each frame and a column for each label."
        )
    if radians.dtype.kind not in "fiu":
        raise InputError(f"Replicate {replicate} does not hold real numbers. Pass radians.")
    packed = scratch.zeros(radians.shape, np.int16)
    for rows in scratch.row_blocks(packed, max(1, (1 << 18) // columns)):
        largest = np.abs(radians[rows]).max()
        if not np.isfinite(largest):
            raise InputError(f"Replicate {replicate} holds angles that are not finite. Drop them.")
        if largest > 8 * np.pi:
            raise InputError(
                f"Replicate {replicate} holds an angle of {largest:.0f}, which looks like degrees. "
                "Pass radians, from numpy.radians."
            )
        packed[rows] = turns.from_radians(radians[rows])
    return packed
