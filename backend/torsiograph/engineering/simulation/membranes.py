"""Proteins that do not belong in plain water."""

from collections.abc import Iterator

import numpy as np

from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.errors import InputError
from torsiograph.messages import listed

# A lipid, a detergent or one of Amber's separate tails is mostly carbon.
_FEWEST_CARBONS, _CARBON_SHARE, _FEWEST_LIPIDS = 12, 0.68, 10
# The OPM database marks the faces of the bilayer with these.
_MARKER = "DUM"
# Kyte and Doolittle's scale and window. Their threshold of 1.6 takes some buried helices too.
_HYDROPATHY = dict(zip(
    "IVLFCMAGTSWYPHEQDNKR",
    (4.5, 4.2, 3.8, 2.8, 2.5, 1.9, 1.8, -0.4, -0.7, -0.8, -0.9, -1.3, -1.6, -3.2, -3.5, -3.5, -3.5,
     -3.5, -3.9, -4.5),
    strict=True,
))  # fmt: skip
_SPAN, _OILY = 19, 2.0


def refuse_membrane(molecule: Molecule) -> None:
    groups, others = molecule.layout.groups, molecule.layout.others
    carbons, heavy = (
        np.bincount(groups.home, counts, len(groups))[others]
        for counts in (molecule.atoms.elements == "C", ~molecule.atoms.is_hydrogen)
    )
    is_lipid = (carbons >= _FEWEST_CARBONS) & (carbons >= _CARBON_SHARE * heavy)
    names = groups.names[others[is_lipid | (groups.names[others] == _MARKER)]]
    if len(names) >= _FEWEST_LIPIDS:
        raise InputError(
            f"{molecule.name} comes with its membrane ({listed(sorted({*names.tolist()}), 4)}), "
            "and this protocol is for proteins in water. Build and run the bilayer elsewhere, with "
            "CHARMM-GUI for example, and give its trajectories to network."
        )


def suspicion(molecule: Molecule) -> Iterator[str]:
    residues = molecule.protein.residues
    if len(residues) >= _SPAN:
        values = [_HYDROPATHY.get(code, 0.0) for code in residues.sequence]
        means = np.convolve(values, np.ones(_SPAN) / _SPAN, "valid")
        if means[start := int(means.argmax())] > _OILY:
            yield (
                f"{residues[start].id} to {residues[start + _SPAN - 1].id} is as hydrophobic as a "
                "helix that spans a membrane. If it is one, a simulation in water will mislead."
            )
