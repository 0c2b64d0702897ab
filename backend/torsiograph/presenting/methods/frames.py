"""The first paragraph of every methods text: which frames and residues were read, and how."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from torsiograph.messages import counted, in_prose, listed
from torsiograph.model.protein import Protein
from torsiograph.model.summary import Origin
from torsiograph.presenting.methods.references import EFFECTIVE_SAMPLE, RESAMPLING, cite
from torsiograph.presenting.plain_words import time_in_all

_INCLUDED = {
    "nucleic": "nucleotides gave α to ζ and χ, as IUPAC defines them",
    "ligands": "ligands gave a dihedral τ for each single bond between heavy atoms that is in no "
    "ring or amide, and ends in no linear or threefold symmetric group",
    "glycans": "sugars gave the glycosidic torsions Φ (O5–C1–Ox–Cx), Ψ (C1–Ox–Cx–Cx−1) and, in "
    "linkages to an exocyclic carbon, Ω (O6–C6–C5–O5)",
    "omega": "each peptide bond gave its ω",
}


def describe_frames(protein: Protein, origins: Sequence[Origin]) -> Iterator[str]:
    """What holds for every state is said once."""
    if amounts := [_amount(origin) for origin in origins if origin.replicates]:
        yield f"The data were {in_prose(amounts)}."
    choices = [list(_choices(protein, origin.settings)) for origin in origins]
    shared = [each for each in choices[0] if all(each in others for others in choices)]
    yield from (f"{each[0].upper()}{each[1:]}." for each in shared)
    for origin, own in zip(origins, choices, strict=True):
        yield from (f"For {origin.name}, {each}." for each in own if each not in shared)


def describe_dihedrals(protein: Protein) -> str:
    symbols, counts = protein.nodes.symbols, protein.nodes.counts()
    kinds = ", ".join(f"{count:,} {symbols[kind]}" for kind, count in counts.items() if count)
    return f"In each frame, {protein.size_in_words} were measured ({kinds})."


def _amount(origin: Origin) -> str:
    runs, frames = origin.replicates, counted(sum(origin.replicates), "frame")
    text = f"{frames} from {counted(len(runs), 'run')}" + f" of {origin.name}" * bool(origin.name)
    return text + time_in_all(origin.nanoseconds)


def _choices(protein: Protein, settings: Mapping[str, Any]) -> Iterator[str]:
    """Clauses, to stand alone or to follow the name of a state."""
    if settings.get("join"):
        yield "the trajectories were joined as parts of one run"
    for word in (settings.get("include") or "").split(","):
        if word:
            yield _INCLUDED[word]
    if copies := settings.get("copies"):
        yield f"the copies {in_prose(copies.split(','))} of each run were taken as separate runs"
    # Angles that were read from a result were chosen among those that it had chosen.
    steps = [*settings.get("earlier", ()), settings]
    if selections := [text for step in steps if (text := step.get("select"))]:
        yield f"the residues were {', and of those '.join(dict.fromkeys(selections))}"
    if slices := [words for step in steps if (words := _slice(step))]:
        yield f"each run gave {', and of those '.join(slices)}"
    if timestep := settings.get("timestep"):
        yield f"the files' frames were taken to lie {timestep:g} ps apart"
    if conformation := settings.get("conformation"):
        yield f"only the frames of conformation {conformation} were used"
    if "weights" in settings:
        yield _weighting(settings)
    if settings.get("coverage", 1) < 1:
        yield f"the frames that count cover {settings['coverage']:.1%} of the runs' time"
    if settings.get("fold") is False:
        yield "every dihedral kept a period of 360°, also those of symmetric groups"
    elif settings.get("fold") and protein.nodes.symmetric.any():
        yield "the dihedrals of symmetric groups were given a period of 180°"


def _slice(settings: Mapping[str, Any]) -> str:
    start, stop, stride = settings.get("start"), settings.get("stop"), settings.get("stride") or 1
    if not start and stop is None and stride == 1:
        return ""
    words = ["every frame" if stride == 1 else f"1 frame in {stride:,}"]
    if start:
        words.append(f"after the first {start:,}" if start > 0 else f"among the last {-start:,}")
    if stop is not None:
        words.append("and" * bool(start))
        words.append(f"among the first {stop:,}" if stop > 0 else f"before the last {-stop:,}")
    return " ".join(filter(None, words))


def _weighting(settings: Mapping[str, Any]) -> str:
    scope = "within each run" if settings["normalize"] == "each" else "over all runs"
    sources = listed(settings["weights"], 6)
    column = f", column {settings['weight_column']}" if settings.get("weight_column") else ""
    return (
        f"frames were weighted ({sources}{column}; {settings['weighting']}; normalized {scope}) by "
        f"systematic resampling in time order {cite(RESAMPLING)}, to Kish's effective sample size "
        f"{cite(EFFECTIVE_SAMPLE)}. Counts of frames are of that sample, and tests allow for its "
        "repeats"
    )
