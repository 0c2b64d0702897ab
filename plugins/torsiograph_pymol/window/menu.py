"""The Torsiograph menu, and what keeps the window alive."""

from __future__ import annotations

import functools
import threading
from typing import Any, Callable

from pymol.Qt import QtWidgets

from .. import jobs, registry
from .panel import Panel

_TITLE = "Torsiograph"


def install(main_window: Any) -> None:
    if main_window.findChild(Panel) is not None:
        return
    panel = Panel(main_window)
    menu = main_window.menuBar().addMenu(_TITLE)
    shown: list[str] = []

    def keep_filled() -> None:
        if shown != list(registry.actions):  # a backend may offer more than the plugin knew
            shown[:] = registry.actions
            _fill(menu, panel)

    keep_filled()
    panel.timer.timeout.connect(keep_filled)
    # People who used the Plugin Manager look for it here.
    plugins = main_window.menudict.get("PluginQt", main_window.menudict["Plugin"])
    plugins.addAction(_TITLE).triggered.connect(lambda *_: panel.show())

    jobs.while_waiting.append(functools.partial(_stay_alive, threading.current_thread()))


def _fill(menu: Any, panel: Panel) -> None:
    menu.clear()
    submenus, actions = {"": menu}, dict(registry.actions)
    for group in registry.GROUPS:
        for label in (label for label in actions if actions[label][0] == group):
            parent, _, text = label.rpartition("|")
            if parent not in submenus:
                submenus[parent] = menu.addMenu(parent)
            item = submenus[parent].addAction(text)
            item.triggered.connect(functools.partial(_fire, panel, actions[label][1]))
        menu.addSeparator()


def _fire(panel: Panel, function: Callable[[Panel], None], *_: object) -> None:
    panel.show()
    function(panel)


def _stay_alive(qt_thread: threading.Thread) -> None:
    """PyMOL runs typed commands and scripts on Qt's thread, which must go on while they wait."""
    if threading.current_thread() is qt_thread:
        QtWidgets.QApplication.processEvents()
