"""The disulfides that a protein has, and what a network says about pairs of residues."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.result import Network
from torsiograph.engineering.disulfides.cysteines import is_cysteine
from torsiograph.engineering.disulfides.geometry import bridge_columns
from torsiograph.engineering.structures.links import side_chain_links
from torsiograph.model.alignment import match_residues
from torsiograph.model.amino_acids import ALPHA, BETA
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import places_among
from torsiograph.numerics.statistics.circular import wrapped_sd


def bond_table(protein: Protein) -> Table:
    """In the first frame. A dihedral that lacks an atom is NaN."""
    pairs = np.array(protein.disulfides, np.intp).reshape(-1, 2)
    atoms = np.column_stack([protein.atoms_named(name) for name in ("N", ALPHA, BETA, "SG")])[pairs]
    points = np.where(atoms[..., None] >= 0, protein.require_structure().coordinates[atoms], np.nan)
    return {
        "residue_a": protein.residues.ids[pairs[:, 0]],
        "residue_b": protein.residues.ids[pairs[:, 1]],
        **bridge_columns(points[:, 0], points[:, 1]),
    }


def free_cysteines(protein: Protein) -> list[str]:
    """Not those that bind a metal, a cofactor or a lipid."""
    bonded = {index for bond in protein.disulfides for index in bond} | {*side_chain_links(protein)}
    return [
        residue.id
        for index, residue in enumerate(protein.residues)
        if is_cysteine(residue.name) and index not in bonded
    ]


def chi1_columns(pairs: Table, protein: Protein, network: Network) -> Table:
    """Each pair's χ1–χ1 weight and its rank among all such; NaN where the network has none."""
    dihedrals = network.protein.nodes
    nodes = dihedrals.of_kind("chi1")
    place = places_among(dihedrals.residue[nodes], len(network.protein.residues))
    first, second = place[_in_network(pairs, protein, network)]
    weights = network.weights[np.ix_(nodes, nodes)]
    everything = weights[np.triu(np.ones(weights.shape, bool), 1)]
    weight, rank = np.full((2, len(first)), np.nan)
    known = (first >= 0) & (second >= 0)
    weight[known] = weights[first[known], second[known]]
    rank[known] = [1 + np.count_nonzero(everything > each) for each in weight[known]]
    return {"weight": weight.round(3), "rank": rank}


def motion_columns(pairs: Table, protein: Protein, network: Network) -> Table:
    """How far the pair's φ and ψ swing, in degrees, and the sum of the weights between them."""
    dihedrals, angles = network.protein.nodes, network.angles
    spreads = np.mean([wrapped_sd(run, angles.folded) for run in angles.replicates], axis=0)
    owners, size = dihedrals.residue[dihedrals.is_backbone], len(network.protein.residues) + 1
    with np.errstate(invalid="ignore"):
        swing = np.bincount(owners, spreads[dihedrals.is_backbone], size)
        swing = np.degrees(swing / np.bincount(owners, minlength=size))
    ends = _in_network(pairs, protein, network)
    coupling = network.residue_weights(backbone=True)[ends[0], ends[1]]
    return {
        "flexibility": swing[ends].mean(axis=0).round(1),
        "coupling": np.where((ends >= 0).all(axis=0), coupling, np.nan).round(3),
    }


def in_network(protein: Protein, network: Network) -> NDArray[np.intp]:
    """The network's index of each residue, or -1."""
    residues = protein.residues
    matching = match_residues(residues, network.protein.residues, ("the structure", "the network"))
    return matching.partners(len(residues))


def _in_network(pairs: Table, protein: Protein, network: Network) -> NDArray[np.intp]:
    """2 × pairs: the network's indices of the residues, or -1."""
    return in_network(protein, network)[np.array(protein.residues.ends(pairs))]
