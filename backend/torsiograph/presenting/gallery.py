"""Draws a result's figures in one style, and writes them as PNG and SVG."""

import inspect
import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from torsiograph.errors import ArgumentError, InputError
from torsiograph.presenting import palette
from torsiograph.presenting.presentable import Presentable
from torsiograph.runtime import parallel, progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Format = Literal["png", "svg"]
# Every figure is made twice as fine as a screen, and an SVG file tells no date.
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"dpi": 200},
    "svg": {"dpi": 200, "metadata": {"Date": None}},
}
_NOTEBOOK_DPI = 110
_LARGEST_SIDE = 100


def draw(result: Presentable, name: str | None = None, data: Any = None) -> "Figure":
    """`data` is the result's `figure_data`, where several figures share it."""
    function = _named(result, name)[1]
    with style():
        return function(data or result.figure_data())


def plot(
    result: Presentable, name: str | None, select: Any, size: Any, ax: "Axes | None"
) -> "Figure":
    """A figure as a user wants it, which shows itself in a notebook."""
    from torsiograph.presenting.sheet import OnSheet, Sheet

    name, function = _named(result, name)
    _check_place(size, ax)
    with style():
        if isinstance(function, OnSheet):
            figure = function(result.figure_data(), Sheet(select, size, ax))
        elif ax is None and select is None:
            figure = function(result.figure_data())
            if size is not None:
                figure.set_size_inches(size)
        else:
            raise ArgumentError(f"The figure {name} takes only a size. Leave out select and ax.")
    return shown_in_notebooks(figure) if ax is None else figure


def shown_in_notebooks(figure: "Figure") -> "Figure":
    """Only pyplot teaches a notebook to show figures, and it would keep them all alive."""
    vars(figure)["_repr_png_"] = partial(saved, figure, "png", dpi=_NOTEBOOK_DPI)
    return figure


def caption(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").split())


def image(
    result: Presentable,
    name: str,
    format: Format,
    folder: Path | None,
    alone: Callable[[], AbstractContextManager] = nullcontext,
    data: Any = None,
) -> bytes:
    """A figure as it is stored in the result's `folder`, or else drawn now, `alone`."""
    stored = folder and folder / "figures" / f"{name}.{format}"
    if stored and name in result.figures() and stored.is_file():
        return stored.read_bytes()
    with alone():
        return saved(draw(result, name, data), format)


@contextmanager
def prepared(data: Any) -> Iterator[None]:
    """Drawing takes one core. `figure_data` that is slow to make may `prepare` on the others."""
    with parallel.meanwhile() as start:
        if hasattr(data, "prepare") and parallel.thread_count() > 1:
            start(data.prepare)
        yield


def write_figures(result: Presentable, folder: Path, data: Any = None) -> None:
    """Every figure in every format. `data` is the result's `figure_data`, if already made."""
    names, data = list(result.figures()), data or result.figure_data()
    with prepared(data):
        for name in progress.track(names, "Drawing figures", len(names)):
            figure = draw(result, name, data)
            (folder / "figures").mkdir(exist_ok=True)
            for format in _SAVING:
                (folder / "figures" / f"{name}.{format}").write_bytes(saved(figure, format))
                figure.set_layout_engine("none")  # the layout just made serves again


def style() -> AbstractContextManager[None]:
    from matplotlib import rc_context
    from matplotlib.rcsetup import cycler

    return rc_context(
        {
            "axes.prop_cycle": cycler(color=palette.CATEGORIES),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 10,
            "figure.constrained_layout.use": True,
            "font.size": 9,
            "legend.frameon": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "torsiograph",
            "text.parse_math": False,  # a $ in a user's name stays a $
        }
    )


def saved(figure: "Figure", format: str, **options: Any) -> bytes:
    with style(), io.BytesIO() as buffer:
        figure.savefig(buffer, format=format, **_SAVING.get(format, {}) | options)
        return buffer.getvalue()


def _named(result: Presentable, name: str | None) -> tuple[str, Callable[[Any], "Figure"]]:
    figures = result.figures()
    if not figures:
        raise InputError(f"This {result.kind} result has nothing to plot. Its findings say why.")
    name = name or next(iter(figures))
    if name not in figures:
        raise ArgumentError(
            f"This {result.kind} result has no figure {name!r}. It has: {', '.join(figures)}."
        )
    return name, figures[name]


def _check_place(size: Any, ax: Any) -> None:
    from matplotlib.axes import Axes

    if ax is not None and not isinstance(ax, Axes):
        raise ArgumentError(
            f"ax is of the type {type(ax).__name__}. Give one Matplotlib Axes; a figure of several "
            "panels shares out its place."
        )
    if size is None:
        return
    if ax is not None:
        raise ArgumentError("Give size or ax, not both: an ax has the size of its own figure.")
    sides = size if isinstance(size, tuple | list) else ()
    if len(sides) != 2 or not all(
        isinstance(x, Real) and 0 < float(x) <= _LARGEST_SIDE for x in sides
    ):
        raise ArgumentError(
            f"size is {size!r}. Give a width and a height in inches, up to {_LARGEST_SIDE}, such "
            "as (7, 3.5)."
        )
