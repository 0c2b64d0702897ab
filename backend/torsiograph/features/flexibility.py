"""How far the Cα atoms move in the whole frames that a result keeps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.molecules import in_core
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.series import replicate_groups
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.geometry.superposition import about_their_mean, fitted_onto, superposed


def anchor_frames(protein: Protein) -> NDArray[np.float32]:
    """Kept frames × residues × 3, in Å."""
    return protein.require_structure().frames[:, protein.anchor_atoms]


def frames_of_replicates(structure: Structure, lengths: Sequence[int]) -> list[Mask]:
    """Which kept frames belong to each replicate that has any, given the lengths of the runs."""
    runs = (range(group.start, group.stop) for group in replicate_groups(lengths))
    return [own for some in runs if (own := np.isin(structure.replicate, some)).any()]


def mean_structure(protein: Protein) -> NDArray[np.float64]:
    """Points × 3: the mean place of each Cα or C1', once the frames are superposed."""
    return about_their_mean(anchor_frames(protein)[:, in_core(protein.residues)]).mean(axis=0)


def rmsf(protein: Protein) -> NDArray[np.float64]:
    """Each anchor's root mean square fluctuation about its mean in a replicate, in Å, averaged."""
    frames, replicate = anchor_frames(protein), protein.require_structure().replicate
    core = np.flatnonzero(in_core(protein.residues))
    runs = (_fitted(frames[replicate == number], core) for number in np.unique(replicate))
    return np.mean([np.sqrt(run.var(axis=0).sum(axis=1)) for run in runs], axis=0)


def _fitted(frames: NDArray, core: Indices) -> NDArray[np.float64]:
    mean = np.zeros(frames.shape[1:])
    mean[core] = superposed(frames[:, core], frames[0, core]).mean(axis=0)
    return np.array([fitted_onto(frame, mean, core) for frame in frames])
