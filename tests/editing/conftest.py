import json

import pytest

from tests.support import builders, data
from torsiograph.editing.molecule import open_molecule


@pytest.fixture(scope="session")
def bpti():
    """Heavy atoms only."""
    return data.example("oxidized")[0]


@pytest.fixture(scope="session")
def protonated(bpti, tmp_path_factory):
    """BPTI with OpenMM's hydrogens."""
    from openmm import app

    file = builders.load_in_openmm(bpti)
    model = app.Modeller(file.topology, file.positions)
    model.addHydrogens()
    path = tmp_path_factory.mktemp("protonated") / "bpti.pdb"
    with path.open("w") as output:
        app.PDBFile.writeFile(model.topology, model.positions, output)
    return path


@pytest.fixture(scope="session")
def case(shared):
    """Opens the first frame of one of the real cases."""

    def open_case(name):
        folder = shared / "cases" / name
        expected = json.loads((folder / "expect.json").read_text())
        bare = expected["topology"].endswith((".tpr", ".prmtop"))
        trajectory = folder / expected["trajectories"][0] if bare else None
        return open_molecule(folder / expected["topology"], trajectory)

    return open_case
