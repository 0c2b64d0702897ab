"""How mutual information was estimated and tested, for a paper's methods."""

from torsiograph.model.summary import Summary
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import AT_THE_RATE, cite
from torsiograph.presenting.presentable import Presentable


def method(result: Presentable, meta: Summary) -> str:
    return (
        f"{pairs(meta)} Triples of dihedrals were tested against the same shifts, and called "
        "redundant or synergistic by the sign of their excess."
    )


def pairs(meta: Summary) -> str:
    settings = meta.settings
    return (
        f"Each dihedral was cut into {settings['bins']} {settings['binning']} bins. The mutual "
        "information of two residues was estimated from their joint histogram, and by its "
        f"expansion to second and third order {cite(references.EXPANSION)} "
        f"{cite(references.INFORMATION_PAPER)}. A pair's weight is the excess of the second-order "
        "estimate over its mean under circular shifts in time, which keep the autocorrelation. "
        f"The shifts also served as decoys {cite(references.DECOYS)}, against which pairs were "
        f"selected {AT_THE_RATE}. The random seed was {settings['seed']}."
    )
