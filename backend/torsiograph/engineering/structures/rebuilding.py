"""Gives a residue another side chain, in the naming style of its file."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.revision import Revision
from torsiograph.features.bonding import LONGEST_PEPTIDE_BOND
from torsiograph.model.amino_acids import ALPHA, BETA, MAIN_CHAIN
from torsiograph.model.atoms import Atoms
from torsiograph.numerics.geometry import vectors

C_H, N_H, TETRAHEDRAL = 1.09, 1.01, 109.5
_METHYLENES = ("HB2", "HB3"), ("HB1", "HB2"), ("1HB", "2HB"), ("2HB", "3HB")


@dataclass(frozen=True)
class PlacedAtom:
    """It takes over the record of the atom `origin`, or only borrows it if it is `added`."""

    origin: int
    name: str
    point: NDArray
    added: bool = False


@dataclass(frozen=True)
class Rebuilt:
    """A residue's new name and atoms. It `is_mutated` if it is now another amino acid."""

    name: str
    atoms: list[PlacedAtom]
    is_mutated: bool


def revision_of(molecule: Molecule, residues: Mapping[int, Rebuilt]) -> Revision:
    old, layout = molecule.atoms, molecule.layout
    rows: list[PlacedAtom] = []
    names, places, mutated = [], [], {}
    kept = np.ones(len(old), bool)
    for residue, new in residues.items():
        members = np.flatnonzero(layout.groups.home == layout.residue_groups[residue])
        kept[members] = False
        if new.is_mutated:
            mutated[molecule.named_atoms(residue)[ALPHA]] = new.name
        rows += new.atoms
        names += [new.name] * len(new.atoms)
        places += [members[0]] * len(new.atoms)

    others = np.flatnonzero(kept)
    order = np.argsort(np.r_[others, places], kind="stable")
    origin = np.r_[others, [atom.origin for atom in rows]]
    added = np.r_[np.zeros(len(others), bool), [atom.added for atom in rows]]
    columns = old.take(origin).columns()
    columns["name"] = np.r_[old.name[others], [atom.name for atom in rows]]
    columns["residue_name"] = np.r_[old.residue_name[others], names]
    columns["altloc"][len(others) :] = ""
    initials = np.strings.lstrip(columns["name"], "123").astype("U1")
    columns["element"] = np.where(added & (columns["element"] != ""), initials, columns["element"])
    points = np.vstack([molecule.points[others], *(atom.point for atom in rows)]).astype(np.float32)
    return Revision(
        old,
        molecule.points,
        Atoms(**columns).take(order),
        points[order],
        origin[order],
        added[order],
        order >= len(others),
        mutated,
    )


def with_side_chain(
    molecule: Molecule,
    residue: int,
    side_chain: Mapping[str, NDArray],
    reused: Collection[str],
    *,
    is_proline: bool = False,
) -> list[PlacedAtom]:
    """The residue's atoms in their order. Of the side chain's, those `reused` keep their records.

    The hydrogens on N and Cα come and go as proline and glycine need.
    """
    named, points = molecule.named_atoms(residue), molecule.points
    holder = holders(molecule, residue)
    # A side chain may use the names of the terminal oxygens too.
    strays = {n for n in ("O1", "O2") if n in named and _is_far(points[[named[n], named["C"]]])}
    main_chain = set(MAIN_CHAIN) - strays
    atoms = {
        name: PlacedAtom(index, name, side_chain.get(name, points[index]))
        for name, index in sorted(named.items(), key=lambda item: item[1])
        if holder.get(name, name) in main_chain or (name in side_chain and name in reused)
    }
    on_alpha, on_nitrogen = ([name for name in holder if holder[name] == x] for x in (ALPHA, "N"))
    if len(on_alpha) == 2 and BETA in side_chain:
        gaps = vectors.distance(points[[named[name] for name in on_alpha]], side_chain[BETA])
        del atoms[on_alpha[gaps.argmin()]]
        staying = atoms[on_alpha[gaps.argmax()]]
        around = [points[named["N"]], side_chain[BETA], points[named["C"]]]
        point = opposite(points[named[ALPHA]], np.array(around), C_H)
        atoms[staying.name] = PlacedAtom(staying.origin, "HA", point)
    elif len(on_alpha) == 1 and BETA not in side_chain:
        staying = atoms[on_alpha[0]]
        first, second = (name.replace("B", "A") for name in methylene_names(molecule))
        atoms[staying.name] = PlacedAtom(staying.origin, first, staying.point)
        around = [points[named["N"]], staying.point, points[named["C"]]]
        side_chain = {second: opposite(points[named[ALPHA]], np.array(around), C_H)}
    was_proline = molecule.layout.protein.residues[residue].code == "P"
    if is_proline and not was_proline and on_nitrogen:
        gaps = vectors.distance(points[[named[name] for name in on_nitrogen]], side_chain["CD"])
        del atoms[on_nitrogen[gaps.argmin()]]
    template = named.get(BETA, named[ALPHA])
    new = [PlacedAtom(template, n, at, True) for n, at in side_chain.items() if n not in atoms]
    listed = inserted(list(atoms.values()), new, (ALPHA, "HA", *on_alpha, *side_chain))
    if was_proline and not is_proline and has_hydrogens(molecule):
        listed = inserted(listed, [_amide_hydrogen(molecule, residue, holder)], ("N",))
    return listed


