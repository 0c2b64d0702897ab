"""The sorts of residue in a complex, which are told apart by their `code`."""

import numpy as np

from torsiograph.model.amino_acids import ALPHA
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices, Mask

# An amino acid's code is a capital. A nucleotide has its base's small letter, or n.
BASES, SUGAR, LIGAND = "acgtun", "+", "*"
# The choices of `include` that add residues, and the codes of those.
NUCLEIC, LIGANDS, GLYCANS = "nucleic", "ligands", "glycans"
CODES = {NUCLEIC: BASES, LIGANDS: LIGAND, GLYCANS: SUGAR}


def _coded(residues: Residues, codes: str) -> Mask:
    return np.array([each.code in codes for each in residues], bool)


def in_peptides(residues: Residues) -> Mask:
    """The amino acids, known or not."""
    return ~_coded(residues, BASES + SUGAR + LIGAND)


def in_polymers(residues: Residues) -> Mask:
    """The amino acids and nucleotides, which have a sequence."""
    return ~_coded(residues, SUGAR + LIGAND)


def in_core(residues: Residues) -> Mask:
    """Those on which frames are fitted. A ligand may leave and a glycan waves, so they count only
    where there is nothing else."""
    polymers = in_polymers(residues)
    return polymers if polymers.any() else ~polymers


def anchor_name(residues: Residues) -> str:
    """What to call the atoms between which distances are taken."""
    anchors = set(residues.anchors[in_core(residues)].tolist())
    return "Cα" if anchors == {ALPHA} else "C1′" if anchors <= {"C1'", "C1*"} else "Anchor"


def in_fit(residues: Residues, selection: str | None) -> Indices:
    """Those of the option `fit`, which are by default the core."""
    return np.flatnonzero(in_core(residues)) if selection is None else residues.select(selection)
