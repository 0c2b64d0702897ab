"""An operation's name, typed arguments and help, from one decorated function.

Every module that declares one is imported for `--help`, so they import the science when called.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from torsiograph.errors import ArgumentError, StorageError, TooLargeError
from torsiograph.runtime.system_errors import cause_and_cure
from torsiograph.runtime.user_paths import user_path

REQUIRED = inspect.Parameter.empty
_TYPE_WORDS = {
    bool: "true or false",
    float: "a number",
    int: "a whole number",
    Path: "a path",
    str: "text",
}

Role = Literal[
    "topology", "trajectories", "structure", "result", "residue", "residues", "destination", "file",
    "pairs", "mutations", "duration", "job",
]  # fmt: skip
_WRITTEN = ("destination", "file")
Takes = Literal["frames", "structure", "result", "results", "nothing"]
Gives = Literal["result", "file", "structure", "listing", "job"]


@dataclass(frozen=True)
class Option:
    """Annotates an argument of an operation.

    Parameters
    ----------
    help : str
        What it means, as every interface shows it.
    flag, metavar : str, optional
        For the shell: another spelling, such as `-o`, and a word for the value.
    served : bool
        False if it can be given in the shell only, never over a socket.
    positional : bool
        Whether the shell takes it by position.
    role : str, optional
        What it stands for, so that a viewer can supply it. To be read: `topology`,
        `trajectories`, `structure` or `result`. To be picked: one `residue`, `residues`, the
        `pairs` of disulfides, or `mutations`. To be written: a result's `destination`, or a
        `file`. Of a lasting operation: the folder of its `job`, and its `duration`.
    formats : tuple of (str, str)
        For a `file`: each ending of its name, and what to call that format.
    files_only : bool
        True if it has no meaning when a viewer's own atoms are the `structure`.
    title : str, optional
        Its label in a form, if not its name.

    Examples
    --------
    >>> from typing import Annotated
    >>> Site = Annotated[str, tg.Option("where to start", role="residues")]
    """

    help: str
    flag: str | None = None
    metavar: str | None = None
    served: bool = True
    positional: bool = False
    role: Role | None = None
    formats: tuple[tuple[str, str], ...] = ()
    files_only: bool = False
    title: str | None = None


@dataclass(frozen=True)
class Argument(Option):
    """An argument that the shell takes by position."""

    positional: bool = True


@dataclass(frozen=True)
class Outcome:
    """What an operation returns.

    Attributes
    ----------
    lines : list of str
        For people.
    data : dict
        For programs: JSON values, with `result` for a result folder and `file` for a file.
    is_answer : bool
        The lines are the answer itself, with nothing saved, and are printed even under `--quiet`.
    next_steps : list of str
        Commands to type, which only the shell shows.
    shown : object
        What was made of a viewer's own atoms: the edited molecule, or a listing of pairs.

    Examples
    --------
    >>> tg.Outcome(["There are 3."], {"count": 3}, is_answer=True).data
    {'count': 3}
    """

    lines: list[str]
    data: dict[str, Any] = field(default_factory=dict)
    is_answer: bool = False
    next_steps: list[str] = field(default_factory=list)
    shown: Any = None


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    default: Any
    option: Option

    @property
    def spoken(self) -> str:
        """Without the trailing underscore that frees a name such as from_ from Python."""
        return self.name.rstrip("_")

    @property
    def many(self) -> bool:
        return get_origin(self.type) is tuple

    def convert(self, value: object, start: Path = Path()) -> Any:
        """Check a value, which may come as text from a shell or from Tcl. Paths go from `start`."""
        to_path = partial(_to_path, start)
        if self.many and isinstance(value, str | Path):
            value = [value]
        try:
            return msgspec.convert(value, self.type, strict=False, dec_hook=to_path)
        except msgspec.ValidationError:
            raise ArgumentError(
                f"{self.spoken} cannot be {value!r}. Give {_in_words(self.type)}."
            ) from None


@dataclass(frozen=True)
class Operation:
    """A name may have two words, as in `disulfide list`."""

    name: str
    function: Callable[..., Outcome]
    served: bool
    title: str
    edits: bool
    lasting: bool

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def parameters(self) -> list[Parameter]:
        """The function's arguments, with the fields of dataclass arguments in their place."""
        return list(parameters_of(self.function))

    def playing(self, role: Role) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.option.role == role]

    @property
    def takes(self) -> Takes:
        """By the roles of the arguments that go by position."""
        inputs = {each.option.role for each in self.parameters if each.option.positional}
        if "topology" in inputs:
            return "frames"
        if "structure" in inputs:
            return "structure"
        results = [each for each in self.playing("result") if each.option.positional]
        if not results:
            return "nothing"
        several = sum(each.default is REQUIRED for each in results) > 1 or results[0].many
        return "results" if several else "result"

    @property
    def gives(self) -> Gives:
        if self.lasting:
            return "job"
        if self.edits:
            return "structure"
        if self.playing("destination"):
            return "result"
        return "file" if self.playing("file") else "listing"

    def call(self, arguments: Mapping[str, object], /, **supplied: Any) -> Outcome:
        """`supplied` are objects that stand in for paths, such as a viewer's frames."""
        parameters = {parameter.name: parameter for parameter in self.parameters}
        if unknown := arguments.keys() - parameters.keys():
            raise ArgumentError(
                f"{self.name} has no argument {min(unknown)}. It takes {', '.join(parameters)}."
            )
        for name, parameter in parameters.items():
            if parameter.default is REQUIRED and name not in {**arguments, **supplied}:
                raise ArgumentError(
                    f"{self.name} needs {parameter.spoken}: {parameter.option.help}."
                )
        values = {name: parameters[name].convert(value) for name, value in arguments.items()}
        outputs = {name for name in values if parameters[name].option.role in _WRITTEN}
        try:
            _protect_inputs(values, outputs)
            return _call(self.function, values | supplied)
        except MemoryError as error:
            raise TooLargeError(
                f"{self.name} ran out of memory. Select fewer residues, or use a larger machine."
            ) from error
        except OSError as error:
            raise StorageError(f"{error.filename or self.name}: {cause_and_cure(error)}") from error


