"""The tables of a network that wait until a figure, the report or the user asks for them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

from torsiograph.analysis import physical, reproducibility
from torsiograph.analysis.hydrogen_bonds import hydrogen_bond_table
from torsiograph.model.results.network import Network
from torsiograph.model.tables import Table

# Reproducibility and convergence invert up to 18 more matrices, which beyond this takes minutes.
MOST_DIHEDRALS = 5000

_computed: WeakKeyDictionary[Network, dict[str, Table]] = WeakKeyDictionary()


def available(network: Network) -> list[str]:
    """The names of the details that this network can have."""
    names = ["kinds"]
    if network.protein.structure is not None:
        names += ["structure", "hydrogen_bonds", "contacts"]
    shortest = min(map(len, reproducibility.independent_runs(network)))
    if shortest >= reproducibility.FEWEST_FRAMES and len(network.labels) <= MOST_DIHEDRALS:
        names += ["reproducibility", "convergence"]
    return names


def detail(network: Network, name: str) -> Table:
    """One of the `available` tables: as stored, or else computed once."""
    if name == "structure" and "rmsf" in network.tables["residues"]:
        return network.tables["residues"]
    if name in network.tables:
        return network.tables[name]
    known = _computed.setdefault(network, {})
    if name not in known:
        known[name] = _MAKERS[name](network)
    return known[name]


def with_details(network: Network) -> Network:
    """The network with every detail stored. Those on single residues join `residues`."""
    tables = {**network.tables, **{name: detail(network, name) for name in available(network)}}
    tables["residues"] = {**tables["residues"], **tables.pop("structure", {})}
    return replace(network, tables=tables)


_MAKERS: Mapping[str, Callable[[Network], Table]] = {
    "kinds": physical.kind_table,
    "structure": lambda network: physical.residue_columns(network.protein),
    "hydrogen_bonds": lambda network: hydrogen_bond_table(network.protein),
    "contacts": lambda network: physical.contact_table(
        network, detail(network, "hydrogen_bonds"), detail(network, "structure")["strand"]
    ),
    "reproducibility": reproducibility.jaccard_table,
    "convergence": reproducibility.convergence_table,
}
