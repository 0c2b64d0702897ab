"""GROMACS TPR files, through MDAnalysis."""

import threading
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from MDAnalysis.topology.tpr import utils
from MDAnalysis.topology.TPRParser import TPRParser

from torsiograph.reading.formats.universe import parsed_topology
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
    parsed.resnames.values = names
    return parsed_topology(str(path), parsed, numbers.astype(np.int64), icodes)


def _named_residues(data: Any, symbols: list[bytes], version: int, count: int) -> list[bytes]:
    residues = []
    for index in range(count):
        name = symbols[data.unpack_int()]
        number, icode = (
            (data.unpack_int(), data.unpack_uchar()) if version >= 63 else (index + 1, 0)
        )
        residues.append(b"%s|%d|%c" % (name, number, max(icode, ord(" "))))
    return residues
