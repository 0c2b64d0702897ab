"""The folder of a simulation, which holds all that is needed to go on with it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from torsiograph.engineering.simulation.editing import Edits
from torsiograph.engineering.simulation.protocol import Protocol
from torsiograph.engineering.simulation.runs import RESTART, RunFiles
from torsiograph.engineering.simulation.solute import Solute
from torsiograph.errors import StorageError
from torsiograph.io import atomic
from torsiograph.io.simulations import COMPARISON, NETWORK, PLAN, STATES
from torsiograph.runtime.user_paths import user_path

Stored = TypeVar("Stored")


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """simulation.json. Only `ns` and `replicates` ever change. `notes` say what was prepared."""

    format: int = 1
    version: str
    structure: str
    fingerprint: str
    edits: Edits
    protocol: Protocol
    ns: float
    replicates: int
    notes: list[str]

    @property
    def states(self) -> tuple[str, ...]:
        """The names of their folders."""
        return STATES if self.edits else ("",)

    @property
    def last_step(self) -> int:
        return self.protocol.step_of_frame(self.protocol.frames_in(self.ns))

    def write(self, folder: Path) -> None:
        write_json(folder / PLAN, self)


@dataclass(frozen=True)
class State:
    folder: Path
    plan: Plan

    @property
    def title(self) -> str:
        return self.folder.name if self.plan.edits else "the protein"

    @property
    def runs(self) -> list[RunFiles]:
        return [RunFiles(self.folder, number) for number in range(1, self.plan.replicates + 1)]

    @property
    def model_file(self) -> Path:
        return self.folder / RESTART / "system.npz"

    def seed_of(self, run: RunFiles) -> int:
        place = STATES.index(self.folder.name) if self.plan.edits else 0
        return int(
            np.random.default_rng([self.plan.protocol.seed, place, run.number]).integers(2**31)
        )

    def read_solute(self) -> Solute:
        return read_json(self.folder / RESTART / "solute.json", Solute)

    def write_solute(self, solute: Solute) -> None:
        atomic.write_text(
            self.folder / RESTART / "solute.json", msgspec.json.encode(solute).decode()
        )


class SimulationFolder:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = user_path(folder)
        if not (self.folder / PLAN).is_file():
            cause = f"has no {PLAN}" if self.folder.exists() else "does not exist"
            raise StorageError(f"{self.folder} {cause}. Give a folder that simulate wrote.")
        self.plan = read_json(self.folder / PLAN, Plan)
        if self.plan.format > 1:
            raise StorageError(f"{self.folder} is a newer torsiograph's. Upgrade to go on with it.")

    @property
    def states(self) -> list[State]:
        return [State(self.folder / name, self.plan) for name in self.plan.states]

    @property
    def runs(self) -> list[RunFiles]:
        return [run for state in self.states for run in state.runs]

    @property
    def result_folder(self) -> Path:
        return self.folder / (COMPARISON if self.plan.edits else NETWORK)

    def aim_at(self, ns: float | None, replicates: int | None) -> None:
        """No run is ever shortened or dropped."""
        plan = msgspec.structs.replace(
            self.plan,
            ns=self.plan.ns if ns is None else ns,
            replicates=max(self.plan.replicates, replicates or 0),
        )
        plan.protocol.frames_in(plan.ns)
        if plan != self.plan:
            plan.write(self.folder)
            self.plan = plan


def write_json(file: Path, value: object) -> None:
    atomic.write_text(file, msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")


def read_json(file: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except msgspec.DecodeError as error:
        raise StorageError(
            f"{file} is damaged ({error}). Restore it, or simulate into a new folder."
        ) from error
