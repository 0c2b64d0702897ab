"""The one list of what torsiograph can compute. Each entry is imported when first needed.

Another package adds to it by naming a module under the entry point `torsiograph.analyses`.
"""

from importlib import import_module
from pkgutil import resolve_name
from typing import Any

KINDS = {
    "angles": "torsiograph.analyses.angles.result:Angles",
    "binning": "torsiograph.analyses.binning.result:Binning",
    "communities": "torsiograph.analyses.graphs.communities.result:Communities",
    "compare": "torsiograph.analyses.compare.result:Comparison",
    "conformations": "torsiograph.analyses.conformations.result:Conformations",
    "hubs": "torsiograph.analyses.graphs.hubs.result:Hubs",
    "information": "torsiograph.analyses.information.result:Information",
    "network": "torsiograph.analyses.network.result:Network",
    "paths": "torsiograph.analyses.graphs.paths.result:Paths",
    "pooled": "torsiograph.analyses.pooled.result:Pooled",
    "segments": "torsiograph.analyses.segments.result:Segments",
}
# In the order of a viewer's menu.
OPERATION_MODULES = (
    "torsiograph.analyses.network.operation",
    "torsiograph.analyses.information.operation",
    "torsiograph.analyses.conformations.operation",
    "torsiograph.analyses.segments.operation",
    "torsiograph.analyses.binning.operation",
    "torsiograph.analyses.angles.operation",
    "torsiograph.analyses.compare.operation",
    "torsiograph.analyses.contrast.operation",
    "torsiograph.analyses.pooled.operation",
    "torsiograph.analyses.graphs.paths.operation",
    "torsiograph.analyses.graphs.communities.operation",
    "torsiograph.analyses.graphs.hubs.operation",
    "torsiograph.analyses.labels.operation",
    "torsiograph.demo",
    "torsiograph.engineering.operation",
    "torsiograph.engineering.simulation.operation",
    "torsiograph.install.operation",
    "torsiograph.operations.export",
    "torsiograph.operations.report",
    "torsiograph.server.operation",
)
ENTRY_POINT = "torsiograph.analyses"

# The result classes that have been defined so far, by kind.
defined: dict[str, Any] = {}


def result_class(kind: str) -> Any | None:
    if kind in KINDS:
        return resolve_name(KINDS[kind])
    import_extensions()
    return defined.get(kind)


def import_extensions() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT):
        import_module(entry.module)
