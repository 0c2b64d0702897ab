"""Results that a released version wrote. They never change: a new format adds its own."""

import json

import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from tests.support.data import ROOT
from torsiograph import registry
from torsiograph.cli import main
from torsiograph.io.results.contents import FOLDER_ENTRIES

STORED = sorted((ROOT / "tests" / "stored").glob("format-*/*"))


def assert_opens_whole(result, folder):
    assert result.findings
    stored = json.loads((folder / "summary.json").read_text())
    for name in stored.keys() - set(FOLDER_ENTRIES):
        assert json.loads(json.dumps(result.summary[name])) == stored[name]
    assert set(result.tables) == {path.stem for path in folder.glob("*.csv")}
    for name in result.tables:
        written = pd.read_csv(folder / f"{name}.csv")
        assert result.table(name).shape == written.shape
        for column in written.select_dtypes("number"):
            if result.tables[name][column].dtype.kind != "U":
                np.testing.assert_allclose(result.tables[name][column], written[column])
    assert set(result.arrays) == {path.stem for path in folder.glob("*.npy")}
    for name, array in result.arrays.items():
        np.testing.assert_array_equal(array, np.load(folder / f"{name}.npy"))
    for name, part in result.parts.items():
        assert_opens_whole(part, folder / name)


def test_every_kind_is_stored():
    assert {folder.stem for folder in STORED} == set(registry.KINDS)


@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_it_opens_and_can_be_reported(folder, tmp_path):
    result = tg.load(folder)
    assert result.kind == folder.stem
    assert_opens_whole(result, folder)
    assert not main(["report", str(folder), "-o", str(tmp_path / "report.html")])


@pytest.mark.parametrize("folder", [path for path in STORED if path.stem == "network"])
def test_its_angles_still_give_its_matrix(folder):
    stored = tg.load(folder)
    again = tg.network(stored.angles, features=stored.features)
    np.testing.assert_allclose(again.matrix, stored.matrix, atol=0.05)
