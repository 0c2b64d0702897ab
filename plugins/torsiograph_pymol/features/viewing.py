"""Commands that open, draw and colour a result."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from .. import catalogue, molecules, plates, session
from ..canvas import following, legend
from ..registry import action, command, is_set

KINDS = (
    "backbone",
    "sidechain",
    "backbone-sidechain",
    "phi-phi",
    "psi-psi",
    "chi1-chi1",
    "triples",
)


@command(None, molecules.names)
def tg_load(folder: str = "", object: str = "", chain: str = "") -> dict[str, Any]:
    """
    DESCRIPTION

        Open a result on a structure, and draw its strongest edges.

    USAGE

        tg_load folder [, object [, chain]]

        The object may be moved, renumbered, or a crystal structure of the same protein.
        In an oligomer, chain says which copy to draw on.
        Without one, a visible object that matches is used, or else the result's own structure
        is loaded. A result on another object stays beside this one.
        Without a folder, go back from paths, communities or hubs to their network.
    """
    opened = session.open_result(folder or session.subject(), object, chain)
    session.say(opened["findings"])
    return opened["summary"]


def tg_draw(*values: Any, **named: Any) -> list[dict[str, Any]]:
    quiet = int(named.pop("quiet", 1))
    if on := named.pop("object", ""):
        session.turn_to(on)
    edges = session.draw(**catalogue.bind("tg_draw", catalogue.filters, values, named))
    if not quiet:
        print(f" torsiograph: Drew {len(edges):,} cylinders.")
    return edges


tg_draw.__doc__ = f"""
DESCRIPTION

    Draw the open result as the cylinders of tg_edges, one for each pair of residues.
    In Python, returns the edge that each stands for.

USAGE

    tg_draw [{", ".join(each["name"] for each in catalogue.filters)}]

ARGUMENTS

{catalogue.explained(catalogue.filters)}
    object: of results that stand side by side, turn to the one on this object

EXAMPLES

    tg_draw top=20
    tg_draw percentile=97, kinds=psi-psi+phi-phi
    tg_draw source=sele
    tg_draw kinds=triples, separation=1
"""
_FILTERS = [f"{each['name']}=" for each in catalogue.filters] + [f"kinds={it}" for it in KINDS]
command(*[_FILTERS.copy] * len(catalogue.filters))(tg_draw)


@command(lambda: session.view.result.get("columns", ()))
def tg_color(column: str = "", color_limit: Any = None, object: str = "") -> None:
    """
    DESCRIPTION

        Colour residues by a column of the open result, with a legend. Tab lists the columns.
        B-factors stay as they are, and tg_clear gives your colours back.

    USAGE

        tg_color [column [, color_limit [, object]]]

        The default is the main one, such as stabilization for a comparison.
        color_limit fixes the end of the colour bar. Of results that stand side by side,
        object turns to the one on that object.
    """
    if object:
        session.turn_to(object)
    session.color(column, color_limit)


@command()
def tg_figure(
    file: str,
    width: Any = None,
    height: Any = None,
    dpi: Any = None,
    background: str = "white",
    overwrite: Any = 0,
) -> str:
    """
    DESCRIPTION

        Write the view as a ray-traced figure, with its legend and names typeset.

    USAGE

        tg_figure file [, width [, height [, dpi [, background]]]] [, overwrite=1]

        The file is a .png, .pdf, .svg or .tif. Sizes are in pixels: 2100 by 1400 at 300 dpi.
    """
    sizes = {"width": width or None, "height": height or None, "dpi": dpi or None}
    return plates.write(file, sizes, background, is_set(overwrite))


@command()
def tg_legend() -> None:
    """
    DESCRIPTION

        Show the legend again after it was disabled.
    """
    following.follow()
    cmd.enable(legend.NAME)


@command()
def tg_clear() -> None:
    """
    DESCRIPTION

        Remove torsiograph's drawings, and give objects their earlier look back.
        The result stays open.
    """
    session.clear_drawings()


@action("Open a result…", "open")
def open_result(panel: Any) -> None:
    if folder := panel.choose_folder("Open a result folder"):
        panel.run("Opening", lambda: tg_load(folder))


@action("Edges from the picked residue", "explore")
def edges_from_picked(panel: Any) -> None:
    panel.run(
        "Drawing", lambda: session.draw(**{**session.view.filters, "source": session.picked()})
    )


action("Draw the strongest edges", "explore")(lambda panel: panel.run("Drawing", tg_draw))
action("Colour by stabilization", "explore")(
    lambda panel: panel.run("Colouring", lambda: tg_color("stabilization"))
)


@action("Save the view as a figure…", "share")
def save_figure(panel: Any) -> None:
    file, is_confirmed = panel.name_new_file("Save the view as a figure", plates.FORMATS)
    if file:
        panel.run("Ray tracing", lambda: tg_figure(file, overwrite=is_confirmed))


action("Figures", "share")(lambda panel: panel.show_figures())
action("Clear drawings", "plugin")(lambda panel: panel.run("Clearing", tg_clear))
