"""The backbone as a chain of torsions: φ, ψ, φ, ψ and so on, or α to ζ."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.features.templates import NUCLEIC_BACKBONE, OMEGA, PHI, PSI
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices


def backbone_chain(protein: Protein) -> tuple[Indices, NDArray[np.bool_]]:
    """The backbone's dihedrals in order, and for each but the last whether the next adjoins it."""
    dihedrals, residues = protein.nodes, protein.residues
    torsions = np.flatnonzero(dihedrals.is_backbone)
    owners = dihedrals.residue[torsions]
    _, firsts, chain_of = np.unique(residues.chains, return_index=True, return_inverse=True)
    chain = firsts[chain_of[owners]]
    positions = np.array([residue.position for residue in residues])
    places = np.zeros(len(torsions), np.int64)
    peptide = [PHI, PSI, OMEGA] if OMEGA in dihedrals.kinds else [PHI, PSI]
    for kinds in peptide, NUCLEIC_BACKBONE:
        for step, kind in enumerate(kinds):
            own = dihedrals.kind_names[torsions] == kind.name
            places[own] = len(kinds) * positions[owners[own]] + step
    order = np.lexsort((places, chain))
    return torsions[order], (np.diff(places[order]) == 1) & (np.diff(chain[order]) == 0)
