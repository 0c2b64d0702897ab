"""Each object's picture. That of the last is `tg_edges` and so on, and the others add their names.

A picture is its `object`, its `scene`, and whatever else its maker wants saved with it.
"""

from __future__ import annotations

from typing import Any

from pymol import cmd

from . import drawing, legend, looks, objects
from .stored import stored

EDGES, NODES, SIDE_CHAINS = "tg_edges", "tg_nodes", "tg_side_chains"
# Cylinders alone, which are filed under these names and leave the object's picture as it is.
CANDIDATES, HIGHLIGHT = OVERLAYS = "tg_candidates", "tg_highlight"


def show(molecule: str, scene: dict[str, Any], key: str = "", **about: Any) -> None:
    """`key` is one of OVERLAYS, for a scene that is not the object's own picture."""
    with cmd.lockcm:
        _adopt_older_session()
        shown = stored("pictures")
        earlier = shown.pop(key or molecule, None)
        shown[key or molecule] = {"object": molecule, "scene": dict(scene), **about}
        if not key:
            shown.pop(HIGHLIGHT, None)
            # The same colours are not put on again, so that the user's own touches stay.
            if scene["colors"] != (earlier["scene"]["colors"] if earlier else []):
                looks.paint(molecule, scene["colors"])
        _redraw()


def remove(molecule: str) -> None:
    """Everything that is drawn on this object."""
    with cmd.lockcm:
        _forget(molecule)
        if molecule in objects.names():
            looks.paint(molecule, ())
        _redraw()


def clear() -> None:
    with cmd.lockcm:
        _adopt_older_session()
        stored("pictures").clear()
        for molecule in objects.names():
            looks.paint(molecule, ())
        _redraw()


def prune() -> None:
    """Remove the pictures of objects that are gone."""
    if _gone():
        _redraw()


def rename(old: str, new: str) -> None:
    for topic in "pictures", "looks", "own colors":
        _rename_in(stored(topic), old, new)
    for snapshot in stored("scenes").values():
        _rename_in(snapshot["pictures"], old, new)
    holders = [stored("open"), *stored("drawings").values(), *stored("pictures").values()]
    for snapshot in stored("scenes").values():
        holders += [snapshot["open"], *snapshot["pictures"].values()]
    for holder in holders:
        if holder.get("object") == old:
            holder["object"] = new


def snapshot() -> dict[str, Any]:
    """What PyMOL's own scenes do not hold."""
    hidden = set(cmd.get_names()) - set(cmd.get_names(enabled_only=1))
    return {
        "pictures": dict(stored("pictures")),
        "open": dict(stored("open")),
        "hidden": [name for name in (*stored("drawings"), legend.NAME) if name in hidden],
    }


def recall(taken: dict[str, Any] | None) -> None:
    """The scene has brought back the atoms' colours already."""
    with cmd.lockcm:
        stored("pictures").clear()
        if taken:
            stored("pictures").update(taken["pictures"])
            stored("open").update(taken["open"])
        _redraw()
        for name in taken["hidden"] if taken else ():
            cmd.disable(name)


def own() -> dict[str, dict[str, Any]]:
    """By object, without the overlays."""
    return {key: each for key, each in stored("pictures").items() if key not in OVERLAYS}


def _gone() -> set[str]:
    return {each["object"] for each in stored("pictures").values()} - set(cmd.get_names())


def _forget(molecule: str) -> None:
    shown = stored("pictures")
    for key in [key for key in shown if shown[key]["object"] == molecule]:
        del shown[key]


def _redraw() -> None:
    for molecule in _gone():
        _forget(molecule)
    shown, pictures = stored("pictures"), own()
    wanted = {}
    for key, picture in shown.items():
        molecule, scene = picture["object"], picture["scene"]
        if key in OVERLAYS:
            wanted[key] = molecule, scene["cylinders"], scene["spheres"] if key == HIGHLIGHT else ()
            continue
        ending = "" if key == list(pictures)[-1] else f"_{key}"
        wanted[EDGES + ending] = molecule, scene["cylinders"], ()
        wanted[NODES + ending] = molecule, scene["bonds"], scene["spheres"]
        wanted[SIDE_CHAINS + ending] = molecule, scene["sticks"], ()
    for name in stored("drawings").keys() - wanted.keys():
        drawing.erase(name)
    for name, (molecule, cylinders, spheres) in wanted.items():
        drawn = stored("drawings").get(name, {})
        if drawn.get("cylinders") is not cylinders or name not in cmd.get_names():
            drawing.draw(name, molecule, cylinders, spheres)
    dressed = [shown[key] for key in (CANDIDATES, *pictures) if key in shown]
    scenes = {picture["object"]: picture["scene"] for picture in dressed}
    for molecule in {*stored("looks"), *scenes}:
        if molecule in objects.names():
            looks.dress(molecule, scenes.get(molecule))
        else:
            del stored("looks")[molecule]
    order = {name: place for place, name in enumerate(cmd.get_names())}
    keys = sorted(shown.keys() - {HIGHLIGHT}, key=lambda key: (order[shown[key]["object"]], key))
    legend.show([shown[key]["scene"]["lettering"] for key in keys])


def _rename_in(records: dict[str, Any], old: str, new: str) -> None:
    """In place, and in the same order."""
    entries = list(records.items())
    records.clear()
    records.update((new if key == old else key, value) for key, value in entries)


def _adopt_older_session() -> None:
    """One that was saved while only one object could be coloured."""
    if saved := stored("colors"):
        stored("own colors").setdefault(saved["object"], saved["atoms"])
        saved.clear()
