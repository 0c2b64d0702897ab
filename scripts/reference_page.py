"""docs/reference.md, from the catalogue of operations and the package's public names."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import torsiograph as tg
from scripts.table_page import grid
from torsiograph.catalogue import catalogue
from torsiograph.cli.commands import as_argument
from torsiograph.operations.declaring import REQUIRED, Operation, Parameter, parameters_of

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
OPENING = """\
# Reference

Every [command](#commands), the [options that they share](#shared-options), and every
[Python name](#python). `scripts/catalogue` writes this page from the code.

Each command also takes `--help`, and `--quiet` to print no progress or summary. In Python,
`help(tg.network)` adds units, sources and an example.
"""
# What each dataclass of options that several commands take is for.
TITLES = {
    "Destination": "Writing a result",
    "Edit": "Editing a structure",
    "Frames": "Reading frames",
    "Joining": "Making a graph",
    "Place": "Running a job",
}


def page() -> str:
    operations = [
        operation
        for _, operation in sorted(catalogue().items())
        if operation.function.__module__.startswith("torsiograph.")
    ]
    uses = Counter(group for operation in operations for group in _groups(operation))
    shared = [group for group, count in uses.most_common() if count > 1]
    blocks = [OPENING, "## Commands\n"]
    for operation in operations:
        blocks += _command(operation, [group for group in _groups(operation) if group in shared])
    blocks.append("## Shared options\n")
    for group in shared:
        blocks += [f"### {TITLES[group.__name__]}\n", _options(parameters_of(group))]
    return "\n".join([*blocks, "## Python\n", *_python()])


def _groups(operation: Operation) -> list[Any]:
    """The dataclasses whose fields it takes as options."""
    annotations = inspect.get_annotations(operation.function).items()
    return [kind for name, kind in annotations if name != "return" and is_dataclass(kind)]


def _command(operation: Operation, shared: list[Any]) -> Iterator[str]:
    given = [each for each in operation.parameters if each.option.positional]
    needed = [each for each in operation.parameters if each.default is REQUIRED]
    usage = [_spelling(each, 1) for each in dict.fromkeys([*given, *needed])]
    yield f"### {operation.name}\n"
    yield f"`{' '.join(['torsiograph', operation.name, *usage])}`\n"
    titles = [TITLES[group.__name__].lower() for group in shared]
    links = [f"[{title}](#{title.replace(' ', '-')})" for title in titles]
    also = f"\nIt takes the options for {' and '.join(links)}." if links else ""
    yield f"{' '.join(operation.help.split())}{also}\n"
    elsewhere = {each.name for group in shared for each in parameters_of(group)}
    if own := [each for each in operation.parameters if each.name not in elsewhere]:
        yield _options(own)


def _options(parameters: Iterable[Parameter]) -> str:
    rows = [
        (f"`{_spelling(each, 2)}`", as_argument(each)[1]["help"].replace("%%", "%"))
        for each in sorted(parameters, key=lambda each: not each.option.positional)
    ]
    return grid(("argument", "meaning"), rows)


def _spelling(parameter: Parameter, most_names: int) -> str:
    names, settings = as_argument(parameter)
    choices = f"{{{','.join(settings['choices'])}}}" if "choices" in settings else ""
    value = settings.get("metavar", choices) + " ..." * parameter.many
    if parameter.option.positional:
        return value if parameter.default is REQUIRED else f"[{value}]"
    return f"{', '.join(names[:most_names])} {value}".rstrip()


def _python() -> Iterator[str]:
    public = {name: getattr(tg, name) for name in sorted(tg.__all__) if not name.startswith("_")}
    functions, results, others = [], [], []
    for name, thing in public.items():
        if inspect.isclass(thing):
            rows = results if issubclass(thing, tg.Result) else others
            rows.append((f"`tg.{name}`", _summary(thing)))
        else:
            functions.append((f"`tg.{name}{_signature(thing)}`", _summary(thing)))
    yield grid(("function", "does"), functions)
    yield "[Python](python.md#results) says what a result holds.\n"
    yield grid(("result", "is"), results)
    yield grid(("other class", "is"), others)


def _signature(function: Callable[..., Any]) -> str:
    bare = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty) for each in bare.parameters.values()]
    return str(inspect.Signature(parameters))


def _summary(thing: Any) -> str:
    """The first paragraph of its docstring, less a citation of the references below it."""
    text = " ".join((inspect.getdoc(thing) or "").partition("\n\n")[0].split())
    return re.sub(r",? as in \[\d\]_", "", text)


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
