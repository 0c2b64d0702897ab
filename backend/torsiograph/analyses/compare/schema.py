"""The tables of a comparison."""

from torsiograph.analyses.network.schema import HYDROGEN_BOND, STRUCTURE
from torsiograph.model.schema import NODE_PAIR, RESIDUE, RESIDUE_PAIR, Column, TableSchema

_TEST = {
    "q": "the false discovery rate at which the change would pass",
    "changed": "whether q is at most 0.05",
}
_CHANGE = {
    "mean_?": "the weight in that state, averaged over replicates",
    "difference": "mean_b − mean_a; positive is stronger in b",
    "two_sigma": "the paper's rule: the means differ by over twice each state's spread",
    **_TEST,
    "t": "the moderated t of the signed entry",
    "spread_?": "the standard deviation of the weight between that state's replicates",
}
_STABILIZATION = Column(
    "ln(σa / σb) of the wrapped standard deviation, averaged over its backbone dihedrals",
    ends=("looser", "more rigid"),
)
_DIVERGENCE_OF_RESIDUE = Column(
    "the largest of its changed dihedrals, or of all if none has changed", "nats"
)

COMPARISON_TABLES = {
    "edges": TableSchema(
        "pairs of dihedrals, most significant change first, or of residues if the states are",
        {**NODE_PAIR, **_CHANGE, "signed_?": "the entry with its sign in that state"},
        test="changed",
    ),
    "residue_edges": TableSchema(
        "pairs of residues; of networks, with their four φ and ψ weights summed",
        {**RESIDUE_PAIR, **_CHANGE},
        test="changed",
    ),
    "residues": TableSchema(
        "each shared residue; strength, rmsf, helix and strand end in _a, _b and _change",
        {
            **RESIDUE,
            "residue_b": "its id in state b, where the numbering may differ",
            "name_b": "its name in state b, which differs at a mutation",
            "stabilization": _STABILIZATION,
            "sidechain_stabilization": "the same over the χ angles",
            "entropy_change": Column("b − a, summed over its dihedrals, each in 32 bins", "nats"),
            "strength": "the sum of its weights, over the edges that either state selects",
            **STRUCTURE,
            "divergence": _DIVERGENCE_OF_RESIDUE,
        },
    ),
    "dihedral_changes": TableSchema(
        "each dihedral, most significant change first",
        {
            **RESIDUE,
            "kind": "phi, psi, or chi1 to chi5",
            "mean_?": Column("the circular mean in that state", "°"),
            "divergence": Column("Jensen–Shannon, in 36 bins: from 0 to ln 2", "nats"),
            **_TEST,
            "spread_?": Column("the circular standard deviation in that state", "°"),
            "well_?": "the fullest well in that state",
            "population_?": "the share of that state's frames in it",
        },
        test="changed",
    ),
    "wells": TableSchema(
        "each well that holds 1% of either state's frames",
        {
            "residue": RESIDUE["residue"],
            "kind": "its dihedral",
            "well": "g+, t or g− within 30° of that rotamer, or else its angle",
            "centre": Column("the circular mean of its frames", "°"),
            "population_?": "the share of that state's frames in it",
        },
    ),
    "disulfides": TableSchema(
        "each disulfide of either state; bonded, distance and weight end in _a and _b",
        {
            **RESIDUE_PAIR,
            "bonded": "whether the bond is there",
            "distance": Column("the mean distance between the Cα atoms", "Å"),
            "weight": "the χ1–χ1 weight; in a network of residues, that of the two",
            "stabilization": "the mean of the two cysteines'",
        },
    ),
    "hydrogen_bonds": TableSchema(
        "each hydrogen bond, changed ones first; occupancy ends in _a and _b",
        {
            **HYDROGEN_BOND,
            "difference": "occupancy_b − occupancy_a",
            **_TEST,
            "occupancy_[ab][1-6]": "the same in each replicate of that state",
        },
    ),
    "series": TableSchema(
        "of three states or more: each residue in each state, against the first",
        {
            "state": "its name",
            **RESIDUE,
            "name_b": "the residue's name in that state",
            "stabilization": _STABILIZATION,
            "divergence": _DIVERGENCE_OF_RESIDUE,
        },
    ),
    "distances": TableSchema(
        "each of three states or more",
        {
            "state": "its name",
            "to_?": "the norm of the difference from that state's matrix, over their mean norm",
            "noise_?": "the distance that two sets of runs of one state would have",
        },
    ),
}
