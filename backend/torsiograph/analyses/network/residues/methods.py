"""How a network of residues was estimated and tested, for a paper's methods."""

from collections.abc import Mapping
from typing import Any

from torsiograph.analyses.network.residues.contacts import LASTING
from torsiograph.analyses.network.residues.rotamers import SPANS
from torsiograph.features.probes import CONTACT_REACH
from torsiograph.model.edges import DISTANT
from torsiograph.model.molecules import CODES
from torsiograph.numerics.information.neighbours import NEIGHBOURS
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import AT_THE_RATE, cite

_GENERALIZED = f"the generalized correlation coefficient {cite(references.GENERALIZED_CORRELATION)}"
_CLEAREST = "The clearest of a pair's nine linear correlations, under Bonferroni's bound,"
# For each matrix of positions: what an edge is, and what is tested.
_OF_POSITIONS = {
    "correlation": (
        f"the dynamic cross-correlation of the displacements {cite(references.CROSS_CORRELATION)}",
        "Each correlation",
    ),
    "inverse": (
        "the entry in the inverse of the matrix ⟨Δri · Δrj⟩ / 3, with the shift of the whole left "
        "free, and a ridge below three frames for each residue",
        "Each partial correlation",
    ),
    "lmi": (f"{_GENERALIZED} from linear mutual information", _CLEAREST),
    "mi": (
        f"{_GENERALIZED} from the mutual information of the standardized coordinates, by the "
        f"second nearest-neighbour estimator with k = {NEIGHBOURS} {cite(references.NEIGHBOURS)}",
        _CLEAREST,
    ),
}


def method(settings: Mapping[str, Any]) -> str:
    told = {"rotamers": _rotamers, "positions": _positions, "contacts": _contacts}
    return (
        f"{told[settings['features']](settings, settings['matrix'])} Edges were selected "
        f"{AT_THE_RATE}, separately between residues under {DISTANT} apart in sequence, and beyond."
    )


def _rotamers(settings: Mapping[str, Any], matrix: str) -> str:
    return (
        "The network joined side chains. The sine and cosine of each side-chain dihedral, and the "
        "sine of each backbone dihedral's deviation, were centred within each run, and each "
        "residue's were regressed on their own values one frame before. The correlation matrix of "
        "the residuals was inverted, with a ridge of features / frames. Two side chains' coupling "
        "was the sum of their squared canonical partial correlations, less its average product "
        f"{cite(references.AVERAGE_PRODUCT)}, and averaged over single frames and sums of "
        f"{SPANS[-1]}. It was tested against the same frames with each residue shifted in time."
    )


def _positions(settings: Mapping[str, Any], matrix: str) -> str:
    edge, tested = _OF_POSITIONS[matrix]
    fitted = f"the residues {settings['fit']}" if settings["fit"] else "all residues"
    others = ""
    if CODES.keys() & {*(settings.get("include") or "").split(",")}:
        others = ", a nucleotide's C1′, a sugar's anomeric carbon or a ligand's central atom"
        fitted += "" if settings["fit"] else " in chains"
    return (
        f"The network joined the positions of residues: those of their Cα atoms{others}. "
        f"Each frame was made whole, and fitted by {fitted} to the mean structure. An edge was "
        f"{edge}, averaged over runs. {tested} was tested on all runs together against what the "
        "fit alone could give, allowing for autocorrelation by a jackknife over Haar wavelet "
        f"coefficients {cite(references.WAVELETS)}."
    )


def _contacts(settings: Mapping[str, Any], matrix: str) -> str:
    return (
        "The network joined residues by their contacts. An edge was the share of all frames, made "
        f"whole, in which two of their heavy atoms lay within {CONTACT_REACH:g} Å. It was tested "
        f"against a share of {LASTING:.0%}, by a one-sided t test over time blocks and runs."
    )
