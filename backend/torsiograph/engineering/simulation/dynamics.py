"""Advances one run for a while. It touches no file, so that any machine can do it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import unit

from torsiograph.engineering.simulation.devices import Device
from torsiograph.engineering.simulation.protocol import Protocol
from torsiograph.engineering.simulation.runs import Checkpoint, SavedFrame, Stretch
from torsiograph.engineering.simulation.topologies import ANGSTROMS, as_points
from torsiograph.errors import TorsiographError

_STIFFNESS = "stiffness"
_SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_BETWEEN_CHECKPOINTS = 3.0
# Setting up a turn, and keeping a checkpoint, may each take one part in so many of the time.
_WORK_PER_OVERHEAD = 60


class DynamicsError(TorsiographError):
    """The simulation broke down."""


@dataclass(frozen=True, eq=False)
class Model:
    """A system as OpenMM's XML, and its minimized `points` and `box` in Å. The first
    `solute_size` atoms are saved, and those that are `held` are restrained at first."""

    system: str
    points: NDArray[np.float64]
    box: NDArray[np.float64]
    held: NDArray[np.intp]
    solute_size: int


@dataclass(frozen=True, eq=False)
class Turn:
    """From the `start`, or else from the model, to `last_step` or for about so many `seconds`."""

    name: str
    model: Model
    protocol: Protocol
    seed: int
    start: Checkpoint | None
    last_step: int
    seconds: float


def restraint(atoms: Sequence[int], points: NDArray, protocol: Protocol) -> openmm.Force:
    force = openmm.CustomExternalForce(f"{_STIFFNESS} / 2 * periodicdistance(x,y,z,x0,y0,z0)^2")
    force.addGlobalParameter(_STIFFNESS, protocol.restraint * ANGSTROMS**2)
    for name in "x0", "y0", "z0":
        force.addPerParticleParameter(name)
    for atom in atoms:
        force.addParticle(int(atom), points[atom] / ANGSTROMS)
    return force


def advance(turn: Turn, device: Device) -> Iterator[Stretch]:
    """Yields every few seconds, and at the end."""
    try:
        yield from _stretches(turn, device)
    except openmm.OpenMMException as error:
        raise DynamicsError(
            f"{turn.name} broke down ({str(error).split('.  ')[0]}). Its frames so far are kept, "
            "and the same command tries again. If that fails too, look for a clash."
        ) from error


def _stretches(turn: Turn, device: Device) -> Iterator[Stretch]:
    began, protocol = time.monotonic(), turn.protocol
    step = turn.start.step if turn.start else 0
    context = _context(turn, step, device)
    gauge, since = _Gauge(context.getSystem()), time.monotonic()
    deadline = began + max(turn.seconds, _WORK_PER_OVERHEAD * (since - began))
    first, batch, interval = step, 5, SECONDS_BETWEEN_CHECKPOINTS
    frames: list[SavedFrame] = []
    while step < turn.last_step:
        number = max(0, step - protocol.equilibration_steps) // protocol.steps_per_frame + 1
        stops = protocol.step_of_frame(number), protocol.restrained_steps, step + batch
        goal, before = min(stop for stop in stops if stop > step), time.monotonic()
        context.getIntegrator().step(goal - step)
        now = time.monotonic()
        # Python sees a signal only between batches.
        pace = max(now - before, 1e-6) / (goal - step)
        step, batch = goal, max(1, min(2 * batch, int(_SECONDS_BETWEEN_LOOKS / pace)))
        if step == protocol.restrained_steps:
            context.setParameter(_STIFFNESS, 0)
        if step == protocol.step_of_frame(number):
            state = context.getState(positions=True, energy=True)
            frames.append(gauge.frame(state, number * protocol.save_every, turn.model.solute_size))
        if now >= min(deadline, since + interval) or step == turn.last_step:
            end = _checkpoint(context, step)
            paused = time.monotonic()
            yield Stretch(frames, end, (step - first) / (paused - since))
            if now >= deadline:
                return
            frames, first, since = [], step, time.monotonic()
            interval = max(SECONDS_BETWEEN_CHECKPOINTS, _WORK_PER_OVERHEAD * (since - paused))


def _context(turn: Turn, step: int, device: Device) -> openmm.Context:
    model, protocol = turn.model, turn.protocol
    # A seed that served before would repeat its random forces after each checkpoint.
    seeds = (np.random.default_rng([turn.seed, step]).integers(1, 2**31, 3)).tolist()
    system = openmm.XmlSerializer.deserialize(model.system)
    barostat = openmm.MonteCarloBarostat(protocol.pressure, protocol.temperature)
    barostat.setRandomNumberSeed(seeds[0])
    system.addForce(barostat)
    if step < protocol.restrained_steps:
        system.addForce(restraint(model.held.tolist(), model.points, protocol))
    integrator = openmm.LangevinMiddleIntegrator(
        protocol.temperature, protocol.friction, protocol.timestep
    )
    integrator.setRandomNumberSeed(seeds[1])
    context = device.context(system, integrator)
    start = turn.start or model
    context.setPeriodicBoxVectors(*start.box / ANGSTROMS)
    context.setPositions(start.points / ANGSTROMS)
    if turn.start:
        context.setVelocities(turn.start.velocities / ANGSTROMS)
    else:
        context.setVelocitiesToTemperature(protocol.temperature, seeds[2])
    return context


def _checkpoint(context: openmm.Context, step: int) -> Checkpoint:
    state = context.getState(positions=True, velocities=True)
    points = as_points(state.getPositions(asNumpy=True))
    velocities = state.getVelocities(asNumpy=True).value_in_unit(unit.angstrom / unit.picosecond)
    if not (np.isfinite(points).all() and np.isfinite(velocities).all()):
        raise openmm.OpenMMException("a coordinate is not a number")
    return Checkpoint(step, points, velocities, as_points(state.getPeriodicBoxVectors(True)))


class _Gauge:
    """Turns energy and volume into temperature and density."""

    def __init__(self, system: openmm.System) -> None:
        particles = range(system.getNumParticles())
        masses = np.array([system.getParticleMass(n).value_in_unit(unit.dalton) for n in particles])
        self._mass = masses.sum() * unit.dalton / unit.AVOGADRO_CONSTANT_NA
        # The centre of mass is held at rest.
        self._freedom = 3 * np.count_nonzero(masses) - system.getNumConstraints() - 3

    def frame(self, state: openmm.State, time: float, size: int) -> SavedFrame:
        temperature = 2 * state.getKineticEnergy() / (self._freedom * unit.MOLAR_GAS_CONSTANT_R)
        return SavedFrame(
            time,
            as_points(state.getPositions(asNumpy=True)[:size]).astype(np.float32),
            as_points(state.getPeriodicBoxVectors(asNumpy=True)),
            temperature.value_in_unit(unit.kelvin),
            (self._mass / state.getPeriodicBoxVolume()).value_in_unit(unit.gram / unit.milliliter),
            state.getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole),
        )
