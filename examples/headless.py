"""From trajectories to a report, with no viewer. Run: python examples/headless.py FOLDER"""

import sys
from importlib import resources
from pathlib import Path

import torsiograph as tg

example = Path(str(resources.files("torsiograph") / "example"))
output = Path(sys.argv[1] if len(sys.argv) > 1 else "bpti-answers")


def network_of(state):
    """BPTI with its disulfide 14–38 `oxidized` or `reduced`, from three replicates."""
    replicates = sorted(example.glob(f"{state}-?.xtc"))
    return tg.network(tg.read_angles(example / f"{state}.pdb", replicates))


oxidized = network_of("oxidized")

# How does a signal get from the binding loop to the C-terminal helix?
paths = tg.paths(oxidized, "A:14-16", "A:55")
print(paths.paths[["path", "length", "support"]].head(3))

# Which parts move together, and which residues hold them together?
print(tg.communities(oxidized).groups)
print(tg.hubs(oxidized).hubs[["residue", "name", "current_flow", "support"]].head(3))

# What does cutting the disulfide change?
change = tg.compare(oxidized, network_of("reduced"))
print(*tg.hubs(change).findings, sep="\n")

# Go on in networkx, or hand the answer to a colleague.
print(sorted(paths.to_networkx()["A:14"]))
paths.save(output / "paths", figures=False)
print(paths.report(output / "paths.html"))
