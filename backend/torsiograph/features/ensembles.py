"""Samples from a generative model, such as BioEmu, told from the frames of a simulation.

Such a model places each residue as a rigid body, and nothing but training joins it to the next.
So its peptide bonds scatter widely while its Cα–C bonds do not; in a simulation both are alike.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.features.layout import Layout
from torsiograph.io.sources import Chunk, FrameSource
from torsiograph.messages import counted, listed
from torsiograph.numerics.geometry.boxes import image_distances
from torsiograph.numerics.geometry.torsions import LONGEST_BOND, SHORTEST_BOND

NO_ORDER = "Its frames count as having no order in time."
# Standard deviations in Å. A bond of a simulation has 0.03, or 0.005 if it is constrained.
_RIGID, _LOOSE = 0.012, 0.025
_FEWEST_BONDS = 24
# Below this, in Å, a peptide bond has no direction worth measuring a dihedral about.
_COLLAPSED = 0.5
_ATOMS_AT_ONCE = 1 << 20


def are_generated(preview: Chunk, layout: Layout) -> bool:
    """`preview` is a few frames."""
    peptides = layout.quadruples[layout.protein.nodes.of_kind("psi")]
    if len(preview[0]) < 2 or len(preview[0]) * len(peptides) < _FEWEST_BONDS:
        return False
    _, alpha, carbon, nitrogen = peptides.T
    return (
        _scatter(image_distances(*preview, alpha, carbon)) < _RIGID
        and _scatter(image_distances(*preview, carbon, nitrogen)) > _LOOSE
    )


def broken_conformations(
    source: FrameSource, frames: NDArray[np.int64], faults: NDArray[np.int32], layout: Layout
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which of `frames` are broken, and notes. A peptide bond that is only short breaks none."""
    first, second = layout.bonds
    is_peptide = layout.groups.of_atom[first] != layout.groups.of_atom[second]
    shortest = np.where(is_peptide, _COLLAPSED, SHORTEST_BOND)
    broken, suspects, example = np.zeros(len(frames), bool), np.flatnonzero(faults), ""
    step = 1 + _ATOMS_AT_ONCE // max(len(first), layout.leading_atoms)
    for start in range(0, len(suspects), step):
        rows = suspects[start : start + step]
        lengths = image_distances(*source.read(frames[rows], layout.leading_atoms), first, second)
        faulty = ~((lengths >= shortest) & (lengths <= LONGEST_BOND))
        broken[rows] = faulty.any(axis=1)
        if faulty.any() and not example:
            row, bond = np.argwhere(faulty)[0]
            described = layout.describe_bond(bond, lengths[row, bond])
            example = f"in frame {frames[rows[row]]} {described}"
    if broken.all():
        raise InputError(
            f"{source.name} holds samples from a generative model, and each has a broken chain: "
            f"{example}. Generate more samples, or minimize these."
        )
    notes = [
        f"{source.name} has rigid residues that are loosely joined, as samples from a generative "
        f"model do. {NO_ORDER}"
    ]
    if broken.any():
        notes.append(
            f"{source.name}: dropped {counted(broken.sum(), 'sample')} of {len(frames):,} with a "
            f"broken chain (frame {listed(frames[broken].tolist(), 8)}); {example}."
        )
    return broken, notes


def _scatter(lengths: NDArray) -> float:
    """The standard deviation, from the median deviation, so that a few breaks do not count."""
    return float(1.48 * np.median(np.abs(lengths - np.median(lengths))))
