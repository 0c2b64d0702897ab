"""Drives a real Tcl interpreter, in tclsh or VMD, through its standard input."""

import os
import re
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from tests.support import data
from tests.support.backends import WAITING_PROGRAM
from torsiograph.presenting.scripts import tcl_word

PACKAGE = data.ROOT / "plugins" / "torsiograph_vmd"

# VMD always exits with 0 and goes on after an error, so each answer is marked, with its status.
_DRIVER = r"""
proc answer {file} {
    set failed [catch {uplevel #0 [list source -encoding utf-8 $file]} value]
    binary scan [encoding convertto unicode $value] H* hex
    # The Tk console takes over puts, but not this.
    chan puts "\n@answer $failed $hex"
    flush stdout
}
proc each_as_hex {values} {
    set encoded {}
    foreach value $values {
        binary scan [encoding convertto unicode $value] H* hex
        lappend encoded x$hex
    }
    return $encoded
}
proc until {condition} {
    while {![uplevel #0 [list expr $condition]]} {
        after 20 {set ::tick 1}
        vwait ::tick
    }
}
"""


class TclError(Exception):
    pass


def words(*values):
    return " ".join(tcl_word(str(value)) for value in values)


class Interpreter:
    """Call it with a script and further words, which are quoted. `home` is also where it stands."""

    def __init__(self, command, home, *, load=True, **environment):
        self.home, self.output = Path(home), []
        self.process = subprocess.Popen(
            command,
            cwd=home,
            env={**os.environ, "HOME": str(home), "LC_ALL": "C.UTF-8", **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        (self.home / "driver.tcl").write_text(_DRIVER)
        if load:
            self("lappend auto_path", PACKAGE)
            self("package require torsiograph")
            self("set ::torsiograph::program", words(*WAITING_PROGRAM))

    def __call__(self, script, *arguments):
        (self.home / "script.tcl").write_text(f"{script} {words(*arguments)}", encoding="utf-8")
        # One line at a time: VMD overlooks a second one that arrives with the first.
        driver, file = (words(self.home / name) for name in ("driver.tcl", "script.tcl"))
        self.process.stdin.write(f"source {driver}; answer {file}\n".encode())
        self.process.stdin.flush()
        watchdog = threading.Timer(120, self.close)
        watchdog.start()
        try:
            for line in self.process.stdout:
                if answer := re.match(rb"@answer (\d) (\w*)", line):
                    if answer[1] == b"1":
                        raise TclError(_from_hex(answer[2].decode()))
                    return _from_hex(answer[2].decode())
                self.output.append(line.decode(errors="replace"))
        finally:
            watchdog.cancel()
        raise AssertionError(f"The interpreter ended: {''.join(self.output[-20:])}")

    def list(self, script, *arguments):
        return [
            _from_hex(x[1:]) for x in self(f"each_as_hex [{script} {words(*arguments)}]").split()
        ]

    def numbers(self, script):
        return np.array(re.sub("[{}]", " ", self(script)).split(), float)

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
        self.process.__exit__(*exception)


class Vmd(Interpreter):
    def load(self, structure, *trajectories):
        molecule = self(f"mol new {words(structure)} waitfor all")
        for trajectory in trajectories:
            self(f"mol addfile {words(trajectory)} waitfor all {molecule}")
        return molecule

    def names(self):
        return [self(f"molinfo {each} get name") for each in self.list("molinfo list")]

    def shapes(self, name):
        """What `graphics info` says of everything in our molecule of this name."""
        molecule = self.list("molinfo list")[self.names().index(name)]
        return self(
            f"""set shapes {{}}
            foreach id [graphics {molecule} list] {{lappend shapes [graphics {molecule} info $id]}}
            join $shapes \\n"""
        ).splitlines()

    def cylinders(self, name="tg_edges"):
        """A row for each: both ends, the radius, and red, green and blue."""
        rows, colors = [], {}
        for shape in self.shapes(name):
            kind, *values = re.sub("[{}]", " ", shape).split()
            if kind == "color" and (color := values[0]) not in colors:
                colors[color] = self.numbers(f"colorinfo rgb {color}")
            elif kind == "cylinder":
                rows.append([*values[:6], values[7], *colors[color]])
        return np.array(rows, float).reshape(-1, 10)

    def reset(self):
        self("torsiograph clear; foreach molecule [molinfo list] {mol delete $molecule}")
        self("set ::torsiograph::structures::edits {}")


def _from_hex(text):
    return bytes.fromhex(text).decode("utf-16")
