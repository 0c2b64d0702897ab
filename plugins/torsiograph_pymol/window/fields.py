"""A widget for each type of parameter in the backend's catalogue."""

from __future__ import annotations

from collections import Counter
from pathlib import PureWindowsPath
from typing import Any, Callable

from pymol.Qt import QtWidgets

from .. import session
from ..canvas.stored import stored

_FOLDERS = ("result", "destination", "job")


class Field(QtWidgets.QWidget):
    """`value()` is empty where the user has left the default."""

    def __init__(self, editor: Any, value: Callable[[], Any]) -> None:
        super().__init__()
        self.editor, self.value = editor, value
        self.button: Any = None
        QtWidgets.QHBoxLayout(self).setContentsMargins(0, 0, 0, 0)
        self.layout().addWidget(editor)
        self.setSizePolicy(QtWidgets.QSizePolicy.Preferred, QtWidgets.QSizePolicy.Fixed)

    def with_button(self, label: str, clicked: Callable[[], None]) -> Field:
        self.button = QtWidgets.QPushButton(label)
        self.button.clicked.connect(lambda *_: clicked())
        self.layout().addWidget(self.button)
        return self

    def offering_results(self, take: Callable[[str], None]) -> Field:
        """With a menu of the results that were opened or computed, the latest first."""
        self.recent = menu = QtWidgets.QMenu(self)

        def offer() -> None:
            menu.clear()
            for label, folder in reversed(known_results().items()):
                menu.addAction(label).triggered.connect(lambda *_, folder=folder: take(folder))

        menu.aboutToShow.connect(offer)
        self.layout().addWidget(button := QtWidgets.QPushButton("Recent"))
        button.setMenu(menu)
        return self


def known_results() -> dict[str, str]:
    """Labels and folders, the latest last. Namesakes go by the folders that they lie in too."""
    # Either kind of slash may part the names on the backend's machine.
    paths = {folder: PureWindowsPath(folder) for folder in stored("results")}
    labels = {folder: path.name for folder, path in paths.items()}
    for longer in (lambda folder: "/".join(paths[folder].parts[-2:]), str):
        counts = Counter(labels.values())
        labels = {key: longer(key) if counts[text] > 1 else text for key, text in labels.items()}
    return {f"{labels[folder]} ({kind})": folder for folder, kind in stored("results").items()}


def field_for(parameter: dict[str, Any], panel: Any) -> Field:
    if parameter["type"] == "flag":
        box = QtWidgets.QCheckBox()
        field = Field(box, box.isChecked)
    elif parameter["choices"]:
        choice = QtWidgets.QComboBox()
        choice.addItems([str(each) for each in parameter["choices"]])
        choice.setCurrentText(str(parameter["default"]))
        field = Field(choice, choice.currentText)
    elif parameter["many"] and parameter["role"] not in ("pairs", "mutations"):
        field = _paths(parameter, panel)
    else:
        field = _line(parameter, panel)
    field.setToolTip(parameter["help"])
    return field


def fill(box: Any, choices: dict[str, Any]) -> None:
    """Give a combo box these labels and values, keeping what is chosen if it is still there."""
    if [(box.itemText(at), box.itemData(at)) for at in range(box.count())] == [*choices.items()]:
        return
    chosen = box.currentData()
    box.clear()
    for label, value in choices.items():
        box.addItem(label, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))


def _line(parameter: dict[str, Any], panel: Any) -> Field:
    role, default = parameter["role"], parameter["default"]
    line = QtWidgets.QLineEdit()
    line.setPlaceholderText(parameter["help"] if default in (None, []) else str(default))
    field = Field(line, lambda: line.text().strip())
    if role == "residues" and parameter["required"]:
        return field.with_button("Picked", lambda: panel.run("", session.picked, then=line.setText))
    if role == "result":
        field.offering_results(line.setText)
    if parameter["type"] != "path" or role == "file":
        return field
    if role == "destination":
        line.setPlaceholderText("a new folder in torsiograph-results")
    choose = panel.choose_folder if role in _FOLDERS else panel.choose_file
    return field.with_button(
        "Choose…", lambda: line.setText(choose(parameter["help"]) or line.text())
    )


def _paths(parameter: dict[str, Any], panel: Any) -> Field:
    """One path a line, so that a path may hold spaces and commas."""
    lines = QtWidgets.QPlainTextEdit(placeholderText=parameter["help"], tabChangesFocus=True)
    lines.setLineWrapMode(QtWidgets.QPlainTextEdit.LineWrapMode.NoWrap)
    lines.setFixedHeight(5 * lines.fontMetrics().lineSpacing())

    def add() -> None:
        files = parameter["role"] not in _FOLDERS
        title = parameter["help"]
        for path in filter(
            None, panel.choose_files(title) if files else [panel.choose_folder(title)]
        ):
            lines.appendPlainText(path)

    field = Field(
        lines, lambda: [line for line in lines.toPlainText().splitlines() if line.strip()]
    )
    if parameter["role"] == "result":
        field.offering_results(lines.appendPlainText)
    return field.with_button("Add…", add) if parameter["type"] == "path" else field
