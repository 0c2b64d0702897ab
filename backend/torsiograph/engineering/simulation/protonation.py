"""Which side chains carry a proton."""

import numpy as np
from msgspec.structs import replace

from torsiograph.engineering.simulation.solute import Solute, Unit
from torsiograph.messages import listed
from torsiograph.model.amino_acids import without_terminus
from torsiograph.numerics.geometry.vectors import distance

# The pKa of the side chain in water, and its forms below and above that pH.
_TITRATIONS = {
    "ASP": (3.9, "ASH", "ASP"), "GLU": (4.3, "GLH", "GLU"), "HIS": (6.5, "HIP", "HIE"),
    "CYS": (8.5, "CYS", "CYM"), "LYS": (10.4, "LYS", "LYN"),
}  # fmt: skip
_NAMED = {
    name: variant
    for variant, names in {
        "ASH": "ASH ASPH ASPP", "GLH": "GLH GLUH GLUP", "LYN": "LYN LSN LYSN", "CYM": "CYM",
        "HID": "HID HSD HISD HISA", "HIE": "HIE HSE HISE HISB", "HIP": "HIP HSP HISH HISP",
    }.items()
    for name in names.split()
}  # fmt: skip
# Amber has these in the middle of a chain only.
_UNUSUAL = {
    "ASH": "neutral Asp", "GLH": "neutral Glu", "LYN": "neutral Lys", "CYM": "Cys as thiolate",
}  # fmt: skip
_WORDS = {"HID": "His with a proton on Nδ", "HIE": "His with one on Nε", "HIP": "charged His"}
_HYDROGEN_BOND = 3.2


def named_variant(name: str) -> str | None:
    """The protonation that a force field's residue name asks for."""
    return _NAMED.get(without_terminus(name))


def tautomer(hydrogens: set[str]) -> str | None:
    """Of a histidine that has these atoms."""
    return {(True, False): "HID", (False, True): "HIE"}.get(
        ("HD1" in hydrogens, "HE2" in hydrogens)
    )


def titrated(solute: Solute, ph: float) -> Solute:
    """Give a `variant` to each side chain that can take or lose a proton. One that has it keeps
    it, unless its disulfide was made or broken."""
    bonded = {each for pair in solute.disulfides for each in pair}
    open_strands = (each for key, each in solute.strands().items() if key not in solute.rings)
    ends = {strand[end].id for strand in open_strands for end in (0, -1)}
    oxygens = np.array(
        [at for unit in solute.dry.units for name, at in unit.atoms.items() if name[0] == "O"]
    )

    def variant(unit: Unit) -> str | None:
        if unit.name not in _TITRATIONS:
            return None
        if unit.id in bonded:
            return "CYX"
        pka, acid, base = _TITRATIONS[unit.name]
        if (found := unit.variant) in (None, "CYX"):
            found = acid if ph < pka else base
            found = _donor(unit, oxygens) if found == "HIE" else found
        return unit.name if found in _UNUSUAL and unit.id in ends else found

    return solute.having(replace(unit, variant=variant(unit)) for unit in solute.units)


def is_neutral_histidine(ph: float) -> bool:
    return ph >= _TITRATIONS["HIS"][0]


def described(solute: Solute, most: int = 12) -> str:
    """The side chains that are not as they usually are at pH 7, and every histidine."""
    parts = [
        f"{words} at {listed(ids, most)}"
        for variant, words in (_WORDS | _UNUSUAL).items()
        if (ids := [unit.id for unit in solute.units if unit.variant == variant])
    ]
    return "; ".join(parts) or "no His, and every Asp, Glu, Lys and Arg charged"


def _donor(histidine: Unit, oxygens: np.ndarray) -> str:
    """The proton is on Nε, the commoner place, unless Nδ has the nearer acceptor."""
    delta, epsilon = (
        distance(oxygens, np.array(histidine.atoms[name])).min() for name in ("ND1", "NE2")
    )
    return "HID" if delta < min(epsilon, _HYDROGEN_BOND) else "HIE"
