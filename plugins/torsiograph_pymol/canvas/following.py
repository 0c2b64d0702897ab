"""Keeps pictures true through frames, turns, stored scenes, movies and new names."""

from __future__ import annotations

import re
import sys
import time
from contextlib import contextmanager
from typing import Any, Iterator

from pymol import cmd

from . import drawing, hooks, legend, objects, pictures
from .stored import stored

_TICK_MS = 30
# While a movie is written: its own frame commands, or None if it was only the objects' states.
_movies: list[list[str] | None] = []


def follow(aspect: float | None = None) -> bool:
    """Says whether any drawing moved."""
    with cmd.lockcm:
        _follow_scene()
        pictures.prune()
        moved = drawing.follow()
        legend.follow(aspect)
        return moved


def start() -> None:
    """Once in each PyMOL, whether the plugin or an exported script comes first."""
    if hasattr(cmd, "_torsiograph_follow"):
        return
    cmd._torsiograph_follow = follow
    for name in "png", "ray", "draw", "save":
        hooks.around(name, _rendering)
    hooks.around("mpng", _filming)
    hooks.around("scene", _storing_or_recalling)
    hooks.around("set_name", _renaming)
    if window := getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None):
        cmd._call_in_gui_thread(lambda: _keep_following(window))


@contextmanager
def _rendering(arguments: dict[str, Any]) -> Iterator[None]:
    if not int(arguments.get("prior", 0)):
        follow(_aspect(arguments))
    yield


@contextmanager
def _filming(arguments: dict[str, Any]) -> Iterator[None]:
    """PyMOL steps through the frames by itself, and only a frame's own command can step in."""
    if not stored("pictures") and not stored("scenes"):
        yield
        return
    _end_filming()
    _movies.append(cmd.get_session("none")["movie"][5] if cmd.get_movie_length() else None)
    if _movies[0] is None:
        cmd.mset(f"1 -{cmd.count_frames()}")
    for frame in range(cmd.count_frames()):
        cmd.mappend(frame + 1, f"/cmd._torsiograph_follow({_aspect(arguments)})")
    try:
        yield
    finally:
        if not cmd.get_modal_draw():  # else a window goes on with it, and the timer tidies up
            _end_filming()


def _end_filming() -> None:
    while _movies:
        if (commands := _movies.pop()) is None:
            cmd.mset()
        for frame, command in enumerate(commands or (), 1):
            cmd.mdo(frame, command)


@contextmanager
def _storing_or_recalling(arguments: dict[str, Any]) -> Iterator[None]:
    key, action = (str(arguments.get(name, "")) for name in ("key", "action"))
    action = cmd.viewing.scene_action_sc.interpret(action or "recall")
    _follow_scene()
    yield
    scenes, current = stored("scenes"), cmd.get("scene_current_name")
    if action == "rename" and key in scenes:
        scenes[str(arguments["new_key"])] = scenes.pop(key)
    for name in scenes.keys() - set(cmd.get_scene_list()):
        del scenes[name]
    if action in ("store", "update", "append", "insert_before", "insert_after"):
        scenes[current] = pictures.snapshot()
    elif action in ("recall", "next", "previous", "start") and current:
        pictures.recall(scenes.get(current))
    stored("scene")["name"] = current


def _follow_scene() -> None:
    """A movie recalls its scenes without the command."""
    current = cmd.get("scene_current_name")
    if current != stored("scene").setdefault("name", current):
        stored("scene")["name"] = current
        if current:
            pictures.recall(stored("scenes").get(current))


@contextmanager
def _renaming(arguments: dict[str, Any]) -> Iterator[None]:
    with cmd.lockcm:
        before = set(objects.names())
        yield
        after = set(objects.names())
        if len(before - after) == len(after - before) == 1:
            pictures.rename(*(before - after), *(after - before))


def _aspect(arguments: dict[str, Any]) -> float | None:
    """A side may have a unit, as in 10cm."""
    sides = (re.match(r"[\d.]*", str(arguments.get(side, ""))) for side in ("width", "height"))
    width, height = (float((side and side[0]) or 0) for side in sides)
    return width / height if width and height else None


def _keep_following(window: Any) -> None:
    """While there is nothing to move, following gets 3% of the time at most."""
    from pymol.Qt import QtCore

    timer, next_look = QtCore.QTimer(window), [0.0]

    def tick() -> None:
        if cmd.get_modal_draw() or not cmd.lock_attempt():  # PyMOL is busy, as with ray tracing
            return
        try:
            _end_filming()
            legend.follow()
            if (start := time.perf_counter()) >= next_look[0] and not follow():
                next_look[0] = start + 30 * (time.perf_counter() - start)
        finally:
            cmd.unlock()

    timer.timeout.connect(tick)
    timer.start(_TICK_MS)
