"""Every check."""

from validation import changes, conformations, edges, graphs, groups, sampling, weights

MODULES = (edges, graphs, groups, changes, sampling, weights, conformations)


def all_checks():
    """Module by module, with the rows of one control together."""
    for module in MODULES:
        yield from sorted(module.checks(), key=lambda check: check.control)
