"""The two edits: breaking a disulfide and making one."""

from dataclasses import replace

import numpy as np

from torsiograph.engineering.disulfides import geometry
from torsiograph.engineering.disulfides.bridging import BENDING, REPULSION, WIDEST_BEND
from torsiograph.engineering.disulfides.cysteines import is_cysteine, rebuild
from torsiograph.engineering.disulfides.scanning import FITS
from torsiograph.engineering.disulfides.sites import BENDS, CLOSEST, CLOSEST_POLAR, Frame, Sites
from torsiograph.engineering.finishing import Pair, finished, refuse_link, require_atoms
from torsiograph.engineering.structures.links import side_chain_links
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.errors import ArgumentError, InputError
from torsiograph.features.wells import in_degrees
from torsiograph.messages import listed
from torsiograph.model.amino_acids import BACKBONE_ATOMS, BETA, WATER
from torsiograph.numerics.geometry import vectors
from torsiograph.numerics.geometry.vectors import Points

# OpenMM and PDBFixer bond sulfurs within 3 Å when they load a file.
APART = 3.2
_THIOLS_AT_EASE = 3.6
# Water makes room more readily than protein does.
WATER_WEIGHT = 0.4
_CHI1 = np.arange(-180, 180, 3)


def reduce(molecule: Molecule, first: str, second: str) -> Molecule:
    pair = _find_pair(molecule, first, second)
    residues = molecule.protein.residues
    a, b = (residues[index].id for index in pair)
    bonds = set(molecule.protein.disulfides)
    if (bond := (min(pair), max(pair))) not in bonds:
        present = listed(map("–".join, molecule.disulfides), 12)
        cure = f"Choose from {present}." if bonds else "It has none."
        raise ArgumentError(f"{molecule.name}: {a} and {b} are not bonded by a disulfide. {cure}")
    frame = Sites(molecule.protein).frame()
    stems, sulfurs = frame.stems[list(pair)], _thiols(molecule, frame, pair)
    chi1 = vectors.dihedral(stems[:, 0], stems[:, 1], stems[:, 2], sulfurs)
    finding = (
        f"Reduced {'–'.join(residues.spoken[list(pair)])}: "
        f"χ1 is now {in_degrees(chi1[0])} and {in_degrees(chi1[1])}, "
        f"and the sulfurs are {vectors.distance(*sulfurs):.1f} Å apart."
    )
    revision = rebuild(molecule, pair, stems, sulfurs, bonded=False)
    return finished(molecule, revision, pair, bonds - {bond}, finding)


def form(molecule: Molecule, first: str, second: str) -> Molecule:
    pair = _find_pair(molecule, first, second)
    residues = molecule.protein.residues
    links = side_chain_links(molecule.protein)
    for index in pair:
        _require_free(molecule, links, index)
    frame, pairs = Sites(molecule.protein).frame(), np.array([pair])
    bridges = frame.bridge(pairs)
    if not frame.within_reach(pairs)[0] or np.isinf(bridges.geometry[0]):
        raise _out_of_reach(molecule, frame, pair)
    stems, sulfurs = frame.stems[list(pair)], bridges.sulfurs[0]
    shape = geometry.bridge_columns(*np.hstack([stems, sulfurs[:, None]])[:, None])
    mutations = " and ".join(residues.spoken[i] for i in pair if not is_cysteine(residues[i].name))
    several = len(set(residues.chains)) > 1
    a, b = (replace(residues[i], name="CYS", code="C").in_full(several) for i in pair)
    finding = (
        f"Formed {a}–{b}: {shape['length'][0]:.2f} Å, "
        f"χ3 {in_degrees(shape['chi3'][0])}, strain {shape['strain'][0]:.1f} kJ/mol."
    )
    if mutations:
        finding = f"Mutated {mutations} to cysteine. {finding}"
    revision = rebuild(molecule, pair, stems, sulfurs, bonded=True)
    bonds = {*molecule.protein.disulfides, (min(pair), max(pair))}
    edited = finished(molecule, revision, pair, bonds, finding)
    if (energy := bridges.geometry[0] + bridges.clash[0]) > FITS:
        return edited.noting(
            f"The bond fits poorly: its energy is {energy:.0f} kJ/mol, and a good one's is under "
            f"{FITS:.0f}. Expect the backbone to move."
        )
    return edited


def bond_energy(molecule: Molecule, first: str, second: str) -> float:
    """Of the bond that `form` would make, in kJ/mol; infinite if there is none."""
    frame, pairs = Sites(molecule.protein).frame(), np.array([_find_pair(molecule, first, second)])
    bridges = frame.bridge(pairs)
    return float(np.where(frame.within_reach(pairs), bridges.geometry + bridges.clash, np.inf)[0])


