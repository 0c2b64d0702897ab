"""Which figures a comparison has."""

from torsiograph.analyses.compare.figures import couplings, dihedrals, states
from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.labels.figures import group_figures
from torsiograph.presenting.presentable import Gallery


def figures(comparison: Comparison) -> Gallery:
    tables = comparison.tables
    found: Gallery = {"stabilization": couplings.stabilization}
    if "dihedral_changes" in tables and tables["dihedral_changes"]["changed"].any():
        found["distributions"] = dihedrals.distributions
    if len(comparison.arrays.get("ramachandran", ())):
        found["ramachandran"] = dihedrals.ramachandran
    found["changes"] = couplings.changes
    if "series" in tables:
        found["series"] = states.series
    if "distances" in tables:
        found["distances"] = states.distances
    return found | group_figures(comparison)
