"""The script for Amber's tleap, and the copy that it loads."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.recipes.chains import Chains
from torsiograph.io.pdb_text import atom_lines
from torsiograph.model.amino_acids import STANDARD_OXYGENS

_RESIDUES = {"HSD": "HID", "HSE": "HIE", "HSP": "HIP"}


def script(chains: Chains, copy_name: str) -> str:
    groups, names = chains.snapshot.layout.residue_groups, _residue_names(chains)
    numbers = groups + 1
    lines = [
        "# For tleap: source this after the force field, in the folder that holds it.",
        "# The copy has residues numbered from 1, CYX in disulfides, and no protein hydrogens.",
    ]
    stand_ins = {
        residue: (end, stand_in, names[np.searchsorted(chains.group, groups[residue])])
        for residue, (end, stand_in) in _stand_ins(chains).items()
    }
    if stand_ins:
        lines.append("# The ends of a ring have names of their own, so that they get no termini.")
        entries = (
            f'{{ {end} "{stand_in}" "{name}" }}' for end, stand_in, name in stand_ins.values()
        )
        lines.append(f"addPdbResMap {{ {' '.join(entries)} }}")
    lines += [
        f'mol = loadpdb "{copy_name}"',
        *(f'set mol.{numbers[residue]} name "{name}"' for residue, (*_, name) in stand_ins.items()),
        *(f"bond mol.{numbers[a]}.C mol.{numbers[b]}.N" for a, b in chains.closures),
        *(
            f"bond mol.{numbers[a]}.SG mol.{numbers[b]}.SG"
            for a, b in chains.snapshot.protein.disulfides
        ),
    ]
    return "\n".join([*lines, ""])


def copy(chains: Chains) -> str:
    """tleap numbers residues by their order, needs bonded cysteines named CYX, and fails on a
    bond that a CONECT record has made already."""
    atoms, polymer, residues = chains.atoms, chains.owner >= 0, _residue_names(chains)
    names = np.array([STANDARD_OXYGENS.get(name, name) for name in atoms.name.tolist()])
    names = np.where((residues == "ILE") & (names == "CD"), "CD1", names)
    # A side chain's O1 or O2 is no terminal oxygen.
    is_last = np.append(np.diff(chains.piece) > 0, True)[chains.owner]
    is_renamed = polymer & (is_last | (names == "CD1"))
    for residue, (_, stand_in) in _stand_ins(chains).items():
        residues = np.where(chains.owner == residue, stand_in, residues)
    atoms = replace(
        atoms,
        name=np.where(is_renamed, names, atoms.name),
        residue_name=residues,
        number=(chains.group + 1) % 10_000,
        icode=np.zeros(len(atoms), "U1"),
    )
    rows = np.flatnonzero(~(polymer & atoms.is_hydrogen))
    lines = atom_lines(atoms.take(rows), chains.snapshot.points[chains.kept[rows]], polymer=True)
    for row in np.searchsorted(rows, np.flatnonzero(chains.ends()), "right").tolist():
        lines[row - 1] += "\nTER"
    return "\n".join([*lines, "END", ""])


def _residue_names(chains: Chains) -> NDArray[np.str_]:
    snapshot = chains.snapshot
    names = [_RESIDUES.get(name, name) for name in chains.atoms.residue_name.tolist()]
    bonded = np.isin(chains.group, snapshot.layout.groups.of_atom[snapshot.bonded_sulfurs])
    return np.where(bonded, "CYX", names)


def _stand_ins(chains: Chains) -> dict[int, tuple[int, str]]:
    """For each residue that closes a ring: 0 at its start or 1 at its end, and its name there."""
    ends = [(residue, end) for a, b in chains.closures for residue, end in ((b, 0), (a, 1))]
    return {residue: (end, f"Z{n:02d}") for n, (residue, end) in enumerate(ends)}
