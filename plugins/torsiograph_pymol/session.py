"""The result that is open, the object that it is shown on, and what is drawn of it."""

from __future__ import annotations

import re
from typing import Any, Iterable

from pymol import cmd

from . import catalogue, molecules, selections
from .backend import backend
from .canvas import pictures, script
from .canvas.stored import stored
from .errors import BackendLostError, CancelledError, PluginError

CHOSEN = "tg_chosen"
_NOTHING: dict[str, Any] = {}
_NO_EDGES: dict[str, Any] = {"columns": [], "rows": []}


class View:
    """What the panel shows. It is read from the session, and so holds for one that was loaded."""

    def __init__(self) -> None:
        self.said: list[str] = []

    @property
    def result(self) -> dict[str, Any]:
        """The backend's answer to `open`."""
        return stored("open").get("opened", _NOTHING)

    @property
    def picture(self) -> dict[str, Any]:
        """Replaced whole whenever it changes. Empty unless it is of the open result."""
        picture = stored("pictures").get(shown_on(), _NOTHING)
        is_ours = "open" in picture and picture["open"]["result"] == stored("open").get("result")
        return picture if is_ours else _NOTHING

    @property
    def scene(self) -> dict[str, Any]:
        return self.picture.get("scene", _NOTHING)

    @property
    def edges(self) -> dict[str, Any]:
        return self.scene.get("edges", _NO_EDGES)

    @property
    def filters(self) -> dict[str, Any]:
        return self.picture.get("filters") or _NOTHING

    @property
    def coloring(self) -> dict[str, Any]:
        """The `column` that residues are coloured by, and any `color_limit`."""
        return self.picture.get("coloring", _NOTHING)

    @property
    def column(self) -> str:
        return self.coloring.get("column", "")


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
    is_same = opened["result"] == stored("open").get("result")
    moved = view.picture if is_same and on != shown_on() else {}
    if moved:  # whereas another result, on another object, comes to stand beside it
        pictures.remove(shown_on())
    stored("open").update(result=opened["result"], object=on, chain=chain, opened=dict(opened))
    if not opened["is_answer"]:
        stored("open")["subject"] = opened["result"]
    for topic in ("results", "states") if opened["is_state"] else ("results",):
        stored(topic).pop(opened["result"], None)  # so that the latest comes last
        stored(topic)[opened["result"]] = opened["kind"]
    for note in notes:
        print(f" torsiograph: {note}")
    for name in {on, *pictures.own().keys() - cmd.get_names(enabled_only=1)} - {""}:
        pictures.remove(name)
    if moved:
        _show(moved["filters"], moved["coloring"], moved["asked"])
    elif on and opened["drawable"]:
        draw()
    return opened


def turn_to(name: str) -> None:
    """Make the result that is shown on this object the open one, as it is."""
    picture = pictures.own().get(molecules.require(name), {})
    if "open" not in picture:
        raise PluginError(f"No result is shown on {name}. Show one with: tg_load FOLDER, {name}")
    stored("open").update(picture["open"], object=name)
    pictures.show(name, **{key: value for key, value in picture.items() if key != "object"})


def draw(**filters: Any) -> list[dict[str, Any]]:
    """`filters` are those of tg_draw. Returns the rows of the edges that were drawn."""
    on = molecule()
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    asked = dict(given)
    for name in asked.keys() & {it["name"] for it in catalogue.filters if it["role"] == "residues"}:
        asked[name] = selections.residues(str(asked[name]), on, result())
    edges = _show(given, view.coloring, asked)["edges"]
    return [dict(zip(edges["columns"], row)) for row in edges["rows"]]


def color(column: str = "", limit: Any = None) -> None:
    """By default, by the result's main column."""
    molecule()
    coloring = {"column": column or _opened()["main_column"] or ""}
    if limit not in (None, ""):
        coloring["color_limit"] = limit
    _show(view.picture.get("filters"), coloring, view.picture.get("asked"))


def color_any_change() -> None:
    """The point of a comparison of networks is in its residues, not only its edges."""
    if view.result["opening_column"]:
        color(view.result["opening_column"])


def uncolor() -> None:
    if view.picture.get("filters") is None:
        pictures.remove(shown_on())
    else:
        _show(view.filters, {}, view.picture["asked"])


def table(name: str) -> dict[str, Any]:
    """One of the open result's `tables`, with the atoms that each row is about as its `ends`."""
    return molecules.ask_about(molecule(), "table", result=result(), name=name)


def highlight(name: str, atoms: list[int]) -> None:
    """Show these atoms joined in turn, and look at their residues."""
    count = cmd.count_atoms(molecules.whole(name))
    scene = molecules.ask_about(name, "highlight", indices=atoms)
    with cmd.lockcm:
        if not atoms or count != cmd.count_atoms(molecules.whole(name)):  # as after an edit
            return
        pictures.show(name, scene, pictures.HIGHLIGHT)
        cmd.select(CHOSEN, f"byres {molecules.by_index(name, atoms)}", 1)
        cmd.zoom(CHOSEN, 6, state=-1, animate=0.4)


def clear_drawings() -> None:
    pictures.clear()
    cmd.delete(CHOSEN)


def _opened() -> dict[str, Any]:
    if "opened" not in stored("open"):  # an older session was loaded
        stored("open")["opened"] = dict(backend.request("open", result=result()))
    return view.result


def _show(
    filters: dict[str, Any] | None, coloring: dict[str, Any], asked: dict[str, Any] | None
) -> dict[str, Any]:
    """`asked` has the `filters` with selections as ids. With none, there are only colours."""
    on, opened = molecule(), _opened()
    method = "color" if asked is None else "draw"
    scene = molecules.ask_about(on, method, result=opened["result"], **asked or {}, **coloring)
    with cmd.lockcm:
        if opened is view.result:  # else another was opened meanwhile
            about: dict[str, Any] = {"filters": filters, "asked": asked, "coloring": coloring}
            pictures.show(on, scene, open=dict(stored("open")), **about)
    say(scene["notes"])
    return scene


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
    script.load(text, name)
    return name
