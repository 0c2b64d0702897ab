"""Checks that analyses share before they begin."""

import numpy as np

from torsiograph.analyses.angles.result import Angles, angles_of
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError, InputError, TooFewFramesError
from torsiograph.messages import Message, counted, listed, option
from torsiograph.model.series import pooled_lengths, replicate_groups
from torsiograph.numerics.turns import STEPS, full_circle
from torsiograph.runtime import paging

# A frozen chain that is fitted and saved to 0.01 Å wobbles by up to 2°, in steps of a turn.
_ROUNDING_OF_COORDINATES = round(3 * STEPS / 360)


def require_frames(source: Result, least: int, purpose: str, *, pooling: bool = False) -> Angles:
    """The angles of `source`, if each replicate has `least` frames, alone or after `pooling`."""
    if not isinstance(source, Result):
        raise ArgumentError(
            f"{purpose} needs angles, not a {type(source).__name__}. "
            "Make them with read_angles or Angles.from_arrays."
        )
    angles = angles_of(source)
    lengths = angles.meta.replicates
    if (frames := min(pooled_lengths(lengths) if pooling else lengths)) < least:
        name = angles.names[lengths.index(min(lengths))]
        cure = (
            "Name a trajectory after the structure, or make one with the simulate command."
            if sum(lengths) == 1
            else Message("Give a longer trajectory, or ", option("join"), " the parts of one run.")
        )
        raise TooFewFramesError(
            f"{name} gives {counted(min(frames, *lengths), 'frame')}. {purpose} needs at least "
            f"{least} frames in each replicate. ",
            cure,
        )
    return angles


def moving_dihedrals(angles: Angles) -> Angles:
    """Drop the dihedrals that stand still in any replicate, with a note."""
    moves = np.ones(len(angles.protein.nodes), bool)
    runs, folded = angles.replicates, angles.folded
    rounding = (1 + folded) * (_ROUNDING_OF_COORDINATES if angles.protein.structure else 1)
    for group in replicate_groups(angles.meta.replicates):
        moved, first = np.zeros_like(moves), runs[group][0][0]
        for block in (run[rows] for run in runs[group] for rows in paging.row_blocks(run, 256)):
            shifts = full_circle(block - first, folded)
            moved |= (shifts.max(axis=0) > rounding) | (shifts.min(axis=0) < -rounding)
            if moved.all():
                break
        moves &= moved
    if moves.sum() < 2:
        raise InputError(
            "Fewer than two dihedrals move, so nothing can be coupled. "
            "Select more residues, or check that the frames differ."
        )
    if moves.all():
        return angles
    still = np.array([" ".join(label) for label in angles.labels])[~moves]
    note = (
        f"Dropped {counted(len(still), 'dihedral')} that never move{'s' * (len(still) == 1)}: "
        f"{listed(still, 5)}."
    )
    return angles.take(np.flatnonzero(moves), notes=[note])
