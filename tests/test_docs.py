"""Runs each page's `sh` and `python` blocks, in order, among the example's files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

import torsiograph as tg
from scripts import reference_page
from tests.support.data import EXAMPLE, ROOT
from torsiograph.cli.commands import execute

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def sections(page):
    """The anchors of its headings, as GitHub spells them."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_commands_run(page, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "work")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {
        "PATH": path,
        "HOME": str(tmp_path),
        "MPLCONFIGDIR": matplotlib.get_cachedir(),
    }
    # One program, so that a page's Python blocks share their variables.
    steps = [
        code
        if language == "python"
        else f"__import__('subprocess').run(['sh', '-ec', {code!r}], check=True)"
        for language, code in blocks(page)
    ]
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(steps)],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, section in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not section or section in sections(target), f"{name}#{section}"


def test_the_reference_is_current():
    written = reference_page.PAGE.read_text(encoding="utf-8")
    assert written == reference_page.page(), "Run scripts/catalogue."


@pytest.mark.parametrize("command", ["network", "paths", "disulfide form", "simulate"])
def test_the_reference_has_the_options_that_help_shows(command, capsys):
    with pytest.raises(SystemExit):
        execute([*command.split(), "--help"], [])
    shown = set(re.findall(r"^  (?:-\w.*?, )?(--[\w-]+)", capsys.readouterr().out, re.M))
    page = reference_page.page().lower()
    parts = dict(part.split("\n", 1) for part in re.split(r"^#+ ", page, flags=re.M)[1:])
    own = parts[command]
    text = own + "".join(parts[title] for title in re.findall(r"\[([^]]+)\]\(#", own))
    listed = set(re.findall(r"^\| `(?:-\w, )?(--[\w-]+)", text, re.M))
    assert listed == shown - {"--help", "--quiet"}


def test_the_reference_has_every_public_name():
    listed = set(re.findall(r"^\| `tg\.(\w+)", reference_page.page(), re.M))
    assert listed == set(tg.__all__) - {"__version__"}
