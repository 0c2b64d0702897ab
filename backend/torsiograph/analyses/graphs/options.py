"""The options that the analyses of a graph share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from torsiograph.operations.declaring import Argument, Option
from torsiograph.operations.options import labelled, opened

Source = Annotated[Path, Argument("a network, information or compare result", role="result")]
More = Annotated[
    tuple[Path, ...],
    Argument(
        "further networks of the same frames, such as of rotamers, to join in one graph",
        metavar="RESULT",
        role="result",
        title="Further networks",
    ),
]


@contextmanager
def sources(result: Path, more: tuple[Path, ...], labels: Path | None) -> Iterator[list[Any]]:
    from torsiograph.io.results.folders import read_folder

    others = list(map(read_folder, more))
    with opened(result) as first:
        yield [labelled(first, labels), *others]


@dataclass(frozen=True)
class Joining:
    """Which residues an edge may join."""

    within: Annotated[
        float, Option("the longest edge between C-alpha atoms; 0 for no limit", metavar="ANGSTROM")
    ] = 12.0
    neighbours: Annotated[
        Literal["damp", "keep", "drop"],
        Option("what to do with edges up to 4 apart in sequence, which would drown the rest"),
    ] = "damp"
