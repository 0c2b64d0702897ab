"""Puts the report together."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from torsiograph.io import atomic
from torsiograph.io.output_files import check_file, refuse_inputs
from torsiograph.messages import listed
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.summary import Origin, Summary
from torsiograph.presenting import gallery
from torsiograph.presenting.file_names import without_folders
from torsiograph.presenting.methods.text import methods
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.report.assets import filled
from torsiograph.presenting.report.sentences import in_pieces, verdict
from torsiograph.presenting.report.tables import residue_names, tables
from torsiograph.presenting.report.view import view_data
from torsiograph.runtime import progress

_MOST_LISTED = 30
# The methods have this one in full.
_TOO_LONG_TO_LIST = "simulation"


def write_report(
    result: Presentable, file: Path, *, overwrite: bool, folder: Path | None = None
) -> None:
    """Figures that the result's `folder` holds already are not drawn again."""
    refuse_inputs(file, map(Path, result.meta.sources))
    check_file(file, overwrite)
    data = result.figure_data()
    with gallery.prepared(None if folder and (folder / "figures").is_dir() else data):
        page = _html(result, folder, data)
    atomic.write_text(file, page)


def _html(result: Presentable, folder: Path | None, figure_data: Any) -> str:
    view, shorten = view_data(result, EdgeFilter()), without_folders(result.meta)
    data = {
        "residues": residue_names(result.protein.residues),
        "view": view,
        "tables": list(tables(result, shorten)),
    }
    sampling = getattr(result.meta, "sampling", None)
    return filled(
        "page.html",
        data,
        subject=result.heading,
        name=shorten(result.subject),
        answer=in_pieces(result, result.answer(), shorten),
        findings=in_pieces(result, (each for each in result.findings if each != sampling), shorten),
        notes=in_pieces(result, result.notes, shorten),
        verdict=verdict(result),
        view=view,
        figures=list(_figures(result, folder, figure_data)),
        settings=list(_settings(result.meta)),
        methods=methods(result),
        shorten=shorten,
    )


def _figures(result: Presentable, folder: Path | None, data: Any) -> Iterator[dict[str, str]]:
    figures = result.figures()
    for name, function in progress.track(figures.items(), "Drawing figures", len(figures)):
        svg = base64.b64encode(gallery.image(result, name, "svg", folder, data=data)).decode()
        yield {"name": name, "caption": gallery.caption(function), "svg": svg}


def _settings(meta: Summary) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Rows of a name and a text: of the result itself, and then under the name of each state."""
    own = Origin("", {} if meta.origins else meta.inputs, meta.settings, [], None)
    for origin in own, *meta.origins:
        yield origin.name, [*_flat(origin.inputs), *_flat(origin.settings)]


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name} {key}".strip())
    elif isinstance(value, list | tuple):
        rows = [row for inner in value for row in _flat(inner, name)]
        for key in dict.fromkeys(key for key, _ in rows):
            yield key, listed((text for each, text in rows if each == key), _MOST_LISTED)
    elif value is not None and name != _TOO_LONG_TO_LIST:
        yield name, str(value).lower() if isinstance(value, bool) else str(value)
