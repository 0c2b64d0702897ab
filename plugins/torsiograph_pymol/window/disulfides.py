"""The tab that lists an object's disulfides or candidates, and edits the chosen or picked pair."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Callable

from pymol import cmd
from pymol.Qt import QtWidgets

from .. import molecules
from ..features.disulfides import chosen_object, tg_disulfide, tg_undo
from .table import EdgeTable

_FORMATS = {"PDB (*.pdb)": ".pdb", "mmCIF (*.cif)": ".cif"}


class DisulfidesTab(QtWidgets.QWidget):
    """Choosing a row selects its residues, so that an edit always takes the pick or selection."""

    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel, self._molecule = panel, ""
        self._rows: list[dict[str, Any]] = []
        self.table = EdgeTable()
        self.table.chosen.connect(self._select)
        grid = QtWidgets.QGridLayout(self)
        grid.addWidget(self.table, 1, 0, 1, 4)
        self.buttons: dict[str, Any] = {}
        places = (0, 0, 1, 2), (0, 2, 1, 2), (2, 0), (2, 1), (2, 2), (2, 3)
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
        grid.addWidget(hint, 3, 0, 1, 4)

    @classmethod
    def shown_in(cls, panel: Any) -> DisulfidesTab:
        if (tab := panel.findChild(cls)) is None:
            panel.tabs.addTab(tab := cls(panel), "Disulfides")
        panel.tabs.setCurrentWidget(tab)
        return tab

    def refresh(self) -> None:
        """The panel asks this of every tab; this one changes only by its own actions."""

    def find(self, action: str) -> None:
        self._run("Finding disulfides", chosen_object, action)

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

    def _run(self, title: str, first: Callable[[], str], listing: str = "list") -> None:
        """`first` returns the object, whose bonds or candidates then fill the table."""

        def work() -> tuple[str, list[dict[str, Any]]]:
            molecule = first()
            return molecule, tg_disulfide(listing, molecule, quiet=first is not chosen_object)

        self._panel.run(title, work, then=self._fill)

    def _fill(self, found: tuple[str, list[dict[str, Any]]]) -> None:
        self._molecule, self._rows = found
        columns = [name for row in self._rows[:1] for name in row if name != "atoms"]
        rows = [[row[name] for name in columns] for row in self._rows]
        self.table.show_edges({"columns": columns, "rows": rows})

    def _select(self, row: int) -> None:
        if self._molecule in molecules.names():
            cmd.unpick()
            ends = molecules.by_index(self._molecule, self._rows[row]["atoms"])
            cmd.select("sele", f"byres {ends}", 1)
            cmd.zoom("sele", 6, state=-1, animate=0.4)
