"""The commands for disulfides and mutations.

From a viewer, `structure` is a `Molecule` in place of a path.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from torsiograph.messages import as_notes
from torsiograph.operations.declaring import Argument, Option, Outcome, operation

if TYPE_CHECKING:
    from torsiograph.engineering.structures.molecule import Molecule
    from torsiograph.model.protein import Protein
    from torsiograph.model.tables import Table
    from torsiograph.numerics.arrays import Indices
    from torsiograph.presenting.scene import Scene

Structure = Annotated[Path, Argument("a structure, or a result folder", role="structure")]
Original = Annotated[Path, Argument("a structure; it is never changed", role="structure")]
First = Annotated[str, Argument("a residue, such as A:14", metavar="RESIDUE", role="residue")]
Second = Annotated[str, Argument("the other residue", metavar="RESIDUE", role="residue")]
NetworkFolder = Annotated[
    Path | None, Option("a network result of this protein", metavar="DIR", role="result")
]
AsJson = Annotated[bool, Option("print JSON", files_only=True)]
Overwrite = Annotated[bool, Option("replace that file and those beside it", files_only=True)]

PRINTED, DRAWN = 20, 10
_FORMATS = (".pdb", "PDB"), (".cif", "mmCIF")


@dataclass(frozen=True, eq=False)
class Listing:
    """Pairs of residues for a viewer: with the rows of the atoms at their `ends`, or a scene."""

    table: "Table"
    ends: "Indices | None" = None
    scene: "tuple[Scene, Protein] | None" = None


@dataclass(frozen=True)
class Edit:
    """Which frame to edit, and where the outcome goes."""

    output: Annotated[
        Path,
        Option(
            "the .pdb or .cif file to write",
            flag="-o",
            metavar="FILE",
            role="file",
            formats=_FORMATS,
            files_only=True,
        ),
    ]
    overwrite: Overwrite = False
    trajectory: Annotated[
        Path | None, Option("take the coordinates from this file", metavar="FILE", files_only=True)
    ] = None
    frame: Annotated[
        int | None, Option("the frame or model to edit, from 0", metavar="N", files_only=True)
    ] = None
    replicate: Annotated[
        int | None, Option("of a result: that frame's replicate", metavar="N", files_only=True)
    ] = None

    def run(self, edit: Callable[..., "Molecule"], structure: Path, *sites: str) -> Outcome:
        from torsiograph.engineering.structures.saving import advice, check_destination

        if is_file := isinstance(structure, Path):
            sources = tuple(filter(None, (structure, self.trajectory)))
            check_destination(self.output, sources, self.overwrite)
        edited = edit(
            structure,
            *sites,
            trajectory=self.trajectory,
            frame=self.frame,
            replicate=self.replicate,
        )
        lines = [*edited.findings, *as_notes(edited.notes)]
        data = {"disulfides": edited.disulfides, "findings": edited.findings, "notes": edited.notes}
        if not is_file:
            return Outcome(lines, data, shown=edited)
        files = [str(path.resolve()) for path in edited.save(self.output, overwrite=self.overwrite)]
        return Outcome([*lines, *advice(edited, self.output)], {"files": files, **data})


@operation("disulfide list", title="List the bonds")
def list_bonds(
    structure: Structure, network: NetworkFolder = None, json: AsJson = False
) -> Outcome:
    """List the disulfides with their geometry and strain, and the free cysteines."""
    from torsiograph.engineering.disulfides.api import bonds_of
    from torsiograph.engineering.disulfides.showing import bond_lines
    from torsiograph.model.tables import records

    table, free = bonds_of(structure, network)
    data = {"disulfides": records(table), "free_cysteines": free}
    lines = [_json(data)] if json else bond_lines(table, free)
    shown = None if isinstance(structure, Path) else Listing(table, ends=structure.bonded_sulfurs)
    return Outcome(lines, data, is_answer=True, shown=shown)


@operation("disulfide scan", title="Scan for new ones")
def scan(
    structure: Structure,
    trajectories: Annotated[
        tuple[Path, ...],
        Argument("rank by the share of their frames", metavar="TRAJECTORY", role="trajectories"),
    ] = (),
    network: NetworkFolder = None,
    select: Annotated[
        str | None, Option("only pairs with an end in A:10-50,B or the like", role="residues")
    ] = None,
    exclude: Annotated[
        str | None, Option("residues to leave alone, such as catalytic ones", role="residues")
    ] = None,
    separation: Annotated[int, Option("the least distance along the sequence", metavar="N")] = 3,
    top: Annotated[
        int | None,
        Option(
            f"only the best N; by default {PRINTED}, in JSON all, and in a viewer {DRAWN}",
            metavar="N",
        ),
    ] = None,
    json: AsJson = False,
) -> Outcome:
    """Rank the pairs of residues where a new disulfide would fit and stabilize."""
    from torsiograph.engineering.disulfides.api import candidates_of
    from torsiograph.engineering.disulfides.showing import candidate_lines, candidate_scene
    from torsiograph.model.tables import records

    is_file = isinstance(structure, Path)
    top = DRAWN if top is None and not is_file else top
    table, protein = candidates_of(
        structure, trajectories, network, select, exclude, separation, top
    )
    listed = records(table)
    lines = [_json(listed)] if json else candidate_lines(table, protein, top or PRINTED)
    shown = None if is_file else Listing(table, scene=(candidate_scene(table, protein), protein))
    return Outcome(lines, {"candidates": listed}, is_answer=True, shown=shown)


@operation("disulfide reduce", title="Reduce the picked pair", edits=True)
def reduce(structure: Original, first: First, second: Second, edit: Edit) -> Outcome:
    """Break a disulfide and turn its cysteines apart, ready to simulate."""
    from torsiograph.engineering.disulfides.api import reduce_disulfide

    return edit.run(reduce_disulfide, structure, first, second)


@operation("disulfide form", title="Bond the picked pair", edits=True)
def form(structure: Original, first: First, second: Second, edit: Edit) -> Outcome:
    """Bond two residues, mutating them to cysteine if need be, ready to simulate."""
    from torsiograph.engineering.disulfides.api import form_disulfide

    return edit.run(form_disulfide, structure, first, second)


@operation(title="Mutate", edits=True)
def mutate(
    structure: Original,
    mutations: Annotated[
        tuple[str, ...], Argument("such as A:23=ALA or Y23A", metavar="MUTATION", role="mutations")
    ],
    edit: Edit,
) -> Outcome:
    """Replace residues by standard amino acids, on the least clashing rotamers."""
    from torsiograph.engineering.mutations.api import mutate

    return edit.run(mutate, structure, *mutations)


def _json(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode()
