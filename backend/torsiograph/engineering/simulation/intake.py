"""Sorts a structure into what is simulated, what is left out, and what stands in the way."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
from scipy.spatial import KDTree

from torsiograph.engineering.disulfides import edits
from torsiograph.engineering.disulfides.geometry import is_mirrored
from torsiograph.engineering.simulation import gaps, membranes, protonation
from torsiograph.engineering.simulation.solute import Point, Solute, Unit, as_atoms
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.rebuilding import holders
from torsiograph.engineering.structures.recipes.chains import Chains
from torsiograph.engineering.structures.snapshot import describe_atom
from torsiograph.errors import ArgumentError, InputError
from torsiograph.io.pdb_text import SEGMENT_WIDTH
from torsiograph.messages import Message, counted, joined, listed, option
from torsiograph.model import amino_acids
from torsiograph.model.amino_acids import THREE_LETTERS, WATER, code_by_name
from torsiograph.numerics.geometry.torsions import LONGEST_BOND
from torsiograph.numerics.geometry.vectors import distance

_SALT = ("NA", "K", "CL")
# These hold their site by charge alone, as a force field's ions do.
_BOUND_IONS = ("CA", "MG")
_CAPS = {
    "ACE": "ACE", "NME": "NME", "NMA": "NME", "NAC": "NME", "CT3": "NME", "NH2": "NH2",
    "NHE": "NH2",
}  # fmt: skip
# CHARMM counts a cap's atoms to the residue that it caps.
_ACETYL, _AMIDE = {"CAY": "CH3", "CY": "C", "OY": "O"}, {"NT": "N", "CAT": "C"}
_FIRST_SHELL = 3.5


class Intake:
    """`solute` has heavy atoms only, and residues with none where a short loop is to be built.
    `notes` say how it differs from the structure."""

    def __init__(self, molecule: Molecule, ph: float, drop: Collection[str]) -> None:
        _require_whole(molecule)
        molecule = _with_thiols_apart(molecule)
        self._molecule, self._chains, self._ph = molecule, Chains(molecule), ph
        self._groups, self._residues = molecule.layout.groups, molecule.protein.residues
        self._obstacles: list[str] = []
        self.notes: list[str] = list(molecule.notes)
        membranes.refuse_membrane(molecule)
        self._dropped = self._groups_named(drop)
        strands = gaps.bridged(molecule, list(self._strands()), self._obstacles)
        rings = self._rings(strands)
        others = self._others()
        self._check_links()
        if self._obstacles:
            raise InputError(
                f"{molecule.name} cannot be simulated as it is. ", joined(self._obstacles, " ")
            )
        units = [unit for strand in strands for unit in strand]
        self.solute = Solute([*units, *others], rings, molecule.disulfides)
        self.notes += [
            *self._on_atoms(),
            *gaps.on_ends(molecule, self.solute),
            *membranes.suspicion(molecule),
        ]

    def _groups_named(self, drop: Collection[str]) -> set[int]:
        layout = self._molecule.layout
        loose = np.setdiff1d(np.arange(len(self._groups)), layout.residue_groups)
        names = np.strings.upper(self._groups.names[loose])
        if unknown := sorted({name.upper() for name in drop} - {*names.tolist()}):
            raise ArgumentError(
                f"{self._molecule.name} has no {unknown[0]} to ",
                option("drop"),
                f". Beside its amino acids it has {listed(sorted({*names}), 12) or 'nothing'}.",
            )
        return set(loose[np.isin(names, [name.upper() for name in drop])].tolist())

    def _heavy_atoms(self, group: int) -> dict[str, Point]:
        members = self._groups.members(group)
        members = members[~self._molecule.atoms.is_hydrogen[members]]
        return as_atoms(self._molecule.atoms.name[members].tolist(), self._molecule.points[members])

    def _strands(self) -> Iterator[list[Unit]]:
        foreign, mirrored, selenium = [], [], []
        pieces = self._chains.piece
        for piece in range(pieces[-1] + 1):
            strand = []
            for index in np.flatnonzero(pieces == piece).tolist():
                residue = self._residues[index]
                units = self._with_caps(index, piece)
                atoms = next(unit.atoms for unit in units if unit.kind == "amino acid")
                known = {"N", "CA", "C", "O", "OXT", *amino_acids.side_chain_atoms(residue.code)}
                if not code_by_name(residue.name) or atoms.keys() - known:
                    foreign.append(residue)
                elif is_mirrored(atoms):
                    mirrored.append(residue)
                if residue.name == "MSE":
                    selenium.append(residue.id)
                strand += units
            yield strand
        for kind, residues in ("", foreign), ("D-amino acids: ", mirrored):
            if residues:
                names = listed((f"{each.name} {each.id}" for each in residues), 6)
                self._obstacles.append(
                    f"The force field has no parameters for {kind}{names}. Use another engine, or "
                    "replace such residues first, as with mutate "
                    f"{residues[0].id}={THREE_LETTERS.get(residues[0].code, 'ALA')}."
                )
        if selenium:
            self.notes.append(f"Selenomethionine became methionine at {listed(selenium, 8)}.")
        if long := [each for each in self._residues.chains.tolist() if len(each) > SEGMENT_WIDTH]:
            self._obstacles.append(f"The chain id {long[0]} is too long for PDB. Shorten it.")

    def _with_caps(self, index: int, strand: int) -> list[Unit]:
        residue, layout = self._residues[index], self._molecule.layout
        group = int(layout.residue_groups[index])
        own = self._heavy_atoms(group)
        acetyl, amide = (
            {new: own.pop(old) for old, new in names.items() if old in own}
            for names in (_ACETYL, _AMIDE)
        )
        caps = [("ACE", acetyl), ("NME" if "C" in amide else "NH2", amide)]
        for cap in (cap for cap, held in layout.caps.items() if held == group):
            if (name := _CAPS.get(str(self._groups.names[cap]))) and cap not in self._dropped:
                caps.append((name, _cap_atoms(name, self._heavy_atoms(cap), own)))
        standard = amino_acids.STANDARD_OXYGENS | amino_acids.standard_atom_names(residue.code)
        atoms = {standard.get(name, name): point for name, point in own.items()}
        if "O" not in atoms and "OXT" in atoms:
            atoms["O"] = atoms.pop("OXT")
        elif len(atoms) < len(own):  # both O and O1, say
            atoms["OXT"], atoms["O"] = atoms["O"], own["O"]
        variant = protonation.named_variant(residue.name)
        if not variant and residue.code == "H" and protonation.is_neutral_histidine(self._ph):
            variant = protonation.tautomer({*self._molecule.named_atoms(index)})
        name, chain, number = THREE_LETTERS.get(residue.code, ""), residue.chain, residue.number
        units = [Unit("amino acid", chain, number, residue.icode, name, atoms, strand, variant)]
        for name, atoms in (cap for cap in caps if cap[1]):
            place, step = (0, -1) if name == "ACE" else (len(units), 1)
            units.insert(place, Unit("cap", chain, number + step, "", name, atoms, strand))
        return units

    def _rings(self, strands: list[list[Unit]]) -> list[int]:
        ends = {(strand[-1].id, strand[0].id): strand[0].strand for strand in strands}
        bonds = [tuple(self._residues.ids[list(pair)].tolist()) for pair in self._chains.closures]
        for carbon, nitrogen in (bond for bond in bonds if bond not in ends):
            self._obstacles.append(
                f"{carbon} is bonded to {nitrogen}, which does not follow it in the file. "
                "Put the residues in the order of their chain."
            )
        return [ends[bond] for bond in bonds if bond in ends]

    def _others(self) -> list[Unit]:
        """The bound ions and the first shell of water."""
        molecule, layout, groups = self._molecule, self._molecule.layout, self._groups
        heavy = np.flatnonzero(~molecule.atoms.is_hydrogen & (groups.of_atom >= 0))
        protein = KDTree(molecule.points[heavy[molecule.residue_of_atom[heavy] >= 0]])
        sizes = np.bincount(groups.of_atom[heavy], minlength=len(groups))
        first = np.zeros(len(groups), np.intp)
        first[groups.of_atom[heavy[::-1]]] = heavy[::-1]
        caps = (cap for cap in layout.caps if groups.names[cap] not in _CAPS)
        if within := {group for between in layout.linkers.values() for group in between}:
            self._obstacles.append(
                f"The chain runs through {self._census(within)}, for which the force field has no "
                "parameters. Simulate it in another engine."
            )
        loose = sorted({*layout.others.tolist(), *caps} - self._dropped - within)
        touches = protein.query(molecule.points[first[loose]])[0] < _FIRST_SHELL
        ions: list[Unit] = []
        waters: list[Unit] = []
        solvent: Counter[str] = Counter()
        unknown = []
        for group, is_near in zip(loose, touches, strict=True):
            atom, name = first[group], str(groups.names[group])
            element = str(molecule.atoms.elements[atom]) if sizes[group] == 1 else ""
            point = molecule.points[[atom]]
            if name in WATER and element == "O" and is_near:
                waters.append(Unit("water", "", len(waters) + 1, "", "HOH", as_atoms("O", point)))
            elif element in _BOUND_IONS and is_near:
                chain, number = str(molecule.atoms.chain[atom]), int(molecule.atoms.number[atom])
                ions.append(Unit("ion", chain, number, "", element, as_atoms([element], point)))
            elif name in WATER or element in (*_SALT, *_BOUND_IONS):
                solvent["water" if name in WATER else f"{element.title()} ion"] += 1
            else:
                unknown.append(group)
        self._refuse_ligands(unknown)
        if self._dropped:
            self.notes.append(f"Left out {self._census(self._dropped)}, as asked.")
        if waters:
            self.notes.append(f"Kept {counted(len(waters), 'water')} on and in the protein.")
        if solvent:
            gone = listed((counted(count, name) for name, count in solvent.items()), 6)
            self.notes.append(f"New solvent takes the place of {gone}.")
        if ions:
            names = listed((f"{ion.name} {ion.number}" for ion in ions), 8)
            self.notes.append(f"Kept the ions {names}, which only their charge holds in place.")
        return [*ions, *waters]

    def _refuse_ligands(self, ligands: list[int]) -> None:
        if not ligands:
            return
        cause = f"The force field has no parameters for {self._census(ligands)}"
        if (self._groups.atom_named("O3'")[ligands] >= 0).sum() > 2:
            cause += ": this protocol is not for nucleic acids"
        elif (self._groups.sizes[ligands] == 1).any():
            cause += ": a metal site needs bonded terms or restraints of its own"
        names = ",".join(sorted({*self._groups.names[ligands].tolist()}))
        cure = ". Simulate the complex in another engine, or the protein alone with "
        self._obstacles.append(Message(cause, cure, option("drop", names), "."))

    def _census(self, groups: Collection[int]) -> str:
        counts = Counter(self._groups.names[sorted(groups)].tolist())
        return listed((f"{n} × {name}" if n > 1 else name for name, n in counts.items()), 8)

    def _check_links(self) -> None:
        """A bond to a ligand goes with the ligand. One between residues would be lost unsaid."""
        protein = self._molecule.protein
        structure = protein.require_structure()
        links = {
            f"{self._residues[index].id} to "
            f"{describe_atom(protein, structure.atoms, structure.residue, atom)}": other
            for index, atom in self._chains.links.items()
            if (other := structure.residue[atom]) != index
        }
        if within := [words for words, other in links.items() if other >= 0]:
            self._obstacles.append(
                f"Side chains are bonded, or overlap: {listed(within, 4)}. The force field has no "
                "link but the disulfide. Simulate it in another engine."
            )
        elif links:
            self.notes.append(f"With what was left out go the bonds of {listed(links, 6)}.")

    def _on_atoms(self) -> Iterator[str]:
        molecule = self._molecule
        in_protein = molecule.residue_of_atom >= 0
        if count := len(
            np.unique(molecule.residue_of_atom[in_protein & (molecule.atoms.altloc != "")])
        ):
            yield f"Took the first alternate location in {counted(count, 'residue')}."
        if count := int((in_protein & molecule.atoms.is_hydrogen).sum()):
            yield f"The protein's {counted(count, 'hydrogen')} were placed anew."


def _require_whole(molecule: Molecule) -> None:
    lengths = distance(*(molecule.points[ends] for ends in molecule.layout.bonds))
    if lengths.max() > LONGEST_BOND:
        bond = molecule.layout.describe_bond(int(lengths.argmax()), lengths.max())
        raise InputError(
            f"{molecule.name} is torn: {bond}. If a periodic box split it, make it whole first, "
            "or give a file that has the box."
        )


def _with_thiols_apart(molecule: Molecule) -> Molecule:
    """A program that reduces a disulfide adds the hydrogens, but leaves the sulfurs touching."""
    residues = molecule.protein.residues
    for bond in molecule.protein.disulfides:
        if all("SG" in holders(molecule, index).values() for index in bond):
            first, second = residues.ids[list(bond)]
            molecule = edits.reduce(molecule, first, second).noting(
                f"The sulfurs of {first} and {second} touch but carry hydrogens, so they are "
                "taken for thiols, and were turned apart."
            )
    return molecule


def _cap_atoms(name: str, atoms: dict[str, Point], held: dict[str, Point]) -> dict[str, Point]:
    """Their names vary, so they are told by their distance from the residue."""
    anchor = np.array(held["N" if name == "ACE" else "C"])
    order = sorted(
        atoms, key=lambda each: (each[0] == "O", distance(anchor, np.array(atoms[each])))
    )
    carbons = iter(("C", "CH3") if name == "ACE" else ("C",))
    return {next(carbons, each) if each[0] == "C" else each[0]: atoms[each] for each in order}
