"""Angles from those that were read before: combined, weighted or in part."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from torsiograph.analyses.angles.combining import combine, side_by_side
from torsiograph.analyses.angles.from_frames import slice_settings
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.result import Result
from torsiograph.features.layout import selected
from torsiograph.features.measuring import no_frames
from torsiograph.model.record import in_words_of

if TYPE_CHECKING:
    from torsiograph.analyses.angles.weights import GivenWeights
    from torsiograph.io.labels.matching import LabelFile

_UNCHOSEN = {"select": "", "start": 0, "stop": None, "stride": 1}


def from_results(
    first: Result,
    results: list[Angles],
    names: list[str],
    *,
    join: bool,
    select: str | None,
    frames: slice,
    fold: bool | None,
    weights: "GivenWeights | None",
    conformation: int | None,
    labels: "LabelFile | None",
) -> Angles:
    """`read_angles` for the angles of some results. A `conformation` is one of the `first`."""
    if labels is not None:
        residues, notes = labels.apply(results[0].protein.residues)
        results[0] = in_words_of(results[0], residues, notes)
    if weights is None and conformation is None:
        return part_of(combine(results, names, join), names[0], select, frames, fold)
    from torsiograph.analyses.angles import reweighting

    found = None if weights is None else reweighting.of_results(weights, results, names)
    if conformation is not None:
        found = reweighting.of_conformation(first, conformation, found)
    assert found is not None
    if len(results) == 1 and not join:
        return part_of(results[0], names[0], select, frames, fold).resampled(found.sliced(frames))
    angles, breaks = side_by_side(results, names, join)
    if join:
        found = found.joined(np.diff([0, *breaks[0], angles.meta.frames]).tolist())
    rows = [np.arange(length)[frames] for length in angles.meta.replicates]
    breaks = [
        np.setdiff1d(np.searchsorted(own, starts), len(own)).tolist()
        for own, starts in zip(rows, breaks, strict=True)
    ]
    return part_of(angles, names[0], select, frames, fold).resampled(found.sliced(frames), breaks)


def part_of(
    angles: Angles, name: str, select: str | None, frames: slice, fold: bool | None
) -> Angles:
    settings: dict[str, Any] = {} if fold is None else {"fold": fold}
    residues = dihedrals = None
    if select is not None:
        residues, dihedrals = selected(angles.protein, select, name)
        settings["select"] = select
    if frames != slice(None):
        settings |= slice_settings(frames)
        for length in angles.meta.replicates:
            if not range(length)[frames]:
                raise no_frames(name, length)
    # Each choice is made among what the last one left, so the methods must tell of both.
    replaced = {key: angles.settings.get(key) for key in settings.keys() - {"fold"}}
    if any(replaced.get(key) not in (None, unset) for key, unset in _UNCHOSEN.items()):
        settings["earlier"] = [*angles.settings.get("earlier", ()), dict(sorted(replaced.items()))]
    return (
        angles.take(dihedrals, frames, residues=residues, settings=settings) if settings else angles
    )


def topology_of(angles: Angles) -> str | None:
    """The file that they were read with, if it is still there."""
    topology = angles.meta.inputs.get("topology") or ""
    places = [each for each in angles.meta.sources if Path(each).name == Path(topology).name]
    return next((each for each in (*places, topology) if Path(each).is_file()), None)


def choice_of_residues(angles: Angles) -> dict[str, Any]:
    """The options that read the same residues and dihedrals from a file."""
    choice = {name: angles.settings.get(name) for name in ("select", "include", "copies")}
    if choice["select"] and (residues := angles.protein.residues).is_labelled:
        choice["select"] = ",".join(residues.ids)  # the files do not know its words
    return choice
