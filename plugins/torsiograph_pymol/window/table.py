"""A table of edges or residues. It makes a cell only when that is seen, so length costs nothing."""

from __future__ import annotations

import re
from typing import Any

from pymol.Qt import QtCore, QtWidgets

Qt = QtCore.Qt


class _Edges(QtCore.QAbstractTableModel):
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.columns: list[str] = []
        self.rows: list[list[Any]] = []
        self.order: list[int] = []

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.columns)

    def headerData(
        self, place: int, orientation: Any, role: Any = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.columns[place].replace("_", " ")
        return None

    def data(self, index: Any, role: Any = Qt.ItemDataRole.DisplayRole) -> Any:
        value = self.rows[self.order[index.row()]][index.column()]
        if role != Qt.ItemDataRole.DisplayRole or value is None:
            return None
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    def sort(self, column: int, order: Any = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.order = list(range(len(self.rows)))
        if 0 <= column < len(self.columns):
            self.order.sort(
                key=lambda row: _natural(self.rows[row][column]),
                reverse=order != Qt.SortOrder.AscendingOrder,
            )
        self.endResetModel()


class EdgeTable(QtWidgets.QTableView):
    """`chosen` carries the edge's place in the scene, however the table is sorted."""

    chosen = QtCore.Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._edges = _Edges(self)
        self.setModel(self._edges)
        self.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.setSelectionMode(QtWidgets.QAbstractItemView.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._announce)

    def show_edges(self, edges: dict[str, Any]) -> None:
        if edges["rows"] is self._edges.rows:
            return
        header = self.horizontalHeader()
        same = edges["columns"] == self._edges.columns
        self._edges.columns, self._edges.rows = edges["columns"], edges["rows"]
        self._edges.sort(header.sortIndicatorSection() if same else -1, header.sortIndicatorOrder())
        if not same:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.resizeColumnsToContents()

    def _announce(self, *_: object) -> None:
        for index in self.selectionModel().selectedRows():
            self.chosen.emit(self._edges.order[index.row()])


def _natural(value: Any) -> tuple[str, float, str]:
    """Pro9 comes before Ala10, and a missing number before all."""
    if not isinstance(value, str):
        return "", float("-inf") if value is None else value, ""
    match = re.fullmatch(r"(\S*:)?[A-Za-z]*(-?\d+)(.*)", value)
    return (match[1] or "", int(match[2]), match[3]) if match else (value, 0, "")
