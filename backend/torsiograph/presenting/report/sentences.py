"""The sentences of a report: its answer, its findings and its verdict on sampling."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from torsiograph.messages import Mention, Message
from torsiograph.model.record import Record
from torsiograph.presenting.checks import Check
from torsiograph.presenting.coloring import with_state_names
from torsiograph.presenting.presentable import Presentable

_HEADLINES = {
    "enough": ("good", "The sampling supports these findings"),
    "partly": ("mixed", "The sampling supports these findings only in part"),
    "not enough": ("poor", "The sampling is not enough to support these findings"),
    "unknown": ("mixed", "The sampling has not been judged"),
}
_ADVICE = {
    "good": "The runs are long enough for their main findings to come out the same again.",
    "mixed": "Another set of runs may give other details.",
    "poor": "Another set of runs may give another answer, so take this one as a lead to follow up.",
}

# A piece of a sentence, and the index of the residue that it names, if any.
Piece = tuple[str, int | None]


def in_pieces(
    result: Presentable, sentences: Iterable[str], shorten: Callable[[str], str]
) -> list[list[Piece]]:
    residues = result.protein.residues
    places = {id: place for place, id in enumerate(residues.ids.tolist())}

    def piece(part: str | Mention) -> Piece:
        if isinstance(part, Mention) and part.kind == "residue" and part.name in places:
            return str(residues.spoken[places[part.name]]), places[part.name]
        return with_names_of_states(result, shorten(str(part))), None

    return [list(map(piece, Message(sentence).parts)) for sentence in sentences]


def with_names_of_states(result: Record, text: str) -> str:
    """In place of the letters a and b, which the CSV files have."""
    text = re.sub(r"\b([Ff]rom) a to b\b", r"\1 state a to state b", text)
    text = re.sub(r"\b(in|than) ([ab])(?=$|[,;.])", r"\1 state \2", text)
    return text if text.startswith("State a is") else with_state_names(result, text)


def verdict(result: Presentable) -> dict[str, Any]:
    """The summary's own verdict, with the checks of this kind of result beneath it."""
    summary, checks = result.summary, list(result.checks())
    grade = summary.get("verdict", "unknown")
    if summary.get("effective_frames") is not None:
        checks.insert(0, Check(grade == "enough", summary["sampling"]))
    elif "verdict" in summary:
        untested = "An earlier release made this result. Compute it again to test it."
        checks.insert(0, Check(False, untested))
    if grade == "enough" and not all(check.passed for check in checks):
        grade = "partly"
    style, headline = _HEADLINES[grade]
    return {"grade": style, "headline": headline, "advice": _ADVICE[style], "checks": checks}
