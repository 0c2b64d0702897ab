"""Networks of protein dihedral angles from molecular dynamics."""

from importlib import import_module
from typing import Any

from torsiograph.errors import TorsiographError
from torsiograph.version import __version__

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
