"""Disulfides and candidates as lines of text, as JSON values and as a scene."""

import math

import numpy as np

from torsiograph.engineering.disulfides.scanning import FITS
from torsiograph.messages import counted
from torsiograph.model.amino_acids import BETA
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.scene import Cylinders, Legend, Scene, radii_for

_HEADINGS = {
    "length": ("S–S Å", ".2f"), "chi1_a": ("χ1", ".0f"), "chi2_a": ("χ2", ".0f"),
    "chi3": ("χ3", ".0f"), "chi2_b": ("χ2′", ".0f"), "chi1_b": ("χ1′", ".0f"),
    "strain": ("strain", ".1f"), "weight": ("χ1–χ1", ".3g"), "rank": ("rank", ".0f"),
    "share": ("fits", ".0%"), "cavity": ("cavity", ".1f"),
    "stability": ("stability", ".1f"), "loop": ("loop", "d"), "entropy": ("entropy", ".1f"),
    "burial": ("burial", ".2f"), "mobility": ("mobility", ".2f"),
    "energy": ("energy", ".1f"),
    "replicate": ("replicate", "d"), "frame": ("frame", "d"),
    "flexibility": ("flexibility °", ".0f"), "coupling": ("coupling", ".3g"),
}  # fmt: skip


def bond_lines(table: Table, free: list[str]) -> list[str]:
    count = row_count(table)
    opening = f"{counted(count, 'disulfide')}, with angles in degrees and strain in kJ/mol."
    lines = [opening, *_aligned(table)] if count else ["No disulfides."]
    return [*lines, f"Free cysteines: {', '.join(free) or 'none'}."]


def candidate_lines(table: Table, protein: Protein, shown: int) -> list[str]:
    if not (count := row_count(table)):
        return ["No pair of residues can hold a new disulfide."]
    opening = f"The best {min(shown, count)} of {count:,} pairs" if shown < count else "Best first"
    opening += f". Energies are in kJ/mol, and a bond fits at an energy up to {FITS:.0f}."
    if "share" in table:
        frames = len(protein.require_structure().frames)
        opening += f" Of {frames} frames, each pair is shown in its best."
    brief = {name: column for name, column in table.items() if name != "strain"}
    return [opening, *_aligned(take_rows(brief, slice(shown)))]


def candidate_scene(table: Table, protein: Protein) -> Scene:
    """A cylinder between the Cβ atoms of each pair: the better, the thicker."""
    ends = np.column_stack(protein.residues.ends(table))
    weight = np.linspace(1, 0.2, len(ends))
    if "share" in table:
        good = table["share"] >= 0.5
        labels = "fits most frames", "fits some frames"
    else:
        good = table["energy"] <= FITS
        labels = "fits", "strained"
    colors = palette.MIXED, palette.SIDE_CHAIN
    entries = zip(labels, colors, (good.any(), not good.all()), strict=True)
    return Scene(
        Legend(f"{len(ends)} disulfide candidates", tuple(e[:2] for e in entries if e[2])),
        Cylinders(ends, np.full(ends.shape, BETA), radii_for(weight), np.where(good, *colors)),
        {**table, "weight": weight},
    )


def brief_table(table: Table) -> dict[str, list]:
    """The `columns` and `rows` that fit in a viewer's narrow panel, as text."""
    wanted = ("share", "stability", "loop", "energy", "length", "strain", "chi3")
    names = [name for name in wanted if name in table][:4]
    headings, *rows = zip(*_cells(table, names), strict=True)
    return {"columns": ["residue", "with", *headings[2:]], "rows": rows}


def _cells(table: Table, names: list[str]) -> list[list[str]]:
    """Columns of text under their headings, after the two of the residues."""
    columns = []
    for end in "ab":
        labels = [table[name] for name in (f"residue_{end}", f"name_{end}") if name in table]
        columns.append(["", *map(" ".join, zip(*labels, strict=True))])
    for name in names:
        heading, style = _HEADINGS[name]
        values = table[name].tolist()
        columns.append([heading, *("-" if _is_nan(v) else f"{v:{style}}" for v in values)])
    return columns


def _aligned(table: Table) -> list[str]:
    columns = [
        [(str.rjust if place > 1 else str.ljust)(cell, max(map(len, cells))) for cell in cells]
        for place, cells in enumerate(_cells(table, [name for name in table if name in _HEADINGS]))
    ]
    return ["  ".join(["", *row]) for row in zip(*columns, strict=True)]


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)
