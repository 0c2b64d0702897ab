"""A solute as OpenMM's topology and positions, and back."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from openmm import Vec3, app
from openmm import unit as units

from torsiograph.engineering.simulation.solute import Solute, Unit, as_atoms

ANGSTROMS = 10.0


def modeller_of(solute: Solute) -> app.Modeller:
    """It has the solute's bonds and no others: none is guessed from a distance."""
    topology, atoms = app.Topology(), {}
    chain = strand = None
    for index, unit in enumerate(solute.units):
        if unit.strand != strand:
            chain, strand = topology.addChain(), unit.strand
        residue = topology.addResidue(unit.name, chain, str(index + 1))
        for name in unit.atoms:
            element = app.Element.getBySymbol(unit.element(name))
            atom = topology.addAtom(name, element, residue)
            if unit.strand >= 0:
                atoms[unit.id, name] = atom
    topology.createStandardBonds()
    strands = solute.strands()
    bonds = [((a, "SG"), (b, "SG")) for a, b in solute.disulfides]
    bonds += [((strands[key][-1].id, "C"), (strands[key][0].id, "N")) for key in solute.rings]
    for a, b in bonds:
        topology.addBond(atoms[a], atoms[b])
    return app.Modeller(topology, as_positions(solute.points))


def as_positions(points: NDArray) -> units.Quantity:
    return [Vec3(*point) for point in (points / ANGSTROMS).tolist()] * units.nanometer


def as_points(positions: units.Quantity) -> NDArray[np.float64]:
    return np.array(positions.value_in_unit(units.nanometer)) * ANGSTROMS


def filled(own: list[Unit], topology: app.Topology, points: NDArray) -> list[Unit]:
    """These units with the atoms of the topology's first residues."""
    found = []
    for unit, residue in zip(own, topology.residues(), strict=False):
        atoms = list(residue.atoms())
        placed = as_atoms((atom.name for atom in atoms), points[[atom.index for atom in atoms]])
        found.append(replace(unit, atoms=placed))
    return found
