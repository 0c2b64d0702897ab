"""Puts the report together."""

import base64
import inspect
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.io import atomic
from torsiograph.io.output_files import check_file, refuse_inputs
from torsiograph.model.tables import row_count, take_rows
from torsiograph.presenting.checks import Check
from torsiograph.presenting.gallery import image as figure_image
from torsiograph.presenting.methods.text import methods
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.report.view import view_data
from torsiograph.runtime import progress
from torsiograph.version import __version__

MOST_ROWS = 5000
_HEADLINES = {
    "enough": ("good", "The sampling supports these findings"),
    "partly": ("mixed", "The sampling supports these findings only in part"),
    "not enough": ("poor", "The sampling is not enough to support these findings"),
    "unknown": ("mixed", "The sampling has not been judged"),
}


def write_report(
    result: Presentable, file: Path, *, overwrite: bool, folder: Path | None = None
) -> None:
    """Figures that the result's `folder` holds already are not drawn again."""
    refuse_inputs(file, map(Path, result.meta.sources))
    check_file(file, overwrite)
    atomic.write_text(file, _html(result, folder))


def _html(result: Presentable, folder: Path | None) -> str:
    view = view_data(result)
    data = {"view": view, "tables": list(_tables(result))}
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_asset("page.html")).render(
        result=result,
        subject=result.title,
        name=result.subject,
        verdict=verdict(result),
        view=view,
        figures=list(_figures(result, folder)),
        settings=[*_flat(result.meta.inputs), *_flat(result.settings)],
        methods=methods(result),
        version=__version__,
        # With no "<" in it, no name can end the script element that holds the data.
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
        asset=_asset,
    )


def _asset(name: str, package: str = __name__.rpartition(".")[0]) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def _figures(result: Presentable, folder: Path | None) -> Iterator[dict[str, str]]:
    figures, data = result.figures(), result.figure_data()
    for name, function in progress.track(figures.items(), "Drawing figures", len(figures)):
        image = figure_image(result, name, "png", folder, data=data)
        caption = inspect.getdoc(function) or ""
        yield {"name": name, "caption": caption, "png": base64.b64encode(image).decode()}


def _tables(result: Presentable) -> Iterator[dict[str, Any]]:
    for name, table in result.tables.items():
        if name in result.schema and result.schema[name].repeats:
            continue
        shown = take_rows(table, slice(MOST_ROWS))
        yield {
            "name": name,
            "total": row_count(table),
            "columns": list(shown),
            "meanings": [str(result.column(name, column)) for column in shown],
            "values": [_values(column) for column in shown.values()],
        }


def _values(column: NDArray) -> list[Any]:
    if column.dtype.kind != "f":
        return column.tolist()
    rounded = np.array([f"{value:.4g}" for value in column.tolist()], float)
    return np.where(np.abs(column) < 1000, rounded, column.round()).tolist()


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Nested settings as rows of a name and a text."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name} {key}".strip())
    elif isinstance(value, list | tuple):
        for number, inner in enumerate(value, 1):
            yield from _flat(inner, f"{name} {number}")
    elif value is not None:
        yield name, str(value).lower() if isinstance(value, bool) else str(value)


def verdict(result: Presentable) -> dict[str, Any]:
    """The summary's own verdict, with the checks of this kind of result beneath it."""
    summary, checks = result.summary, list(result.checks())
    grade = summary.get("verdict", "unknown")
    if summary.get("effective_frames") is not None:
        checks.insert(0, Check(grade == "enough", summary["sampling"]))
    elif "verdict" in summary:
        untested = "An earlier release made this result. Compute it again to test it."
        checks.insert(0, Check(False, untested))
    if grade == "enough" and not all(check.passed for check in checks):
        grade = "partly"
    style, headline = _HEADLINES[grade]
    return {"grade": style, "headline": headline, "checks": checks}
