import os
import re
import subprocess
import sys
from pathlib import Path

import torsiograph as tg
from tests.support.data import ROOT


def test_the_headless_example_runs(tmp_path):
    script = ROOT / "examples" / "headless.py"
    printed = subprocess.check_output([sys.executable, script, tmp_path], text=True)
    best = tg.load(tmp_path / "paths").routes[0]
    assert " ".join(best) in printed
    assert "from oxidized to reduced" in printed.lower()
    page = re.sub("<.*?>", "", (tmp_path / "paths.html").read_text(encoding="utf-8"))
    assert " → ".join(tg.load(tmp_path / "paths").protein.residues.spoken_of(best)) in page


def test_the_notebook_runs_in_a_fresh_kernel_and_shows_its_pictures(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    # A kernel called python3 is the first python on the path.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(ROOT / "examples" / "disulfide.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    result, view, plot, table, own, _ = (
        [each.data for each in own if "data" in each] for own in outputs
    )
    assert "Gly36" in result[0]["text/html"] and "<iframe" in view[0]["text/html"]
    assert "<table" in table[0]["text/html"]
    # Each once, and the first before pyplot was ever imported.
    assert [["image/png" in each for each in shown] for shown in (plot, own)] == [[True], [True]]
    assert (tmp_path / "loops.svg").exists() and (tmp_path / "change.html").exists()
