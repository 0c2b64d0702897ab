"""The works that a methods text can cite."""

import re

from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE

NETWORK_PAPER = (
    "J. Liu, S. Keten and L. A. N. Amaral, “A new approach for extracting information from protein "
    "dynamics”, preprint (2022)."
)
INFORMATION_PAPER = (
    "“Significance of triple torsional correlations in proteins”, RSC Advances (2019), "
    "doi:10.1039/c9ra02191d."
)
AVERAGE_PRODUCT = (
    "S. D. Dunn, L. M. Wahl and G. B. Gloor, “Mutual information without the influence of "
    "phylogeny or entropy dramatically improves residue contact prediction”, "
    "Bioinformatics 24, 333 (2008)."
)
BETWEENNESS = (
    "L. C. Freeman, “A set of measures of centrality based on betweenness”, Sociometry 40, 35 "
    "(1977)."
)
BLOCK_AVERAGES = (
    "H. Flyvbjerg and H. G. Petersen, “Error estimates on averages of correlated data”, "
    "J. Chem. Phys. 91, 461 (1989)."
)
CROSS_CORRELATION = (
    "T. Ichiye and M. Karplus, “Collective motions in proteins: a covariance analysis of atomic "
    "fluctuations in molecular dynamics and normal mode simulations”, Proteins 11, 205 (1991)."
)
CURRENT_FLOW = (
    "M. E. J. Newman, “A measure of betweenness centrality based on random walks”, "
    "Social Networks 27, 39 (2005)."
)
DECOYS = (
    "V. G. Tusher, R. Tibshirani and G. Chu, “Significance analysis of microarrays applied to the "
    "ionizing radiation response”, Proc. Natl. Acad. Sci. USA 98, 5116 (2001)."
)
DSSP = (
    "W. Kabsch and C. Sander, “Dictionary of protein secondary structure: pattern recognition of "
    "hydrogen-bonded and geometrical features”, Biopolymers 22, 2577 (1983)."
)
EFFECTIVE_SAMPLE = "L. Kish, Survey Sampling, Wiley (1965)."
EXPANSION = (
    "B. J. Killian, J. Y. Kravitz and M. K. Gilson, “Extraction of configurational entropy from "
    "molecular simulations via an expansion approximation”, J. Chem. Phys. 127, 024107 (2007)."
)
FALSE_DISCOVERY = (
    "Y. Benjamini and Y. Hochberg, “Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing”, J. R. Stat. Soc. B 57, 289 (1995)."
)
GENERALIZED_CORRELATION = (
    "O. F. Lange and H. Grubmüller, “Generalized correlation for biomolecular dynamics”, "
    "Proteins 62, 1053 (2006)."
)
LEIDEN = (
    "V. A. Traag, L. Waltman and N. J. van Eck, “From Louvain to Leiden: guaranteeing "
    "well-connected communities”, Sci. Rep. 9, 5233 (2019)."
)
MODERATED_T = (
    "G. K. Smyth, “Linear models and empirical Bayes methods for assessing differential expression "
    "in microarray experiments”, Stat. Appl. Genet. Mol. Biol. 3, article 3 (2004)."
)
NEIGHBOURS = (
    "A. Kraskov, H. Stögbauer and P. Grassberger, “Estimating mutual information”, "
    "Phys. Rev. E 69, 066138 (2004)."
)
RESAMPLING = (
    "G. Kitagawa, “Monte Carlo filter and smoother for non-Gaussian nonlinear state space models”, "
    "J. Comput. Graph. Stat. 5, 1 (1996)."
)
SHORTEST_PATHS = (
    "J. Y. Yen, “Finding the K shortest loopless paths in a network”, Management Science 17, 712 "
    "(1971)."
)
SHRINKAGE = (
    "Y. Chen, A. Wiesel, Y. C. Eldar and A. O. Hero, “Shrinkage algorithms for MMSE covariance "
    "estimation”, IEEE Trans. Signal Process. 58, 5016 (2010)."
)
SIMES = (
    "R. J. Simes, “An improved Bonferroni procedure for multiple tests of significance”, "
    "Biometrika 73, 751 (1986)."
)
WAVELETS = (
    "D. B. Percival and A. T. Walden, Wavelet Methods for Time Series Analysis, Cambridge "
    "University Press (2000)."
)


def cite(reference: str) -> str:
    """Stands in a sentence until it is `numbered`. No name of a user's holds a null character."""
    return f"\0{reference}\0"


def numbered(text: str) -> tuple[str, list[str]]:
    """The text with [1], [2], ... for its citations, and the works in that order."""
    works: dict[str, int] = {}
    text = re.sub(
        "\0(.*?)\0", lambda found: f"[{works.setdefault(found[1], len(works) + 1)}]", text
    )
    return text, list(works)


AT_THE_RATE = f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%} {cite(FALSE_DISCOVERY)}"
