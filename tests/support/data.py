"""Where the tests' inputs are."""

from pathlib import Path

import torsiograph

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
EXAMPLE = Path(torsiograph.__file__).parent / "example"
KINDS = ("phi", "psi", "chi1", "chi2", "chi3", "chi4", "chi5")


def example(state, folder=EXAMPLE):
    """The topology and trajectories of BPTI, `oxidized` or `reduced`."""
    return folder / f"{state}.pdb", sorted(folder.glob(f"{state}-?.xtc"))


def drawn_pairs(network, top, **filters):
    """What a `top` draws: each pair of residues' strongest edge, with selected ones first."""
    edges = network.edges(**filters).sort_values("selected", ascending=False, kind="stable")
    return edges.drop_duplicates(["residue_a", "residue_b"]).head(top)
