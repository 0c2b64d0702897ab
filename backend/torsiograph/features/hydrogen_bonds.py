"""Hydrogen bonds within the protein, in the whole frames that a result keeps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from torsiograph.features.flexibility import frames_of_replicates
from torsiograph.model.molecules import in_peptides
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.runtime import parallel, progress

# Baker and Hubbard's criterion: H to acceptor in Å, and the least angle at the hydrogen.
HYDROGEN_REACH, HYDROGEN_ANGLE = 2.5, 120
# With no hydrogens: donor to acceptor, and the least angle to each of the donor's own bonds.
DONOR_REACH, DONOR_ANGLE = 3.5, 90
LEAST_LISTED_OCCUPANCY = 0.05
_HYDROXYLS = ("OG", "OG1", "OH")
_BOND_TO_HYDROGEN, _BOND_TO_CARBON = 1.3, 1.75


@dataclass(frozen=True, eq=False)
class HydrogenBonds:
    """Donors and acceptors as atoms of the structure, and kept frames × bonds: which hold."""

    donor: Indices
    acceptor: Indices
    present: Mask

    @property
    def occupancy(self) -> NDArray[np.float64]:
        return self.present.mean(axis=0)


def has_hydrogens(protein: Protein) -> bool:
    structure = protein.require_structure()
    amino = in_peptides(protein.residues)
    return (
        2 * structure.atoms.is_hydrogen[np.append(amino, False)[structure.residue]].sum()
        > amino.sum()
    )


def hydrogen_bonds(protein: Protein, *, by_hydrogens: bool) -> HydrogenBonds:
    """Every bond between two amino acids that any kept frame has."""
    structure = protein.require_structure()
    count = np.count_nonzero(structure.residue >= 0)
    frames = structure.frames[:, :count]
    names, element = structure.atoms.name[:count], structure.atoms.elements[:count]
    codes = np.array(list(protein.residues.sequence))[structure.residue[:count]]
    amino = in_peptides(protein.residues)[structure.residue[:count]]
    nitrogen, oxygen = (element == "N") & amino, (element == "O") & amino
    acceptors = np.flatnonzero(oxygen | (nitrogen & (codes == "H") & (names != "N")))
    if by_hydrogens:
        probes = np.flatnonzero(structure.atoms.is_hydrogen[:count])
        donors = _bonded(frames[0], probes, nitrogen | oxygen, 1, _BOND_TO_HYDROGEN)
        probes, bonded = probes[donors[:, 0] >= 0], donors[donors[:, 0] >= 0]
        donors, reach, angle = bonded, HYDROGEN_REACH, HYDROGEN_ANGLE
    else:
        proline = (codes == "P") & (names == "N")
        probes = np.flatnonzero((nitrogen & ~proline) | (np.isin(names, _HYDROXYLS) & amino))
        bonded = _bonded(frames[0], probes, element == "C", 2, _BOND_TO_CARBON)
        donors, reach, angle = probes[:, None], DONOR_REACH, DONOR_ANGLE

    def in_frame(frame: NDArray) -> Indices:
        near = KDTree(frame[probes]).sparse_distance_matrix(
            KDTree(frame[acceptors]), reach, output_type="ndarray"
        )
        probe, acceptor = near["i"], acceptors[near["j"]]
        donor = donors[probe, 0]
        held = structure.residue[donor] != structure.residue[acceptor]
        held &= _is_open(frame, probes[probe], bonded[probe], acceptor, angle)
        return np.unique(donor[held] * count + acceptor[held])

    found = list(
        progress.track(parallel.on_threads(in_frame, frames), "Hydrogen bonds", len(frames))
    )
    pairs = np.unique(np.concatenate(found))
    present = np.zeros((len(frames), len(pairs)), bool)
    for row, own in zip(present, found, strict=True):
        row[np.searchsorted(pairs, own)] = True
    return HydrogenBonds(pairs // count, pairs % count, present)


def hydrogen_bond_table(protein: Protein, lengths: Sequence[int]) -> Table:
    """The bonds that are there in at least 5% of the kept frames, the most lasting first."""
    structure = protein.require_structure()
    bonds = hydrogen_bonds(protein, by_hydrogens=has_hydrogens(protein))
    order = np.argsort(-bonds.occupancy, kind="stable")
    order = order[bonds.occupancy[order] >= LEAST_LISTED_OCCUPANCY]
    ids, names = protein.residues.ids[structure.residue], structure.atoms.name
    table = {
        "donor": ids[bonds.donor[order]],
        "donor_atom": names[bonds.donor[order]],
        "acceptor": ids[bonds.acceptor[order]],
        "acceptor_atom": names[bonds.acceptor[order]],
        "occupancy": bonds.occupancy[order].round(3),
    }
    if len(replicates := frames_of_replicates(structure, lengths)) > 1:
        for number, own in enumerate(replicates, 1):
            table[f"occupancy_{number}"] = bonds.present[own].mean(axis=0)[order].round(3)
    return table


def _bonded(
    frame: NDArray, atoms: Indices, among: NDArray[np.bool_], most: int, length: float
) -> Indices:
    """Atoms × `most`: the atoms `among` those marked that each is bonded to, filled up with -1."""
    candidates = np.flatnonzero(among)
    _, nearest = KDTree(frame[candidates]).query(
        frame[atoms], list(range(1, most + 1)), distance_upper_bound=length
    )
    return np.append(candidates, -1)[nearest]


def _is_open(
    frame: NDArray, apex: Indices, bonded: Indices, acceptor: Indices, degrees: float
) -> NDArray[np.bool_]:
    """Whether the acceptor lies at least `degrees` away from each bond of the apex."""
    bonds, towards = frame[bonded] - frame[apex, None], (frame[acceptor] - frame[apex])[:, None]
    lengths = np.linalg.norm(bonds, axis=2) * np.linalg.norm(towards, axis=2)
    wide = np.vecdot(bonds, towards) <= np.cos(np.radians(degrees)) * lengths
    return (wide | (bonded < 0)).all(axis=1)