def _find_pair(molecule: Molecule, first: str, second: str) -> Pair:
    pair = molecule.find(first), molecule.find(second)
    for index in pair:
        residue = molecule.protein.residues[index]
        if pair[0] == pair[1]:
            raise ArgumentError(f"{molecule.name}: both residues are {residue.id}. Name two.")
        needed = [*BACKBONE_ATOMS, *{"G": [], "P": [BETA, "CD"]}.get(residue.code, [BETA])]
        if is_cysteine(residue.name):
            needed.append("SG")
        require_atoms(molecule, index, needed)
    return pair


def _require_free(molecule: Molecule, links: dict[int, int], index: int) -> None:
    protein = molecule.protein
    for bond in protein.disulfides:
        if index in bond:
            raise ArgumentError(
                f"{molecule.name}: {protein.residues[index].id} is already in the disulfide bond "
                f"{'–'.join(protein.residues.ids[list(bond)])}. Reduce that first."
            )
    if index in links:
        refuse_link(molecule, index, links[index])


def _out_of_reach(molecule: Molecule, frame: Frame, pair: Pair) -> ArgumentError:
    (alphas,), (betas,) = frame.reaches(np.array([pair]))
    low, high = geometry.ALPHA_REACH
    need = f"a disulfide needs {low:g} to {high:g} Å and at most {geometry.BETA_REACH:g} Å"
    if frame.within_reach(np.array([pair]))[0]:
        need = (
            "the side chains point so that no bond has its angles "
            f"within {WIDEST_BEND:g}° of {geometry.CB_S_S:g}°"
        )
    return ArgumentError(
        f"{molecule.name}: {' and '.join(molecule.protein.residues.ids[list(pair)])} cannot reach "
        f"each other. Their Cα atoms are {alphas:.1f} Å apart and their Cβ atoms {betas:.1f} Å; "
        f"{need}. The disulfide scan lists the pairs that can."
    )


def _thiols(molecule: Molecule, frame: Frame, pair: Pair) -> Points:
    """The two sulfurs with the least strain and clash, of those far enough from every other."""
    structure = molecule.protein.require_structure()
    is_foreign = (structure.atoms.name == "SG") & ~np.isin(structure.residue, pair)
    foreign = structure.coordinates[is_foreign]
    atoms = molecule.atoms
    is_oxygen = np.strings.startswith(atoms.name, "O")
    water = molecule.points[np.isin(atoms.residue_name, list(WATER)) & is_oxygen]
    places, energies = [], []
    for own, other in pair, pair[::-1]:
        stem, angles = frame.stems[own], [geometry.CA_CB_S + bend for bend in BENDS]
        options = np.vstack([vectors.place(stem, geometry.CB_S, angle, _CHI1) for angle in angles])
        strain = geometry.CHI1_BARRIER * (1 + np.cos(3 * np.radians(_CHI1)))
        energy = np.add.outer(BENDING * np.square(BENDS), strain).ravel()
        energy += repulsion(frame.overlaps(own, other, options)).sum(axis=1)
        # With the bond gone, the partner's carbons are obstacles like any others.
        energy += _crowding(options, frame.stems[other, 1:], CLOSEST).sum(axis=1)
        near = water[vectors.distance(water, stem[2]) < geometry.CB_S + CLOSEST]
        energy += WATER_WEIGHT * _crowding(options, near, CLOSEST_POLAR).sum(axis=1)
        energy[(vectors.distance(options[:, None], foreign) < APART).any(axis=1)] = np.inf
        places.append(options)
        energies.append(energy)
    total = energies[0][:, None] + energies[1] + _crowding(places[0], places[1], _THIOLS_AT_EASE)
    total[vectors.distance(places[0][:, None], places[1]) < APART] = np.inf
    if np.isinf(total.min()):
        a, b = molecule.protein.residues.ids[list(pair)]
        raise InputError(
            f"{molecule.name}: no rotamers of {a} and {b} keep their sulfurs {APART} Å from all "
            "others. Minimize the structure first."
        )
    first, second = np.unravel_index(total.argmin(), total.shape)
    return np.array([places[0][first], places[1][second]])


def _crowding(these: Points, those: np.ndarray, closest: float) -> Points:
    return repulsion(np.maximum(0, closest - vectors.distance(these[:, None], those)))


def repulsion(overlaps: Points) -> Points:
    """Steeper than for a bond, so that a free side chain takes no one deep overlap."""
    return REPULSION * (overlaps**2 + 4 * overlaps**4)
