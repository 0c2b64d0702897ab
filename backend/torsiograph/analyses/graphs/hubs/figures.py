"""The figure of hubs."""

from torsiograph.analyses.graphs.hubs.result import Hubs
from torsiograph.analyses.graphs.profile import profiles
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet

_MEASURES = ("current_flow", "betweenness", "strength", "eigenvector")


def figures(hubs: Hubs) -> Gallery:
    return {"centralities": centralities}


@OnSheet
def centralities(hubs: Hubs, sheet: Sheet) -> None:
    """Each residue's four centralities, with the standard deviation between replicates or time
    blocks. For a comparison, their changes."""
    profiles(hubs, sheet, {name: name.replace("_", " ") for name in _MEASURES}, 6.8)
