import os
import shutil
from pathlib import Path

import pytest

import torsiograph as tg
from tests.support import data


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside the checkout."""
    if not data.SHARED.is_dir():
        pytest.skip(f"the real data in {data.SHARED} is absent")
    return data.SHARED


@pytest.fixture(scope="session")
def oxidized():
    """The network of the bundled example's oxidized state."""
    return tg.network(tg.read_angles(*data.example("oxidized")))


@pytest.fixture(scope="session")
def reduced():
    return tg.network(tg.read_angles(*data.example("reduced")))


@pytest.fixture(scope="session")
def program():
    """Finds another program. Its absence skips a test, except in CI, where it is a failure."""

    def find(name):
        found = os.environ.get(f"TORSIOGRAPH_TEST_{name.upper()}") or shutil.which(name)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return Path(found)

    return find
