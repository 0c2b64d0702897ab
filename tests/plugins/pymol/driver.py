"""Runs inside PyMOL: evaluates the code that a test sends on standard input, a line at a time."""

import ast
import json
import os
import queue
import sys
import threading
import traceback

from pymol import CmdException, cgo, cmd

replies = os.fdopen(int(os.environ["REPLIES"]), "w", buffering=1)
os.set_inheritable(replies.fileno(), False)
window = getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None)


def plugin(name):
    return __import__("importlib").import_module(f"{cmd._torsiograph_plugin}.{name}")


def shapes(name):
    """The numbers of a CGO object, as PyMOL would save them."""
    entry = next(each for each in cmd.get_session(name)["names"] if each and each[0] == name)
    return entry[5][2][0][0][1]


def cylinders(name="tg_edges"):
    numbers = shapes(name)
    assert set(numbers[::14]) == {cgo.CYLINDER}
    return [numbers[at + 1 : at + 14] for at in range(0, len(numbers), 14)]


def atoms(selection, expression):
    found = []
    cmd.iterate(selection, f"add(({expression}))", space={"add": found.append})
    return found


def fire(*labels):
    """Trigger a real menu item."""
    holder = window.menuBar()
    for label in ("Torsiograph", *labels):
        (item,) = (each for each in holder.actions() if each.text() == label)
        holder = item.menu()
    item.trigger()


def answer(line):
    code, variables = json.loads(line)
    space.update(variables)
    try:
        tree = ast.parse(code)
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "test", "exec"), space)
        reply = {"value": last and eval(compile(ast.Expression(last.value), "test", "eval"), space)}
    except CmdException as error:
        reply = {"refused": str(error)}
    except Exception:
        reply = {"crashed": traceback.format_exc()}
    sys.stdout.flush()
    print(json.dumps(reply, default=lambda array: array.tolist()), file=replies)


space = dict(globals())
if window is None:
    for request in sys.stdin:
        answer(request)
else:
    from pymol.Qt import QtCore

    requests = queue.Queue()

    def listen():
        for request in sys.stdin:
            requests.put(request)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    timer = QtCore.QTimer(window)
    timer.timeout.connect(lambda: requests.empty() or answer(requests.get()))
    timer.start(10)
