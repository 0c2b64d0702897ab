"""Angles that a user brings as arrays, with no structure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.features.templates import NAMED_KINDS, protein_dihedrals
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residue, Residues
from torsiograph.numerics import turns
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import paging


def protein_from(labels: Sequence[tuple[str, str]]) -> Protein:
    kinds = {kind.name: kind for kind in NAMED_KINDS}
    seen: set[tuple[str, str]] = set()
    for label in labels:
        if isinstance(label, str) or len(label) != 2:
            raise InputError(f"{label!r} is not a label. Give pairs such as ('A:1', 'psi').")
        residue, kind = label
        if kind not in kinds:
            raise InputError(f"{residue} has the kind {kind!r}. Choose from {', '.join(kinds)}.")
        if (residue, kind) in seen:
            raise InputError(f"{residue} {kind} labels two columns. Give each its own label.")
        seen.add((residue, kind))
    ids = list(dict.fromkeys(residue for residue, _ in labels))
    residues = Residues(Residue.from_id(text) for text in ids)
    index_of = {text: index for index, text in enumerate(ids)}
    rows = [(index_of[residue], kinds[kind], False) for residue, kind in labels]
    return Protein(residues, protein_dihedrals(rows))


def packed_angles(radians: NDArray, columns: int, replicate: int) -> Turns:
    if radians.ndim != 2 or radians.shape[1] != columns or not radians.size:
        raise InputError(
            f"Replicate {replicate} has the shape {radians.shape}, but there are {columns} labels. "
            "Pass a list of arrays, each with a row for each frame and a column for each label."
        )
    if radians.dtype.kind not in "fiu":
        raise InputError(f"Replicate {replicate} does not hold real numbers. Pass radians.")
    packed = paging.zeros(radians.shape, np.int16)
    for rows in paging.row_blocks(packed, max(1, (1 << 18) // columns)):
        largest = np.abs(radians[rows]).max()
        if not np.isfinite(largest):
            raise InputError(f"Replicate {replicate} holds angles that are not finite. Drop them.")
        if largest > 8 * np.pi:
            raise InputError(
                f"Replicate {replicate} holds an angle of {largest:.0f}, which looks like degrees. "
                "Pass radians, from numpy.radians."
            )
        packed[rows] = turns.from_radians(radians[rows])
    return packed
