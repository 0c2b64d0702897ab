"""GROMACS TPR files, through MDAnalysis."""

import threading
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from MDAnalysis.topology.tpr import utils
from MDAnalysis.topology.TPRParser import TPRParser
from numpy.typing import NDArray

from torsiograph.model.atoms import Atoms
from torsiograph.reading.sources import Topology

_PATCHING = threading.Lock()


def topology(path: Path) -> Topology:
    # MDAnalysis skips each residue's own number and counts from 1. Carry it along in the name.
    with (
        _PATCHING,
        patch.object(utils, "do_resinfo", _named_residues),
        TPRParser(str(path)) as parser,
    ):
        parsed = parser.parse()
    names, numbers, icodes = np.array([name.split("|") for name in parsed.resnames.values]).T
    residue = parsed.tt.atoms2residues(np.arange(parsed.n_atoms))
    atoms = Atoms.from_columns(
        name=parsed.names.values,
        residue_name=names[residue],
        number=_renumbered(numbers.astype(np.int64), parsed.molnums.values)[residue],
        icode=icodes[residue],
    )
    return Topology(str(path), atoms, bonds=np.array(parsed.bonds.values, np.intp).reshape(-1, 2))


def _renumbered(numbers: NDArray[np.int64], molecules: NDArray) -> NDArray[np.int64]:
    """As in the files that GROMACS writes, molecules of one residue count on from the rest."""
    alone = np.bincount(molecules)[molecules] == 1
    return np.where(alone, numbers[~alone].max(initial=0) + np.cumsum(alone), numbers)


def _named_residues(data: Any, symbols: list[bytes], version: int, count: int) -> list[bytes]:
    residues = []
    for index in range(count):
        name = symbols[data.unpack_int()]
        number, icode = (
            (data.unpack_int(), data.unpack_uchar()) if version >= 63 else (index + 1, 0)
        )
        residues.append(b"%s|%d|%c" % (name, number, max(icode, ord(" "))))
    return residues
