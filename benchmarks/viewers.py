"""Times steps in real PyMOL and real VMD, without a window."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.harness import PROGRAM
from torsiograph import catalogue
from torsiograph.presenting.scripts import tcl_word

OPERATIONS = catalogue.served()


@dataclass(frozen=True)
class Step:
    """One row. `inputs` are the files that the shell takes by position, and `words` follow them."""

    operation: str
    inputs: tuple = ()
    output: str | None = None
    options: dict = field(default_factory=dict)
    words: tuple = ()
    in_python: Callable[[], object] | None = None
    detail: str = ""

    @property
    def title(self):
        return f"`{self.operation}`{self.detail}"

    @property
    def takes(self):
        return getattr(OPERATIONS.get(self.operation), "takes", None)

    @property
    def edits(self):
        return getattr(OPERATIONS.get(self.operation), "gives", None) == "structure"

    def named(self, folder):
        if self.output is None:
            return dict(self.options)
        figures = {} if "." in self.output else {"no_figures": True}
        return {**self.options, "output": str(folder / self.output), "overwrite": True, **figures}

    def in_viewer(self, folder):
        """A viewer supplies the structure or the open result, and keeps an edit for itself."""
        inputs = () if self.takes in ("structure", "result") else self.inputs
        return [*map(str, inputs), *self.words], {} if self.edits else self.named(folder)


REDRAW = Step("draw", options={"top": 10_000, "separation": 1}, detail=" up to 10,000 pairs")


def flags(named, dashes):
    for name, value in named.items():
        yield dashes + name.rstrip("_").replace("_", "-")
        yield from [] if value is True else [str(value)]


def in_pymol(steps, structure, folder):
    lines = ["import time", "from pymol import cmd", f"cmd.load({str(structure)!r}, 'protein')"]
    for step in steps:
        command, *action = step.operation.split()
        words, named = step.in_viewer(folder)
        words = action + ["protein"] * (step.takes == "structure") + words
        if command == "paths":
            words = [named.pop("from_"), named.pop("to")]
        lines += [
            "start = time.perf_counter()",
            f"cmd.tg_{command}(*{words!r}, **{named!r})",
            "print('TIMED', time.perf_counter() - start)",
            *["cmd.tg_undo()"] * step.edits,
        ]
    (folder / "steps.py").write_text("\n".join(lines), encoding="utf-8")
    return _timed("pymol", ["-cqy", "steps.py"], steps, folder)


def in_vmd(steps, structure, folder):
    lines = [f"mol new {tcl_word(str(structure))}"]
    for step in steps:
        words, named = step.in_viewer(folder)
        words = *step.operation.split(), *words, *flags(named, "-")
        call = f"torsiograph {' '.join(map(tcl_word, words))}"
        lines += [
            f'puts "TIMED [expr {{[lindex [time {{{call}}}] 0] / 1e6}}]"',
            *["torsiograph undo"] * step.edits,
        ]
    (folder / "steps.tcl").write_text("\n".join([*lines, "quit", ""]), encoding="ascii")
    return _timed("vmd", ["-dispdev", "text", "-e", "steps.tcl"], steps, folder)


def _timed(viewer, words, steps, folder):
    """The last time that the viewer printed for each step; none if it is not installed."""
    program = os.environ.get(f"TORSIOGRAPH_TEST_{viewer.upper()}") or shutil.which(viewer)
    if not program:
        return {}
    environment = os.environ | {"HOME": str(folder)}
    options = {"cwd": folder, "env": environment, "stdin": subprocess.DEVNULL, "text": True}
    subprocess.check_output([PROGRAM, "install", viewer], **options)
    printed = subprocess.check_output([program, *words], stderr=subprocess.STDOUT, **options)
    (folder / f"{viewer}.log").write_text(printed, encoding="utf-8")
    times = [float(line.split()[1]) for line in printed.splitlines() if line.startswith("TIMED")]
    assert len(times) == len(steps), f"A step failed:\n{printed}"
    return {step.title: time for step, time in zip(steps, times, strict=True)}
