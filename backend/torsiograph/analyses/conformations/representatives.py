"""For each conformation, the frame that lies nearest its mean angles."""

from dataclasses import replace

import numpy as np

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.assignment import Assignment
from torsiograph.analyses.conformations.thinning import Thinned
from torsiograph.model.molecules import in_core
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.series import frames_at
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.clustering.sides import on_circle
from torsiograph.numerics.geometry.superposition import fitted_onto


def central_frames(
    angles: Angles, thinned: Thinned, assignment: Assignment, judged_by: Indices
) -> tuple[Indices, Indices]:
    """Their places among all frames, and among the whole frames that are kept.

    A conformation with no kept frame gets -1 there, and the most central of the thinned frames.
    They are `judged_by` these of the thinned dihedrals.
    """
    series = angles.series
    kept = np.empty(0, np.intp)
    if (structure := angles.protein.structure) is not None:
        kept = np.cumsum([0, *series.lengths])[structure.replicate] + structure.row
    nodes = thinned.nodes[judged_by]
    places = []
    whole = []
    for label, means in enumerate(assignment.means[:, judged_by]):
        own = np.unique(kept[assignment.labels[kept] == label])
        if not len(own):
            own = thinned.places[assignment.labels[thinned.places] == label]
        # After a stride, a whole frame may lie between its row and the next.
        following = assignment.labels.take(own + 1, mode="clip")
        if (settled := assignment.in_core[own] & (following == label)).any():
            own = own[settled]
        points = on_circle(frames_at(series, own, nodes), series.folded[nodes])
        places.append(own[(points * means.conj()).real.sum(axis=1).argmax()])
        whole.append(next(iter(np.flatnonzero(kept == places[-1])), -1))
    return np.array(places), np.array(whole)


def representative(protein: Protein, frame: int) -> Structure:
    """One kept frame as a structure, with its anchors fitted onto those of the first frame."""
    structure = protein.require_structure()
    points = structure.frames[frame]
    core = protein.anchor_atoms[in_core(protein.residues)]
    fitted = fitted_onto(points, structure.coordinates, core)
    atoms = np.arange(len(points))
    return replace(
        structure,
        atoms=structure.atoms.take(atoms),
        residue=structure.residue[atoms],
        coordinates=fitted.astype(np.float32),
    )
