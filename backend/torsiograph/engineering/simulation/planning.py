"""From a structure to the folder of a simulation that has not yet begun."""

import hashlib
import secrets
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from torsiograph.engineering.simulation import protonation
from torsiograph.engineering.simulation.editing import Edits
from torsiograph.engineering.simulation.folder import Plan, SimulationFolder, State
from torsiograph.engineering.simulation.intake import Intake
from torsiograph.engineering.simulation.protocol import Protocol
from torsiograph.engineering.simulation.solute import Solute
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.errors import ArgumentError, StorageError
from torsiograph.io import atomic
from torsiograph.io.results.destinations import check_destination
from torsiograph.io.simulations import PLAN, PROTOCOL, STATES
from torsiograph.messages import listed, option
from torsiograph.runtime import progress, resources, writes
from torsiograph.version import __version__

# In an XTC file, with the hydrogens.
_BYTES_A_HEAVY_ATOM = 8


@dataclass(frozen=True, eq=False)
class Order:
    """What the user asks for. A `seed` of None takes the folder's, or else a new one."""

    molecule: Molecule
    edits: Edits
    drop: list[str]
    settings: dict[str, Any]
    seed: int | None
    ns: float
    replicates: int


def planned(order: Order, folder: Path) -> SimulationFolder:
    """A new simulation, or the one in that folder if it is of the same thing."""
    earlier = SimulationFolder(folder) if (folder / PLAN).is_file() else None
    seed = earlier.plan.protocol.seed if earlier else secrets.randbits(31)
    protocol = Protocol(**order.settings, seed=seed if order.seed is None else order.seed)
    protocol.check()
    frames = protocol.frames_in(order.ns)
    if order.replicates < 1:
        raise ArgumentError(option("replicates", order.replicates), " is too few. Give 1 or more.")
    if not earlier:
        _require_free(folder)
    intake = Intake(order.molecule, protocol.ph, order.drop)
    solute = intake.solute.dry
    fingerprint = hashlib.sha256(msgspec.json.encode(_essence(solute))).hexdigest()
    if earlier:
        _require_same(earlier, protocol, order.edits, fingerprint)
        return earlier
    runs = order.replicates * (2 if order.edits else 1)
    resources.require_disk(
        _BYTES_A_HEAVY_ATOM * len(solute.points) * frames * runs,
        next(each for each in folder.resolve().parents if each.exists()),
        "this simulation",
        "Save frames less often, or choose another place.",
    )
    solutes, notes = states_of(intake, order.edits, protocol.ph, order.molecule.name)
    plan = Plan(
        version=__version__,
        structure=order.molecule.name,
        fingerprint=fingerprint,
        edits=order.edits,
        protocol=protocol,
        ns=order.ns,
        replicates=order.replicates,
        notes=[str(note) for note in notes],
    )
    methods = _methods(plan, solutes[0], order.drop)
    with atomic.replacing(folder) as draft, writes.recorded([]):
        for name, each in zip(plan.states, solutes, strict=True):
            State(draft / name, plan).write_solute(each)
            atomic.write_text(draft / name / PROTOCOL, f"{methods}\n")
        plan.write(draft)
        _require_free(folder)
    return SimulationFolder(folder)


def states_of(intake: Intake, edits: Edits, ph: float, name: str) -> tuple[list[Solute], list[str]]:
    """The edits start from the completed structure, so that the states differ in nothing else."""
    from torsiograph.engineering.simulation import completing

    progress.report("Preparing the structure")
    whole, added = completing.completed(intake.solute, name)
    states = [protonation.titrated(whole, ph)]
    protons = protonation.described(states[0])
    notes = [*intake.notes, *added, f"Added hydrogens for pH {ph:g}: {protons}."]
    if edits:
        edited = edits.applied(states[0].molecule(name))
        states.append(protonation.titrated(states[0].following(edited), ph))
        notes += [*edited.findings, *edited.notes]
        if (changed := protonation.described(states[1])) != protons:
            notes.append(f"The edited state has {changed}.")
    for state, solute in zip(STATES, states, strict=False):
        completing.require_own_bonds(solute, name)
        bonds = listed(map("–".join, solute.disulfides), 40) or "none"
        notes.append(f"Disulfides{f' of the {state} state' * bool(edits)}: {bonds}.")
    return [completing.without_trapped_water(solute) for solute in states], notes


def _essence(solute: Solute) -> list[Any]:
    """The same whichever way a viewer has sorted the atoms."""
    return [(unit.id, unit.name, unit.variant, sorted(unit.atoms.items())) for unit in solute.units]


def _require_free(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise StorageError(f"{folder} exists and holds no simulation. Choose another name.")
    check_destination(folder, overwrite=False)


def _require_same(
    earlier: SimulationFolder, protocol: Protocol, edits: Edits, fingerprint: str
) -> None:
    plan, cure = earlier.plan, "To go on with it, give the same; or choose another folder."
    opening = f"{earlier.folder} holds a simulation "
    # What is no option stays as that folder has it, whatever this version would choose.
    for name in "force_field", "temperature", "ph", "salt", "save_every", "equilibrate", "seed":
        if (value := getattr(plan.protocol, name)) != getattr(protocol, name):
            raise StorageError(opening, "with ", option(name, value), f". {cure}")
    if edits != plan.edits:
        was = f"in which {plan.edits.in_words()}" if plan.edits else "with no edit"
        raise StorageError(f"{opening}{was}. {cure}")
    if fingerprint != plan.fingerprint:
        raise StorageError(f"{opening}of other atoms, from {plan.structure}. {cure}")


def _methods(plan: Plan, solute: Solute, drop: list[str]) -> str:
    built = [unit.id for unit in solute.units if unit.is_built]
    protons = protonation.described(solute, len(solute.units))
    sentences = [
        f"The structure ({Path(plan.structure).name}) was prepared with torsiograph {__version__}"
        f"{f', without {listed(drop, 12)}' * bool(drop)}. PDBFixer {version('pdbfixer')} added any "
        f"missing backbone atoms{f' and the residues {listed(built, 400)}' * bool(built)}, and any "
        "incomplete side chain took its least clashing rotamer.",
        f"Protonation at pH {plan.protocol.ph:g} followed the pKa values of free side chains, or "
        f"the structure's own names ({protons}); uncapped termini were charged.",
        *([f"In the edited state, {plan.edits.in_words()}."] if plan.edits else []),
        plan.protocol.in_words(version("openmm")),
    ]
    return " ".join(sentences)
