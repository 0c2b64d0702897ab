"""What residue and atom names mean."""

from collections.abc import Collection, Mapping

THREE_LETTERS = {
    "A": "ALA", "R": "ARG", "N": "ASN", "D": "ASP", "C": "CYS", "Q": "GLN", "E": "GLU",
    "G": "GLY", "H": "HIS", "I": "ILE", "L": "LEU", "K": "LYS", "M": "MET", "F": "PHE",
    "P": "PRO", "S": "SER", "T": "THR", "W": "TRP", "Y": "TYR", "V": "VAL",
}  # fmt: skip

ALPHA, BETA = "CA", "CB"
BACKBONE_ATOMS = ("N", ALPHA, "C")
# With the oxygens, and the atoms of CHARMM's caps.
MAIN_CHAIN = (
    *BACKBONE_ATOMS, "O", "OXT", "OT1", "OT2", "OC1", "OC2", "O1", "O2", "CAY", "CY", "OY", "NT",
    "CAT",
)  # fmt: skip

# Each side chain's heavy atoms. The path along which χ1, χ2, ... are measured comes before the bar.
_SIDE_CHAINS = {
    "G": "|", "A": "|CB", "S": "CB OG|", "C": "CB SG|", "T": "CB OG1|CG2", "V": "CB CG1|CG2",
    "P": "CB CG CD|", "I": "CB CG1 CD1|CG2", "L": "CB CG CD1|CD2", "D": "CB CG OD1|OD2",
    "N": "CB CG OD1|ND2", "M": "CB CG SD CE|", "E": "CB CG CD OE1|OE2", "Q": "CB CG CD OE1|NE2",
    "K": "CB CG CD CE NZ|", "R": "CB CG CD NE CZ NH1|NH2", "H": "CB CG ND1|CD2 CE1 NE2",
    "F": "CB CG CD1|CD2 CE1 CE2 CZ", "Y": "CB CG CD1|CD2 CE1 CE2 CZ OH",
    "W": "CB CG CD1|CD2 NE1 CE2 CE3 CZ2 CZ3 CH2",
}  # fmt: skip
_OTHER_NAMES = {("I", "CD1"): "CD", ("M", "SD"): "SE", ("C", "SG"): "SE", ("S", "OG"): "OG1"}

# A flip of these by half a turn only swaps two like atoms.
SYMMETRIC = {("D", "chi2"), ("E", "chi3"), ("F", "chi2"), ("Y", "chi2"), ("R", "chi5")}

# Force fields' names. Most others start with the parent's name, as HISE and CYS2 do.
_CODES = {name: code for code, name in THREE_LETTERS.items()} | {
    name: code
    for code, names in {
        "H": "HID HIE HIP HSD HSE HSP HSH", "C": "CYX CYM CYN CYH CYD", "D": "ASH AS4",
        "E": "GLH GL4", "K": "LYN LSN LYP", "R": "ARN", "Y": "TYM", "M": "MSE",
    }.items()
    for name in names.split()
}  # fmt: skip

# How many χ angles, from χ1 on, turn between two tetrahedral atoms. Other residues have one.
STAGGERED_CHIS = {"E": 2, "I": 2, "K": 4, "L": 2, "M": 3, "P": 0, "Q": 2, "R": 4}
CAPS = {"ACE", "NME", "NMA", "NAC", "NH2", "NHE", "FOR", "CT3"}
WATER = {
    "HOH", "WAT", "SOL", "H2O", "DOD", "TIP", "TIP3", "TIP4", "TIP5", "TP3", "T3P", "T4P", "SPC",
    "SPCE", "OPC", "SWM4",
}  # fmt: skip
# The carbonyl oxygen, and the force fields' names for its stand-in at the C terminus.
CARBONYL_OXYGENS = ("O", "OT1", "OC1", "O1")
SECOND_CARBOXYL_OXYGENS = {"OXT", "OT2", "OC2", "O2"}
STANDARD_OXYGENS = dict.fromkeys(CARBONYL_OXYGENS, "O") | dict.fromkeys(
    SECOND_CARBOXYL_OXYGENS, "OXT"
)


def code_by_name(name: str) -> str | None:
    """The parent of a standard or force-field name, with Amber's N and C for the termini."""
    name = name.upper()
    terminal = name[1:] if len(name) == 4 and name[0] in "NCD" else ""
    return _CODES.get(name) or _CODES.get(terminal) or _CODES.get(name[:3])


def without_terminus(name: str) -> str:
    """Less the N or C with which Amber's names for the ends of a chain begin."""
    return name[1:] if len(name) == 4 and name[0] in "NC" and code_by_name(name[1:]) else name


def with_terminus_of(old: str, name: str) -> str:
    """A residue's new name, with any such N or C that its `old` one had."""
    return name if without_terminus(old) == old else old[0] + name[:3]


def parent_code(name: str, atoms: Collection[str]) -> str:
    """The parent of any amino acid: by name, or else the largest side chain that it contains."""
    if code := code_by_name(name):
        return code
    import gemmi

    listed = gemmi.find_tabulated_residue(name)
    if listed and listed.is_amino_acid() and listed.one_letter_code.upper() in _SIDE_CHAINS:
        return listed.one_letter_code.upper()
    contained = {
        code: len(names)
        for code in _SIDE_CHAINS
        if len(names := side_chain_atoms(code)) > 1
        and all(each in atoms or _OTHER_NAMES.get((code, each)) in atoms for each in names)
    }
    return max(contained, key=contained.__getitem__, default="X")


def side_chain_atoms(code: str) -> list[str]:
    """The heavy ones, each after an atom that it is bonded to."""
    return _SIDE_CHAINS.get(code, "").replace("|", " ").split()


def standard_atom_names(code: str) -> dict[str, str]:
    """For the other names that this side chain's atoms go by."""
    return {other: name for (own, name), other in _OTHER_NAMES.items() if own == code}


def chi_count(code: str) -> int:
    return max(0, len(chi_path(code, {})) - 3)


def chi_path(code: str, atoms: Mapping[str, int]) -> list[int | None]:
    """N, Cα and the side chain's atoms, of which each four in a row define a χ."""
    names = ["N", ALPHA, *_SIDE_CHAINS.get(code, "").partition("|")[0].split()]
    return [atoms.get(name, atoms.get(_OTHER_NAMES.get((code, name), ""))) for name in names]
