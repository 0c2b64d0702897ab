"""From a solute's heavy atoms to a minimized box of water."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app, unit

from torsiograph.engineering.disulfides.geometry import is_mirrored
from torsiograph.engineering.simulation import devices, topologies
from torsiograph.engineering.simulation.dynamics import Model, restraint
from torsiograph.engineering.simulation.protocol import FORCE_FIELDS, Protocol
from torsiograph.engineering.simulation.solute import Solute
from torsiograph.engineering.simulation.topologies import ANGSTROMS
from torsiograph.errors import InputError
from torsiograph.messages import counted
from torsiograph.numerics.geometry.vectors import dihedral, distance
from torsiograph.runtime import progress

# The box may shrink by this much before the cutoff exceeds half its height.
_SHRINKAGE = 1.15
# In kJ/mol/nm. The equilibration relaxes the rest sooner than a minimizer would.
_TOLERANCE, _MOST_ITERATIONS = 100.0, 1000
_STEREO_BARRIER, _TRANS = 200.0, 120.0
# Four atoms, and their dihedral in an L-amino acid, in degrees.
_CENTRES = {
    ("C", "N", "CA", "CB"): -122, ("C", "N", "CA", "HA"): 118,
    ("OG1", "CA", "CB", "CG2"): -120, ("CG1", "CA", "CB", "CG2"): -123,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Built:
    """`solute` is minimized, with hydrogens and without water. `census` is a sentence."""

    model: Model
    solute: Solute
    census: str


def build(protocol: Protocol, platform: str, solute: Solute) -> Built:
    progress.report("Adding hydrogens and water")
    field = FORCE_FIELDS[protocol.force_field]
    forces = app.ForceField(*field.files)
    modeller = with_hydrogens(solute)
    unknown = (solute.units[each.index] for each in forces.getUnmatchedResidues(modeller.topology))
    for each in (each for each in unknown if each.kind != "water"):
        raise InputError(
            f"The force field has no {each.name} with the atoms and bonds of {each.id}. Mend that "
            "residue, and simulate into a new folder."
        )
    modeller.addExtraParticles(forces)
    modeller.addSolvent(
        forces,
        model=field.water_box,
        boxVectors=topologies.as_positions(_box_around(solute.dry.points, protocol)),
        ionicStrength=protocol.salt * unit.molar,
    )
    system = forces.createSystem(
        modeller.topology,
        nonbondedMethod=app.PME,
        nonbondedCutoff=protocol.cutoff * unit.angstrom,
        constraints=app.HBonds,
        hydrogenMass=protocol.hydrogen_mass * unit.dalton,
    )
    residues, dry = list(modeller.topology.residues()), solute.dry
    own = [atom for residue in residues[: len(dry.units)] for atom in residue.atoms()]
    held = [
        atom.index
        for atom in own
        if atom.element != app.element.hydrogen and not dry.units[atom.residue.index].is_built
    ]
    text, points = openmm.XmlSerializer.serialize(system), topologies.as_points(modeller.positions)
    system.addForce(restraint(held, points, protocol))
    system.addForce(_stereochemistry(dry, residues))
    points = _minimized(system, points, platform)
    relaxed = dry.having(topologies.filled(dry.units, modeller.topology, points))
    _require_stereochemistry(relaxed)
    box = topologies.as_points(modeller.topology.getPeriodicBoxVectors())
    names = [residue.name for residue in residues[len(dry.units) :]]
    census = (
        f"{counted(sum(each.element is not None for each in modeller.topology.atoms()), 'atom')}, "
        f"with {counted(names.count('HOH'), 'water')}, {names.count('NA')} Na+ and "
        f"{names.count('CL')} Cl-"
    )
    return Built(Model(text, points, box, np.array(held), len(own)), relaxed, census)


def with_hydrogens(solute: Solute) -> app.Modeller:
    modeller = topologies.modeller_of(solute)
    # To OpenMM a thiolate is a CYX with no bond.
    variants = ["CYX" if each.variant == "CYM" else each.variant for each in solute.units]
    modeller.addHydrogens(variants=variants, platform=openmm.Platform.getPlatform("CPU"))
    # It takes the first residue of a ring for a terminus.
    chains = dict(zip(solute.strands(), modeller.topology.chains(), strict=False))
    firsts = (next(chains[key].residues()) for key in solute.rings)
    modeller.delete([atom for each in firsts for atom in each.atoms() if atom.name in ("H2", "H3")])
    return modeller


def _box_around(points: NDArray, protocol: Protocol) -> NDArray:
    """A rhombic dodecahedron in which the solute can turn freely."""
    centres = points.mean(axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    radius = min(distance(points, centre).max() for centre in centres)
    shape = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, math.sqrt(0.5)]])
    least = 2 * _SHRINKAGE * protocol.cutoff / shape[2, 2]
    return shape * max(2 * (radius + protocol.padding), least)


def _stereochemistry(solute: Solute, residues: list[app.Residue]) -> openmm.Force:
    """While clashes are undone, no centre may invert, and no built peptide bond may turn cis."""
    force = openmm.CustomTorsionForce(f"{_STEREO_BARRIER} * (1 - cos(theta - wanted))")
    force.addPerTorsionParameter("wanted")
    atoms = [{atom.name: atom.index for atom in residue.atoms()} for residue in residues]
    pairs = list(zip(solute.units, atoms, strict=False))
    for each, own in pairs:
        for names, angle in _CENTRES.items():
            if own.keys() >= {*names} and (each.name, names[0]) != ("VAL", "CG1"):
                force.addTorsion(*(own[name] for name in names), [math.radians(angle)])
    for (first, before), (second, after) in pairwise(pairs):
        if first.is_built or second.is_built:
            force.addTorsion(before["CA"], before["C"], after["N"], after["CA"], [math.pi])
    return force


def _require_stereochemistry(solute: Solute) -> None:
    wrong = [each.id for each in solute.units if is_mirrored(each.atoms)]
    for a, b in pairwise(solute.units):
        if a.is_built or b.is_built:
            path = np.array([a.atoms["CA"], a.atoms["C"], b.atoms["N"], b.atoms["CA"]])
            wrong += [b.id] * bool(abs(dihedral(*path)) < _TRANS)
    if wrong:
        raise InputError(
            f"Minimization leaves {wrong[0]} inverted, or with a cis peptide bond that was built "
            "here. Model that part first, and simulate into a new folder."
        )


class _Watcher(openmm.MinimizationReporter):
    """Shows progress, and lets Ctrl-C through. No exception may pass through OpenMM."""

    interruption: BaseException | None = None

    def report(self, iteration: int, *state: object) -> bool:
        try:
            progress.report("Minimizing", iteration, _MOST_ITERATIONS)
        except BaseException as error:
            self.interruption = error
        return self.interruption is not None


def _minimized(system: openmm.System, points: NDArray, platform: str) -> NDArray:
    context = devices.find(platform)[0].context(system, openmm.VerletIntegrator(0.001))
    context.setPositions(points / ANGSTROMS)
    context.computeVirtualSites()
    watcher = _Watcher()
    try:
        openmm.LocalEnergyMinimizer.minimize(context, _TOLERANCE, _MOST_ITERATIONS, watcher)
    except openmm.OpenMMException as error:
        raise InputError(
            f"The structure cannot be minimized ({error}). Look for atoms that lie on one another, "
            "and simulate into a new folder."
        ) from error
    if watcher.interruption:
        raise watcher.interruption
    return topologies.as_points(context.getState(positions=True).getPositions(asNumpy=True))
