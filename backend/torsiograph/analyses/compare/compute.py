"""What a mutation, a ligand or a disulfide changes."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.compare.result import LETTERS, Comparison
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError, InputError
from torsiograph.messages import Message, joined, option
from torsiograph.model.record import made_from, with_shared_labels
from torsiograph.runtime import parallel


def compare(
    *states: Result, names: Sequence[str] | None = None, jobs: int | None = None
) -> Comparison:
    """Find what changes between states of a protein, and which residues loosen or stiffen.

    Parameters
    ----------
    *states : Network, Angles or Information
        One for each of 2 to 26 states. Networks must share their `features` and `matrix`.
        Information results go only with one another, and must share their bins.
    names : sequence of str, optional
        For sentences and figures; by default from the names of the topologies.
    jobs : int, optional
        Threads to use; by default every granted core.

    Returns
    -------
    Comparison
        Differences are the later state minus the earlier: b − a.

    Notes
    -----
    The states are matched residue by residue, and estimated again alike: on their shared
    dihedrals, in windows of one duration. Changes are tested by a moderated t over replicates
    [2]_, at a false discovery rate of 5% [3]_. The rule of [1]_ is given too, as `two_sigma`.

    A residue's `stabilization` is ln(σa / σb), averaged over φ and ψ, where σ is the wrapped
    standard deviation. It is positive where b is more rigid.

    References
    ----------
    .. [1] J. Liu, S. Keten and L. A. N. Amaral, "A new approach for extracting information from
           protein dynamics", preprint (2022).
    .. [2] G. K. Smyth, Stat. Appl. Genet. Mol. Biol. 3, article 3 (2004).
    .. [3] Y. Benjamini and Y. Hochberg, J. R. Stat. Soc. B 57, 289 (1995).

    Examples
    --------
    >>> change = tg.compare(tg.load("oxidized"), tg.load("reduced"))
    >>> change.table("disulfides").query("not bonded_b").iloc[0, :2].tolist()
    ['A:14', 'A:38']
    """
    if not 2 <= len(states) <= len(LETTERS):
        raise ArgumentError(
            f"compare takes 2 to {len(LETTERS)} results, one for each state, not {len(states)}."
        )
    for state in states:
        if not isinstance(state, Result):
            raise ArgumentError(
                f"compare needs results, not a {type(state).__name__}. Give each state as an "
                "argument of its own, and open a folder with load."
            )
    if names is None:
        topologies = (Path(state.meta.inputs.get("topology") or "") for state in states)
        names = names_for([path.parent / path.stem for path in topologies])
    if len(names) != len(states) or len(set(names)) != len(names):
        raise ArgumentError(f"Give {len(states)} different names, one for each state.")
    with parallel.using(jobs=jobs):
        if _are_information(states, names):
            from torsiograph.analyses.compare.of_information import compare_information

            found = compare_information(cast(Sequence[Information], states), names)
        elif _features(states, names) != "dihedrals":
            from torsiograph.analyses.compare.of_residue_networks import compare_residue_networks

            found = compare_residue_networks(states, names)
        else:
            from torsiograph.analyses.compare.of_networks import compare_networks

            found = compare_networks(states, names)
    return made_from(with_shared_labels(found), *states)


def names_for(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of their paths that tell the states apart, or else letters."""
    for names in [p.name for p in paths], [f"{p.parent.name}/{p.name}" for p in paths]:
        if all(path.name for path in paths) and len(set(names)) == len(names):
            return names
    return [f"state {letter}" for letter in LETTERS[: len(paths)]]


def _features(results: Sequence[Result], names: Sequence[str]) -> str:
    """Those of all the networks, which must share their matrix too. Bare angles go with any."""
    networks = {
        name: each for each, name in zip(results, names, strict=True) if isinstance(each, Network)
    }
    for setting, plural in ("features", "features"), ("matrix", "matrices"):
        made = {each.settings.get(setting, "dihedrals"): name for name, each in networks.items()}
        if len(made) > 1:
            listed = (
                Message(f"{name} with ", option(setting, value)) for value, name in made.items()
            )
            raise InputError(
                f"Different {plural} cannot be compared, and you made ",
                joined(listed, " and "),
                ". Make every network with the same ",
                option(setting),
                ".",
            )
    return next((each.features for each in networks.values()), "dihedrals")


def _are_information(results: Sequence[Result], names: Sequence[str]) -> bool:
    for result, name in zip(results, names, strict=True):
        if not isinstance(result, Network | Information | Angles):
            raise InputError(
                f"{name} is a {result.kind} result. Compare network, information or angles results."
            )
    kinds = {result.kind: name for result, name in zip(results, names, strict=True)}
    if Information.kind in kinds and len(kinds) > 1:
        listed = " and ".join(f"{name} is of the kind {kind}" for kind, name in kinds.items())
        raise InputError(f"{listed}, and those cannot be compared. Make both with one command.")
    return Information.kind in kinds
