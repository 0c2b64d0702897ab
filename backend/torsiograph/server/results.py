"""What a viewer shows of a result besides its scene."""

import io
from typing import Annotated, Literal

from msgspec import Meta

from torsiograph.catalogue import catalogue
from torsiograph.io.pdb_text import pdb_text
from torsiograph.presenting.coloring import columns_of
from torsiograph.presenting.gallery import caption, image
from torsiograph.presenting.listings import offered_tables
from torsiograph.server.requests import Answer, Request
from torsiograph.server.workspace import locate

_VERDICTS = {
    "enough": "enough",
    "partly": "partly enough",
    "not enough": "not enough",
    "unknown": "not judged",
}


def open_(request: Request, result: str, directory: str | None = None) -> Answer:
    folder = locate(result, directory)
    opened = request.workspace.result(folder)
    asked = catalogue(opened.kind).get(opened.kind)
    grade = getattr(opened.meta, "verdict", None)
    return {
        "result": str(folder.resolve()),
        "name": folder.resolve().name,
        "kind": opened.kind,
        "is_answer": asked is not None and asked.takes == "result",
        "is_state": asked is not None and asked.takes == "frames",
        "findings": opened.findings,
        "notes": opened.notes,
        "summary": opened.summary,
        "residues": opened.protein.residues.ids,
        "columns": columns_of(opened),
        "opening_column": opened.opening_column,
        "main_column": opened.main_column,
        "tables": offered_tables(opened),
        "verdict": f"{folder.resolve().name}: the sampling is {_VERDICTS[grade]}." if grade else "",
        "sampling": getattr(opened.meta, "sampling", None),
        "drawable": opened.drawable,
        "has_structure": opened.protein.structure is not None,
        "figures": [
            {"name": name, "caption": caption(function)}
            for name, function in opened.figures().items()
        ],
    }


def structure(request: Request, result: str) -> Answer:
    folder = locate(result)
    kept = request.workspace.result(folder).protein.require_structure()
    request.attach(pdb_text(kept).encode("ascii", "replace"))
    return {"name": folder.resolve().name}


def figure(
    request: Request,
    result: str,
    name: str,
    width: Annotated[int, Meta(ge=16)] | None = None,
    format: Literal["png", "gif"] | None = None,
) -> Answer:
    """Tk 8.5 reads GIF but not PNG."""
    from PIL import Image

    folder = locate(result)
    content = io.BytesIO(
        image(request.workspace.result(folder), name, "png", folder, request.alone)
    )
    if width or format == "gif":
        picture, content = Image.open(content).convert("RGB"), io.BytesIO()
        picture.thumbnail((width or picture.width, picture.height), Image.Resampling.LANCZOS)
        picture.save(content, format or "png")
    request.attach(content.getvalue())
    return {"format": format or "png"}
