"""DSSP classes of the whole frames that a result keeps."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.amino_acids import BACKBONE_ATOMS, CARBONYL_OXYGENS
from torsiograph.model.molecules import in_peptides
from torsiograph.model.protein import Protein

HELIX, STRAND, COIL, UNKNOWN = "H", "E", "C", "?"
# DSSP tries every pair of residues, so a large protein gets fewer frames: 40 at 3,400 residues.
_MOST_PAIRS = 5e8


def secondary_structure(protein: Protein) -> NDArray[np.str_]:
    """Frames × residues: H (helix), E (strand) or C (coil); ? where atoms are missing."""
    import mdtraj

    frames = protein.require_structure().frames
    frames = frames[:: 1 + int(len(frames) * len(protein.residues) ** 2 / _MOST_PAIRS)]
    backbone = {name: protein.atoms_named(name) for name in BACKBONE_ATOMS}
    backbone["O"] = carbonyl_oxygens(protein)
    backbone = {
        name: np.where(in_peptides(protein.residues), each, -1) for name, each in backbone.items()
    }
    if not has_oxygens(protein):
        return np.full((len(frames), len(protein.residues)), UNKNOWN)
    topology, atoms = mdtraj.Topology(), []
    bonded = set(protein.peptide_bonds)
    for index, residue in enumerate(protein.residues):
        if (index - 1, index) not in bonded:
            chain = topology.add_chain()
        # DSSP needs to know only which residues have no amide hydrogen.
        added = topology.add_residue("PRO" if residue.code == "P" else "ALA", chain)
        for name, indices in backbone.items():
            if indices[index] >= 0:
                topology.add_atom(name, mdtraj.element.get_by_symbol(name[0]), added)
                atoms.append(indices[index])
    trajectory = mdtraj.Trajectory(frames[:, atoms] / 10, topology)
    classes = mdtraj.compute_dssp(trajectory, simplified=True)
    return np.where(classes == "NA", UNKNOWN, classes).astype("U1")


def share_of(classes: NDArray[np.str_], letter: str) -> NDArray[np.float64]:
    """For each residue, the share of the frames in this class; NaN where it is unknown."""
    return np.where(classes[0] == UNKNOWN, np.nan, (classes == letter).mean(axis=0))


def has_oxygens(protein: Protein) -> bool:
    """A trajectory of the backbone alone may have only N, Cα and C."""
    found = carbonyl_oxygens(protein)[in_peptides(protein.residues)] >= 0
    return bool(found.any() and found.mean() >= 0.5)


def carbonyl_oxygens(protein: Protein) -> NDArray[np.intp]:
    """For each residue, the index in the structure of its backbone oxygen, or -1."""
    found = np.array([protein.atoms_named(name) for name in CARBONYL_OXYGENS])
    return found[(found >= 0).argmax(axis=0), np.arange(found.shape[1])]
