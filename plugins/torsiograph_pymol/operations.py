"""Runs any operation: finds what it takes in PyMOL, and shows what it gives."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from . import catalogue, molecules, patching, selections, session, simulations, sources, structures
from .backend import backend
from .catalogue import Operation
from .errors import PluginError
from .link.connection import Answer


def perform(name: str, /, *values: Any, **named: Any) -> Any:
    """Returns the result's folder, the file, the edited object, or what was listed."""
    gives = backend.operation(name).gives
    on, answer = ask(name, *values, **named)
    if gives == "structure":
        return structures.edit(on, answer)
    session.say(answer["lines"])
    if gives == "job":
        return simulations.follow(answer["data"], on, answer["data"]["is_analysed"])
    if gives == "result":
        session.open_result(answer["data"]["result"], on)
    return answer.get("pairs", answer["data"].get(gives, answer["data"]))


def ask(name: str, /, *values: Any, **named: Any) -> tuple[str, Answer]:
    """Returns the object that it concerns, if there is one yet, and the backend's answer."""
    operation = backend.operation(name)
    arguments = operation.bind(values, named)
    if on := arguments.pop("object", ""):
        molecules.require(on)
    request: dict[str, Any] = {"operation": name, "arguments": arguments}
    request["directory"] = backend.directory
    if operation.gives == "file":
        request["inputs"] = sources.of(on or session.shown_on())
    if operation.takes == "structure":
        on = on or structures.chosen_object()
        return on, _ask_of_object(operation, arguments, on, request)
    if operation.takes == "result":
        _name_result(operation, arguments)
        on = on or (session.molecule() if operation.gives == "result" else "")
    elif operation.takes == "frames" and (loaded := _name_frames(operation, arguments)):
        on, request["frames"] = on or loaded[0], [molecules.upload(each) for each in loaded]
    return on, backend.request("run", **request)


def _ask_of_object(
    operation: Operation, arguments: dict[str, Any], on: str, request: dict[str, Any]
) -> Answer:
    _name_residues(operation, arguments, on)
    simulations.name_edits(operation, arguments, on)
    if names := operation.playing("residue"):
        given = [str(arguments[name]) for name in names if name in arguments]
        arguments.update(zip(names, structures.named_or_picked(on, given, len(names))))
    if operation.takes_states and cmd.count_states(molecules.whole(on)) > 1:
        request["frames"] = [molecules.upload(on)]
    answer = patching.ask(on, "run", **request)
    if "cylinders" in answer:
        structures.draw_candidates(on, answer)
    return answer


def _name_frames(operation: Operation, arguments: dict[str, Any]) -> list[str]:
    """Returns the loaded objects that were named in place of files, each a replicate."""
    first, rest = operation.playing("topology", "trajectories")
    given = catalogue.flattened([arguments.pop(first, ""), arguments.pop(rest, "")])
    given = given or [_only_trajectory()]
    loaded = [name for name in given if name in molecules.names()]
    if not loaded:
        arguments.update({first: given[0], rest: given[1:]})
        for name in arguments.keys() & operation.playing("residues"):
            arguments[name] = str(arguments[name]).replace("+", ",")
    elif len(loaded) < len(given):
        other = next(name for name in given if name not in loaded)
        raise PluginError(
            f"{loaded[0]} is an object and {other} is not. Give only files, or only objects "
            "whose states are the frames."
        )
    else:
        _name_residues(operation, arguments, loaded[0])
    return loaded


def _name_result(operation: Operation, arguments: dict[str, Any]) -> None:
    """By default the open one. What is written of it follows what is shown of it."""
    name = operation.playing("result")[0]
    if operation.gives == "result":
        if name in arguments:
            session.open_result(arguments[name])
        arguments[name] = session.subject()
    elif name in arguments:
        opened = backend.request("open", result=arguments[name], directory=backend.directory)
        arguments[name] = opened["result"]
    else:
        arguments[name], view = session.result(), session.view
        # Unlike a drawing, a table keeps the neighbours along the chain unless told otherwise.
        shown = {"separation": view.scene["separation"], **view.filters} if view.filters else {}
        shown.update(view.coloring)
        for option in shown.keys() & {each["name"] for each in operation.parameters}:
            arguments.setdefault(option, shown[option])
    _name_residues(operation, arguments, result=arguments[name])


def _name_residues(
    operation: Operation, arguments: dict[str, Any], on: str = "", result: str | None = None
) -> None:
    for name in arguments.keys() & operation.playing("residues"):
        text, more = str(arguments[name]), map(arguments.get, ("labels", "include"))
        arguments[name] = selections.residues(text, on or session.molecule(), result, *more)


def _only_trajectory() -> str:
    found = [name for name in molecules.names() if cmd.count_states(molecules.whole(name)) > 1]
    if len(found) != 1:
        offer = f", such as {' or '.join(found)}" if found else ""
        raise PluginError(
            f"Give a topology and its trajectories, or a loaded object with states{offer}."
        )
    return found[0]
