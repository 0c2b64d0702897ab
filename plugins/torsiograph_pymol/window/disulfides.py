"""The tab that lists an object's disulfides or candidates, and edits the chosen or picked pair."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

from .. import catalogue, molecules, operations, session, structures
from ..link.connection import Answer
from ..structures import edits
from .table import EdgeTable

_LIST = "disulfide list"


class DisulfidesTab(QtWidgets.QWidget):
    """Choosing a row selects its residues, so that an edit always takes the pick or selection."""

    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel, self._molecule = panel, ""
        self._edits, self._atom_count = edits[:], 0
        self._ends: list[list[int]] = []
        self.table = EdgeTable()
        self.table.setSortingEnabled(False)
        self.table.chosen.connect(self._select)
        self.caption = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.TextFormat.PlainText)
        self.buttons: dict[str, Any] = {}
        self._formats: list[list[str]] = []
        finding, editing = QtWidgets.QHBoxLayout(), QtWidgets.QHBoxLayout()

        def add(row: Any, label: str, clicked: Callable[[], None]) -> None:
            self.buttons[label] = button = QtWidgets.QPushButton(label)
            button.clicked.connect(lambda *_: clicked())
            row.addWidget(button)

        for name, operation in catalogue.operations.items():
            head, _, word = name.partition(" ")
            if head == "disulfide" and operation.gives == "structure":
                add(editing, word.title(), partial(self.run, operation))
                self._formats = operation.formats
            elif head == "disulfide":
                add(finding, operation.title, partial(self.run, operation))
        add(editing, "Simulate…", panel.show_simulation)
        add(editing, "Undo", self.undo)
        add(editing, "Save…", self.save)
        layout = QtWidgets.QVBoxLayout(self)
        layout.addLayout(finding)
        layout.addWidget(self.caption)
        layout.addWidget(self.table)
        layout.addLayout(editing)
        layout.addWidget(QtWidgets.QLabel("Choose a row, or click on two residues in the protein."))

    def refresh(self) -> None:
        """The rows know atoms by numbers, which a typed edit changes."""
        if self._edits != edits:
            self._edits, self._molecule = edits[:], ""
            self.table.show_edges({"columns": [], "rows": []})
            self.caption.clear()

    def run(self, operation: catalogue.Operation) -> None:
        if operation.gives == "structure":
            self._run("Editing", lambda: operations.perform(operation.name))
        else:
            self._run(operation.title, structures.chosen_object, operation.name)

    def undo(self) -> None:
        self._run("Undoing", structures.undo)

    def save(self) -> None:
        file, is_confirmed = self._panel.name_new_file("Save the structure", self._formats)
        if file:
            self._panel.run("Saving", lambda: structures.save(file=file, overwrite=is_confirmed))

    def _run(self, title: str, first: Callable[[], str], listing: str = _LIST) -> None:
        """`first` returns the object, whose `listing` then fills the table."""
        if not self.isEnabled():  # the second half of a double click
            return
        self.setEnabled(False)
        self._panel.run(
            title,
            lambda: operations.ask(listing, first()),
            then=self._fill,
            always=lambda: self.setEnabled(True),
        )

    def _fill(self, found: tuple[str, Answer]) -> None:
        self._molecule, answer = found
        self._edits, self._atom_count = edits[:], cmd.count_atoms(molecules.whole(self._molecule))
        self._ends, lines = answer["ends"], answer["lines"]
        self.table.show_edges(answer["table"])
        self.caption.setText(" ".join(line for line in lines if not line.startswith(" ")))

    def _select(self, row: int) -> None:
        cmd.unpick()
        cmd.delete("sele")
        whole = molecules.whole(self._molecule)
        if self._molecule in molecules.names() and cmd.count_atoms(whole) == self._atom_count:
            ends = molecules.by_index(self._molecule, self._ends[row])
            cmd.select("sele", f"byres {ends}", 1)
            self._panel.run("", partial(session.highlight, self._molecule, self._ends[row]))
