"""The result that is open, the object that it is shown on, and what is drawn of it."""

from __future__ import annotations

import re
from typing import Any, Iterable

from pymol import cmd

from . import catalogue, coloring, drawing, legend, molecules, selections
from .backend import backend
from .errors import BackendLostError, CancelledError, PluginError
from .stored import stored

EDGES, CHOSEN = "tg_edges", "tg_chosen"


class View:
    """What the panel shows. Each attribute is replaced whole, so the panel can see a change."""

    def __init__(self) -> None:
        self.result: dict[str, Any] = {}
        self.edges: dict[str, Any] = {"columns": [], "rows": []}
        self.cylinders: list[list[Any]] = []
        self.filters: dict[str, Any] = {}
        self.separation: int | None = None
        self.column = ""
        self.said: list[str] = []


view = View()


def say(lines: Iterable[str]) -> None:
    if said := list(filter(None, lines)):
        view.said = said
        print("\n".join(f" torsiograph: {line}" for line in said))


def result() -> str:
    """The folder of the open result."""
    if "result" not in stored("open"):
        raise PluginError(
            "No result is open. Open one with tg_load, or compute one with tg_network."
        )
    return stored("open")["result"]


def subject() -> str:
    """The folder of the result that paths, communities and hubs are asked of."""
    return stored("open").get("subject") or result()


def shown_on() -> str:
    return stored("open").get("object", "")


def molecule() -> str:
    """The object of `shown_on`, which must still be there."""
    folder, name = result(), shown_on()
    if name not in molecules.names():
        gone = f"The object {name} is gone" if name else "This result has no structure"
        raise PluginError(f'{gone}. Name an object to show it on: tg_load "{folder}", OBJECT')
    return name


def picked() -> str:
    """The open result's ids of the residues that the user has clicked on.

    The pick is then let go, or PyMOL would add the next click to it.
    """
    ids = selections.residues(selections.picked(), molecule(), result())
    cmd.unpick()
    cmd.deselect()
    return ids


def open_result(folder: str, on: str = "", chain: str = "") -> dict[str, Any]:
    """Open a result on an object, and draw its default view. A refusal changes nothing."""
    opened = backend.request("open", result=folder, directory=backend.directory)
    goes_on = opened["is_answer"] or opened["result"] == stored("open").get("subject")
    if not chain and goes_on and on in ("", shown_on()) and shown_on() in molecules.names():
        chain = stored("open").get("chain", "")
    on = on or _matching_object(opened, chain)
    if not on:
        on, chain = _load_structure(opened), ""
    notes = _match(on, opened, chain) if on else []
    clear_drawings()
    stored("open").update(result=opened["result"], object=on, chain=chain)
    if not opened["is_answer"]:
        stored("open")["subject"] = opened["result"]
    view.result = opened
    for note in notes:
        print(f" torsiograph: {note}")
    if on and opened["drawable"]:
        draw()
    return opened


def draw(**filters: Any) -> list[dict[str, Any]]:
    """`filters` are those of tg_draw. Returns the rows of the edges that were drawn."""
    on = molecule()
    if view.result.get("result") != result():  # a saved session has been loaded
        view.result = backend.request("open", result=result())
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    asked = dict(given)
    for name in asked.keys() & {it["name"] for it in catalogue.filters if it["role"] == "residues"}:
        asked[name] = selections.residues(str(asked[name]), on, result())
    scene = molecules.ask_about(on, "draw", result=result(), **asked)
    with cmd.lockcm:
        drawing.draw_cylinders(EDGES, on, scene["cylinders"])
        if scene["colors"]:
            coloring.paint(on, scene)
            view.column = ""
        legend.show("edges", **scene["legend"])
        view.filters, view.cylinders, view.edges = given, scene["cylinders"], scene["edges"]
        view.separation = scene["separation"]
    say(scene["notes"])
    return [dict(zip(scene["edges"]["columns"], row)) for row in scene["edges"]["rows"]]


def color(column: str = "") -> None:
    """By default, by the result's main column."""
    scene = molecules.ask_about(molecule(), "color", result=result(), column=column)
    with cmd.lockcm:
        coloring.paint(molecule(), scene)
        legend.show("residues", **scene["legend"])
        view.column = scene["legend"]["title"]


def color_any_change() -> None:
    """The point of a comparison of networks is in its residues, not only its edges."""
    if view.result["opening_column"]:
        color(view.result["opening_column"])


def uncolor() -> None:
    with cmd.lockcm:
        coloring.restore()
        view.column = ""


def clear_drawings() -> None:
    with cmd.lockcm:
        drawing.erase(EDGES)
        cmd.delete(CHOSEN)
        coloring.restore()
        legend.hide("edges")
        view.filters, view.column = {}, ""
        view.cylinders, view.edges = [], {"columns": [], "rows": []}


def _match(name: str, opened: dict[str, Any], chain: str) -> list[str]:
    """Returns notes on how well the object fits the result, or refuses it."""
    return molecules.ask_about(name, "match", result=opened["result"], chain=chain)["notes"]


def _matching_object(opened: dict[str, Any], chain: str) -> str:
    """A visible object of this protein: the result's namesake, the one in use, or the first."""
    loaded, visible = molecules.names(), cmd.get_names(enabled_only=1)
    candidates = [opened["name"], shown_on(), *visible]
    for name in dict.fromkeys(name for name in candidates if name in loaded and name in visible):
        try:
            _match(name, opened, chain)
        except (CancelledError, BackendLostError):
            raise
        except PluginError:
            continue
        return name
    return ""


def _load_structure(opened: dict[str, Any]) -> str:
    if not opened["has_structure"]:
        return ""
    text = backend.request("structure", result=opened["result"]).attachments[0].decode()
    name = cmd.get_legal_name(re.sub(r"[^\w-]+", "_", opened["name"], flags=re.ASCII).strip("_"))
    name = cmd.get_unused_name(name or "protein", alwaysnumber=0)
    cmd.read_pdbstr(text, name, zoom=0)
    cmd.color("gray80", f"{molecules.whole(name)} and elem C")  # leave colour to the edges
    cmd.orient(molecules.whole(name))
    cmd.zoom(molecules.whole(name), 2)
    return name
