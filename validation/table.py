"""Every check."""

from validation import (
    changes,
    conformations,
    edges,
    graphs,
    groups,
    positions,
    sampling,
    side_chains,
    weights,
)

MODULES = (edges, side_chains, positions, graphs, groups, changes, sampling, weights, conformations)


def all_checks():
    """Module by module, with the rows of one control together."""
    for module in MODULES:
        yield from sorted(module.checks(), key=lambda check: check.control)
