"""How states were compared, for a paper's methods."""

from torsiograph.analyses.compare.result import ComparisonSummary
from torsiograph.analyses.information import methods as information
from torsiograph.analyses.network import methods as network
from torsiograph.features.hydrogen_bonds import (
    DONOR_REACH,
    HYDROGEN_ANGLE,
    HYDROGEN_REACH,
)
from torsiograph.messages import counted, in_prose
from torsiograph.model.summary import MatrixSummary
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import AT_THE_RATE, cite
from torsiograph.presenting.presentable import Presentable


def method(result: Presentable, meta: ComparisonSummary) -> str:
    first, second, *more = meta.states
    compared = f"The state {second} was compared with {first}"
    if more:
        compared = (
            f"The states {in_prose([second, *more])} were each compared with {first}, at a false "
            "discovery rate of their own"
        )
    sentences = [
        compared,
        "The states were matched residue by residue and estimated alike on their shared dihedrals"
        + _windows(meta),
        "A residue's stabilization is the logarithm of the ratio of the wrapped standard "
        "deviations in the two states, averaged over its backbone dihedrals",
        "A dihedral's distribution was compared by its mean sine and cosine, and the size of the "
        "change is the Jensen–Shannon divergence in bins of 10°",
    ]
    if meta.rmsd is not None:
        sentences.append(
            f"A hydrogen bond was counted within {HYDROGEN_REACH:g} Å from hydrogen to acceptor, "
            f"at an angle of {HYDROGEN_ANGLE}° or more (without hydrogens, within {DONOR_REACH:g} "
            f"Å from donor to acceptor), and secondary structure was assigned by DSSP "
            f"{cite(references.DSSP)}"
        )
    sentences.append(
        f"Changes were tested by a moderated t over replicates {cite(references.MODERATED_T)}, "
        f"checked against relabellings of the replicates {cite(references.DECOYS)} where there "
        f"were enough, and selected {AT_THE_RATE}"
    )
    if min(map(len, meta.runs_of_states)) == 1:
        sentences.append("The variance of a state with a single run came from within that run")
    return f"{couplings(result, meta)}\n\n{'. '.join(sentences)}."


def couplings(result: Presentable, meta: MatrixSummary) -> str:
    """How each state's own couplings were found."""
    if "bins" not in meta.settings:
        return network.method(result, meta)
    return (
        f"{information.pairs(meta)} The pairs that any state selects were compared, by the "
        f"excess of their {meta.settings['matrix'].upper()} in each replicate."
    )


def _windows(meta: ComparisonSummary) -> str:
    if not meta.windows:
        return ""
    thinned = [
        f"1 frame in {each.step:,} of {name}"
        for name, each in zip(meta.states, meta.windows, strict=False)
        if each.step > 1
    ]
    taking = f", taking {in_prose(thinned)}" if thinned else ""
    return f", in windows of {counted(meta.windows[0].frames, 'frame')}{taking}"
