"""The Torsiograph menu, and what keeps drawings in place and the window alive."""

from __future__ import annotations

import functools
import threading
from typing import Any, Callable

from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

from .. import drawing, jobs, legend, registry
from .panel import Panel

_TITLE = "Torsiograph"


def install(main_window: Any) -> None:
    if main_window.findChild(Panel) is not None:
        return
    panel = Panel(main_window)
    menu = main_window.menuBar().addMenu(_TITLE)
    submenus = {"": menu}
    for group in registry.GROUPS:
        for _, label, function in (entry for entry in registry.actions if entry[0] == group):
            parent, _, text = label.rpartition("|")
            if parent not in submenus:
                submenus[parent] = menu.addMenu(parent)
            item = submenus[parent].addAction(text)
            item.triggered.connect(functools.partial(_fire, panel, function))
        menu.addSeparator()
    # People who used the Plugin Manager look for it here.
    plugins = main_window.menudict.get("PluginQt", main_window.menudict["Plugin"])
    plugins.addAction(_TITLE).triggered.connect(lambda *_: panel.show())

    follower = QtCore.QTimer(main_window)
    follower.timeout.connect(_follow)
    follower.start(40)
    jobs.while_waiting.append(functools.partial(_stay_alive, threading.current_thread()))


def _fire(panel: Panel, function: Callable[[Panel], None], *_: object) -> None:
    panel.show()
    function(panel)


def _follow() -> None:
    if cmd.lock_attempt():  # PyMOL may be busy, as with ray tracing
        try:
            drawing.follow()
            legend.follow()
        finally:
            cmd.unlock()


def _stay_alive(qt_thread: threading.Thread) -> None:
    """PyMOL runs typed commands and scripts on Qt's thread, which must go on while they wait."""
    if threading.current_thread() is qt_thread:
        QtWidgets.QApplication.processEvents()
