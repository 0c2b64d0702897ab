"""The Edges tab: filters that redraw as they change, colours, and tables to click on."""

from __future__ import annotations

import math
from operator import is_
from typing import Any

from pymol.Qt import QtCore, QtWidgets

from .. import molecules, session
from ..canvas import pictures
from ..features.viewing import KINDS, edges_from_picked, open_result, tg_load
from .fields import fill, known_results
from .table import EdgeTable

Qt = QtCore.Qt
# The slider counts edges on a logarithmic scale, from 1 to 10,000.
_STEPS_PER_DECADE, _DECADES = 100, 4
_NO_TABLE: dict[str, Any] = {"columns": [], "rows": [], "ends": []}


class EdgesTab(QtWidgets.QWidget):
    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel = panel
        self._shown: Any = None
        self._ends: list[list[int]] = []
        self._changes: dict[str, Any] = {}
        self._drawing = False

        self.result, self.molecule = QtWidgets.QComboBox(), QtWidgets.QComboBox()
        self.result.setMinimumWidth(1)
        self.slider = QtWidgets.QSlider(Qt.Horizontal, maximum=_STEPS_PER_DECADE * _DECADES)
        self.count = QtWidgets.QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.kinds = QtWidgets.QComboBox()
        self.source = QtWidgets.QLineEdit(placeholderText="anywhere; or A:14, or a selection")
        self.separation = QtWidgets.QSpinBox(specialValueText="default", maximum=9999)
        self.column = QtWidgets.QComboBox()
        self.listing = QtWidgets.QComboBox()
        self.table = EdgeTable()
        self.picked, browse = QtWidgets.QPushButton("Picked"), QtWidgets.QPushButton("Open…")

        form = QtWidgets.QFormLayout()
        form.addRow("Result", _side_by_side(self.result, browse))
        form.addRow("On", self.molecule)
        form.addRow("Edges", self.slider)
        form.addRow("", self.count)
        form.addRow("Kinds", self.kinds)
        form.addRow("From", _side_by_side(self.source, self.picked))
        form.addRow("Separation", self.separation)
        form.addRow("Colour by", self.column)
        form.addRow("Table", self.listing)
        layout = QtWidgets.QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.table, 1)

        browse.clicked.connect(lambda *_: open_result(panel))
        self.picked.clicked.connect(lambda *_: edges_from_picked(panel))
        self.result.activated.connect(lambda *_: self._reopen())
        self.molecule.activated.connect(lambda *_: self._move(self.molecule.currentData()))
        self.slider.valueChanged.connect(
            lambda step: self._change(top=round(10 ** (step / _STEPS_PER_DECADE)), percentile=None)
        )
        self.kinds.activated.connect(lambda *_: self._change(kinds=self.kinds.currentData()))
        self.source.returnPressed.connect(lambda: self._change(source=self.source.text().strip()))
        self.separation.valueChanged.connect(lambda least: self._change(separation=least or None))
        self.column.activated.connect(lambda *_: self._color(self.column.currentData()))
        self.listing.activated.connect(lambda *_: self._list())
        self.table.chosen.connect(self._highlight)

    def refresh(self) -> None:
        view = session.view
        state = view.result, view.picture, session.shown_on(), molecules.names()
        if self._shown and state[2:] == self._shown[2:] and all(map(is_, state[:2], self._shown)):
            return
        self._shown = state
        self._show_result(view.result)
        self.count.setText(view.scene["legend"]["title"] if view.edges["columns"] else "no edges")
        self._list()
        if not self._drawing and not self.slider.isSliderDown():
            self._show_filters(view.filters, len(view.edges["rows"]))

    def _show_result(self, result: dict[str, Any]) -> None:
        kinds = [it for it in KINDS if it != "triples" or result.get("kind") == "information"]
        fill(self.result, known_results())
        fill(self.molecule, {name: name for name in molecules.names()})
        fill(self.kinds, {"all": "", **{kind: kind for kind in kinds}})
        fill(self.column, {"nothing": "", **{name: name for name in result.get("columns", ())}})
        tables = {each["title"]: each["name"] for each in result.get("tables", ())}
        fill(self.listing, {"Edges that are drawn": "", **tables})
        _select(self.result, result.get("result", ""))
        _select(self.molecule, session.shown_on())
        _select(self.column, session.view.column)

    def _list(self) -> None:
        name, state, scene = self.listing.currentData(), self._shown, session.view.scene

        def show(table: dict[str, Any]) -> None:
            if state is self._shown and name == self.listing.currentData():
                self._ends = table["ends"]
                self.table.show_edges(table)

        ends = [cylinder[:2] for cylinder in scene.get("cylinders", ())]
        show({**scene["table"], "ends": ends} if scene and not name else _NO_TABLE)
        if name and session.shown_on() in molecules.names():
            self._panel.run("", lambda: session.table(name), then=show)

    def _show_filters(self, filters: dict[str, Any], drawn: int) -> None:
        top = int(filters.get("top", drawn)) or 1
        for control, value in (
            (self.slider, round(_STEPS_PER_DECADE * math.log10(top))),
            (self.separation, int(filters.get("separation", 0))),
        ):
            control.blockSignals(True)
            control.setValue(value)
            control.blockSignals(False)
        if self.kinds.findData(kinds := filters.get("kinds", "")) < 0:
            self.kinds.addItem(kinds, kinds)
        _select(self.kinds, kinds)
        self.source.setText(str(filters.get("source", "")))

    def _change(self, **filters: Any) -> None:
        """While one drawing is under way changes pile up, and only the latest is drawn next."""
        self._changes.update(filters)
        if self._drawing or not self._changes:
            return
        wanted, self._changes, self._drawing = {**session.view.filters, **self._changes}, {}, True
        self._panel.run("Drawing", lambda: session.draw(**wanted), always=self._drawn)

    def _drawn(self) -> None:
        self._drawing = False
        self._change()

    def _reopen(self) -> None:
        folder = self.result.currentData()
        shown = (
            on for on, it in pictures.own().items() if it.get("open", {}).get("result") == folder
        )
        if on := next(shown, ""):
            session.turn_to(on)
        elif folder:
            self._panel.run("Opening", lambda: tg_load(folder), always=self._forget)

    def _move(self, on: str) -> None:
        self._panel.run(
            "Moving", lambda: session.open_result(session.result(), on), always=self._forget
        )

    def _color(self, column: str) -> None:
        work = (lambda: session.color(column)) if column else session.uncolor
        self._panel.run("Colouring", work, always=self._forget)

    def _forget(self) -> None:
        """After a refusal the controls must go back to what is really shown."""
        self._shown = None

    def _highlight(self, row: int) -> None:
        atoms = self._ends[row]
        self._panel.run("", lambda: session.highlight(session.molecule(), atoms))


def _select(box: Any, value: str) -> None:
    box.setCurrentIndex(box.findData(value))


def _side_by_side(wide: Any, narrow: Any) -> Any:
    row = QtWidgets.QHBoxLayout()
    row.addWidget(wide, 1)
    row.addWidget(narrow)
    return row
