"""What a network's edges mean in the structure: bonds, distances and kinds of dihedral."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.result import Network
from torsiograph.features.flexibility import rmsf
from torsiograph.features.secondary_structure import HELIX, STRAND, secondary_structure, share_of
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, from_rows, take_rows
from torsiograph.numerics.linalg.ranking import pair_count

# Of several that fit a pair of residues, the first counts.
CLASSES = (
    "peptide bond",
    "disulfide",
    "other link",
    "beta hydrogen bond",
    "other hydrogen bond",
    "non-bonded",
)
CONTACT_DISTANCE = 12.0
# A hydrogen bond or a strand counts if this share of the kept frames has it.
LASTING = 0.5


def residue_columns(protein: Protein) -> Table:
    """RMSF in Å, and the shares of the kept frames in a helix and in a strand."""
    classes = secondary_structure(protein)
    return {
        "rmsf": rmsf(protein).round(3),
        "helix": share_of(classes, HELIX).round(3),
        "strand": share_of(classes, STRAND).round(3),
    }


def contact_table(network: Network, hydrogen_bonds: Table, strand: NDArray) -> Table:
    """Each pair of residues in contact: its class, Cα distance and backbone and χ1–χ1 weights."""
    protein, distances = network.protein, network.protein.residue_distances()
    classes = _classes(protein, hydrogen_bonds, strand >= LASTING)
    listed = (distances <= CONTACT_DISTANCE) | (classes < len(CLASSES) - 1)
    first, second = np.nonzero(np.triu(listed, 1))
    chi1 = protein.nodes_of_kind("chi1")
    side_chains = network.weights[chi1[first], chi1[second]]
    return {
        "residue_a": protein.residues.ids[first],
        "residue_b": protein.residues.ids[second],
        "class": np.array(CLASSES)[classes[first, second]],
        "distance": distances[first, second].round(2),
        "backbone": network.residue_weights(backbone=True)[first, second].astype(np.float32),
        "chi1": np.where(np.minimum(chi1[first], chi1[second]) < 0, np.nan, side_chains),
    }


def kind_table(network: Network) -> Table:
    """The mean weight for each pair of kinds, within a residue and between residues."""
    dihedrals, weights = network.protein.nodes, network.weights
    slots, names = network.protein.node_slots, list(dihedrals.symbols)
    rows = []
    for a, b in combinations_with_replacement(range(len(names)), 2):
        members = dihedrals.of_kind(names[a]), dihedrals.of_kind(names[b])
        own = slots[(slots[:, [a, b]] >= 0).all(axis=1) & (a != b)]
        within = weights[own[:, a], own[:, b]]
        block = weights[np.ix_(*members)]
        total = (block if a != b else np.tril(block, -1)).sum(dtype=np.float64)
        if pairs := pair_count(*members) - len(within):
            inside = within.mean() if len(within) else np.nan
            rows.append((names[a], names[b], inside, (total - within.sum()) / pairs))
    return from_rows(("kind_a", "kind_b", "within_residue", "between_residues"), rows)


def _classes(protein: Protein, bonds: Table, in_strand: NDArray[np.bool_]) -> NDArray[np.int8]:
    """Residues × residues: indices in CLASSES."""
    bonds = take_rows(bonds, bonds["occupancy"] >= LASTING)
    ends = np.column_stack([protein.residues.indices(bonds[end]) for end in ("donor", "acceptor")])
    in_backbone = (bonds["donor_atom"] == "N") & (bonds["acceptor_atom"] == "O")
    beta = ends[in_backbone & in_strand[ends].all(axis=1)]
    classes = np.full((len(protein.residues),) * 2, len(CLASSES) - 1, np.int8)
    joining = protein.peptide_bonds, protein.disulfides, protein.links, beta, ends
    for index, pairs in reversed(list(enumerate(joining))):
        first, second = np.array(pairs, np.intp).reshape(-1, 2).T
        classes[first, second] = classes[second, first] = index
    return classes
