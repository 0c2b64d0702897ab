"""Angles measured in the frames of a system."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from torsiograph.analyses.angles.result import Angles
from torsiograph.features.complexes import lay_out_complex
from torsiograph.features.keeping import keep_structure
from torsiograph.features.ligands import FRAMES_FOR_BONDS
from torsiograph.features.measuring import Run, measure
from torsiograph.features.remarks import include_notes
from torsiograph.features.replicates import require_same_disulfides
from torsiograph.io.joining import as_runs
from torsiograph.io.sources import FrameSource, Topology
from torsiograph.model.molecules import LIGANDS
from torsiograph.model.protein import Structure
from torsiograph.model.tracks import TRACKED, Features
from torsiograph.numerics.arrays import Indices

if TYPE_CHECKING:
    from torsiograph.analyses.angles.weights import GivenWeights
    from torsiograph.io.labels.matching import LabelFile

# Takes the number of dihedrals and the frames of each replicate, and refuses a job too large.
SizeCheck = Callable[[int, Sequence[int]], None]


def read_system(
    topology: Topology,
    sources: Sequence[FrameSource],
    *,
    join: bool = False,
    select: str | None = None,
    include: tuple[str, ...] = (),
    frames: slice = slice(None),
    fold: bool = True,
    weights: "GivenWeights | None" = None,
    labels: "LabelFile | None" = None,
    features: Features = "dihedrals",
    check_size: SizeCheck | None = None,
) -> Angles:
    """`read_angles` for a system that is already open, such as the frames in a viewer."""
    counts = [source.frame_count for source in sources]
    parts, join_notes = as_runs(sources, join)
    sources = [source for own in parts for source in own]
    runs = [Run.of(own, frames) for own in parts]
    if weights is not None:
        # Weights that do not fit are refused before the frames are measured.
        weights.of_trajectories(runs, sources, counts)
    preview = runs[0].preview(len(topology.atoms), FRAMES_FOR_BONDS if LIGANDS in include else None)
    layout = lay_out_complex(topology, preview, include)
    label_notes: list[str] = []
    if labels is not None:
        residues, label_notes = labels.apply(layout.protein.residues)
        layout = replace(layout, protein=replace(layout.protein, residues=residues))
    layout = layout.select(select)
    if check_size is not None:
        check_size(len(layout.quadruples), [len(run) for run in runs])
    tracker = None
    if strict := features in TRACKED:
        from torsiograph.analyses.angles.tracking import TRACKERS

        tracker = TRACKERS[features]()
    turns, sound_runs, run_notes = zip(
        *(measure(run, layout, tracker) for run in runs), strict=True
    )
    notes = [*include_notes(layout), *layout.notes]
    notes += [*(note for source in sources for note in source.notes), *join_notes]
    notes += [note for some in (*run_notes, label_notes) for note in some]
    names = [run.name for run in runs]
    require_same_disulfides(sound_runs, layout)
    structure = None
    if weights is None:
        structure, structure_notes = keep_structure(layout, sound_runs, strict=strict)
        notes += structure_notes
    angles = Angles.assemble(
        replace(layout.protein, structure=structure),
        turns,
        inputs={"topology": topology.name, "replicates": names},
        settings={"join": join, "select": select, **slice_settings(frames), "fold": fold}
        | ({"include": ",".join(layout.include)} if layout.include else {}),
        notes=notes,
        frame_numbers=[run.frame_numbers for run in sound_runs],
        times=[run.times for run in sound_runs],
    )
    breaks = [run.breaks for run in sound_runs]

    def keep(rows: Sequence[Indices]) -> tuple[Structure, list[str]]:
        drawn = [run.take(own) for run, own in zip(sound_runs, rows, strict=True) if len(own)]
        return keep_structure(layout, drawn, by_length=True, strict=strict)

    if weights is None:
        angles = angles.without_repeats(breaks)
    else:
        found = weights.of_trajectories(sound_runs, sources, counts)
        angles = angles.resampled(found, breaks, keep)
    return tracker.given_to(angles) if tracker else angles


def slice_settings(frames: slice) -> dict[str, Any]:
    return {"start": frames.start, "stop": frames.stop, "stride": frames.step or 1}
