"""BPTI in water under `simulate`, and the same system in a plain OpenMM script."""

import shutil
import time

import openmm

import torsiograph as tg
from benchmarks import harness
from benchmarks.harness import Cost
from torsiograph.demo import EXAMPLE
from torsiograph.engineering.simulation import conducting, devices
from torsiograph.engineering.simulation.folder import SimulationFolder
from torsiograph.engineering.simulation.jobs import Job

FRAMES, STEPS_A_FRAME = 2, 250


def run(folder):
    shutil.rmtree(folder := folder / "simulation", ignore_errors=True)
    options = {"replicates": 1, "save_every": 1, "equilibrate": 0, "start": False}
    study = SimulationFolder(tg.simulate(EXAMPLE / "oxidized.pdb", folder, **options).folder)
    # The first frame comes after building and minimizing, which neither side is charged for.
    advance(study, 1)
    start = study.runs[0].checkpoint()
    ours = timed(advance, study, 1 + FRAMES)
    theirs = timed(plain(study, start).step, FRAMES * STEPS_A_FRAME)
    place = devices.in_words(devices.find("auto"))
    harness.heading(f"{FRAMES} ps of BPTI, {len(start.points):,} particles, on {place}")
    for clock, own, peer in zip(("wall", "processor"), ours, theirs, strict=True):
        harness.row(f"{clock} time, ours with its set-up", Cost(own), Cost(peer), target=1 / 1.1)
    print(f"\nThat is {86.4 * FRAMES / ours[0]:.1f} ns a day.")


def advance(study, frames):
    study.aim_at(frames / 1000, None)
    conducting.conduct(study, Job(study.folder), "auto")


def plain(study, start):
    """It saves nothing, and OpenMM chooses its platform."""
    model = conducting.model_in(study.states[0].model_file)
    system = openmm.XmlSerializer.deserialize(model.system)
    system.addForce(openmm.MonteCarloBarostat(1, 300))
    context = openmm.Context(system, integrator := openmm.LangevinMiddleIntegrator(300, 1, 0.004))
    context.setPeriodicBoxVectors(*start.box / 10)
    context.setPositions(start.points / 10)
    context.setVelocities(start.velocities / 10)
    integrator.context = context  # which must live as long
    integrator.step(1)
    return integrator


def timed(work, *arguments):
    before = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - before[0], time.process_time() - before[1]
