import pytest

from tests.support.tcl import Interpreter, Vmd


@pytest.fixture
def tclsh(program, tmp_path):
    with Interpreter([program("tclsh")], tmp_path) as interpreter:
        yield interpreter


@pytest.fixture(scope="session")
def text_mode(program, tmp_path_factory):
    with Vmd([program("vmd"), "-dispdev", "text"], tmp_path_factory.mktemp("home")) as vmd:
        yield vmd


@pytest.fixture
def vmd(text_mode):
    """VMD in text mode, with no molecules."""
    text_mode.reset()
    return text_mode


@pytest.fixture(scope="session")
def graphics_mode(program, screen, tmp_path_factory):
    with Vmd([program("vmd")], tmp_path_factory.mktemp("home"), DISPLAY=screen) as vmd:
        yield vmd


@pytest.fixture
def vmd_window(graphics_mode):
    """VMD with its windows and ours, opened by its menu entry, and no molecules."""
    graphics_mode.reset()
    graphics_mode("menu torsiograph on; display update ui; update")
    return graphics_mode
