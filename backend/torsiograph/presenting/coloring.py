"""Residues coloured by any column of a result's `residues` table."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.model.record import Record
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Mask
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.presenting import palette
from torsiograph.presenting.round_numbers import rounded_up
from torsiograph.presenting.scene import MOST_NAMES, ColorBar, Entries, Legend, Scene, named

# Few enough for the colour table of any viewer; odd, so that zero has a shade of its own.
SHADES = 21
_LONGEST_CAPTION = 60
_MOST_ENTRIES = 16


def columns_of(result: Record) -> list[str]:
    """The columns that residues can be coloured by."""
    table = result.tables.get("residues", {})
    return [
        name
        for name, column in table.items()
        if column.dtype.kind in "fiub" and not name.endswith("_q")
    ]


def residue_values(result: Record, column: str) -> NDArray[np.float64]:
    """The column in the order of the protein's residues, with NaN where it has no value.

    A change that fails its test counts as none.
    """
    if column not in (available := columns_of(result)):
        offer = f"Choose from {', '.join(available)}." if available else "It has none."
        hint = " Stabilization comes from compare." if column == "stabilization" else ""
        raise ArgumentError(
            f"This {result.kind} result has no residue column {column}. {offer}{hint}"
        )
    table, residues = result.tables["residues"], result.protein.residues
    values = np.full(len(residues), np.nan)
    values[residues.indices(table["residue"])] = np.where(_fails(table, column), 0, table[column])
    return values


def color_by(result: Record, column: str, zero_fails: bool = False) -> Scene:
    """Signed values get a diverging scale, centred on zero. What is missing or fails is grey.

    `zero_fails` is for a column that already has zero wherever its test failed.
    """
    values, meaning = residue_values(result, column), result.column("residues", column)
    caption = with_state_names(result, str(meaning))
    # A long definition is for the manual. Its unit must stay.
    caption = caption if len(caption) <= _LONGEST_CAPTION else meaning.unit and f"in {meaning.unit}"
    legend = Legend(column, caption=caption)
    grey = [] if np.isfinite(values).all() else ["no value"]
    table, known = result.tables["residues"], np.isfinite(values)
    if meaning.categorical:
        colors = np.full(len(values), palette.NEUTRAL)
        colors[known], entries = _categories(values[known])
        entries += tuple((words, palette.NEUTRAL) for words in grey)
        return Scene(
            replace(legend, entries=entries), residue_colors=dict(enumerate(colors.tolist()))
        )
    signed = meaning.ends or column.endswith("_change") or (values < 0).any()
    if (fails := table[column] == 0 if zero_fails else _fails(table, column)).any():
        values[result.protein.residues.indices(table["residue"][fails])] = np.nan
        grey.insert(0, "not significant" if np.isfinite(values).any() else "no significant change")
    legend = replace(legend, entries=((" or ".join(grey), palette.NEUTRAL),) if grey else ())
    sizes = np.nan_to_num(np.abs(values))
    if np.isnan(values).all():
        return Scene(legend, residue_colors=dict.fromkeys(range(len(values)), palette.NEUTRAL))
    high = rounded_up(sizes.max() or 1.0)
    shades = _shades(palette.DIVERGING if signed else palette.ON_PROTEIN)
    leading = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    if (sizes == sizes.max()).sum() > MOST_NAMES:  # then no few stand out
        leading = leading[:0]
    return _with_bar(
        Scene(legend, names=named(result.protein, leading)),
        ColorBar(-high if signed else 0.0, high, shades, values, meaning.ends),
    )


def with_limit(scene: Scene, limit: float) -> Scene:
    """The same colouring on a scale that ends at `limit`."""
    if (bar := scene.legend.bar) is None:
        return scene
    return _with_bar(scene, replace(bar, low=-limit if bar.low else 0.0, high=limit))


def column_in_words(result: Record, column: str) -> str:
    """Such as ``strength in reduced``, for `strength_b`."""
    base, _, state = column.rpartition("_")
    words = f"{base} in state {state}" if state in ("a", "b") else column
    return with_state_names(result, words.replace("_", " "))


def with_state_names(result: Record, text: str) -> str:
    names = dict(zip("ab", getattr(result.meta, "states", ()), strict=False))
    if len(names) < 2:
        return text
    pattern = r"\bstate [ab]\b|\bb(?= − a\b)|(?<=b − )a\b"
    return re.sub(pattern, lambda match: names[match[0][-1]], text)


def _with_bar(scene: Scene, bar: ColorBar) -> Scene:
    legend = scene.legend
    others = legend.entries[len(legend.bar.entries) if legend.bar else 0 :]
    legend = replace(legend, entries=(*bar.entries, *others), bar=bar)
    return replace(scene, legend=legend, residue_colors=bar.colors())


def _categories(values: NDArray) -> tuple[NDArray[np.str_], Entries]:
    labels, ranks = np.unique(values, return_inverse=True)
    words = [f"{label:g}" for label in labels]
    colors = list(map(palette.category, range(len(labels))))
    if len(words) > _MOST_ENTRIES:
        words[_MOST_ENTRIES - 1 :] = [f"{words[_MOST_ENTRIES - 1]} to {words[-1]}: other shades"]
    return np.take(colors, ranks), tuple(zip(words, colors, strict=False))


def _fails(table: Table, column: str) -> Mask:
    return (table.get(f"{column}_q", 0) > FALSE_DISCOVERY_RATE) & np.isfinite(table[column])


def _shades(anchors: tuple[str, ...]) -> tuple[str, ...]:
    places = np.linspace(0, len(anchors) - 1, SHADES)
    channels = np.array([palette.rgb(anchor) for anchor in anchors]).T * 255
    mixed = np.rint([np.interp(places, range(len(anchors)), channel) for channel in channels])
    return tuple(f"#{bytes(color).hex()}" for color in mixed.T.astype(np.uint8).tolist())
