"""A folder of `simulate` as a topology and its trajectories."""

from pathlib import Path
from typing import Any

from torsiograph.analyses.angles.result import Angles
from torsiograph.io.simulations import STRUCTURE, is_simulation, protocol_in_words, state_files


def unfolded(inputs: list[Any]) -> list[Any]:
    """Each such folder as its files. One that follows the topology gives only more runs."""
    return [
        file
        for place, each in enumerate(inputs)
        for file in (state_files(each)[min(place, 1) :] if is_simulation(each) else [each])
    ]


def with_protocol(angles: Angles, inputs: list[Any]) -> Angles:
    """It is recorded only if it holds for all the files."""
    if not (isinstance(first := inputs[0], Path) and first.name == STRUCTURE):
        return angles
    folder = first.parent
    if not is_simulation(folder) or {getattr(each, "parent", None) for each in inputs} != {folder}:
        return angles
    return angles.take(settings={"simulation": protocol_in_words(folder)})
