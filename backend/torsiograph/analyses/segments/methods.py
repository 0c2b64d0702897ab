"""How segments were measured, for a paper's methods."""

from torsiograph.model.summary import Summary
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import cite
from torsiograph.presenting.presentable import Presentable


def method(result: Presentable, meta: Summary) -> str:
    settings = meta.settings
    text = (
        "A segment was 8 adjoining backbone dihedrals within one class of secondary structure "
        f"{cite(references.DSSP)}, each in {settings['bins']} equal-sample bins. Its joint "
        "distribution was compared with the approximations of order one to four by the "
        f"Kullback–Leibler divergence {cite(references.INFORMATION_PAPER)}, less what shifts "
        f"in time leave (random seed {settings['seed']})."
    )
    if (limit := settings.get("block_kl")) is not None:
        text += (
            " A dihedral was left out if its histograms in two thirds of the frames diverged "
            f"by over {limit:g} nats."
        )
    return text
