"""Puts a result's methods together, so that no setting of it can be left out."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from torsiograph.model.labels import GROUP_TABLE
from torsiograph.model.summary import Origin, SeriesSummary
from torsiograph.presenting.file_names import without_folders
from torsiograph.presenting.methods.frames import describe_dihedrals, describe_frames
from torsiograph.presenting.methods.references import AT_THE_RATE, SIMES, cite, numbered
from torsiograph.presenting.presentable import Presentable
from torsiograph.version import __version__

UNWORDED = "Further settings were"


@dataclass(frozen=True)
class Methods:
    """The `paragraphs` cite the `references` by number, from 1."""

    paragraphs: list[str]
    references: list[str]

    def __str__(self) -> str:
        works = (f"[{number}] {work}" for number, work in enumerate(self.references, 1))
        return "\n\n".join(filter(None, [*self.paragraphs, "\n".join(works)]))


class _WatchedSettings(dict[str, Any]):
    """Notes in `asked` each setting that a sentence is written from."""

    def __init__(self, settings: dict[str, Any], asked: set[str]) -> None:
        super().__init__(settings)
        self._asked = asked

    def __getitem__(self, name: str) -> Any:
        self._asked.add(name)
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        self._asked.add(name)
        return super().get(name, default)


def methods(result: Presentable) -> Methods:
    """Settings that no sentence was written from are listed at the end, as they are."""
    asked: set[str] = set()

    def watched(holder: Any) -> Any:
        return replace(holder, settings=_WatchedSettings(holder.settings, asked))

    meta = replace(watched(result.meta), origins=tuple(map(watched, result.meta.origins)))
    opening = list(describe_frames(result.protein, meta.origins or [Origin.of("", meta)]))
    if isinstance(meta, SeriesSummary) and not result.protein.nodes.are_residues:
        opening.append(describe_dihedrals(result.protein))
    protocols = (holder.settings.get("simulation", "") for holder in (meta, *meta.origins))
    text = [*dict.fromkeys(protocols), " ".join(opening), *result.method(meta).split("\n\n")]
    text += [_on_groups()] * (GROUP_TABLE in result.tables)
    unworded = {
        f"{name} = {value}": None
        for holder in (meta, *meta.origins)
        for name, value in holder.settings.items()
        if name not in asked and value is not None
    }
    closing = f"{UNWORDED} {', '.join(unworded)}. " * bool(unworded)
    text.append(f"{closing}The analysis was done with torsiograph {__version__}.")
    cited, references = numbered("\n\n".join(filter(None, text)))
    return Methods(without_folders(result.meta)(cited).split("\n\n"), references)


def _on_groups() -> str:
    return (
        "The edges that passed were summed for each pair of groups of residues, and divided by its "
        "number of pairs of residues. A pair of groups counted where its edges exceeded its share "
        f"of the expected false discoveries, by Simes's rule {cite(SIMES)} and {AT_THE_RATE}."
    )
