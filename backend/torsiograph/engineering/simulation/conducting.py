"""Builds each state, and lets the runs take turns on the devices until all are done.

The run that is furthest behind goes next, so that both states can be compared at any time.
"""

import logging
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from torsiograph.engineering.simulation import building, devices, status
from torsiograph.engineering.simulation.dynamics import Model, Turn, advance
from torsiograph.engineering.simulation.folder import SimulationFolder, State
from torsiograph.engineering.simulation.jobs import Job
from torsiograph.engineering.simulation.runs import RunFiles, Stretch, read_arrays, write_arrays
from torsiograph.engineering.structures.saving import structure_text
from torsiograph.io import atomic
from torsiograph.io.simulations import STRUCTURE
from torsiograph.runtime import parallel, progress

# A worker's frames come back only after its turn, so the first is short.
SECONDS_A_TURN, _FIRST_ON_CLUSTER = 120.0, 10.0

_log = logging.getLogger(__name__)


def conduct(study: SimulationFolder, job: Job, platform: str) -> None:
    for run in study.runs:
        run.rewind()
    conductor = _Conductor(study, job)
    if not conductor.unfinished():
        return
    _build([each for each in study.states if not each.model_file.exists()], job, platform)
    (conductor.on_cluster if parallel.on_cluster() else conductor.here)(platform)


def _build(states: list[State], job: Job, platform: str) -> None:
    for state in states:
        job.tell(f"Solvating and minimizing {state.title}")
        solute, protocol = state.read_solute(), state.plan.protocol
        (built,) = parallel.anywhere(building.build, [solute], protocol, platform)
        molecule = built.solute.molecule(state.title, built.model.box)
        atomic.write_text(state.folder / STRUCTURE, structure_text(molecule, pdb=True))
        packed = np.frombuffer(zlib.compress(built.model.system.encode(), 1), np.uint8)
        write_arrays(state.model_file, **vars(built.model) | {"system": packed})
        _log.warning("The box of %s has %s.", state.title, built.census)


def model_in(file: Path) -> Model:
    with read_arrays(file) as stored:
        system = zlib.decompress(stored["system"]).decode()
        points, box, held = (stored[name] for name in ("points", "box", "held"))
        return Model(system, points, box, held, int(stored["solute_size"]))


def _on_worker(platform: str, turn: Turn) -> Stretch:
    frames = []
    for stretch in advance(turn, devices.find(platform)[0]):
        frames += stretch.frames
    return replace(stretch, frames=frames)


class _Conductor:
    def __init__(self, study: SimulationFolder, job: Job) -> None:
        self._job, self._plan = job, study.plan
        self._states = {run: state for state in study.states for run in state.runs}
        self._steps = {run: run.step for run in self._states}
        self._model = cache(model_in)
        self._speed, self._lock = 0.0, threading.Lock()

    def unfinished(self) -> list[RunFiles]:
        behind = (run for run, step in self._steps.items() if step < self._plan.last_step)
        return sorted(behind, key=lambda run: (self._steps[run], run.number))

    def here(self, platform: str) -> None:
        used = devices.find(platform)[: len(self.unfinished())]
        busy: dict[devices.Device, RunFiles | None] = {}
        is_over = threading.Event()

        def next_run(device: devices.Device) -> RunFiles | None:
            with self._lock:
                busy[device] = None
                busy[device] = next((r for r in self.unfinished() if r not in busy.values()), None)
                return busy[device]

        def work(device: devices.Device) -> None:
            while not is_over.is_set() and (run := next_run(device)):
                for stretch in advance(self._turn(run, SECONDS_A_TURN), device):
                    speed = stretch.speed * min(len(used), len(self.unfinished()))
                    self._keep(run, stretch, speed, devices.in_words(used))
                    if is_over.is_set():
                        return

        # This thread only waits, so that after Ctrl-C each device still keeps its last stretch.
        with ThreadPoolExecutor(len(used)) as pool:
            try:
                for ended in as_completed([pool.submit(copy_context().run, work, d) for d in used]):
                    ended.result()
            finally:
                is_over.set()

    def on_cluster(self, platform: str) -> None:
        seconds = _FIRST_ON_CLUSTER
        while runs := self.unfinished():
            began, gained = time.monotonic(), 0
            turns = map(partial(self._turn, seconds=seconds), runs)
            stretches = parallel.anywhere(_on_worker, turns, platform)
            for run, stretch in zip(runs, stretches, strict=True):
                gained += stretch.end.step - self._steps[run]
                # Only a whole round tells how many workers there are.
                speed = gained / (time.monotonic() - began) if run == runs[-1] else self._speed
                self._keep(run, stretch, speed, "the cluster")
            seconds = SECONDS_A_TURN

    def _turn(self, run: RunFiles, seconds: float) -> Turn:
        state, plan = self._states[run], self._plan
        name, model = str(run.trajectory.with_suffix("")), self._model(state.model_file)
        seed = state.seed_of(run)
        return Turn(name, model, plan.protocol, seed, run.checkpoint(), plan.last_step, seconds)

    def _keep(self, run: RunFiles, stretch: Stretch, speed: float, place: str) -> None:
        with self._lock:
            run.keep(stretch)
            self._steps[run] = stretch.end.step
            done, total = status.steps_done(self._plan, self._steps.values())
            if speed and not self._speed and done < total:
                _log.warning(status.forecast(self._plan, total - done, speed, place))
            self._speed = speed
            self._job.tell(f"Simulating on {place}", speed)
            progress.report("Simulating", done, total)
