"""The tables of a network."""

from torsiograph.analyses.angles.description import DIHEDRALS
from torsiograph.model.schema import NODE_PAIR, RESIDUE, RESIDUE_PAIR, Column, Columns, TableSchema

_WEIGHT = "the magnitude of the matrix's entry, averaged over replicates"
HYDROGEN_BOND = {
    "donor": "the donor's residue",
    "donor_atom": "the donor's atom",
    "acceptor": "the acceptor's residue",
    "acceptor_atom": "the acceptor's atom",
    "occupancy": "the share of the kept frames that have the bond",
}
STRUCTURE: Columns = {
    "rmsf": Column("the fluctuation of its anchor, such as Cα, about its mean", "Å"),
    "helix": "the share of the kept frames in a helix, by DSSP",
    "strand": "the share of the kept frames in a strand, by DSSP",
}
_DISTANCE = Column("between the residues' anchors, such as Cα, in the first frame", "Å")
_TEST = {
    "q": "the false discovery rate at which it would pass; 1 if it came nowhere near",
    "selected": "whether q is at most 0.05",
}

CARRIERS = {
    "dihedral_a": "of rotamers: the dihedral of residue_a that carries the coupling",
    "well_a": "the well that it is in, or has just reached, in the frames that give most of it",
    "dihedral_b": "the same of residue_b",
    "well_b": "the same of residue_b",
    "together": "the share of frames in both those wells",
    "by_chance": "what that share would be if the two were independent",
}

NETWORK_TABLES = {
    "edges": TableSchema(
        "every selected pair of nodes, and the top 3% of each pair of kinds",
        {
            **NODE_PAIR,
            "weight": _WEIGHT,
            "signed": "the entry with its sign, averaged over replicates",
            "spread": "the standard deviation of the weight between replicates",
            "distance": _DISTANCE,
            **_TEST,
            "correlation": "the partial or plain correlation that was tested, over all runs",
            **CARRIERS,
        },
        test="selected",
    ),
    "carriers": TableSchema("each selected edge of rotamers", {**RESIDUE_PAIR, **CARRIERS}),
    "residue_edges": TableSchema(
        "every selected pair of residues, and the strongest others",
        {
            **RESIDUE_PAIR,
            "weight": "the sum of the weights between their dihedrals",
            **_TEST,
            "selected_weight": "the same over their selected edges alone",
        },
        test="selected",
    ),
    "residues": TableSchema(
        "each residue",
        {**RESIDUE, "strength": "the sum of its selected weights to other residues", **STRUCTURE},
    ),
    "dihedrals": DIHEDRALS,
    "kinds": TableSchema(
        "each pair of kinds",
        {
            "kind_?": "a kind of dihedral",
            "within_residue": "their mean weight within a residue",
            "between_residues": "their mean weight between residues",
        },
    ),
    "hydrogen_bonds": TableSchema(
        "each hydrogen bond of 5% of the kept frames",
        {**HYDROGEN_BOND, "occupancy_[1-6]": "the same in each replicate, where there are several"},
    ),
    "contacts": TableSchema(
        "each pair of residues within 12 Å",
        {
            **RESIDUE_PAIR,
            "class": "what joins them: a peptide bond, a disulfide, another link, a hydrogen bond "
            "between amino acids, or nothing",
            "distance": _DISTANCE,
            "backbone": "the sum of the weights between their backbone dihedrals",
            "chi1": "the weight between their χ1",
        },
    ),
    "reproducibility": TableSchema(
        "how far replicates, or the halves of one run, share their strongest edges",
        {
            "matrix": "the kind of matrix",
            "block": "the kinds of dihedral that the edges join",
            "percentile": "above which edges count",
            "jaccard": "the Jaccard index, averaged over pairs of replicates",
        },
    ),
    "convergence": TableSchema(
        "how far the first frames of up to three runs agree",
        {
            "frames": "the frames of each run",
            "estimator": "how they were inverted",
            "correlation": "between the runs' entries off the diagonal",
            "psi-psi": "the Jaccard index of the top 3% of ψ–ψ edges",
            "chi1-chi1": "the Jaccard index of the top 3% of χ1–χ1 edges",
        },
    ),
}
