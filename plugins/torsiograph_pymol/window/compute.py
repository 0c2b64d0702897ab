"""The Compute tab: a form for each operation, made from the backend's catalogue."""

from __future__ import annotations

from typing import Any

from pymol import cmd
from pymol.Qt import QtWidgets

from .. import catalogue, molecules, operations, session
from ..backend import backend
from ..canvas.stored import stored
from ..errors import PluginError
from .fields import Field, field_for, fill

_FROM_FILES = "Files"


class ComputeTab(QtWidgets.QWidget):
    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel = panel
        self._forms: dict[str, Form | None] = {}
        self.analysis = QtWidgets.QComboBox()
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
        self._list()
        self.analysis.setCurrentIndex(self.analysis.findData(operation))
        if self._forms.setdefault(operation, None) is None:
            self._panel.run("", lambda: backend.operation(operation), then=self._add_form)
        self.refresh()

    def fill(self, operation: str, values: dict[str, str]) -> None:
        self._add_form(catalogue.operations[operation])
        form = self._forms[operation]
        assert form is not None
        for name, text in values.items():
            form.fields[name].editor.setText(text)

    def refresh(self) -> None:
        self._list()
        if not self._forms:
            self.choose(self.analysis.currentData())
        self.start.setEnabled(self.form is not None and not self._computing)
        if self.form is not None:
            self._stack.setCurrentWidget(self.form)
            self.form.refresh()

    def _list(self) -> None:
        listed = (
            it for it in catalogue.operations.values() if it.needed or it.gives in ("result", "job")
        )
        fill(self.analysis, {operation.title: operation.name for operation in listed})

    def _add_form(self, operation: catalogue.Operation) -> None:
        if self._forms[operation.name] is None:
            self._forms[operation.name] = form = Form(operation, self._panel)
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

    def __init__(self, operation: catalogue.Operation, panel: Any) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameStyle(0)
        self._operation = operation
        self._files = operation.playing("topology", "trajectories")
        self.fields: dict[str, Field] = {}
        self._suggested: dict[str, str] = {}
        self.source = QtWidgets.QComboBox()
        self.setWidget(QtWidgets.QWidget())
        main, more = QtWidgets.QFormLayout(self.widget()), QtWidgets.QWidget(visible=False)
        main.addRow(QtWidgets.QLabel(operation.help.splitlines()[0], wordWrap=True))
        if self._files:
            main.addRow("Frames from", self.source)
        options = QtWidgets.QFormLayout(more)
        options.setContentsMargins(0, 0, 0, 0)
        for each in operation.parameters:
            if operation.takes == "result" and each["name"] == operation.playing("result")[0]:
                continue  # it is the open one
            self.fields[each["name"]] = field = field_for(each, panel)
            layout = main if each["required"] or each["role"] else options
            layout.addRow(each["title"], field)
        unfold = QtWidgets.QCheckBox("More options")
        unfold.toggled.connect(more.setVisible)
        main.addRow(unfold)
        main.addRow(more)

    def refresh(self) -> None:
        self._suggest()
        if not self._files:
            return
        counts = {name: cmd.count_states(molecules.whole(name)) for name in molecules.names()}
        choices = {
            f"{name} ({count:,} states)": name for name, count in counts.items() if count > 1
        }
        fill(self.source, {_FROM_FILES: "", **choices})
        for name in self._files:
            self.fields[name].setEnabled(not self.source.currentData())

    def _suggest(self) -> None:
        """The files of the last form and the latest results, in fields that the user left alone."""
        wanted = {name: stored("inputs").get(name, "") for name in self._files}
        if self._operation.takes == "results":
            names = [each["name"] for each in self._operation.needed if not each["many"]]
            wanted.update(zip(names, list(stored("states"))[-len(names) :]))
        for name, text in wanted.items():
            field, earlier = self.fields[name], self._suggested.get(name, "")
            if text != earlier and _as_text(field.value()) == earlier:
                (getattr(field.editor, "setPlainText", None) or field.editor.setText)(text)
            self._suggested[name] = text

    def work(self) -> Any:
        """The job that the form describes. Widgets are read now, on Qt's thread."""
        values = {key: value for key, field in self.fields.items() if (value := field.value())}
        if loaded := self.source.currentData():
            values.update(zip(self._files, (loaded, "")))
        else:
            stored("inputs").update({name: _as_text(values.get(name, "")) for name in self._files})
        for each in self._operation.needed:
            if each["name"] not in values:
                raise PluginError(f"Fill in {each['title'].lower()}: {each['help']}.")

        def compute() -> None:
            operations.perform(self._operation.name, **values)
            if self._operation.gives == "result":
                session.color_any_change()

        return compute


def _as_text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "\n".join(value)
