"""What a mutation, a ligand or a disulfide changes."""

import os
from collections.abc import Sequence
from pathlib import Path

from torsiograph import parallel
from torsiograph.errors import ArgumentError, InputError
from torsiograph.model.results.base import Result
from torsiograph.model.results.compare import LETTERS, Comparison
from torsiograph.storage.folders import load

Source = Result | str | os.PathLike[str]

_COMPARABLE = ("network", "information", "angles")


def compare(
    *states: Source, names: Sequence[str] | None = None, jobs: int | None = None
) -> Comparison:
    """Compare two or more states of a protein, given as results or as their folders.

    Differences are the later state minus the earlier. `names` stand in sentences and figures.
    """
    if not 2 <= len(states) <= len(LETTERS):
        raise ArgumentError(
            f"compare takes 2 to {len(LETTERS)} results, one for each state, not {len(states)}."
        )
    results = [_result(state) for state in states]
    names = _names(states, results) if names is None else list(names)
    if len(names) != len(states) or len(set(names)) != len(names):
        raise ArgumentError(f"Give {len(states)} different names, one for each state.")
    with parallel.using(jobs=jobs):
        if _kind(results, names) == "information":
            from torsiograph.analysis.comparison.information import compare_information

            return compare_information(results, names)
        from torsiograph.analysis.comparison.networks import compare_networks

        return compare_networks(results, names)


def _result(state: Source) -> Result:
    if isinstance(state, str | os.PathLike):
        return load(state)
    if not isinstance(state, Result):
        raise ArgumentError(
            f"compare needs results or their folders, not a {type(state).__name__}. "
            "Give each state as an argument of its own."
        )
    return state


def _names(states: Sequence[Source], results: Sequence[Result]) -> list[str]:
    """The shortest that tell the states apart: from their folders or topologies, or letters."""
    paths = [
        Path(result.summary["inputs"].get("topology", "") if state is result else str(state))
        for state, result in zip(states, results, strict=True)
    ]
    short = [
        path.stem if state is result else path.name
        for state, result, path in zip(states, results, paths, strict=True)
    ]
    for names in short, [f"{path.parent.name}/{path.name}" for path in paths]:
        if all(short) and len(set(names)) == len(names):
            return names
    return [f"state {letter}" for letter in LETTERS[: len(states)]]


def _kind(results: Sequence[Result], names: Sequence[str]) -> str:
    kinds = {result.kind: name for result, name in zip(results, names, strict=True)}
    for kind, name in kinds.items():
        if kind not in _COMPARABLE:
            raise InputError(
                f"{name} is a {kind} result. Compare network, information or angles results."
            )
    if "information" in kinds and len(kinds) > 1:
        listed = " and ".join(f"{name} is of the kind {kind}" for kind, name in kinds.items())
        raise InputError(f"{listed}, and those cannot be compared. Make both with one command.")
    return next(iter(kinds))
