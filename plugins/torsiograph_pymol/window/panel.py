"""The panel: the verdict on sampling, the tabs, the last message, progress and cancel."""

from __future__ import annotations

import html
import threading
import time
import traceback
from pathlib import Path
from typing import Any, Callable

from pymol import CmdException, cmd
from pymol.Qt import QtCore, QtGui, QtWidgets

from .. import jobs, session, simulations, structures
from ..backend import backend
from ..canvas.stored import stored
from ..errors import CancelledError, ProgramMissingError
from ..link.process import remember_program
from .compute import ComputeTab
from .disulfides import DisulfidesTab
from .edges import EdgesTab
from .figures import FiguresTab

Qt = QtCore.Qt
_NOTICEABLE_SECONDS, _LONG_SECONDS = 0.4, 2


class Panel(QtWidgets.QDockWidget):
    """Menu actions get this, for `run` and the file dialogs."""

    _finished = QtCore.Signal(object)

    def __init__(self, main_window: Any) -> None:
        super().__init__("Torsiograph", main_window)
        self.setObjectName("torsiograph")
        self.compute, self.edges, self.figures = ComputeTab(self), EdgesTab(self), FiguresTab(self)
        self.tabs = QtWidgets.QTabWidget()
        self.tabs.addTab(self.compute, "Compute")
        self.tabs.addTab(self.edges, "Edges")
        self.tabs.addTab(self.figures, "Figures")
        self.verdict = QtWidgets.QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.verdict.setStyleSheet("font-weight: bold")
        self.progress = QtWidgets.QProgressBar()
        self.cancel = QtWidgets.QPushButton("Cancel")
        self.cancel.clicked.connect(lambda *_: jobs.cancel_all())
        self.message = QtWidgets.QPlainTextEdit(readOnly=True)
        self.message.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self.message.setPlaceholderText("New here? Choose Torsiograph > Run the example.")
        # For typed commands. Opening the panel instead would resize the view under a script.
        self._notice = QtWidgets.QProgressDialog(main_window, windowTitle="Torsiograph")
        self._notice.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._notice.canceled.connect(jobs.cancel_all)
        self._notice.reset()
        self.setWidget(QtWidgets.QWidget())
        grid = QtWidgets.QGridLayout(self.widget())
        for row, widget in enumerate((self.verdict, self.tabs, self.message)):
            grid.addWidget(widget, row, 0, 1, 2)
        grid.addWidget(self.progress, 3, 0)
        grid.addWidget(self.cancel, 3, 1)
        self.widget().setMinimumWidth(24 * self.fontMetrics().height())
        main_window.addDockWidget(Qt.RightDockWidgetArea, self)
        self.hide()

        self._said, self._result, self._notices = session.view.said, session.view.result, 0
        self._retries: list[Callable[[], None]] = []
        self._finished.connect(self._call)
        self.timer = QtCore.QTimer(self)
        self.timer.timeout.connect(self.refresh)
        self.timer.start(100)

    def run(
        self,
        title: str,
        work: Callable[[], Any],
        then: Callable[[Any], None] | None = None,
        always: Callable[[], None] | None = None,
        may_ask: bool = True,
    ) -> None:
        """Do `work` on a thread. `then` gets its value and `always` follows, both on Qt's."""

        def finish(value: Any, error: Exception | None) -> None:
            self.refresh()
            if error is None and then is not None:
                then(value)
            if isinstance(error, ProgramMissingError) and may_ask:
                self.complain(error)
                self._ask_for_program(lambda: self.run(title, work, then, always, may_ask=False))
                return
            if error is not None:
                self.complain(error)
            if always is not None:
                always()

        def attempt() -> None:
            value, failure = None, None
            with jobs.job(title):
                started.set()
                try:
                    value = work()
                except Exception as error:
                    failure = error
            self._finished.emit(lambda: finish(value, failure))

        started = threading.Event()
        threading.Thread(target=attempt, name=f"torsiograph {title}", daemon=True).start()
        started.wait()  # so that Cancel can reach it from now on

    def complain(self, error: Exception) -> None:
        if not isinstance(error, CmdException):
            traceback.print_exception(type(error), error, error.__traceback__)
        text = str(getattr(error, "message", error)).strip()
        print(f" torsiograph: {text}")
        self._tell([text], alarming=not isinstance(error, CancelledError))

    def refresh(self) -> None:
        """Catch up with what jobs and typed commands have changed."""
        view = session.view
        if view.said is not self._said:
            self._said = view.said
            self._tell(view.said)
        if len(backend.notices) > self._notices:
            self._notices = len(backend.notices)
            self._tell(backend.notices[-1:], alarming=True)
        if view.result is not self._result:
            self._result = view.result
            self._show_result(view.result)
        self._show_progress()
        if self.isVisible():
            self.tabs.currentWidget().refresh()

    def show_form(self, operation: str) -> None:
        self.tabs.setCurrentWidget(self.compute)
        self.compute.choose(operation)

    def show_simulation(self) -> None:
        """Its form, with the picked pair filled in."""

        def picked() -> dict[str, str]:
            molecule = structures.chosen_object()
            values = {"object": molecule, **simulations.picked_pair(molecule)}
            cmd.unpick()  # or the pick would count even where its field is cleared
            cmd.deselect()
            return {"reduce": "", "form": "", **values}

        self.show_form("simulate")
        self.run("", picked, then=lambda values: self.compute.fill("simulate", values))

    def show_figures(self) -> None:
        self.tabs.setCurrentWidget(self.figures)

    def show_disulfides(self) -> DisulfidesTab:
        if (tab := self.findChild(DisulfidesTab)) is None:
            self.tabs.addTab(tab := DisulfidesTab(self), "Disulfides")
        self.tabs.setCurrentWidget(tab)
        return tab

    def choose_file(self, title: str) -> str:
        return self._remember(QtWidgets.QFileDialog.getOpenFileName(self, title, _last_folder())[0])

    def choose_files(self, title: str) -> list[str]:
        paths = QtWidgets.QFileDialog.getOpenFileNames(self, title, _last_folder())[0]
        return list(map(self._remember, paths))

    def choose_folder(self, title: str) -> str:
        """A dialog cannot show the folders of a backend on another machine."""
        if backend.connection_file:
            return QtWidgets.QInputDialog.getText(self, title, "Its path, for the backend:")[0]
        return self._remember(
            QtWidgets.QFileDialog.getExistingDirectory(self, title, _last_folder())
        )

    def choose_new_file(self, title: str, filters: list[str]) -> tuple[str, str]:
        path, chosen = QtWidgets.QFileDialog.getSaveFileName(
            self, title, _last_folder(), ";;".join(filters)
        )
        return self._remember(path), chosen

    def name_new_file(self, title: str, formats: list[list[str]]) -> tuple[str, bool]:
        """A path with an ending of `formats`, and whether the user agreed to replace that file."""
        endings = {f"{name} (*{ending})": ending for ending, name in formats}
        path, chosen = self.choose_new_file(title, list(endings))
        # The dialog has asked before replacing a file, but only one of the very name it returned.
        if not path or not formats or Path(path).suffix.lower() in endings.values():
            return path, Path(path).is_file()
        return path + endings.get(chosen, formats[0][0]), False

    def browse(self, path: str) -> None:
        if QtCore.QFileInfo(path).exists():  # else it is on the backend's machine
            QtGui.QDesktopServices.openUrl(QtCore.QUrl.fromLocalFile(path))

    def _show_result(self, result: dict[str, Any]) -> None:
        self.verdict.setText(result.get("verdict", ""))
        self.verdict.setToolTip(html.escape(result.get("sampling") or ""))
        if result:
            self.tabs.setCurrentWidget(self.edges if result["drawable"] else self.figures)

    def _remember(self, path: str) -> str:
        """The next dialog starts beside this path."""
        if path:
            stored("inputs")["folder"] = str(Path(path).parent)
        return path

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def _ask_for_program(self, retry: Callable[[], None]) -> None:
        """One question serves every job that stumbles before it is answered."""
        self._retries.append(retry)
        if len(self._retries) > 1:
            return

        def retry_all() -> None:
            while self._retries:
                self._retries.pop(0)()

        if path := self.choose_file("Where is the torsiograph program?"):
            self.run("Starting", lambda: remember_program(path), always=retry_all, may_ask=False)
        else:
            retry_all()

    def _tell(self, lines: list[str], alarming: bool = False) -> None:
        self.message.setStyleSheet("border: 2px solid #D55E00" if alarming else "")
        self.message.setPlainText("\n".join(lines))

    def _show_progress(self) -> None:
        now = time.monotonic()
        slow = [job for job in list(jobs.running) if now - job.started > _NOTICEABLE_SECONDS]
        self.cancel.setEnabled(bool(jobs.running))
        shown = slow or list(jobs.followed.values())
        stage, done, total = shown[0].progress if shown else ("", 0, 0)
        self.progress.setRange(0, 1000)
        self.progress.setValue(1000 * done // total if total else 0)
        title = slow[0].title if slow else ""
        self.progress.setFormat(f"{stage}: %p%" if total and slow else stage or title)
        self._notice.setLabelText(self.progress.text())
        self._notice.setMaximum(0)
        waiting = [job for job in slow if now - job.started > _LONG_SECONDS and not job.cancelled]
        self._notice.setVisible(bool(waiting) and not self.isVisible())


def _last_folder() -> str:
    return stored("inputs").get("folder", "")