def opposite(centre: NDArray, neighbours: NDArray, length: float) -> NDArray:
    """The last place around an atom, away from the others."""
    return centre - length * vectors.unit(vectors.unit(neighbours - centre).sum(axis=0))


def methylene(names: Sequence[str], stem: NDArray, following: NDArray) -> dict[str, NDArray]:
    """The two hydrogens on the last atom of `stem`, which also holds the atom `following`."""
    torsion = vectors.dihedral(stem[0], stem[1], stem[2], following)
    return {
        name: vectors.place(
            stem, C_H, TETRAHEDRAL, torsion + (121 if _digit(name) == "2" else -121)
        )
        for name in names
    }


def _digit(name: str) -> str:
    return name[0] if name[0].isdigit() else name[-1]


def has_hydrogens(molecule: Molecule) -> bool:
    return bool(molecule.atoms.is_hydrogen[molecule.residue_of_atom >= 0].any())


def _is_far(ends: NDArray) -> bool:
    return bool(vectors.distance(*ends) > LONGEST_PEPTIDE_BOND)


def holders(molecule: Molecule, residue: int) -> dict[str, str]:
    """The heavy atom that each hydrogen is bonded to; their names vary too much to tell."""
    named = molecule.named_atoms(residue)
    is_hydrogen, points = molecule.atoms.is_hydrogen, molecule.points
    heavy = [name for name, index in named.items() if not is_hydrogen[index]]
    heavy_points = points[[named[name] for name in heavy]]
    return {
        name: heavy[vectors.distance(heavy_points, points[index]).argmin()]
        for name, index in named.items()
        if is_hydrogen[index]
    }


def inserted(
    atoms: list[PlacedAtom], new: list[PlacedAtom], after: Sequence[str]
) -> list[PlacedAtom]:
    place = 1 + max(index for index, atom in enumerate(atoms) if atom.name in after)
    return [*atoms[:place], *new, *atoms[place:]]


def methylene_names(molecule: Molecule) -> list[str]:
    counts = Counter(molecule.atoms.name[molecule.residue_of_atom >= 0].tolist())
    return list(max(_METHYLENES, key=lambda names: min(counts[name] for name in names)))


def is_charmm(molecule: Molecule) -> bool:
    return "HN" in molecule.atoms.name[molecule.residue_of_atom >= 0]


def _amide_hydrogen(molecule: Molecule, residue: int, holder: dict[str, str]) -> PlacedAtom:
    """It takes the place of a proline's Cδ."""
    named, charmm = molecule.named_atoms(residue), is_charmm(molecule)
    name = "HN" if charmm else "H"
    if "N" in holder.values():
        terminal = ("HT1", "HT2", "HT3") if charmm else ("H1", "H2", "H3")
        name = next(each for each in terminal if each not in named)
    nitrogen, delta = molecule.points[[named["N"], named["CD"]]]
    return PlacedAtom(named["N"], name, nitrogen + N_H * vectors.unit(delta - nitrogen), True)
