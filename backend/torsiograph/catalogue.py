"""Every operation, as the shell, the server and the viewers offer it."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec

from torsiograph import registry
from torsiograph.operations.declaring import DECLARED, REQUIRED, Operation, Parameter, parameters_of
from torsiograph.operations.options import Edges
from torsiograph.operations.scales import Scales

_TYPE_NAMES = {Path: "path", bool: "flag", int: "integer", float: "number"}


def catalogue(wanted: str | None = None) -> Mapping[str, Operation]:
    """By name. With a `wanted` name, the search may stop there."""
    for module in registry.OPERATION_MODULES:
        import_module(module)
        if wanted in DECLARED:
            return dict(DECLARED)
    registry.import_extensions()
    return dict(DECLARED)


def served() -> dict[str, Operation]:
    """Those that clients may run: the built-in ones in the registry's order, then the others."""
    places = {module: place for place, module in enumerate(registry.OPERATION_MODULES)}
    entries = [entry for entry in catalogue().values() if entry.served]
    entries.sort(key=lambda entry: places.get(entry.function.__module__, len(places)))
    return {entry.name: entry for entry in entries}


def described() -> dict[str, Any]:
    """What a viewer builds its commands, help and forms from. docs/protocol.md has the fields."""
    operations = [
        {
            **{key: getattr(entry, key) for key in ("name", "title", "takes", "gives", "help")},
            "parameters": _described(entry.parameters),
        }
        for entry in served().values()
    ]
    scales = [each for each in parameters_of(Scales) if each.name == "width_range"]
    return {"operations": operations, "filters": _described([*parameters_of(Edges), *scales])}


def as_text() -> str:
    """`described()` as JSON, with a line for each operation."""
    text = msgspec.json.encode(described(), enc_hook=str).decode()
    return text.replace(']},{"name"', ']},\n{"name"') + "\n"


def _described(parameters: Iterable[Parameter]) -> list[dict[str, Any]]:
    described = []
    for parameter in (each for each in parameters if each.option.served):
        parts, option = [parameter.type, *get_args(parameter.type)], parameter.option
        literals = [part for part in parts if get_origin(part) is Literal]
        described.append(
            {
                "name": parameter.name,
                "title": option.title or parameter.spoken.replace("_", " ").capitalize(),
                "help": option.help,
                "type": next((name for kind, name in _TYPE_NAMES.items() if kind in parts), "text"),
                "many": parameter.many,
                "choices": [choice for literal in literals for choice in get_args(literal)],
                "default": None if parameter.default is REQUIRED else parameter.default,
                "required": parameter.default is REQUIRED,
                "positional": option.positional,
                "role": option.role,
                "formats": option.formats,
                "files_only": option.files_only,
            }
        )
    return described
