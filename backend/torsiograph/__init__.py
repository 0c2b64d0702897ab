"""Networks of protein dihedral angles from molecular dynamics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from torsiograph.errors import TorsiographError
from torsiograph.version import __version__

if TYPE_CHECKING:  # for editors and type checkers
    from torsiograph.analysis.comparison.compare import compare as compare
    from torsiograph.analysis.graphs.communities import communities as communities
    from torsiograph.analysis.graphs.hubs import hubs as hubs
    from torsiograph.analysis.graphs.paths import paths as paths
    from torsiograph.analysis.information.binning import binning as binning
    from torsiograph.analysis.information.information import information as information
    from torsiograph.analysis.information.pooling import pool as pool
    from torsiograph.analysis.information.segments import segments as segments
    from torsiograph.analysis.network import network as network
    from torsiograph.editing.disulfides import form_disulfide as form_disulfide
    from torsiograph.editing.disulfides import list_disulfides as list_disulfides
    from torsiograph.editing.disulfides import reduce_disulfide as reduce_disulfide
    from torsiograph.editing.disulfides import scan_disulfides as scan_disulfides
    from torsiograph.model.results.angles import Angles as Angles
    from torsiograph.model.results.base import Result as Result
    from torsiograph.model.results.information import Information as Information
    from torsiograph.model.results.network import Network as Network
    from torsiograph.parallel import using as using
    from torsiograph.reading.angles import read_angles as read_angles
    from torsiograph.server.client import connect as connect
    from torsiograph.storage.folders import load as load

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Angles": "model.results.angles",
    "Information": "model.results.information",
    "Network": "model.results.network",
    "Result": "model.results.base",
    "binning": "analysis.information.binning",
    "communities": "analysis.graphs.communities",
    "compare": "analysis.comparison.compare",
    "connect": "server.client",
    "hubs": "analysis.graphs.hubs",
    "information": "analysis.information.information",
    "list_disulfides": "editing.disulfides",
    "reduce_disulfide": "editing.disulfides",
    "form_disulfide": "editing.disulfides",
    "scan_disulfides": "editing.disulfides",
    "load": "storage.folders",
    "network": "analysis.network",
    "paths": "analysis.graphs.paths",
    "segments": "analysis.information.segments",
    "pool": "analysis.information.pooling",
    "read_angles": "reading.angles",
    "using": "parallel",
}

__all__ = ["TorsiographError", "__version__"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'torsiograph' has no attribute {name!r}")
    return getattr(import_module(f"torsiograph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
