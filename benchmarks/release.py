"""Whole commands with their defaults, beside the same from an earlier commit."""

import compileall
import io
import os
import resource
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import torsiograph as tg
from benchmarks import inputs
from benchmarks.assemblies import assembly, recovered
from benchmarks.harness import PROGRAM, Cost, heading, process, row
from validation.data import SHARED

COMMIT = "00eab87"
COPIES, FRAMES = 18, 4800
MODULE = sys.executable, "-P", "-m", "torsiograph"


def run(folder):
    earlier = earlier_environment(folder)
    small = [inputs.example(state) for state in ("oxidized", "reduced")]
    large = [[assembly(folder, COPIES, FRAMES, 3 * n + seed) for seed in (1, 2, 3)] for n in (0, 1)]
    for title, states, targets in (
        ("BPTI, 3 × 700 frames", [[topology, *runs] for topology, runs in small], False),
        ("1,044 residues, 3 × 4,800 frames", [[s[0][0], *(r for _, r in s)] for s in large], True),
    ):
        heading(f"{title} a state, against commit {COMMIT}")
        for name, (words, target) in _commands(*states).items():
            theirs = _cost(words, folder / "earlier", earlier)
            ours = _cost(words, folder / "present", {})
            if name:
                memory = f"earlier {theirs.peak_bytes / 2**20:,.0f} MiB"
                row(f"`{name}` ({memory})", ours, theirs, target if targets else None)
    assert recovered(tg.load(folder / "present/a"), COPIES)
    _sharing(folder / "present")


def _commands(first, second):
    """By name: the words, with @ for the folder of results, and the target."""
    return {
        "network --no-figures": (["network", *first, "--no-figures", "-o", "@/a"], None),
        "": (["network", *second, "--no-figures", "-o", "@/b"], None),
        "network": (["network", *first, "-o", "@/drawn"], 2),
        "report": (["report", "@/a", "-o", "@/a.html", "--overwrite"], 3),
        "compare --no-figures": (["compare", "@/a", "@/b", "--no-figures", "-o", "@/change"], 3),
        "information --no-figures": (["information", *first, "--no-figures", "-o", "@/mi"], 2),
    }


def _cost(words, results, environment):
    """The best of two, each into a new folder and with nothing left to write from the last."""
    results.mkdir(exist_ok=True)
    words, costs = [str(word).replace("@", str(results)) for word in words], []
    for _ in range(2):
        shutil.rmtree(words[-1], ignore_errors=True)
        os.sync()
        costs.append(process(*MODULE, *words, repeats=1, **environment))
    return min(costs)


def earlier_environment(parent):
    """The variables under which `MODULE` is the earlier commit."""
    folder = parent / COMMIT
    if not folder.exists():
        archive = subprocess.check_output(
            ["git", "archive", COMMIT, "backend"], cwd=Path(__file__).parents[1]
        )
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=1)
    return {"PYTHONPATH": str(folder / "backend")}


def _sharing(folder):
    heading("Processor time of three jobs at once, against the same in turn")
    trypsin = SHARED / "public/trypsin"
    if not trypsin.is_dir():
        print(f"| the real data in {trypsin} is absent | | | | | |")
        return
    files = trypsin / "trypsin.pdb", *sorted(trypsin.glob("*.xtc"))
    for options in (), ("--features", "rotamers"):
        command = PROGRAM, "network", *files, *options, "--no-figures", "--overwrite", "-o"
        jobs = [[*command, folder / f"job-{number}"] for number in range(3)]
        _processor_time(jobs[:1])
        in_turn = sum(_processor_time([job]) for job in jobs)
        title = " ".join(["network", *options])
        row(f"`{title}`, 25 runs of trypsin", Cost(_processor_time(jobs)), Cost(in_turn))


def _processor_time(commands):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    jobs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert not any(job.wait() for job in jobs)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
