"""An analysis from another package, in one module, reaches every interface."""

import os
import subprocess

import pytest

import torsiograph as tg
from tests.support import data
from tests.support.backends import PROGRAM, serving
from tests.support.pages import unpacked


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """examples/swing.py on the path, with the metadata that pip would write for it."""
    metadata = tmp_path / "site" / "swing-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: swing\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[torsiograph.analyses]\nswing = swing\n")
    folders = [str(metadata.parent), str(data.ROOT / "examples"), os.environ.get("PYTHONPATH", "")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, folders)))


def shell(*words):
    return subprocess.run([*PROGRAM, *words], capture_output=True, text=True, check=True).stdout


def test_it_reaches_the_shell_and_the_report(installed, tmp_path):
    topology, runs = data.example("oxidized")
    assert "swing most" in shell("--help")
    assert "Swings most" in shell("swing", topology, *runs, "-o", tmp_path / "out", "--top", "2")
    assert (tmp_path / "out" / "figures" / "profile.png").exists()
    shell("report", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text()
    for words in (
        "Swing of residues",
        "Swings most",
        "circular standard deviation",
        "each residue swings",
    ):
        assert words in page + unpacked(page)


def test_it_reaches_the_server(installed, tmp_path):
    topology, runs = data.example("oxidized")
    with serving(tmp_path / "connection"), tg.connect(tmp_path / "connection") as client:
        folder = client.swing(topology, runs, output=tmp_path / "out").data["result"]
        opened = client.request("open", result=folder).body
    assert (opened["kind"], opened["columns"]) == ("swing", ["swing"])


def test_without_it_its_results_are_refused_by_cause(installed, tmp_path):
    topology, runs = data.example("oxidized")
    shell("swing", topology, runs[0], "-o", tmp_path / "out", "--no-figures")
    with pytest.raises(tg.TorsiographError, match="install that extension"):
        tg.load(tmp_path / "out")
