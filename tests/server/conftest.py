import pytest

import torsiograph as tg
from tests.support.backends import serving


@pytest.fixture(scope="session")
def connection_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("backend") / "connection"
    with serving(file):
        yield file


@pytest.fixture
def client(connection_file):
    with tg.connect(connection_file) as client:
        yield client


@pytest.fixture(scope="session")
def saved(oxidized, tmp_path_factory):
    return oxidized.save(tmp_path_factory.mktemp("results") / "oxidized, é", figures=False)
