"""The command line, in processes of its own."""

import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from benchmarks import recipe
from tests.support import shell
from tests.support.data import EXAMPLE, example
from tests.support.molecules import bpti, degrees_apart
from torsiograph.catalogue import catalogue
from torsiograph.cli import main

TOPOLOGY, RUNS = example("oxidized")
OVERWRITE = "--overwrite", "--no-figures"


@pytest.fixture
def earlier(tmp_path, reduced):
    """A result that the test must leave as it was."""
    folder = reduced.save(tmp_path / "results" / "earlier", figures=False)
    before = shell.contents(folder.parent)
    yield folder
    assert shell.contents(folder.parent) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_the_main_job(tmp_path, oxidized):
    done = shell.run("network", TOPOLOGY, *RUNS, "-o", tmp_path / "out")
    assert done.returncode == 0
    assert "2,100 frames in 3 replicates" in done.stdout
    summary = json.loads((tmp_path / "out" / "summary.json").read_text(encoding="utf-8"))
    assert (summary["format"], summary["kind"], summary["frames"]) == (2, "network", 2100)
    np.testing.assert_allclose(np.load(tmp_path / "out" / "matrix.npy"), oxidized.matrix, atol=1e-2)
    figures = {path.name for path in (tmp_path / "out" / "figures").iterdir()}
    assert figures >= {"matrix.png", "matrix.svg", "contacts.png", "contacts.svg"}


def test_angles_csv_then_a_network_from_results(tmp_path, oxidized):
    for number, run in enumerate(RUNS):
        assert not main(["angles", str(TOPOLOGY), str(run), "--csv", "-o", f"{tmp_path}/{number}"])
    table = pd.read_csv(tmp_path / "0" / "angles.csv")
    radians, labels, _ = recipe.dihedrals(bpti(700))
    assert table.frame.tolist() == list(range(700))
    assert (
        degrees_apart(table[[".".join(label) for label in labels]].to_numpy(), np.degrees(radians))
        < 0.01
    )
    assert not main(
        ["network", *(f"{tmp_path}/{n}" for n in range(3)), "-o", f"{tmp_path}/n", *OVERWRITE]
    )
    np.testing.assert_array_equal(tg.load(tmp_path / "n").matrix, oxidized.matrix)


def test_options_may_stand_among_the_files(tmp_path):
    words = ["angles", TOPOLOGY, "--stride", "100", RUNS[0], "-o", tmp_path / "out", RUNS[1]]
    assert not main([*map(str, words), "--no-figures"])
    assert tg.load(tmp_path / "out").summary["replicates"] == [7, 7]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([TOPOLOGY, "missing.xtc"], "missing.xtc does not exist"),
        ([TOPOLOGY, "empty.xtc"], "empty.xtc is empty"),
        ([TOPOLOGY, "short.xtc"], "short.xtc has 100 atoms"),
        ([RUNS[0], TOPOLOGY], "Give a topology first"),
        ([TOPOLOGY], "gives 1 frame"),
        ([TOPOLOGY, RUNS[0], "--select", "Z"], "no residue Z"),
        ([TOPOLOGY, RUNS[0], "--select", "resid 5 to 9"], "Write a selection like"),
        ([TOPOLOGY, RUNS[0], "--start", "5000"], "none of the 700 frames"),
        ([TOPOLOGY, RUNS[0], "--stride", "0"], "stride is 0"),
        ([TOPOLOGY, RUNS[0], "--stride", "two"], "stride cannot be 'two'. Give a whole number."),
        ([TOPOLOGY, RUNS[0], "--jobs", "0"], "jobs is 0"),
    ],
)
def test_refusals(tmp_path, monkeypatch, capsys, earlier, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.xtc").touch()
    bpti().atom_slice(range(100)).save("short.xtc")
    assert main(["network", *map(str, words), "-o", str(earlier), *OVERWRITE]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["hubs"], "has no couplings"),
        (["communities"], "has no couplings"),
        (["paths", "--from", "1", "--to", "9"], "has no couplings"),
        (["export"], "has nothing to draw"),
    ],
)
def test_a_result_of_the_wrong_kind_is_named(tmp_path, capsys, oxidized, words, cause):
    folder = oxidized.angles.save(tmp_path / "mine", figures=False)
    assert main([*words, str(folder), "-o", str(tmp_path / "out.pml")]) == 1
    assert f"{folder}: This angles result {cause}" in capsys.readouterr().err


