"""The built wheel, away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

from tests.support import shell
from tests.support.data import ROOT

NOT_SOURCE = shutil.ignore_patterns("__pycache__", "*.egg-info", ".*", "ruff.toml")


def test_the_wheel_is_whole_and_runs(tmp_path):
    source, site, home = tmp_path / "source", tmp_path / "site", tmp_path / "home"
    for folder in "backend", "plugins":
        shutil.copytree(ROOT / folder, source / folder, ignore=NOT_SOURCE)
    files = {
        path.relative_to(source).as_posix().partition("/")[2] for path in shell.contents(source)
    }
    for name in "pyproject.toml", "setup.cfg", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    build = sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert files <= set(wheel.namelist())
        wheel.extractall(site)

    home.mkdir()
    environment = {"PYTHONPATH": str(site), "HOME": str(home)}
    for words in ["demo", "--no-figures"], ["install", "pymol"], ["install", "vmd"]:
        done = shell.run(*words, cwd=home, environment=environment)
        assert done.returncode == 0, done.stderr
    assert (home / "torsiograph-demo" / "change" / "report.html").exists()
    assert list(site.rglob("*.nbi")), "the checkout's code ran in place of the wheel's"
