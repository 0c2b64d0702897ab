"""How a network was estimated and tested, for a paper's methods."""

from torsiograph.model.edges import DISTANT
from torsiograph.model.series import MOST_REPLICATES
from torsiograph.model.summary import MatrixSummary
from torsiograph.numerics.linalg.regularized import PENALTY_LENGTH, REACH
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import AT_THE_RATE, cite
from torsiograph.presenting.presentable import Presentable

_OF_DEVIATIONS = "of the angles' wrapped deviations from their circular means"
_POOLED = f"The runs were first pooled, in order, into {MOST_REPLICATES} groups."
# For each matrix: what an edge is, and what is tested.
_MATRICES = {
    "inverse": (f"the inverse of the covariance matrix {_OF_DEVIATIONS}", "partial correlation"),
    "partial": (f"the matrix of partial correlations {_OF_DEVIATIONS}", "partial correlation"),
    "covariance": (f"the covariance matrix {_OF_DEVIATIONS}", "correlation"),
    "correlation": (f"the correlation matrix {_OF_DEVIATIONS}", "correlation"),
    "mi": ("the matrix of mutual information, in three equal-sample bins for each dihedral", None),
}


def method(result: Presentable, meta: MatrixSummary) -> str:
    if "features" in meta.settings:
        from torsiograph.analyses.network.residues import methods

        pooled = [_POOLED] * (max(map(len, meta.runs_of_states)) > MOST_REPLICATES)
        return " ".join([methods.method(meta.settings), *pooled])
    matrix, statistic = _MATRICES[meta.settings["matrix"]]
    asked = meta.settings["estimator"]
    sentences = [
        f"For each run, the network was taken as {matrix} {cite(references.NETWORK_PAPER)}. An "
        "edge's weight is the magnitude of its entry, averaged over runs."
    ]
    if asked != "pinv" and max(map(len, meta.runs_of_states)) > MOST_REPLICATES:
        sentences.append(_POOLED)
    if statistic == "partial correlation":
        sentences.append(_inversion(result, meta, asked))
    if meta.effective_frames is not None:
        sentences.append(_test(statistic))
    return " ".join(sentences)


def _inversion(result: Presentable, meta: MatrixSummary, asked: str) -> str:
    if asked == "pinv":
        return "The covariance was inverted as it is, by the pseudo-inverse."
    if meta.estimator != "regularized":
        return "The frames were enough to invert the covariance without regularization."
    if result.protein.structure is not None:
        means = (
            f"each dihedral was regressed on those within {REACH:g} Å, with a ridge penalty that "
            f"grows e-fold for every {PENALTY_LENGTH:g} Å between their residues"
        )
    else:
        means = f"all correlations were shrunk towards zero {cite(references.SHRINKAGE)}"
    if asked == "regularized" or not meta.plain_share:
        return f"The inverse was regularized: {means}."
    return (
        "As the independent frames were too few for the plain inverse alone, it was blended with "
        f"a share of {1 - meta.plain_share:.0%} of a regularized one, for which {means}."
    )


def _test(statistic: str | None) -> str:
    if statistic:
        test = (
            f"Each edge's {statistic} was tested on all runs together, allowing for "
            f"autocorrelation by a jackknife over Haar wavelet coefficients "
            f"{cite(references.WAVELETS)}."
        )
    else:
        test = f"Each edge was tested against circular shifts in time {cite(references.DECOYS)}."
    return (
        f"{test} Edges were selected {AT_THE_RATE}, separately within residues, between residues "
        f"under {DISTANT} apart in sequence, and beyond. An edge's pair of residues had to pass "
        f"too, by Simes's rule {cite(references.SIMES)}."
    )