def test_a_missing_argument_goes_by_the_name_that_users_type():
    with pytest.raises(tg.TorsiographError, match="paths needs from: "):
        catalogue()["paths"].call({"result": "any"})


def test_a_mistyped_option_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["network", "a.pdb", "-o", "out", "--bogus"])
    assert capsys.readouterr().err == (
        "torsiograph: unrecognized arguments: --bogus. See torsiograph network --help.\n"
    )


def test_a_family_of_commands_lists_its_members(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["disulfide"])
    assert "Break a disulfide" in capsys.readouterr().out


def test_quiet_keeps_an_answer_that_is_saved_nowhere(capsys):
    assert not main(["disulfide", "list", str(TOPOLOGY), "--json", "--quiet"])
    assert len(json.loads(capsys.readouterr().out)["disulfides"]) == 3


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [*shell.COMMAND, "disulfide", "list", TOPOLOGY]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=300)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_existing_result_needs_overwrite(earlier, capsys):
    assert main(["network", str(TOPOLOGY), str(RUNS[0]), "-o", str(earlier)]) == 1
    assert "--overwrite" in capsys.readouterr().err


def test_a_disk_that_fills(earlier):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    done = shell.run("network", TOPOLOGY, *RUNS, "-o", earlier, *OVERWRITE, preexec_fn=small_disk)
    assert done.returncode == 1
    assert f"Could not write {earlier}" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_while_writing(earlier, stop):
    words = "network", TOPOLOGY, *RUNS, "-o", earlier, "--overwrite"
    with subprocess.Popen([*shell.COMMAND, *words], stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None and not list(earlier.parent.glob(".*/new/*/matrix.npy")):
            time.sleep(0.005)
        job.send_signal(stop)
        message = job.stderr.read()
    assert job.returncode == 130
    assert "Interrupted" in message
    assert "Traceback" not in message


def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    words = "angles", TOPOLOGY, RUNS[0], "-o", tmp_path / "out", "--no-figures"
    subprocess.run(
        [*shell.COMMAND, *words], stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"}
    )
    assert b"Reading oxidized-1.xtc" in os.read(screen, 1 << 16)


def test_an_installation_with_nowhere_to_cache(tmp_path):
    """Files stand where the caches would go, since permissions do not bind root."""
    package = shutil.copytree(
        EXAMPLE.parent, tmp_path / "torsiograph", ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in [package, *filter(os.path.isdir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home")
    )
    done = shell.run(
        "network",
        TOPOLOGY,
        RUNS[0],
        "-o",
        "out",
        "--no-figures",
        cwd=tmp_path,
        environment=environment,
    )
    assert (done.returncode, done.stderr) == (
        0,
        "Compiling this analysis for your machine, which is needed only once.\n",
    )


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "zmq"}),
        (
            ["network", TOPOLOGY, *RUNS, "-o", "out", "--no-figures"],
            {"pandas", "matplotlib", "mdtraj", "scipy.stats"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(tmp_path, words, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *shell.COMMAND[1:], *words],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert not unwanted & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("name", catalogue())
def test_help_describes_every_argument(name, capsys):
    with pytest.raises(SystemExit):
        main([*name.split(), "--help"])
    printed = "".join(capsys.readouterr().out.split())
    assert all(
        "".join(each.option.help.split()) in printed for each in catalogue()[name].parameters
    )