DECLARED: dict[str, Operation] = {}
Function = TypeVar("Function", bound=Callable[..., Outcome])


def operation(
    name: str | None = None,
    *,
    title: str | None = None,
    served: bool = True,
    edits: bool = False,
    lasting: bool = False,
) -> Callable[[Function], Function]:
    """Enter a function in the catalogue, from which the shell and both viewers offer it.

    Each argument is `Annotated` with an `Option`, or is a dataclass of such, like `Frames` and
    `Destination`. Their roles say what it takes and gives. Its docstring is its help.

    Parameters
    ----------
    name : str, optional
        By default the function's. Two words put it in a family, as in `disulfide list`.
    title : str, optional
        Its name in a viewer's menu.
    served : bool
        False if it can be run in the shell only, never over a socket.
    edits : bool
        True if it gives an edited structure, which a viewer puts in the place of its own.
    lasting : bool
        True if it starts or tends a job that outlives its caller, as `simulate` does.

    Returns
    -------
    decorator
        It leaves the function as it is.

    Examples
    --------
    >>> @tg.operation(served=False)
    ... def length(frames: tg.Frames) -> tg.Outcome:
    ...     "Count the frames."
    ...     return tg.Outcome([str(frames.analyse(lambda angles: angles.meta.frames))])
    >>> length(tg.Frames("oxidized.pdb", ("oxidized-1.xtc",))).lines
    ['700']
    """

    def enter(function: Function) -> Function:
        called = name or function.__name__
        entry = Operation(
            called, function, served, title or called.split()[-1].title(), edits, lasting
        )
        DECLARED[entry.name] = entry
        return function

    return enter


def parameters_of(function: Callable[..., Any]) -> Iterator[Parameter]:
    for name, parameter in inspect.signature(function).parameters.items():
        if _is_group(parameter.annotation):
            yield from parameters_of(parameter.annotation)
        else:
            value_type, option = get_args(parameter.annotation)
            yield Parameter(name, value_type, parameter.default, option)


def _protect_inputs(values: Mapping[str, Any], outputs: set[str]) -> None:
    """Every path that is not written is an input."""
    others = (value for name, value in values.items() if name not in outputs)
    given = [each for value in others for each in (value if type(value) is tuple else [value])]
    for output in filter(None, map(values.get, outputs)):
        from torsiograph.io.output_files import refuse_inputs

        refuse_inputs(output, (each for each in given if isinstance(each, Path)))


def _call(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if _is_group(parameter.annotation):
            arguments[name] = _call(parameter.annotation, values)
        elif name in values:
            arguments[name] = values[name]
    return function(**arguments)


def _is_group(annotation: Any) -> bool:
    return isinstance(annotation, type) and is_dataclass(annotation)


def _in_words(wanted: Any) -> str:
    if get_origin(wanted) is Literal:
        return f"one of {', '.join(map(str, get_args(wanted)))}"
    if get_origin(wanted) is tuple:
        return f"a list, each item {_in_words(get_args(wanted)[0])}"
    return _TYPE_WORDS.get(wanted) or _in_words(get_args(wanted)[0])


def _to_path(start: Path, wanted: type, value: object) -> Path:
    if not isinstance(value, str | Path) or not str(value) or "\0" in str(value):
        raise ValueError("expected a path")
    return user_path(value, start)
