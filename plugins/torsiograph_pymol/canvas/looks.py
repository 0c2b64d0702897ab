"""What a picture borrows of the user's object: colours, labels and settings. All are given back."""

from __future__ import annotations

from typing import Any, Sequence

from pymol import cmd

from . import objects
from .drawing import MAY_BE_TRANSPARENT, rgb
from .stored import stored

_PREFIX = "tg_shade_"
# A thin cartoon that passes through the atoms on which edges end, and labels clear of the nodes.
_SETTINGS = {
    "cartoon_flat_sheets": 0, "cartoon_smooth_loops": 0, "cartoon_loop_radius": 0.15,
    "cartoon_oval_length": 0.55, "cartoon_oval_width": 0.14,
    "cartoon_rect_length": 0.55, "cartoon_rect_width": 0.14,
    "label_color": "front", "label_font_id": 7, "label_position": (1.9, 1.5, 12),
}  # fmt: skip
_PLAIN = {"cartoon_transparency": 0.45 * MAY_BE_TRANSPARENT}
# While one of these is set, its representation ignores the colours of atoms.
_COLORED = {f"{each}_color": "default" for each in ("cartoon", "ribbon", "surface", "stick")}


def dress(molecule: str, scene: dict[str, Any] | None) -> None:
    """Give the object the settings and labels of a scene, or with None its own."""
    look = stored("looks").setdefault(molecule, {"settings": {}, "labels": []})
    wanted = {**_SETTINGS, **(_COLORED if scene["colors"] else _PLAIN)} if scene else {}
    _set(molecule, look["settings"], wanted)
    look["labels"] = _label(molecule, look["labels"], scene["labels"] if scene else ())
    if not scene:
        del stored("looks")[molecule]


def paint(molecule: str, colors: Sequence[Sequence[Any]]) -> None:
    """`colors` pair each `#rrggbb` with the indices of its atoms. Others get their own back."""
    wanted: dict[int, int] = {}
    for color, indices in colors:
        wanted.update(dict.fromkeys(indices, _define(color)))
    ours = {index for name, index in cmd.get_color_indices(all=1) if name.startswith(_PREFIX)}
    if not ours:
        return
    # These are kept for good, as a stored scene can bring our shades back. A copy has its source's.
    records = stored("own colors")
    before: dict[Any, Any] = records.get(molecule) or next(reversed(records.values()), {})
    earlier = {atom: iter(colors) for atom, colors in before.items()}
    grey = cmd.get_color_index("gray70")  # for atoms that were added since
    # Rank and name outlast renumbering and the removal of other atoms. In a merged object
    # they can repeat, hence the lists.
    own: dict[tuple[int, str], list[int]] = {}

    def swap(index: int, atom: tuple[int, str], color: int) -> int:
        original = next(earlier[atom], grey) if atom in earlier else grey
        own.setdefault(atom, []).append(original if color in ours else color)
        return wanted.get(index, own[atom][-1])

    expression = "color = swap(index, (rank, name), color)"
    cmd.alter(objects.solute(molecule), expression, space={"swap": swap})
    cmd.recolor(objects.whole(molecule))
    if wanted:
        records[molecule] = own


def labelled(molecule: str) -> list[int]:
    """The atoms that show a label of ours."""
    ours = stored("looks").get(molecule, {}).get("labels", ())
    found: dict[int, str] = {}
    shown = f"{objects.solute(molecule)} and rep labels"
    cmd.iterate(shown, "found[index] = label", space={"found": found})
    return [index for index, label in found.items() if label in ours]


def _set(molecule: str, borrowed: dict[str, Any], wanted: dict[str, Any]) -> None:
    """`borrowed` has each setting's earlier value, or None, and ours. A later change is kept."""
    own = {entry[0] for entry in cmd.get_object_settings(molecule) or ()}

    def value(name: str) -> str | None:
        return cmd.get(name, molecule) if cmd.setting._get_index(name) in own else None

    for name in borrowed.keys() - wanted.keys():
        earlier, ours = borrowed.pop(name)
        if value(name) == ours and earlier is None:
            cmd.unset(name, molecule)
        elif value(name) == ours:
            cmd.set(name, earlier, molecule)
    for name in wanted:
        if (earlier := value(name)) is None or name not in borrowed:
            cmd.set(name, wanted[name], molecule)
            borrowed[name] = earlier, cmd.get(name, molecule)


def _label(molecule: str, earlier: list[str], labels: Sequence[tuple[int, str]]) -> list[str]:
    """An atom that has a label of the user's keeps it. Returns the texts that are now ours."""
    wanted = dict(labels)
    shown: list[int] = []
    hidden: list[int] = []

    def swap(index: int, label: str) -> str:
        if label and label not in earlier:
            return label
        if index in wanted or label:
            (shown if index in wanted else hidden).append(index)
        return wanted.get(index, "")

    if wanted or earlier:
        cmd.alter(objects.solute(molecule), "label = swap(index, label)", space={"swap": swap})
    for indices, change in (hidden + shown, cmd.hide), (shown, cmd.show):
        if indices:
            change("labels", objects.by_index(molecule, indices))
    return [wanted[index] for index in shown]


def _define(color: str) -> int:
    name = _PREFIX + color[1:].lower()
    cmd.set_color(name, list(rgb(color)))
    return cmd.get_color_index(name)
