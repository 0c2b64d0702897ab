"""The figure of hubs."""

from matplotlib.figure import Figure

from torsiograph.model.results.hubs import Hubs
from torsiograph.presenting.figures.gallery import Gallery
from torsiograph.presenting.figures.residue_graph import profile

_MEASURES = ("current_flow", "betweenness", "strength", "eigenvector")


def figures(hubs: Hubs) -> Gallery:
    return {"centralities": centralities}


def centralities(hubs: Hubs) -> Figure:
    """Each residue's four centralities, with the standard deviation between replicates or time
    blocks. For a comparison, their changes."""
    figure = Figure(figsize=(6.2, 6.6))
    for axes, measure in zip(figure.subplots(4, sharex=True), _MEASURES, strict=True):
        profile(axes, hubs, measure, measure.replace("_", " ").capitalize())
        axes.label_outer()
    return figure
