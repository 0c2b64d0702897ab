"""The tables of an information result."""

from torsiograph.analyses.angles.description import DIHEDRALS
from torsiograph.model.schema import RESIDUE, RESIDUE_PAIR, Column, Columns, TableSchema


def nats(meaning: str) -> Column:
    return Column(meaning, "nats")


_FOLD = {"fold": "the fold of the cross-validation"}
PAIRS: Columns = {
    **RESIDUE_PAIR,
    "mi": nats("from the joint histogram of all dihedrals of both residues"),
    "mi2": nats("second order: the sum over the pairs of dihedrals across them"),
    "mi3": nats("third order: mi2 less the triple terms that span both"),
    "mi_lr": nats("0.364 mi2 + 0.534 mi3 + 0.0104, the paper's fit for three equal-sample bins"),
    "mi_lr_refit": nats("the same with coefficients fitted here; empty with too few pairs"),
    "mi_permuted": nats("the mean of mi over all orders of one residue's frames"),
    "mi_diff": "how far mi in each third of the frames lies from the whole's, relative to it",
    "paper_selected": "mi > 0.05, mi_permuted < 0.01, mi_diff < 0.5, and not both Lys or Arg",
    "selected": "whether the pair passes the test against shifts in time",
    "q": "the false discovery rate at which it would pass",
    "weight": nats("mi2_excess if selected, or else 0"),
    "mi2_excess": nats("mi2 less its mean over 40 shifts in time"),
    "mi3_excess": nats("mi3 less its mean over 8 shifts, for selected pairs"),
    "mi_excess": nats("mi less its mean over 8 shifts, for selected pairs"),
    "undersampled": "whether the joint histogram has under 5 frames a cell",
}
FUNNEL = {
    "pairs": "all pairs of residues",
    "correlated": "those with mi > 0.05",
    "not_spurious": "of these, those with mi_permuted < 0.01",
    "converged": "of these, those with mi_diff < 0.5",
    "paper_selected": "of these, those that are not both Lys or Arg",
    "selected": "the pairs that pass the test against shifts",
}
REGRESSION_TABLES = {
    "errors": TableSchema(
        "mean squared errors against the full mi",
        {
            **_FOLD,
            "mse2": Column("of mi2", "nats²"),
            "mse3": Column("of mi3", "nats²"),
            "mse_lr": Column("of the refitted sum", "nats²"),
            "mse_lr_paper": Column("of the paper's sum", "nats²"),
        },
    ),
    "coefficients": TableSchema(
        "the refitted sum", {**_FOLD, "a1": "of mi2", "a2": "of mi3", "b": nats("the intercept")}
    ),
    "means": TableSchema(
        "means over the held-out pairs",
        {
            **_FOLD,
            **{name: PAIRS[name] for name in ("mi", "mi2", "mi3")},
            "mi_lr": nats("the refitted sum"),
        },
    ),
}

INFORMATION_TABLES = {
    "pairs": TableSchema("each pair of residues, strongest first", PAIRS, test="selected"),
    "residue_edges": TableSchema("the selected pairs", PAIRS),
    "triples": TableSchema(
        "the largest triple terms of either sign",
        {
            "residue_?": "the residue of that dihedral; b and c share one",
            "kind_?": "the kind of that dihedral",
            "term": nats("I(a; b) + I(a; c) − I(a; b, c)"),
            "excess": nats("the term less its mean over shifts of a"),
            "weight": nats("the magnitude of the excess"),
            "type": "redundant for a positive excess, synergistic for a negative one",
            "significant": "whether it passes the test against shifts",
        },
        test="significant",
    ),
    "residues": TableSchema(
        "each residue that has a dihedral",
        {
            **RESIDUE,
            "strength": nats("the sum of its weights"),
            "entropy[123]": nats("its entropy to that order"),
            "entropy_tree": nats("its entropy by spanning tree"),
            "entropy": nats("its entropy in full"),
            "undersampled": "whether its histogram has under 5 frames a cell",
        },
    ),
    "entropy": TableSchema(
        "the protein's entropy",
        {
            "method": "the order of the expansion",
            "entropy": nats("with every pair's information, bias included"),
            "corrected": nats("with only the excess of the selected pairs"),
        },
    ),
    "funnel": TableSchema("how many pairs pass each of the paper's filters", FUNNEL),
    **REGRESSION_TABLES,
    "dihedrals": DIHEDRALS,
}
