import pytest

from tests.support import data
from tests.support.pymol import PyMOL, install

_FRESH = """
cmd.tg_clear()
cmd.delete("all")
__import__("pymol").session.torsiograph.clear()
cmd.frame(1)
"""


@pytest.fixture(scope="session")
def start_pymol(program, tmp_path_factory):
    """Starts a PyMOL in a new home, where `torsiograph install pymol` has run."""

    def start(display=None):
        home = tmp_path_factory.mktemp("home")
        install(home)
        return PyMOL(program("pymol"), home, display)

    return start


@pytest.fixture(scope="session")
def _headless(start_pymol):
    with start_pymol() as running:
        yield running


@pytest.fixture(scope="session")
def _windowed(start_pymol, screen):
    with start_pymol(screen) as running:
        running("from pymol.Qt import QtCore, QtWidgets")
        running("panel = window.findChild(plugin('window.panel').Panel)")
        yield running


@pytest.fixture
def pymol(_headless):
    """`pymol -cq`, with nothing loaded."""
    _headless(_FRESH)
    return _headless


@pytest.fixture
def window(_windowed):
    """The real window, with nothing loaded. There, `panel` is ours and `fire` picks menu items."""
    _windowed.until("not plugin('jobs').running")
    _windowed(_FRESH)
    return _windowed


@pytest.fixture
def opened(pymol, results):
    """A headless PyMOL that shows the oxidized network on the object `bpti`."""
    code = "cmd.load(pdb, 'bpti'); cmd.tg_load(result, 'bpti')"
    pymol(code, pdb=data.example("oxidized")[0], result=results / "oxidized")
    return pymol
