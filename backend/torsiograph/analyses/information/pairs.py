"""The table of residue pairs: the paper's filters, and the selection by shifts in time."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.information import regression
from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.analyses.information.result import CONVERGED
from torsiograph.analyses.information.sizing import undersampled
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table
from torsiograph.numerics.information import decoys
from torsiograph.numerics.information.counting import information
from torsiograph.numerics.information.expansion import third_order
from torsiograph.numerics.information.shifts import FEW_SHIFTS, draw_shifts, excess
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_by_family
from torsiograph.runtime import paging


def pair_table(
    protein: Protein,
    binned: BinnedResidues,
    measured: dict[str, NDArray],
    histogram: NDArray,
    seed: int,
) -> tuple[dict[str, NDArray], dict[str, int]]:
    """The pairs, strongest first, and the paper's funnel of counts. Empties `measured`."""
    variables = binned.variables
    family = measured.pop("family")
    p = decoys.tail(histogram, measured.pop("score"), family)
    measured["q"] = q_by_family(p, family, np.bincount(family))
    measured["selected"] = (measured["q"] <= FALSE_DISCOVERY_RATE) & (measured["mi2_excess"] > 0)
    order = np.lexsort((-measured["mi2_excess"], ~measured["selected"]))
    values = {name: measured.pop(name)[order] for name in list(measured)}
    first, second, selected = values["first"], values["second"], values["selected"]
    higher = np.full((2, len(order)), np.nan)
    shifts = draw_shifts(variables.lengths, seed, FEW_SHIFTS)
    observed = np.array([values["mi3"][selected], values["mi"][selected]])
    ends = first[selected], second[selected]
    higher[:, selected] = excess(variables, *ends, shifts, _higher_orders, observed)
    long = np.isin(list(protein.residues.sequence), ["K", "R"])[binned.residues]
    passed, funnel = _paper_filters(values, long[first] & long[second])
    ids = protein.residues.ids[binned.residues]
    table = {
        "residue_a": ids[first],
        "residue_b": ids[second],
        **{name: values[name] for name in ("mi", "mi2", "mi3")},
        "mi_lr": regression.predict(values, regression.PAPER_COEFFICIENTS),
        **{name: values[name] for name in ("mi_permuted", "mi_diff")},
        "paper_selected": passed,
        "selected": selected,
        "weight": np.where(selected, values["mi2_excess"], 0),
        "q": values["q"],
        "mi2_excess": values["mi2_excess"],
        "mi3_excess": higher[0],
        "mi_excess": higher[1],
        "undersampled": undersampled(
            variables.frames, variables.bins, variables.sizes[first] + variables.sizes[second]
        ),
    }
    return table, funnel


def keep_selected(excess: NDArray[np.float32], protein: Protein, selected: Table) -> None:
    """Zero the excess between dihedrals, except within a residue or a selected pair of them."""
    kept = np.eye(len(protein.residues), dtype=bool)
    first, second = protein.residues.ends(selected)
    kept[first, second] = kept[second, first] = True
    owners = protein.nodes.residue
    for rows in paging.row_blocks(excess):
        block = np.maximum(0, excess[rows], out=excess[rows])
        block *= kept[owners[rows]].take(owners, axis=1)
        np.fill_diagonal(block[:, rows], 0)


def _higher_orders(left: JointVariables, right: JointVariables) -> NDArray[np.float64]:
    return np.stack([third_order(left, right), information(left, right)], axis=1)


def _paper_filters(
    values: Table, both_long: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], dict[str, int]]:
    passed = np.ones(len(both_long), bool)
    funnel = {"pairs": len(passed)}
    for name, test in (
        ("correlated", values["mi"] > 0.05),
        ("not_spurious", values["mi_permuted"] < 0.01),
        ("converged", values["mi_diff"] < CONVERGED),
        ("paper_selected", ~both_long),
    ):
        passed &= test
        funnel[name] = int(passed.sum())
    return passed, funnel
