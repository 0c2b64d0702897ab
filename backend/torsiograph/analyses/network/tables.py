"""A network's matrices, boiled down to tables and sentences."""

import math
from itertools import combinations_with_replacement
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.complexes import complex_findings, partners_of_ligands
from torsiograph.analyses.network.result import Network, NetworkSummary
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.messages import Message, joined, option, residue
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.linalg.ranking import pair_count, ranked_pairs, strongest_pairs
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import parallel
from torsiograph.runtime.paging import Paged

LISTED_SHARE = 0.03
MOST_EDGES = 300_000
# Small blocks are listed more fully, since 3% of them would be next to nothing.
_FEWEST_IN_A_BLOCK = 50
_NAMED_EDGES = 3
_SUBJECTS = {
    "rotamers": "couplings of side chains",
    "positions": "couplings of positions",
    "contacts": "contacts",
}


def assemble_network(bare: Network) -> Network:
    """A network that has its arrays, with its tables and findings too."""
    protein, residues, tests = bare.protein, bare.protein.residues, cast(EdgeTests, bare.tests)
    passing = tests.by_residue(protein, Paged(bare.weights)[tests.selected_pairs])
    tables = {
        "edges": _edges(bare, tests.selected_pairs),
        "residue_edges": _residue_edges(bare, tests, passing),
        "residues": {
            "residue": residues.ids,
            "name": residues.names,
            "strength": passing.sum(axis=1).astype(np.float32),
        },
        **bare.tables,
    }
    if bare.features == "dihedrals":
        tables["dihedrals"] = bare.angles.tables["dihedrals"]
    findings = [*_describe(bare, tests), cast(str, bare.meta.sampling)]
    summary = bare.meta.extended(NetworkSummary, settings={}, findings=findings)
    return Network(protein, summary, tables, bare.arrays, bare.parts)


def _describe(network: Network, tests: EdgeTests) -> list[str]:
    """The strongest selected couplings that are not mere neighbours in sequence."""
    protein, selected = network.protein, np.array(tests.selected_pairs)
    apart = protein.residues.separation(*protein.nodes.residue[selected])
    passing, distant = len(apart), np.count_nonzero(apart >= DISTANT)
    sentences = [_passing(passing, int(distant))]
    if network.features == "dihedrals":
        sentences += _strongest(network, "psi-psi", "backbone (ψ–ψ) edges")
        sentences += _strongest(network, "chi1-chi1", "side-chain (χ1–χ1) edges")
        sentences += complex_findings(network)
    else:
        sentences += _strongest(network, None, _SUBJECTS[network.features])
        sentences += partners_of_ligands(network, _SUBJECTS[network.features])
    if not distant and (detectable := network.meta.detectable):
        sentences.append(
            f"A distant correlation of {detectable:.2f} would have been seen."
            if detectable < 1
            else "These frames are too few to show a distant coupling of any size."
        )
    if network.features == "dihedrals" and len(protein.nodes.of_kind("chi1")) > DISTANT:
        sentences.append(
            Message(
                "Side chains hop between wells, which this network sees poorly. For their "
                "couplings, use ",
                option("features", "rotamers"),
                ".",
            )
        )
    return sentences


def _passing(count: int, distant: int) -> str:
    test = "the test at a false discovery rate of 5%"
    between = f"between residues {DISTANT} or more apart"
    if not count:
        return f"No edge passes {test}."
    if count == 1:
        return f"1 edge passes {test}, {'and it is' if distant else 'but it is not'} {between}."
    some = f"{distant:,}" if distant else "none"
    return f"{count:,} edges pass {test}, {some} of them {between}."


def _strongest(network: Network, kinds: str | None, subject: str) -> list[str]:
    best = network.selected_edges(EdgeFilter(_NAMED_EDGES, kinds=kinds, separation=DISTANT))
    symbols, named = network.angles.protein.nodes.symbols, []
    for row in (dict(zip(best, each, strict=True)) for each in zip(*best.values(), strict=True)):
        detail = f"{row['weight' if network.matrix_kind == 'inverse' or kinds else 'signed']:.3g}"
        if "dihedral_a" in row:
            a, b = (f"{symbols[row[f'dihedral_{end}']]} {row[f'well_{end}']}" for end in "ab")
            detail += f", {a} with {b}"
        named.append(
            Message(residue(row["residue_a"]), "-", residue(row["residue_b"]), f" ({detail})")
        )
    return [Message(f"Strongest {subject} beyond neighbours: ", joined(named), ".")] * bool(named)


def _residue_edges(network: Network, tests: EdgeTests, passing: Matrix) -> Table:
    residues, owners = network.protein.residues, network.protein.nodes.residue
    collapsed = network.residue_weights()
    q, a, b = np.ones(collapsed.shape), owners[tests.first], owners[tests.second]
    q[a, b] = q[b, a] = tests.residue_q
    count = min(MOST_EDGES, max(20 * len(residues), _listed(math.comb(len(residues), 2))))
    selected = np.nonzero(np.triu(q <= FALSE_DISCOVERY_RATE, 1))
    first, second = _weighing(collapsed, strongest_pairs(collapsed, count), selected)
    return {
        "residue_a": residues.ids[first],
        "residue_b": residues.ids[second],
        "weight": collapsed[first, second].astype(np.float32),
        "q": q[first, second],
        "selected": q[first, second] <= FALSE_DISCOVERY_RATE,
        "selected_weight": passing[first, second].astype(np.float32),
    }


def _edges(network: Network, selected: tuple[Indices, Indices]) -> Table:
    """The `selected` pairs, and the strongest of every pair of kinds, so that each block shows."""
    members = [network.protein.nodes.of_kind(kind) for kind in network.protein.nodes.symbols]
    blocks = list(combinations_with_replacement(members, 2))
    counts = np.array([_listed(pair_count(*block)) for block in blocks])
    counts = np.ceil(counts * min(1, MOST_EDGES / counts.sum())).astype(int)
    strongest = parallel.on_threads(
        lambda number: strongest_pairs(network.weights, counts[number], *blocks[number]),
        range(len(blocks)),
    )
    return network.edge_table(*_weighing(network.weights, *strongest, selected))


def _weighing(weights: NDArray, *pairs: Any) -> tuple[Indices, Indices]:
    """All these pairs, strongest first, less those of no weight at all."""
    first, second = ranked_pairs(weights, *pairs)
    if len(first) and weights[first[-1], second[-1]] == 0:
        count = np.count_nonzero(weights[first, second])
        return first[:count], second[:count]
    return first, second


def _listed(pairs: int) -> int:
    return min(pairs, max(_FEWEST_IN_A_BLOCK, math.ceil(LISTED_SHARE * pairs) + 1))
