import pytest

import torsiograph as tg


@pytest.fixture(scope="session")
def change(oxidized, reduced):
    return tg.compare(oxidized, reduced, names=["intact", "cut"])
