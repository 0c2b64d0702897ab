"""Cylinders as CGO objects, which stay on their atoms."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Sequence

from pymol import cgo, cmd

from . import molecules
from .stored import stored


@lru_cache(maxsize=None)
def rgb(color: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(color[1:]))


def draw_cylinders(name: str, molecule: str, cylinders: Sequence[Sequence[Any]]) -> None:
    """Replace the object `name`. A cylinder is two atom indices, a radius and `#rrggbb`."""
    with cmd.lockcm:
        if not cylinders:
            erase(name)
            return
        stored("drawings")[name] = drawing = {"object": molecule, "cylinders": cylinders}
        _place(name, drawing)
        cmd.enable(name)


def erase(name: str) -> None:
    stored("drawings").pop(name, None)
    cmd.delete(name)


def erase_all() -> None:
    for name in list(stored("drawings")):
        erase(name)


def follow() -> bool:
    """Move each drawing whose molecule has moved or shows another state. Says if any did."""
    names, moved = cmd.get_names(), False
    for name, drawing in stored("drawings").items():
        if name in names and drawing["object"] in names:
            atoms, points = _pose(drawing)
            # After atoms were added or removed, the indices mean other atoms.
            if atoms == drawing["pose"][0] and points != drawing["pose"][1]:
                _place(name, drawing)
                moved = True
    return moved


def _pose(drawing: dict[str, Any]) -> tuple[Any, Any]:
    """Which atoms the first and last cylinders join, and where: a cheap sign of any change."""
    molecule, cylinders = drawing["object"], drawing["cylinders"]
    sample = molecules.by_index(molecule, [*cylinders[0][:2], *cylinders[-1][:2]])
    atoms = [cmd.count_atoms(molecules.whole(molecule))]
    cmd.iterate(sample, "add((rank, name))", space={"add": atoms.append})
    points = cmd.get_coords(sample, molecules.shown_state(molecule))
    return atoms, None if points is None else points.tolist()


def _place(name: str, drawing: dict[str, Any]) -> None:
    drawing["pose"] = _pose(drawing)
    points = molecules.positions(drawing["object"])
    shapes: list[float] = []
    for first, second, radius, color in drawing["cylinders"]:
        if first in points and second in points:
            shapes += (cgo.CYLINDER, *points[first], *points[second], radius, *rgb(color) * 2)
    cmd.load_cgo(shapes, name, 1, zoom=0)
    # The points are where the atoms are seen, so a matrix of the drawing's own would add to that.
    cmd.matrix_reset(name, mode=1)
