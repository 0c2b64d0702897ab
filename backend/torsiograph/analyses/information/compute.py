"""Mutual information between residues, after "Significance of triple torsional correlations in
proteins", with shifts in time to tell coupling from the bias of a finite run."""

from collections.abc import Mapping
from typing import Any, cast, get_args

import msgspec
import numpy as np

from torsiograph.analyses.angles.requirements import moving_dihedrals, require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.information import regression, sizing
from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.analyses.information.entropy import protein_entropy, residue_entropies
from torsiograph.analyses.information.pairs import keep_selected, pair_table
from torsiograph.analyses.information.result import Information, InformationSummary
from torsiograph.analyses.information.settings import BinSettings
from torsiograph.analyses.information.survey import survey
from torsiograph.analyses.information.triples import triple_table
from torsiograph.errors import require_choice
from torsiograph.messages import Message, counted, joined, residue
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.information.bins import Strategy
from torsiograph.numerics.information.shifts import SHIFTS
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import parallel

_FEWEST_TRIPLES, _TRIPLES_A_RESIDUE, _MOST_TRIPLES = 1000, 10, 20_000


def information(
    angles: Angles,
    *,
    bins: int = 3,
    binning: Strategy = "equal-sample",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Information:
    """Find which residues share information, in pairs and triples of dihedrals.

    Parameters
    ----------
    angles : Angles
        Replicates are pooled.
    bins : int
        For each dihedral, from 2 up.
    binning : {"equal-sample", "equal-width"}
        Whether a dihedral's bins hold equal numbers of frames, or equal arcs.
    seed : int
        Fixes the shifts and the regression's folds.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Information
        In nats.

    Notes
    -----
    The mutual information of residues A and B is I(A; B) = Σ p(A, B) ln[p(A, B) / p(A) p(B)], over
    the joint bins of their dihedrals. It is `mi`, and is expanded [1]_ as::

        mi2 = Σ I(a; b)                      over dihedrals a of A and b of B
        mi3 = mi2 − Σ [I(a; b) + I(a; c) − I(a; b, c)]

    where the last sum runs over a in either residue and pairs b, c in the other. Entropies are
    expanded likewise [2]_.

    Finite sampling biases all of these upwards. So each pair is tested against 40 circular shifts
    in time, which keep autocorrelation, and is `selected` at a false discovery rate of 5%.

    References
    ----------
    .. [1] "Significance of triple torsional correlations in proteins", RSC Advances (2019),
           doi:10.1039/c9ra02191d.
    .. [2] B. J. Killian, J. Y. Kravitz and M. K. Gilson, J. Chem. Phys. 127, 024107 (2007).

    Examples
    --------
    >>> found = tg.information(tg.read_angles("oxidized", select="A:10-19"))
    >>> len(found.pairs), bool((found.pairs["mi2"] >= 0).all())
    (45, True)
    """
    sizing.require_settings(seed, bins)
    require_choice("binning", binning, get_args(Strategy))
    angles = moving_dihedrals(require_frames(angles, sizing.FEWEST_FRAMES, "Mutual information"))
    protein, settings = angles.protein, BinSettings(int(bins), binning, int(seed))
    with parallel.using(jobs=jobs, scheduler=scheduler):
        sizing.require_room(bins, len(protein.nodes), angles.meta.replicates)
        angles = angles.judged
        binned = BinnedResidues.of(angles, settings)
        listed = np.clip(_TRIPLES_A_RESIDUE * len(binned.variables), _FEWEST_TRIPLES, _MOST_TRIPLES)
        measured = survey(binned, protein.residues, seed, int(listed))
        pairs, funnel = pair_table(protein, binned, measured.pairs, measured.decoys, seed)
        triples = triple_table(protein, binned, measured.triples, measured.decoys, seed)
        fits = regression.cross_validate(pairs, seed)
        fit = regression.outline(pairs, fits)
        pairs["mi_lr_refit"] = regression.refitted(pairs, fit)
        selected = take_rows(pairs, pairs["selected"])
        residues = _residue_table(protein, binned, selected)
    keep_selected(measured.excess, protein, selected)
    funnel["selected"] = row_count(selected)
    tables = {
        "pairs": pairs,
        "residue_edges": selected,
        "triples": triples,
        "residues": residues,
        "entropy": protein_entropy(residues, pairs, measured.matrix, measured.excess),
        "funnel": {name: np.array([count]) for name, count in funnel.items()},
        **fits,
        "dihedrals": angles.tables["dihedrals"],
    }
    summary = angles.meta.extended(
        InformationSummary,
        settings=msgspec.structs.asdict(settings),
        findings=[
            *_findings(protein, tables, funnel),
            *regression.describe(fit),
            cast(str, angles.meta.sampling),
        ],
        notes=_notes(pairs, angles.meta.frames, bins, binning),
        funnel=funnel,
        regression=fit,
        null={"shifts": SHIFTS, "false_discovery_rate": FALSE_DISCOVERY_RATE},
    )
    arrays = {"matrix": measured.matrix, "weights": measured.excess}
    return Information(protein, summary, tables, arrays, {"angles": angles})


def _residue_table(protein: Protein, binned: BinnedResidues, selected: Table) -> Table:
    residues, variables = protein.residues, binned.variables
    strength = np.zeros(len(residues))
    for end in residues.ends(selected):
        np.add.at(strength, end, selected["weight"])
    return {
        "residue": residues.ids[binned.residues],
        "name": residues.names[binned.residues],
        "strength": strength[binned.residues],
        **residue_entropies(binned),
        "undersampled": sizing.undersampled(variables.frames, variables.bins, variables.sizes),
    }


def _findings(protein: Protein, tables: Mapping[str, Table], funnel: dict[str, int]) -> list[str]:
    sentences = [
        f"{funnel['selected']:,} of {counted(funnel['pairs'], 'residue pair')} share more "
        "information than shifts in time explain; the paper's filters leave "
        f"{funnel['paper_selected']:,}."
    ]
    edges, residues = tables["residue_edges"], protein.residues
    ends = residues.ends(edges)
    best = take_rows(edges, np.flatnonzero(residues.separation(*ends) >= DISTANT)[:3])
    named = zip(best["residue_a"], best["residue_b"], best["weight"], strict=True)
    links = [Message(residue(a), "-", residue(b), f" ({weight:.2g})") for a, b, weight in named]
    if links:
        sentences.append(Message("Strongest beyond neighbours, in nats: ", joined(links), "."))
    elif len(distant := EdgeFilter(separation=DISTANT).rows(protein, tables["pairs"])):
        largest = tables["pairs"]["mi2_excess"][distant].max()
        sentences.append(
            f"No pair {DISTANT} or more apart passes. The largest excess among them is "
            f"{largest:.2g} nats, which chance can give here."
        )
    types = tables["triples"]["type"][tables["triples"]["significant"]]
    if len(types):
        redundant = int((types == "redundant").sum())
        sentences.append(
            f"Of the {row_count(tables['triples']):,} strongest triples, {redundant:,} are "
            f"significantly redundant and {len(types) - redundant:,} synergistic."
        )
    return sentences


def _notes(pairs: Table, frames: int, bins: int, binning: Strategy) -> list[str]:
    notes = []
    if count := int(pairs["undersampled"].sum()):
        worse = [
            name for name, n in (("mi3", 3), ("mi2", 2)) if sizing.undersampled(frames, bins, n)
        ]
        notes.append(
            f"{count:,} pair{'s are' if count > 1 else ' is'} marked undersampled: with under "
            f"{sizing.FRAMES_A_CELL} frames a cell, the full mi is largely bias."
            + (f" With {bins} bins, so is every {' and '.join(worse)}." if worse else "")
        )
    notes += regression.caveats(pairs)
    if (bins, binning) != (3, "equal-sample"):
        notes.append(
            "mi_lr has the paper's coefficients, which hold only for 3 equal-sample bins. "
            "Read mi_lr_refit instead."
        )
    return notes
