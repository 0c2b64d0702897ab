"""The command line, generated from the catalogue."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Literal, NoReturn, get_args, get_origin

from torsiograph.catalogue import catalogue
from torsiograph.cli.signals import AsInterrupt
from torsiograph.errors import TorsiographError
from torsiograph.operations.declaring import REQUIRED, Parameter
from torsiograph.runtime import progress, writes
from torsiograph.version import __version__


def execute(words: list[str], saved: list[str]) -> int:
    """Run one command, and give its exit status. `saved` collects what it puts on disk."""
    arguments = vars(_parse(words))
    operation, quiet = arguments.pop("operation"), arguments.pop("quiet")
    log = logging.getLogger("torsiograph")
    log.setLevel(logging.ERROR if quiet else logging.NOTSET)
    bar = _progress_bar() if sys.stderr.isatty() and not quiet else nullcontext()
    try:
        with AsInterrupt(), writes.recorded(saved), bar:
            outcome = operation.call(arguments)
    except TorsiographError as error:
        print(f"torsiograph: {error}", file=sys.stderr)
        return 1
    finally:
        log.setLevel(logging.NOTSET)
    if outcome.is_answer or not quiet:
        print("\n".join([*outcome.lines, *outcome.next_steps]))
    return 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, like any other refusal."""
        self.exit(2, f"torsiograph: {message}. See {self.prog} --help.\n")


def _parse(words: list[str]) -> argparse.Namespace:
    parser, commands = _parsers(words[0] if words else None)
    # Only a command's own parser can take options among the files.
    for length in 1, 2:
        if command := commands.get(" ".join(words[:length])):
            return command.parse_intermixed_args(words[length:])
    is_menu = not words or any(name.startswith(f"{' '.join(words)} ") for name in commands)
    return parser.parse_args([*words, "--help"] if is_menu else words)


def _parsers(
    wanted: str | None,
) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser: argparse.ArgumentParser = _Parser(
        prog="torsiograph",
        description="Networks of protein dihedral angles from molecular dynamics.",
        epilog="New here? Run: torsiograph demo",
    )
    parser.add_argument("--version", action="version", version=f"torsiograph {__version__}")
    menus = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    operations, commands = dict(sorted(catalogue(wanted).items())), {}
    for name, operation in operations.items():
        family, _, word = name.rpartition(" ")
        if family not in menus:
            members = [other.split()[-1] for other in operations if other.startswith(f"{family} ")]
            head = menus[""].add_parser(family, help=f"Work on {family}s: {', '.join(members)}.")
            menus[family] = head.add_subparsers(metavar="ACTION", required=True)
        command = commands[name] = menus[family].add_parser(
            word, help=operation.help.splitlines()[0], description=operation.help
        )
        command.set_defaults(operation=operation)
        # Reading every operation's annotations would take as long as a small analysis.
        for parameter in operation.parameters if name.split()[0] == wanted else ():
            names, settings = as_argument(parameter)
            command.add_argument(*names, **settings)
        command.add_argument("--quiet", action="store_true", help="print no progress or summary")
    return parser, commands


def as_argument(parameter: Parameter) -> tuple[list[str], dict[str, Any]]:
    """Its names in the shell, and the rest of what argparse takes."""
    option, required = parameter.option, parameter.default is REQUIRED
    settings: dict[str, Any] = {
        "help": option.help.replace("%", "%%"),
        "default": argparse.SUPPRESS,
    }
    if parameter.type is bool:
        settings["action"] = "store_true"
    elif get_origin(parameter.type) is Literal:
        settings["choices"] = get_args(parameter.type)
    else:
        settings["metavar"] = option.metavar or parameter.name.upper()
    if not required and parameter.default not in (None, False, ()):
        settings["help"] += f" (default: {parameter.default})"
    if parameter.many:
        settings["nargs"] = "*" if option.positional and not required else "+"
        # Of an option that is given twice, argparse would otherwise keep only the second.
        settings["action"] = "store" if option.positional else "extend"
    elif option.positional and not required:
        settings["nargs"] = "?"
    if option.positional:
        return [parameter.name], settings
    flag = "--" + parameter.spoken.replace("_", "-")
    flags = [option.flag, flag] if option.flag else [flag]
    return flags, settings | {"dest": parameter.name, "required": required}


@contextmanager
def _progress_bar() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task, shown = bar.add_task("", visible=False), ""

        def show(stage: str, done: int, total: int) -> None:
            nonlocal shown
            if stage != shown:
                shown = stage
                bar.reset(task, description=stage, visible=True)
            bar.update(task, completed=done, total=total)

        with progress.listening(show):
            yield
