"""The user's objects and their atoms, which go by PyMOL's `index`: selections misread numbers."""

from __future__ import annotations

from typing import Iterable

from pymol import cmd


def names() -> list[str]:
    return cmd.get_names_of_type("object:molecule")


def whole(molecule: str) -> str:
    """A selection of the object, even if its name is also a keyword."""
    return f"%{molecule}"


def solute(molecule: str) -> str:
    return f"(%{molecule} and not solvent)"


def by_index(molecule: str, indices: Iterable[int]) -> str:
    return f"(%{molecule} and index {'+'.join(map(str, indices))})"


def shown_state(molecule: str) -> int:
    return max(1, min(cmd.get_setting_int("state", molecule), cmd.count_states(whole(molecule))))


def positions(molecule: str) -> dict[int, list[float]]:
    """Where each atom is seen: in the state that is shown, and after the object's own matrix."""
    state = shown_state(molecule)
    indices: list[int] = []
    cmd.iterate_state(state, solute(molecule), "add(index)", space={"add": indices.append})
    if not indices:
        return {}
    return dict(zip(indices, cmd.get_coords(solute(molecule), state).tolist()))
