"""Amber prmtop and parm7 files, through MDAnalysis. Residues count from 1."""

from pathlib import Path

from MDAnalysis.topology.TOPParser import TOPParser

from torsiograph.reading.formats.universe import parsed_topology
from torsiograph.reading.sources import Topology


def topology(path: Path) -> Topology:
    with TOPParser(str(path)) as parser:
        parsed = parser.parse()
    return parsed_topology(str(path), parsed, parsed.resids.values)
