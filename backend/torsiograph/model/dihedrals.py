"""The nodes of a network: which dihedral of which residue each column of an array is."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError

KINDS = ("phi", "psi", "chi1", "chi2", "chi3", "chi4", "chi5")
SYMBOLS = dict(zip(KINDS, ("φ", "ψ", "χ1", "χ2", "χ3", "χ4", "χ5"), strict=True))
BACKBONE = KINDS[:2]
_GROUPS = {"backbone": BACKBONE, "sidechain": KINDS[2:], "all": KINDS} | {k: (k,) for k in KINDS}


@dataclass(frozen=True, eq=False)
class Dihedrals:
    """For each dihedral: its residue's index, its index in KINDS, and whether a flip by half a
    turn changes nothing physical."""

    residue: NDArray[np.intp]
    kind: NDArray[np.intp]
    symmetric: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.residue)

    @property
    def kind_names(self) -> NDArray[np.str_]:
        return np.array(KINDS)[self.kind]

    @property
    def is_backbone(self) -> NDArray[np.bool_]:
        return self.kind < len(BACKBONE)

    def of_kind(self, kind: str) -> NDArray[np.intp]:
        return np.flatnonzero(self.kind == KINDS.index(kind))

    def counts(self) -> dict[str, int]:
        return {kind: len(self.of_kind(kind)) for kind in KINDS}

    def pair_count(self, wanted: NDArray[np.bool_]) -> int:
        """How many pairs of dihedrals are of the `kind_pairs` that are wanted."""
        counts = np.bincount(self.kind, minlength=len(KINDS))
        return int(counts @ wanted @ counts - counts @ wanted.diagonal()) // 2

    def take(self, indices: NDArray[np.intp]) -> "Dihedrals":
        return Dihedrals(self.residue[indices], self.kind[indices], self.symmetric[indices])


def kind_pairs(text: str | None) -> NDArray[np.bool_]:
    """Which pairs of KINDS a text such as `chi1-chi1`, `backbone` or `psi-psi,phi-chi1` means."""
    wanted = np.zeros((len(KINDS), len(KINDS)), bool)
    for term in re.split(r"[,+\s]+", (text or "all").strip().lower()):
        sides = term.split("-")
        if len(sides) > 2 or not all(side in _GROUPS for side in sides):
            raise ArgumentError(
                f"{term!r} is not a kind of edge. Give one or two of {', '.join(_GROUPS)}, "
                "such as chi1-chi1 or backbone."
            )
        wanted |= np.outer(np.isin(KINDS, _GROUPS[sides[0]]), np.isin(KINDS, _GROUPS[sides[-1]]))
    return wanted | wanted.T
