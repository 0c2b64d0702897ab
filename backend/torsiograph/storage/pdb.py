"""A result's structure as PDB text, for viewers and other programs."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.protein import Structure

_BASE_36 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def pdb_text(structure: Structure, b_factors: NDArray | None = None) -> str:
    """One record for each atom, in order. A chain id longer than a letter goes in the segment."""
    atoms = structure.atoms
    values = np.zeros(len(atoms)) if b_factors is None else b_factors
    columns = (
        atoms.name, atoms.element, atoms.residue_name, atoms.chain, atoms.number, atoms.icode,
        structure.residue, structure.coordinates, values,
    )  # fmt: skip
    lines = []
    for serial, row in enumerate(zip(*(column.tolist() for column in columns), strict=True), 1):
        name, element, residue_name, chain, number, icode, residue, point, b_factor = row
        letter, segment = (chain, "") if len(chain) == 1 else ("", chain)
        name = name if len(name) > 3 or len(element) > 1 else f" {name}"
        lines.append(
            f"{'ATOM' if residue >= 0 else 'HETATM':6}{hybrid_36(serial, 5)} {name:4.4} "
            f"{residue_name:>3}{' ' * (len(residue_name) < 4)}"[:21]
            + f"{letter:1}{hybrid_36(number, 4)}{icode:1.1}   "
            + "".join(f"{value:8.3f}"[:8] for value in point)
            + f"  1.00{f'{b_factor:6.2f}':.6}      {segment:4.4}{element:>2.2}"
        )
    return "\n".join([*lines, "END", ""])


def hybrid_36(number: int, width: int) -> str:
    """The PDB's way to fit large numbers: after 9999 comes A000."""
    if number < 10**width:
        return f"{number:{width}d}"[-width:]
    value = number - 10**width + 10 * 36 ** (width - 1)
    return "".join(_BASE_36[value // 36**power % 36] for power in reversed(range(width)))
