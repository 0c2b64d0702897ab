"""Angles that were read before, as replicates or parts of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.angles.rows import RowChoice
from torsiograph.errors import ArgumentError, InputError
from torsiograph.io.joining import joined_angles
from torsiograph.messages import Message, counted, option
from torsiograph.model.nodes import OF_LIGAND
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.record import made_from

# Parts of one run overlap a little, and few angles may meet by chance.
_MOST_SHARED = 0.1


def combine(results: Sequence[Angles], names: Sequence[str], join: bool) -> Angles:
    if len(results) == 1 and not join:
        return results[0]
    angles, breaks = side_by_side(results, names, join)
    return angles.without_repeats(breaks)


def side_by_side(
    results: Sequence[Angles], names: Sequence[str], join: bool
) -> tuple[Angles, list[list[int]]]:
    """With any repeats still in; and for each replicate, the rows at which its parts begin."""
    first = results[0]
    notes: list[str] = [note for result in results for note in result.notes]
    for other, name in zip(results[1:], names[1:], strict=True):
        _require_same_protein(first, names[0], other, name)
        if other.settings.get("conformation") != first.settings.get("conformation"):
            raise InputError(
                f"{name} and {names[0]} are not of one conformation, so they are states and not "
                "replicates. Compare them."
            )
        if other.protein.disulfides != first.protein.disulfides:
            raise InputError(
                f"{name} and {names[0]} have different disulfides, so they are states and not "
                "replicates. Make a network of each, then compare them."
            )
    if any(result.is_resampled for result in results):
        _require_other_frames(results, names)
    runs = [run for result in results for run in result.replicates]
    numbers = [each for result in results for each in result.frame_numbers]
    run_names = [
        f"{name} (run {number})" if result.replicates[1:] else name
        for result, name in zip(results, names, strict=True)
        for number in range(1, len(result.replicates) + 1)
    ]
    times = [each for result in results for each in result.times]
    protein = pooled_frames(results)
    settings = {
        **first.settings,
        **_resampling(results),
        "join": join,
        "fold": all(result.folds for result in results),
    }
    breaks: list[list[int]] = [[] for _ in runs]
    if join:
        parts, join_notes = joined_angles(runs, run_names)
        notes += join_notes
        whole = RowChoice([np.arange(len(part)) for part in parts], groups=[range(len(parts))])
        breaks = [np.cumsum(list(map(len, parts)))[:-1].tolist()]
        if (structure := protein.structure) is not None:
            protein = replace(protein, structure=whole.placed(structure.within(whole.rows)))
        runs, run_names = whole.angles(runs), [" + ".join(names)]
        times = whole.times(times)
        is_resampled = any(result.is_resampled for result in results)
        numbers = whole.frame_numbers(numbers) if is_resampled else [np.arange(len(runs[0]))]
    angles = Angles.assemble(
        protein,
        runs,
        inputs={"topology": first.meta.inputs.get("topology"), "replicates": run_names},
        settings=settings,
        notes=list(dict.fromkeys(notes)),
        frame_numbers=numbers,
        times=times,
    )
    return made_from(angles, *results), breaks


def require_included(settings: Mapping[str, Any], wanted: Sequence[str]) -> None:
    """A result keeps no coordinates to measure more in."""
    own = settings.get("include")
    if wanted and ",".join(wanted) != own:
        raise ArgumentError(
            "These angles were read ",
            Message("with ", option("include", own)) if own else "with nothing included",
            ". To change that, give the topology and the trajectories.",
        )


def _resampling(results: Sequence[Angles]) -> dict[str, Any]:
    """The settings that say how any of the results were weighted."""
    if not any(result.is_resampled for result in results):
        return {}
    spans = [1 + sum(map(np.ptp, result.frame_numbers)) for result in results]
    shares = [result.settings.get("coverage", 1) for result in results]
    settings: dict[str, Any] = {"coverage": float(np.average(shares, weights=spans))}
    if weighted := [result.settings for result in results if "weights" in result.settings]:
        settings["weights"] = [name for each in weighted for name in each["weights"]]
        settings["weighting"] = " or ".join(dict.fromkeys(each["weighting"] for each in weighted))
        settings["normalize"] = "each"
    return settings


def _require_other_frames(results: Sequence[Angles], names: Sequence[str]) -> None:
    """Leaving out the repeats, as with other angles, would change the weights."""
    from torsiograph.analyses.angles.repeats import fingerprints

    seen = np.empty(0, np.int64)
    for result, name in zip(results, names, strict=True):
        own = fingerprints(result.replicates)
        shared = int(np.isin(own, seen).sum())
        if shared > _MOST_SHARED * min(len(own), len(seen)):
            raise InputError(
                f"{name} has {counted(shared, 'frame')} of an earlier result, so they are one run "
                "under different weights, and not replicates. Give each run once."
            )
        seen = np.union1d(seen, own)


def _require_same_protein(first: Angles, first_name: str, other: Angles, name: str) -> None:
    def described(angles: Angles) -> list[str]:
        codes = np.array(list(angles.protein.residues.sequence))[angles.protein.nodes.residue]
        nodes = angles.protein.nodes
        if nodes.atoms is not None:  # two ligands may share a name
            codes = np.where(nodes.parts == OF_LIGAND, nodes.atoms, codes)
        return [
            f"{residue} ({code}) {kind}"
            for (residue, kind), code in zip(angles.labels, codes, strict=True)
        ]

    for ours, theirs in zip_longest(described(first), described(other), fillvalue="nothing"):
        if ours != theirs:
            raise InputError(
                f"{name} is not a replicate of {first_name}: it has {theirs} in place of {ours}. "
                "Read both with the same numbering and selection, or compare them as states."
            )


def pooled_frames(results: Sequence[Angles]) -> Protein:
    """The first result's protein, with the kept frames of all, on the atoms that all have."""
    protein = results[0].protein
    structures = [each for result in results if (each := result.protein.structure) is not None]
    if len(structures) < len(results):
        return replace(protein, structure=None)
    places = [_atom_places(structure) for structure in structures]
    common = [key for key in places[0] if all(key in others for others in places)]
    columns = [[place[key] for key in common] for place in places]
    first = structures[0]
    kept = np.r_[columns[0], np.setdiff1d(np.flatnonzero(first.residue < 0), columns[0])]
    offsets = np.cumsum([0, *(len(result.replicates) for result in results)])
    thinned = slice(None, None, len(results))
    pooled = Structure(
        first.atoms.take(kept),
        first.residue[kept],
        first.coordinates[kept],
        np.concatenate(
            [s.frames[thinned, own] for s, own in zip(structures, columns, strict=True)]
        ),
        np.concatenate(
            [s.replicate[thinned] + n for s, n in zip(structures, offsets, strict=False)]
        ),
        np.concatenate([s.row[thinned] for s in structures]),
    )
    return replace(protein, structure=pooled)


def _atom_places(structure: Structure) -> dict[tuple[int, str], int]:
    """Of the atoms that the frames have. A ligand's are known by its name and id too."""
    atoms = structure.atoms
    ligands = atoms.residue_name.astype(object) + atoms.chain + atoms.number.astype(str) + " "
    names = np.where(structure.residue < 0, ligands, "") + atoms.name
    keys = zip(structure.residue.tolist(), names[: structure.frames.shape[1]], strict=False)
    return {key: place for place, key in enumerate(keys)}
