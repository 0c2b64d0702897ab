"""The tab that lists an object's disulfides or candidates, and edits the chosen or picked pair."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Callable

from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

from .. import molecules
from ..features.disulfides import bonds, candidates, chosen_object, edits, tg_disulfide, tg_undo
from ..link.connection import Answer
from .table import EdgeTable

_FORMATS = {"PDB (*.pdb)": ".pdb", "mmCIF (*.cif)": ".cif"}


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
        grid = QtWidgets.QGridLayout(self)
        self.caption = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.TextFormat.PlainText)
        grid.addWidget(self.caption, 1, 0, 1, 4)
        grid.addWidget(self.table, 2, 0, 1, 4)
        self.buttons: dict[str, Any] = {}
        places = (0, 0, 1, 2), (0, 2, 1, 2), (3, 0), (3, 1), (3, 2), (3, 3)
        actions: dict[str, Callable[[], None]] = {
            "List bonds": lambda: self.find("list"),
            "Scan for new ones": lambda: self.find("scan"),
            "Reduce": lambda: self.edit("reduce"),
            "Form": lambda: self.edit("form"),
            "Undo": self.undo,
            "Save…": self.save,
        }
        for (label, clicked), place in zip(actions.items(), places):
            self.buttons[label] = button = QtWidgets.QPushButton(label)
            button.clicked.connect(lambda *_, clicked=clicked: clicked())
            grid.addWidget(button, *place)
        hint = QtWidgets.QLabel("Choose a row, or click on two residues in the protein.")
        grid.addWidget(hint, 4, 0, 1, 4)

    @classmethod
    def shown_in(cls, panel: Any) -> DisulfidesTab:
        if (tab := panel.findChild(cls)) is None:
            panel.tabs.addTab(tab := cls(panel), "Disulfides")
        panel.tabs.setCurrentWidget(tab)
        return tab

    def refresh(self) -> None:
        """The rows know atoms by numbers, which a typed edit changes."""
        if self._edits != edits:
            self._edits, self._molecule = edits[:], ""
            self.table.show_edges({"columns": [], "rows": []})
            self.caption.clear()

    def find(self, action: str) -> None:
        self._run("Finding disulfides", chosen_object, bonds if action == "list" else candidates)

    def edit(self, action: str) -> None:
        self._run("Editing", lambda: tg_disulfide(action))

    def undo(self) -> None:
        self._run("Undoing", tg_undo)

    def save(self) -> None:
        path, chosen = self._panel.choose_new_file("Save the structure", list(_FORMATS))
        if not path:
            return
        # The dialog has asked before replacing a file, but only one of the very name it returned.
        named = Path(path).suffix.lower() in _FORMATS.values()
        file = path if named else path + _FORMATS.get(chosen, ".pdb")
        overwrite = named and Path(file).exists()
        self._panel.run("Saving", lambda: tg_disulfide("save", "", file, overwrite=overwrite))

    def _run(
        self, title: str, first: Callable[[], str], listing: Callable[[str], Answer] = bonds
    ) -> None:
        """`first` returns the object, whose bonds or candidates then fill the table."""

        def work() -> tuple[str, Answer]:
            molecule = first()
            return molecule, listing(molecule)

        self._panel.run(title, work, then=self._fill)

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
            cmd.zoom("sele", 6, state=-1, animate=0.4)
