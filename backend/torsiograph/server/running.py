"""The catalogue's operations, for clients."""

import re
import secrets
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import Any, Literal

from torsiograph import catalogue
from torsiograph.analyses.result import load
from torsiograph.errors import ArgumentError, TorsiographError
from torsiograph.io.output_files import refuse_inputs
from torsiograph.messages import option
from torsiograph.operations.declaring import REQUIRED, Operation
from torsiograph.server import structures
from torsiograph.server.requests import Answer, Request
from torsiograph.server.uploads import Upload, as_replicates
from torsiograph.server.workspace import locate

RESULTS_FOLDER = "torsiograph-results"


def offered(request: Request) -> Answer:
    return catalogue.described()


def run(
    request: Request,
    operation: str,
    arguments: dict[str, Any] | None = None,
    directory: str | None = None,
    frames: list[str] | None = None,
    atoms: str | None = None,
    pdb: bool = False,
    inputs: list[str] | None = None,
) -> Answer:
    uploads = [request.workspace.take_upload(handle) for handle in frames or ()]
    if (entry := (served := catalogue.served()).get(operation)) is None:
        raise ArgumentError(
            f"The backend does not offer {operation!r}. It offers {', '.join(served)}."
        )
    values = _located(entry, arguments or {}, directory)
    for name in values.keys() & {each.name for each in entry.playing("file")}:
        refuse_inputs(values[name], map(Path, inputs or ()))
    supplied = _supplied(request, entry, values, uploads, atoms)
    if entry.lasting and any(each.name == "detach" for each in entry.parameters):
        values["detach"] = True
    # A viewer's one frame takes little time and memory, so it need not wait for a long job.
    is_light = entry.lasting or (atoms and not uploads and entry.gives != "result")
    with nullcontext() if is_light else request.alone():
        for name in (each.name for each in entry.playing("destination")):
            if name not in values:
                values[name] = _free_folder(
                    directory, _subject(entry, values | supplied), operation
                )
            elif values[name].exists():
                request.workspace.close_results()  # Windows cannot replace a file that is mapped
        outcome = entry.call(values, **supplied)
    answer = {"lines": outcome.lines, "data": outcome.data}
    if atoms and outcome.shown is not None:
        answer |= structures.shown(request, atoms, outcome.shown, pdb)
    return answer


def disulfide_list(
    request: Request, atoms: str, network: str | None = None, directory: str | None = None
) -> Answer:
    return run(request, "disulfide list", {"network": network or None}, directory, atoms=atoms)


def disulfide_scan(
    request: Request,
    atoms: str,
    frames: str | None = None,
    network: str | None = None,
    directory: str | None = None,
    select: str | None = None,
    separation: int | None = None,
    top: int | None = None,
) -> Answer:
    arguments = {"network": network or None, "select": select, "separation": separation, "top": top}
    return run(request, "disulfide scan", arguments, directory, [frames] if frames else [], atoms)


def disulfide_edit(
    request: Request,
    atoms: str,
    action: Literal["reduce", "form"],
    first: str,
    second: str,
    pdb: bool = False,
) -> Answer:
    pair = {"first": first, "second": second}
    return run(request, f"disulfide {action}", pair, atoms=atoms, pdb=pdb)


def _located(entry: Operation, arguments: dict[str, Any], directory: str | None) -> dict[str, Any]:
    """The arguments that were given, checked, with their paths starting from `directory`."""
    start = locate(".", directory)
    values = {name: value for name, value in arguments.items() if value is not None}
    for parameter in entry.parameters:
        if parameter.name in values:
            if not parameter.option.served:
                raise ArgumentError(f"{parameter.name} can be given on the command line only.")
            values[parameter.name] = parameter.convert(values[parameter.name], start)
    return values


def _supplied(
    request: Request,
    entry: Operation,
    values: dict[str, Any],
    uploads: list[Upload],
    atoms: str | None,
) -> dict[str, Any]:
    """The arguments for which a viewer's frames, or else its atoms, stand in."""
    supplied: dict[str, Any] = {}
    if uploads:
        names = [each.name for each in entry.playing("structure" if atoms else "topology")]
        names += [each.name for each in entry.playing("trajectories")]
        inputs: tuple = as_replicates(uploads, check_first="start" not in values)
    elif atoms:
        names = [each.name for each in entry.playing("structure")]
        inputs = (structures.received(request, atoms),)
    else:
        return supplied
    if len(names) != len(inputs) or values.keys() & names:
        what = "frames" if uploads else "atoms"
        raise ArgumentError(
            f"{entry.name} takes either files or a viewer's {what}, not these both."
        )
    for each in (each for each in entry.parameters if atoms and each.option.files_only):
        if each.name in values:
            raise ArgumentError(f"{entry.name} has no use for ", option(each.name), " in a viewer.")
        if each.default is REQUIRED:
            supplied[each.name] = None
    return dict(zip(names, inputs, strict=True)) | supplied


def _subject(entry: Operation, values: dict[str, Any]) -> Any:
    """What the operation works on: its first input."""
    given = (values.get(each.name) for each in entry.parameters if each.option.positional)
    first = next((value for value in given if value), "")
    return first[0] if isinstance(first, tuple) else first


def _free_folder(directory: str | None, subject: Any, operation: str) -> Path:
    """Named after the input, and after its folder too if another of that name came first."""
    base = locate(".", directory)
    if base == base.parent or not _is_writable(base):
        base = Path.home()
    name = _plain(f"{getattr(subject, 'name', subject)}-{operation}")
    if isinstance(subject, Path) and _is_of_other_files(base / RESULTS_FOLDER / name, subject):
        name = _plain(f"{subject.parent.name}-{name}")
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(path for each in names if not (path := base / RESULTS_FOLDER / each).exists())


def _plain(name: str) -> str:
    name = re.sub(r"(\.[A-Za-z]\w{1,5})+(?=-\w+$)", "", name)  # the extensions of a file
    return re.sub(r"[^\w.-]+", "_", name)[-100:].strip("._-")


def _is_of_other_files(earlier: Path, subject: Path) -> bool:
    try:
        return str(subject.resolve()) not in load(earlier).meta.sources
    except TorsiographError:  # there is no such result
        return False


def _is_writable(folder: Path) -> bool:
    """Only trying tells: on Windows, os.access says yes to Program Files."""
    probe = folder / f".torsiograph-{secrets.token_hex(8)}"
    try:
        probe.mkdir()
    except OSError:
        return False
    probe.rmdir()
    return True
