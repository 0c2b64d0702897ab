"""Some frames' φ and ψ, of the residues whose backbone changes most."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.dihedral_changes import DihedralChanges
from torsiograph.model.series import Series, frames_at
from torsiograph.numerics.turns import to_degrees

MOST_RESIDUES, _MOST_FRAMES = 6, 1500


def ramachandran_points(changes: DihedralChanges, a: Series, b: Series) -> NDArray[np.float32]:
    """A row for each point: the residue, the state (0 or 1), and φ and ψ in degrees."""
    protein, changed = changes.protein, changes.changed
    pairs = np.column_stack([protein.nodes_of_kind("phi"), protein.nodes_of_kind("psi")])
    owners = protein.nodes.residue[changed[protein.nodes.is_backbone[changed]]]
    residues = list(dict.fromkeys(owners[(pairs[owners] >= 0).all(axis=1)]))[:MOST_RESIDUES]
    rows = [np.empty((0, 4))]
    for state, series in enumerate([a, b] if residues else []):
        places = np.arange(0, series.frames, 1 + series.frames // _MOST_FRAMES)
        frames = frames_at(series, places, pairs[residues])
        for residue, points in zip(residues, to_degrees(frames).swapaxes(0, 1), strict=True):
            rows.append(np.column_stack([np.full((len(points), 2), [residue, state]), points]))
    return np.concatenate(rows).astype(np.float32)
