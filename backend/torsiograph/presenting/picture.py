"""A picture: the scenes of edges and of colours as one, with nodes, side chains and names."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.messages import option
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import column_in_words, with_limit
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.scene import (
    MOST_NAMES,
    Cylinders,
    Legend,
    Scene,
    named,
    radii_for,
    span_of,
)
from torsiograph.presenting.sticks import Sticks

_MOST_SIDE_CHAINS = 150
_LEAST_NODE, _NAMED_NODE, _NODE_MARGIN = 0.45, 0.85, 0.2
_NUMBER = r"(\d+\.?\d*|\.\d+)"


@dataclass(frozen=True, eq=False)
class Spheres:
    """For each: its residue's index, its atom's name or none, its radius in Å and its colour."""

    residues: Indices
    atoms: NDArray[np.str_]
    radii: NDArray[np.float64]
    colors: NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Picture:
    """`span` holds the sizes that the thinnest and the thickest cylinder stand for."""

    protein: Protein
    name: str
    legends: tuple[Legend, ...]
    cylinders: Cylinders
    span: tuple[float, float]
    spheres: Spheres
    bonds: Cylinders = field(default_factory=Cylinders)
    sticks: Sticks = field(default_factory=Sticks)
    residue_colors: Mapping[int, str] = field(default_factory=dict)
    side_chains: Mapping[int, str] = field(default_factory=dict)
    names: Mapping[int, str] = field(default_factory=dict)


def picture_of(
    result: Presentable,
    name: str,
    edges: Scene | None,
    column: str | None = None,
    width_range: str | None = None,
    color_limit: float | None = None,
) -> Picture:
    """`edges` is the result's scene for some `EdgeFilter`. A `column` colours the residues anew."""
    if color_limit is not None and not 0 < color_limit < math.inf:
        raise ArgumentError(option("color_limit"), f" is {color_limit}. Give a number above 0.")
    scenes = [edges] if edges else []
    if column:
        colors = result.coloring(column)
        title = column_in_words(result, column)
        titled = replace(colors.legend, title=title[:1].upper() + title[1:])
        scenes = [*map(without_colors, scenes), replace(colors, legend=titled)]
        if edges and edges.legend.title in result.tables["residues"]:  # it was only a colouring
            del scenes[0]
    if color_limit is not None:
        scenes = [with_limit(scene, color_limit) for scene in scenes]
    span = _span(width_range) if width_range else None
    return composed(result.protein, name, *scenes, span=span)


def composed(
    protein: Protein, name: str, *scenes: Scene, span: tuple[float, float] | None = None
) -> Picture:
    """The cylinders are those of the first scene, and the residues' colours those of the last."""
    first, last = scenes[0], scenes[-1]
    cylinders = first.cylinders
    if span and len(cylinders.sizes):
        cylinders = replace(cylinders, radii=radii_for(cylinders.sizes, span))
    names = {**first.names, **last.names, **first.names}
    stand_out = (cylinders.sizes == cylinders.sizes.max(initial=0)).sum() <= MOST_NAMES
    if stand_out and (not last.residue_colors or (first is not last and not last.names)):
        sure = cylinders.residues[cylinders.colors != palette.NEUTRAL][:MOST_NAMES]
        names = {**names, **named(protein, sure.flat), **names}
    names = dict(islice(names.items(), MOST_NAMES))
    return Picture(
        protein,
        name,
        tuple(scene.legend for scene in scenes),
        cylinders,
        span or span_of(cylinders.sizes),
        _spheres(protein, cylinders, last.residue_colors, list(names)),
        first.bonds,
        last.sticks,
        last.residue_colors,
        {**_side_chains(protein, cylinders, last), **first.side_chains},
        names,
    )


def without_colors(scene: Scene) -> Scene:
    legend = scene.legend
    entries = legend.entries[len(legend.bar.entries) if legend.bar else 0 :]
    entries = tuple(entry for entry in entries if entry not in legend.of_residues)
    return replace(
        scene,
        legend=replace(legend, entries=entries, caption="", bar=None),
        names={} if legend.bar else scene.names,
    )


def _span(text: str) -> tuple[float, float]:
    match = re.fullmatch(rf"\s*{_NUMBER}\s*[-:]\s*{_NUMBER}\s*", text)
    if not match or not float(match[1]) < float(match[2]):
        raise ArgumentError(
            option("width_range"), f" is {text}. Give a low and a higher value, such as 10-30."
        )
    return float(match[1]), float(match[2])


def _spheres(
    protein: Protein, cylinders: Cylinders, colors: Mapping[int, str], labelled: list[int]
) -> Spheres:
    """On each atom where cylinders end, wider than they are; and on the residues with names."""
    anchors, owners = protein.residues.anchors, cylinders.residues.ravel()
    atoms = np.where(cylinders.atoms.ravel() == "", anchors[owners], cylinders.atoms.ravel())
    widths = np.repeat(np.maximum(_LEAST_NODE, cylinders.radii + _NODE_MARGIN), 2)
    order = np.argsort(widths, kind="stable")  # so that each node keeps its widest
    nodes = zip(owners[order].tolist(), atoms[order].tolist(), strict=True)
    radii = dict(zip(nodes, widths[order].tolist(), strict=True))
    radii |= {(residue, str(anchors[residue])): _NAMED_NODE for residue in labelled}
    residues = [residue for residue, _ in radii]
    return Spheres(
        np.array(residues, np.intp),
        np.array([atom for _, atom in radii], str),
        np.array(list(radii.values())),
        np.array([colors.get(residue, palette.NODE) for residue in residues], str),
    )


def _side_chains(protein: Protein, cylinders: Cylinders, colored: Scene) -> dict[int, str]:
    """Where edges end off the backbone, unless the scene has those side chains as sticks."""
    residues = protein.residues
    owners, atoms = cylinders.residues.ravel(), cylinders.atoms.ravel()
    is_amino_acid = np.array([residue.is_amino_acid for residue in residues])
    off_backbone = (atoms != "") & (atoms != residues.anchors[owners]) | ~is_amino_acid[owners]
    wanted = owners[off_backbone & ~np.isin(owners, colored.sticks.residues)]
    return {
        residue: colored.residue_colors.get(residue, palette.NEUTRAL)
        for residue in islice(dict.fromkeys(wanted.tolist()), _MOST_SIDE_CHAINS)
    }
