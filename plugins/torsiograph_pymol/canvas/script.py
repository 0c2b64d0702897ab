"""A structure that came with its result, as the plugin and exported scripts both present it."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from . import following, objects, pictures


def load(pdb: str, name: str) -> None:
    whole = objects.whole(name)
    cmd.read_pdbstr(pdb, name, zoom=0)
    cmd.color("gray80", f"{whole} and elem C")  # leave colour to the edges
    chains = f"{whole} and polymer" if cmd.count_atoms(f"{whole} and polymer") else whole
    cmd.orient(chains)
    cmd.zoom(chains, 3)
    for axis in "xy":  # away from the legend
        cmd.move(axis, -0.02 * cmd.get_view()[11])


def show(pdb: str, scene: dict[str, Any], name: str = "tg_structure") -> None:
    """The scene's atoms go by their place in the text, which PyMOL keeps as their rank."""
    following.start()
    cmd.delete(name)
    pictures.prune()
    load(pdb, name)
    index: dict[int, int] = {}
    cmd.iterate(objects.whole(name), "found[rank] = index", space={"found": index})

    def atom(end: Any) -> Any:
        return index[end] if isinstance(end, int) else [*map(atom, end[:3]), *end[3:]]

    for field in "cylinders", "bonds", "sticks", "spheres":
        scene[field] = [[*map(atom, shape[:-2]), *shape[-2:]] for shape in scene[field]]
    scene["labels"] = [[atom(place), text] for place, text in scene["labels"]]
    scene["colors"] = [[color, list(map(atom, places))] for color, places in scene["colors"]]
    pictures.show(name, scene)
