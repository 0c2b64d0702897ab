"""Networks of protein dihedral angles from molecular dynamics, drawn in PyMOL.

Adds the Torsiograph menu and the tg_* commands. A backend in a process of its own does the work,
so this package needs nothing but PyMOL. Its imports are relative, because the Plugin Manager
loads it under another name.
"""


def __init_plugin__(app: object = None) -> None:
    """PyMOL's Plugin Manager calls this, and so does the start-up file of `torsiograph install`."""
    import sys
    from importlib import import_module

    # This one file must parse in an older Python, so that it can say this.
    if sys.version_info < (3, 8):  # noqa: UP036
        print(
            " torsiograph: The plugin was not loaded. It needs Python 3.8 or later, and this PyMOL "
            f"has {sys.version.split()[0]}. Use a newer PyMOL, such as PyMOL 3 or conda-forge's "
            "pymol-open-source. Or run `torsiograph export RESULT -o view.pml` in a terminal, and "
            "open that file here."
        )
        return

    from pymol import cmd

    if getattr(cmd, "_torsiograph_plugin", __name__) != __name__:
        return  # it is installed in both ways, and the other came first
    cmd._torsiograph_plugin = __name__
    import_module(f"{__name__}.canvas.following").start()
    for feature in "offered", "backends", "editing", "viewing":  # in the order of the menu
        import_module(f"{__name__}.features.{feature}")
    main_window = getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None)
    if main_window is not None:
        from .window.menu import install

        cmd._call_in_gui_thread(lambda: install(main_window))
