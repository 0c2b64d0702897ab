"""Cylinders and spheres as CGO objects, which stay on their atoms."""

from __future__ import annotations

import zlib
from functools import lru_cache
from typing import Any, Sequence

from chempy import cpv
from pymol import cgo, cmd, invocation

from . import objects
from .stored import stored

Shapes = Sequence[Sequence[Any]]
# The window of PyMOL 3.2.0a0 crashes on anything transparent where OpenGL is done in software.
MAY_BE_TRANSPARENT = bool(invocation.options.no_gui) or cmd.get_version()[0] != "3.2.0a"


@lru_cache(maxsize=None)
def rgb(color: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(color[1:]))


def draw(name: str, molecule: str, cylinders: Shapes, spheres: Shapes = ()) -> None:
    """Replace the object `name`. A shape is its two ends or its centre, a radius and `#rrggbb`."""
    with cmd.lockcm:
        if not cylinders and not spheres:
            erase(name)
            return
        drawing = {"object": molecule, "cylinders": cylinders, "spheres": spheres}
        stored("drawings")[name] = drawing
        _place(name, drawing)
        cmd.enable(name)


def erase(name: str) -> None:
    stored("drawings").pop(name, None)
    cmd.delete(name)


def follow() -> bool:
    """Move each drawing whose molecule has moved or shows another state. Says if any did."""
    names, moved = cmd.get_names(), False
    for name, drawing in stored("drawings").items():
        if name not in names or drawing["object"] not in names:
            continue
        if (pose := _pose(drawing["object"])) != drawing["pose"]:
            drawing["pose"] = pose
            # After atoms were added or removed, the indices mean other atoms.
            if _sample_of_atoms(drawing) == drawing["atoms"]:
                _place(name, drawing)
                moved = True
            elif drawing.setdefault("stranded", pose) != pose and name in cmd.get_names(
                enabled_only=1
            ):
                cmd.disable(name)
                print(f" torsiograph: {name} cannot follow, as atoms came or went. Draw again.")
    return moved


def _pose(molecule: str) -> tuple[int, Any]:
    """Changes when any atom moves. It selects nothing: that would discard a ray-traced picture."""
    state = objects.shown_state(molecule)
    points = cmd.get_coordset(molecule, state, copy=0)
    return 0 if points is None else zlib.crc32(points), cmd.get_object_matrix(molecule, state)


def _sample_of_atoms(drawing: dict[str, Any]) -> list[Any]:
    molecule, shapes = drawing["object"], drawing["cylinders"] or drawing["spheres"]
    ends = (*shapes[0][:-2], *shapes[-1][:-2])
    sample = objects.by_index(molecule, [end if isinstance(end, int) else end[0] for end in ends])
    atoms = [cmd.count_atoms(objects.whole(molecule))]
    cmd.iterate(sample, "add((rank, name))", space={"add": atoms.append})
    return atoms


def _place(name: str, drawing: dict[str, Any]) -> None:
    drawing.update(pose=_pose(drawing["object"]), atoms=_sample_of_atoms(drawing))
    points = objects.positions(drawing["object"])
    shapes: list[float] = []
    for first, second, radius, color in drawing["cylinders"]:
        if (start := _point(first, points)) and (end := _point(second, points)):
            shapes += (cgo.CYLINDER, *start, *end, radius, *rgb(color) * 2)
    for centre, radius, color in drawing.get("spheres", ()):
        if centre in points:
            shapes += (cgo.COLOR, *rgb(color), cgo.SPHERE, *points[centre], radius)
    cmd.load_cgo(shapes, name, 1, zoom=0)
    # The points are where the atoms are seen, so a matrix of the drawing's own would add to that.
    cmd.matrix_reset(name, mode=1)


def _point(end: int | Sequence[Any], points: dict[int, list[float]]) -> list[float] | None:
    """An end is an atom, or N, CA and C with the weights of the axes that they span."""
    if isinstance(end, int):
        return points.get(end)
    if not all(atom in points for atom in end[:3]):
        return None
    nitrogen, point, carbon = (points[atom] for atom in end[:3])
    first, second = cpv.sub(nitrogen, point), cpv.sub(carbon, point)
    for axis, weight in zip((first, second, cpv.cross_product(first, second)), end[3:]):
        point = cpv.add(point, cpv.scale(axis, weight))
    return point
