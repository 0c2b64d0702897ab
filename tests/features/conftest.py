import pytest

from tests.support import complexes


@pytest.fixture(scope="session")
def built(program, tmp_path_factory):
    """Gives the rows of what a script for tleap builds, and the folder with its files."""
    known = {}

    def build(script):
        if script not in known:
            folder = tmp_path_factory.mktemp("tleap")
            known[script] = complexes.build(program("tleap"), folder, script), folder
        return known[script]

    return build
