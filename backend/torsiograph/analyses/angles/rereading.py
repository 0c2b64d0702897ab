"""Positions or contacts for angles that were read without them, from the same files."""

from pathlib import Path

import numpy as np

from torsiograph.analyses.angles.from_results import choice_of_residues, topology_of
from torsiograph.analyses.angles.reading import read_angles
from torsiograph.analyses.angles.repeats import frame_hashes
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.angles.tracking import UnknownFramesError, at_rows_of, with_track
from torsiograph.errors import InputError
from torsiograph.io.opening import holds_frames
from torsiograph.messages import Message, option
from torsiograph.model.tracks import CONTACT_PAIRS, Features, track


def tracked(angles: Angles, features: Features) -> Angles:
    """The same angles, with these features of each of their frames."""
    if track(angles.arrays, features, 1):
        return angles
    cure = Message(
        " Give the topology and the trajectories themselves, and read them with ",
        option("features", features),
        ".",
    )
    if (topology := topology_of(angles)) is None:
        raise InputError(f"Angles alone give no {features}, and their files are not here.", cure)
    files = [Path(each) for each in angles.meta.sources if holds_frames(Path(each))]
    runs = [each for each in files if not each.samefile(topology)]
    again = read_angles(topology, runs, features=features, **choice_of_residues(angles))
    try:
        column_of = {label: column for column, label in enumerate(again.labels)}
        again = again.take(
            np.array([column_of[label] for label in angles.labels]),
            residues=again.protein.residues.indices(angles.protein.residues.ids),
        )
        found = track(again.arrays, features, len(again.replicates))
        found = at_rows_of(angles, found, list(map(frame_hashes, again.replicates)))
    except (KeyError, UnknownFramesError):
        raise InputError(
            f"Angles alone give no {features}, and the files that they were read from have moved "
            "or changed since.",
            cure,
        ) from None
    shared = {name: again.arrays[name] for name in again.arrays.keys() & {CONTACT_PAIRS}}
    return with_track(angles, features, found, shared)
