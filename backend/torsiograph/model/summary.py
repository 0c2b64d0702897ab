"""What a result says of itself: summary.json, typed."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

import msgspec

from torsiograph.messages import Mention, Message


class Origin(msgspec.Struct, frozen=True):
    """One of several states or results behind a result: what it was read from, and how."""

    name: str
    inputs: dict[str, Any]
    settings: dict[str, Any]
    replicates: list[int]
    nanoseconds: float | None

    @classmethod
    def of(cls, name: str, meta: "Summary") -> "Origin":
        runs = [frames for state in meta.runs_of_states for frames in state]
        return cls(name, meta.inputs, meta.settings, runs, getattr(meta, "nanoseconds", None))


class Summary(msgspec.Struct, kw_only=True, frozen=True, omit_defaults=True):
    """The entries that every result has. A kind of result adds its own in a subclass.

    Attributes
    ----------
    inputs, settings : dict
        What it was made from, and the options of every step that led to it.
    notes : list of str
        Sentences on anything that was skipped or decided.
    findings : list of str
        What the result says.
    sources : tuple of str
        The files and result folders that it was read or made from. It is never saved over them.
    origins : tuple
        Of a result that joins several: each one's `name`, `inputs`, `settings`, `replicates` and
        `nanoseconds`.

    Examples
    --------
    >>> tg.load("oxidized").meta.frames
    2100
    """

    inputs: dict[str, Any]
    settings: dict[str, Any]
    notes: list[str]
    findings: list[str]
    sources: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()

    @property
    def runs_of_states(self) -> list[list[int]]:
        """For each state, the lengths of its runs."""
        return []

    def extended(
        self,
        into: type["Extended"],
        *,
        settings: Mapping[str, Any],
        findings: Sequence[str] = (),
        notes: Sequence[str] = (),
        **entries: Any,
    ) -> "Extended":
        """The summary of a result made from this one: its entries, with some more.

        Parameters
        ----------
        into : type
            `Summary`, or a subclass. It takes over those entries that it has too.
        settings, findings, notes
            Added to this summary's.
        **entries
            The new entries, and any to replace.

        Returns
        -------
        Summary
            An instance of `into`.

        Examples
        --------
        >>> meta = tg.load("oxidized").meta.extended(tg.Summary, settings={"top": 3})
        >>> meta.settings["matrix"], meta.settings["top"]
        ('inverse', 3)
        """
        inherited = {
            name: getattr(self, name) for name in into.__struct_fields__ if hasattr(self, name)
        }
        inherited["settings"] = {**self.settings, **settings}
        inherited["findings"] = [*self.findings, *findings]
        inherited["notes"] = [*self.notes, *notes]
        return into(**inherited | entries)


Grade = Literal["enough", "partly", "not enough", "unknown"]


_WORST_FIRST = ("not enough", "unknown", "partly", "enough")


class SeriesSummary(Summary, kw_only=True, frozen=True):
    """Of a result that rests on frames. `sampling` gives the grounds of the `verdict`."""

    frames: int
    replicates: list[int]
    dihedrals: dict[str, int]
    disulfides: list[list[str]]
    nanoseconds: float | None
    effective_frames: int | None
    verdict: Grade
    sampling: str | None

    @property
    def runs_of_states(self) -> list[list[int]]:
        return [self.replicates]


def least_sampled(summaries: Sequence[SeriesSummary]) -> int:
    """The place of the one with the worst verdict, and of several the fewest effective frames."""
    ranks = [(_WORST_FIRST.index(each.verdict), each.effective_frames or 0) for each in summaries]
    return ranks.index(min(ranks))


class MatrixSummary(SeriesSummary, kw_only=True, frozen=True):
    """Of a result that rests on a matrix of couplings. Its `plain_share` is not regularized."""

    estimator: str | None = None
    plain_share: float | None = None


Extended = TypeVar("Extended", bound=Summary)


def to_entries(summary: Summary) -> dict[str, Any]:
    """JSON values. `mentions` has the parts of each sentence that names an option or a residue."""
    entries = msgspec.to_builtins(summary, enc_hook=_plain)
    entries.pop("sources", None)  # a folder records them in its own way
    entries["mentions"] = {
        str(each): msgspec.to_builtins(each.parts, enc_hook=_plain)
        for each in (*summary.findings, *summary.notes)
        if isinstance(each, Message) and each.mentions
    }
    return entries


def from_entries(entries: Mapping[str, Any], into: type[Extended]) -> Extended:
    summary = msgspec.convert(entries, into)
    parts = msgspec.convert(entries["mentions"], dict[str, list[str | Mention]])
    for sentences in summary.findings, summary.notes:
        sentences[:] = [Message(*parts.get(each, [each])) for each in sentences]
    return summary


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, str) else value.tolist()
