import pytest

import torsiograph as tg
from tests.support import complexes
from tests.support.complexes import changed


@pytest.fixture(scope="session")
def whole_complex(program, tmp_path_factory):
    """BPTI, RNA under old names and a ligand, in no chains: the rows, their files and a network."""
    folder = tmp_path_factory.mktemp("complex")
    strand = complexes.moved(complexes.build(program("tleap"), folder, complexes.RNA), (45, 0, 0))
    strand = changed(strand, number=lambda row: row["number"] + 100)
    strand = changed(strand, name=lambda row: row["name"].replace("'", "*"))
    ligand = complexes.beside_bpti(complexes.ligand(number=200))
    rows, points = complexes.with_bpti(strand + ligand, 40)
    files = complexes.saved(folder / "complex", changed(rows, chain=""), points)
    angles = tg.read_angles(*files, include="nucleic,ligands", select="A:20-23,B,LIG")
    return rows, files, tg.network(angles).save(folder / "network", figures=False)
