"""Arguments that several operations share."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from torsiograph.errors import InputError
from torsiograph.messages import as_notes
from torsiograph.operations.declaring import Argument, Option, Outcome

if TYPE_CHECKING:
    from torsiograph.model.edges import EdgeFilter
    from torsiograph.presenting.presentable import Presentable

ResultFolder = Annotated[Path, Argument("a result folder", role="result")]
LABELS = Option(
    "your own names: a CSV file with the columns residue, and label or group or both",
    metavar="FILE",
)
Labels = Annotated[Path | None, LABELS]
Jobs = Annotated[int | None, Option("threads to use; by default every granted core")]
Scheduler = Annotated[
    str | None,
    Option(
        "the address or file of a Dask scheduler to compute on", metavar="ADDRESS", served=False
    ),
]


def labelled(result: Any, labels: Path | None) -> Any:
    return result if labels is None else result.labelled(labels)


def label_lines(result: "Presentable", labels: Path | None) -> list[str]:
    """For an operation that stores no result, and so shows no other notes."""
    from torsiograph.model.record import notes_on_labels

    return as_notes(notes_on_labels(result)) if labels else []


@contextmanager
def opened(folder: Path) -> Iterator[Any]:
    """A stored result. If it turns out not to suit the work, the refusal names its folder."""
    from torsiograph.io.results.folders import read_folder

    result = read_folder(folder)
    try:
        yield result
    except InputError as error:
        raise InputError(f"{folder}: ", error.message) from error


@dataclass(frozen=True)
class Destination:
    """Where a result goes. It is checked on arrival, before any work is done.

    An `operation` that takes one gets each of its fields as an option. The `Option` in a field's
    annotation says what it means.

    Examples
    --------
    >>> from pathlib import Path
    >>> destination = tg.Destination(Path("stored"), no_figures=True)
    >>> destination.store(tg.hubs(tg.load("oxidized"))).lines[-1]
    'Saved in stored'
    """

    output: Annotated[
        Path, Option("the result folder to write", flag="-o", metavar="DIR", role="destination")
    ]
    overwrite: Annotated[bool, Option("replace an earlier result in that folder")] = False
    no_figures: Annotated[bool, Option("skip the figures")] = False

    def __post_init__(self) -> None:
        from torsiograph.io.results.destinations import check_destination

        check_destination(self.output, self.overwrite)

    def store(self, result: "Presentable", *extras: Callable[[Path], Any]) -> Outcome:
        """Save a result and say what it found.

        Parameters
        ----------
        result : Result
        *extras : callable
            Each is given the folder while it is written, and adds files to it.

        Returns
        -------
        Outcome
        """
        from torsiograph.io.output_files import refuse_inputs
        from torsiograph.io.results.folders import save
        from torsiograph.presenting.gallery import write_figures

        refuse_inputs(self.output, map(Path, result.meta.sources))
        figures = [] if self.no_figures else [partial(write_figures, result)]
        save(result, self.output, *extras, *figures, overwrite=self.overwrite)
        data = {"result": str(self.output.resolve()), "kind": result.kind}
        return Outcome(
            [*result.findings, *as_notes(result.notes), f"Saved in {self.output}"],
            {**data, "findings": result.findings, "notes": result.notes},
            next_steps=[f"To look at it: torsiograph report {shlex.quote(str(self.output))}"],
        )


@dataclass(frozen=True)
class Edges:
    """Which edges to draw."""

    top: Annotated[int | None, Option("only this many of the strongest edges", metavar="N")] = None
    percentile: Annotated[float | None, Option("only edges above this percentile")] = None
    kinds: Annotated[
        str | None, Option("only these kinds, such as chi1-chi1, backbone or triples")
    ] = None
    source: Annotated[
        str | None, Option("only edges from this residue or selection", role="residues")
    ] = None
    separation: Annotated[int | None, Option("the least distance along the sequence")] = None

    def filter(self) -> "EdgeFilter":
        from torsiograph.model.edges import EdgeFilter

        return EdgeFilter(self.top, self.percentile, self.kinds, self.source, self.separation)
