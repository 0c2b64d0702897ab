"""The Compute tab: a form for each analysis, made from the backend's catalogue."""

from __future__ import annotations

from typing import Any

from pymol import cmd
from pymol.Qt import QtWidgets

from .. import molecules, operations, session
from ..backend import backend
from ..errors import PluginError
from .fields import Field, field_for, fill

_ANALYSES = {
    "network": "Network: direct couplings",
    "information": "Mutual information",
    "segments": "Segments",
    "binning": "Binning",
    "compare": "Compare states",
    "paths": "Paths in the open result",
    "communities": "Communities of the open result",
    "hubs": "Hubs of the open result",
}
_FILES = ("topology", "trajectories")
# These are not folded away, although they may be left empty.
_LABELS = {"trajectories": "Trajectories", "select": "Residues", "more": "Further states"}
_FROM_FILES = "Files"


class ComputeTab(QtWidgets.QWidget):
    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel = panel
        self._forms: dict[str, Form | None] = {}
        self.analysis = QtWidgets.QComboBox()
        for name, label in _ANALYSES.items():
            self.analysis.addItem(label, name)
        self.analysis.activated.connect(lambda *_: self.choose(self.analysis.currentData()))
        self._stack = QtWidgets.QStackedWidget()
        self.start = QtWidgets.QPushButton("Compute", enabled=False)
        self.start.clicked.connect(lambda *_: self._compute())
        layout = QtWidgets.QVBoxLayout(self)
        for widget in self.analysis, self._stack, self.start:
            layout.addWidget(widget)
        self._computing = False

    @property
    def form(self) -> Form | None:
        return self._forms.get(self.analysis.currentData())

    def choose(self, operation: str) -> None:
        self.analysis.setCurrentIndex(self.analysis.findData(operation))
        if self._forms.setdefault(operation, None) is None:
            self._panel.run("", lambda: backend.operation(operation), then=self._add_form)
        self.refresh()

    def refresh(self) -> None:
        if not self._forms:
            self.choose(self.analysis.currentData())
        self.start.setEnabled(self.form is not None and not self._computing)
        if self.form is not None:
            self._stack.setCurrentWidget(self.form)
            self.form.refresh()

    def _add_form(self, entry: dict[str, Any]) -> None:
        if self._forms[entry["name"]] is None:
            self._forms[entry["name"]] = form = Form(entry, self._panel)
            self._stack.addWidget(form)
        self.refresh()

    def _compute(self) -> None:
        assert self.form is not None
        try:
            work = self.form.work()
        except PluginError as error:
            self._panel.complain(error)
            return
        self._computing = True
        self.refresh()
        self._panel.run("Computing", work, always=lambda: setattr(self, "_computing", False))


class Form(QtWidgets.QScrollArea):
    """Inputs and the output come first. Options that have a default are folded away."""

    def __init__(self, entry: dict[str, Any], panel: Any) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameStyle(0)
        self._operation = entry["name"]
        parameters = {each["name"]: each for each in entry["parameters"]}
        self._of_open_result = parameters.pop("result", None) is not None
        self.fields: dict[str, Field] = {
            name: field_for(each, panel) for name, each in parameters.items()
        }
        self._needed = {
            name: each["help"]
            for name, each in parameters.items()
            if each["required"] and name != "output"
        }
        self.source = QtWidgets.QComboBox()
        self.setWidget(QtWidgets.QWidget())
        main, more = QtWidgets.QFormLayout(self.widget()), QtWidgets.QWidget(visible=False)
        main.addRow(QtWidgets.QLabel(entry["help"].splitlines()[0], wordWrap=True))
        if "topology" in parameters:
            main.addRow("Frames from", self.source)
        options = QtWidgets.QFormLayout(more)
        options.setContentsMargins(0, 0, 0, 0)
        for name, each in parameters.items():
            layout = main if each["required"] or name in _LABELS else options
            label = _LABELS.get(name, name.replace("_", " ").strip().capitalize())
            layout.addRow(label, self.fields[name])
        unfold = QtWidgets.QCheckBox("More options")
        unfold.toggled.connect(more.setVisible)
        main.addRow(unfold)
        main.addRow(more)

    def refresh(self) -> None:
        if "topology" not in self.fields:
            return
        counts = {name: cmd.count_states(molecules.whole(name)) for name in molecules.names()}
        choices = {
            f"{name} ({count:,} states)": name for name, count in counts.items() if count > 1
        }
        fill(self.source, {_FROM_FILES: "", **choices})
        for name in _FILES:
            self.fields[name].setEnabled(not self.source.currentData())

    def work(self) -> Any:
        """The job that the form describes. Widgets are read now, on Qt's thread."""
        name, loaded = self._operation, self.source.currentData()
        values = {key: value for key, field in self.fields.items() if (value := field.value())}
        for key, meaning in self._needed.items():
            if key not in values and not loaded:
                raise PluginError(f"Fill in {key.replace('_', ' ').strip()}: {meaning}.")
        if "topology" in self.fields:
            files = [values.pop(key, "") for key in _FILES]
            return lambda: operations.from_frames(name, [loaded] if loaded else files, **values)
        if self._of_open_result:
            return lambda: operations.of_result(name, **values)
        return lambda: _compare(name, values)


def _compare(operation: str, values: dict[str, Any]) -> None:
    operations.analyse(operation, **values)
    if "stabilization" in session.view.result["columns"]:
        session.color("stabilization")
