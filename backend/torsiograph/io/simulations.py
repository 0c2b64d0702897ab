"""The folders that `simulate` writes, as the input of other commands."""

import re
from pathlib import Path

from torsiograph.errors import InputError

PLAN, PROTOCOL, STRUCTURE = "simulation.json", "protocol.txt", "structure.pdb"
STATES = "original", "edited"
# Of a simulation with an edit, and of one without.
COMPARISON, NETWORK = "change", "network"


def is_simulation(path: object) -> bool:
    """A whole one, or one of its two states."""
    return isinstance(path, Path) and ((path / PLAN).is_file() or (path / PROTOCOL).is_file())


def state_files(folder: Path) -> list[Path]:
    """The structure, then each run that has frames so far."""
    if not (folder / PROTOCOL).is_file():
        states = " or ".join(str(folder / name) for name in STATES)
        raise InputError(f"{folder} holds two states. Give one of them: {states}.")
    runs = {
        int(number[1]): file
        for file in folder.iterdir()
        if (number := re.fullmatch(r"run-(\d+)\.xtc", file.name)) and file.stat().st_size
    }
    if not runs:
        raise InputError(
            f"{folder} has no frames yet: its runs begin to save after their equilibration. "
            "Wait, or see how far they are with simulation status."
        )
    return [folder / STRUCTURE, *(runs[number] for number in sorted(runs))]


def protocol_in_words(folder: Path) -> str:
    return (folder / PROTOCOL).read_text("utf-8").strip()


def result_within(folder: Path) -> Path:
    """What a whole simulation has found. Any other folder stands for itself."""
    if not (folder / PLAN).is_file():
        return folder
    result = folder / (NETWORK if (folder / PROTOCOL).is_file() else COMPARISON)
    if not result.exists():
        raise InputError(
            f"{folder} is a simulation with no result yet. Wait for it to end, or analyse its "
            "frames so far with simulation analyse."
        )
    return result
