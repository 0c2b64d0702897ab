"""A paragraph on how a result was made, fit to adapt for a paper."""

from torsiograph.model.results.base import Result
from torsiograph.model.wording import counted
from torsiograph.presenting.report.sampling import runs_of
from torsiograph.version import __version__

PAPERS = (
    "A new approach for extracting information from protein dynamics",
    "Significance of triple torsional correlations in proteins",
)

_MATRICES = {
    "inverse": "the inverse of the covariance matrix",
    "covariance": "the covariance matrix",
    "correlation": "the correlation matrix",
    "partial": "the partial correlations",
    "mi": "the mutual information",
}
_GRAPH = (
    "Residues were joined in a graph where their coupling stood out from the noise, and each "
    "edge was given the reciprocal of its coupling as a length."
)
_AGAIN = "The analysis was repeated in each replicate, or in three time blocks of a single run."
_STEPS = {
    "information": (
        "Mutual information between residues was estimated from binned dihedrals, in full and "
        "expanded to second and third order [2]. Pairs were selected by their excess over circular "
        "shifts in time, with control of the false discovery rate."
    ),
    "segments": (
        "For runs of backbone dihedrals within one class of secondary structure, the joint "
        "distribution was compared with its approximations of order one to four by the "
        "Kullback–Leibler divergence [2]."
    ),
    "binning": (
        "Mutual information was estimated with bins of equal width and of equal population, from "
        "random starting points, and compared with a fine binning [2]."
    ),
    "compare": (
        "The networks of the states [1] were estimated alike on their shared dihedrals. Edges were "
        "called changed by a moderated t test, with the Benjamini–Hochberg procedure at a false "
        "discovery rate of 5%. Stabilization is the logarithm of the ratio of a residue's backbone "
        "fluctuations in the two states."
    ),
    "paths": f"{_GRAPH} The shortest loop-free paths were found by Yen's algorithm. {_AGAIN}",
    "communities": f"{_GRAPH} Modularity was maximized by the Leiden method. {_AGAIN}",
    "hubs": (
        f"{_GRAPH} Strength, shortest-path betweenness, current-flow betweenness and eigenvector "
        f"centrality were computed for each residue. {_AGAIN}"
    ),
}


def methods(result: Result) -> str:
    """It cites PAPERS by number."""
    summary = result.summary
    sentences = [
        f"Dihedral angles were analysed with torsiograph {__version__}, which implements networks "
        "from their inverse covariance [1] and their mutual information to third order [2]."
    ]
    if runs := [frames for state in runs_of(result) for frames in state]:
        sentences.append(
            f"{result.protein.size_in_words} were measured in {counted(sum(runs), 'frame')} "
            f"from {counted(len(runs), 'run')}."
        )
    if result.settings.get("fold") and result.protein.dihedrals.symmetric.any():
        sentences.append("Dihedrals of symmetric groups were given a period of 180°.")
    for kind in summary.get("source"), result.settings.get("pooled"), result.kind:
        sentences.append(_network(result) if kind == "network" else _STEPS.get(kind or "", ""))
    return " ".join(filter(None, sentences))


def _network(result: Result) -> str:
    sentence = (
        f"For each run, the network was taken from {_MATRICES[result.settings['matrix']]} of the "
        "angles, and its magnitudes were averaged over runs [1]."
    )
    if result.summary["estimator"] == "regularized":
        sentence += " The inverse was regularized."
    return sentence
