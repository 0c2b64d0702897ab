"""Pictures as scripts that PyMOL and VMD run with no plugin.

Each carries its structure, its scene, and the very code with which that viewer's plugin draws.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from torsiograph.io.pdb_text import pdb_text
from torsiograph.presenting.picture import Picture
from torsiograph.presenting.placing import Target, placed

# Every line is Python behind a slash, which PyMOL runs without echoing it.
_PYMOL = """\
# Made by torsiograph. Run it with: pymol FILE.pml
/tg_atoms, tg_scene, tg_code = [], {{}}, {{}}
{atoms}
# What is drawn. Atoms go by their place above, counting from 0.
{scene}
# The code that draws it.
{code}
/import importlib, pathlib, sys, tempfile
/tg_folder = tempfile.TemporaryDirectory()
/tg_path = pathlib.Path(tg_folder.name, "torsiograph_canvas")
/tg_path.mkdir()
/for tg_file in tg_code: (tg_path / tg_file).write_text("\\n".join(tg_code[tg_file]), "utf-8")
/sys.path.append(tg_folder.name)
/tg_script = importlib.import_module("torsiograph_canvas.script")
/sys.path.remove(tg_folder.name)
/tg_folder.cleanup()
/tg_script.show("\\n".join(tg_atoms), tg_scene)
"""

_VMD = """\
# Made by torsiograph. Run it with: vmd -e FILE.tcl
# One command, so that VMD does not echo each line.
namespace eval ::torsiograph_scene {{
set atoms {{
{atoms}
}}
# What is drawn. Atoms go by their place above, counting from 0.
set scene {{
{scene}
}}
# The code that draws it.
{code}
set molecule [building::from_atoms torsiograph $atoms]
building::present $molecule
pictures::show $molecule $scene
}}
"""


def pymol_script(picture: Picture) -> str:
    records = pdb_text(picture.protein.require_structure()).splitlines()
    scene = []
    for name, value in _scene(picture).items():
        if isinstance(value, list):
            scene += [f'/tg_scene["{name}"] = []', *_appending(f'tg_scene["{name}"]', value)]
        else:
            scene.append(f'/tg_scene["{name}"] = {_python(value)}')
    code = []
    for file, text in _drawing_code("pymol", "*.py").items():
        code.append(f'/tg_lines = tg_code["{file}"] = []')
        code += (f"/tg_lines.append({line!a})" for line in text.splitlines())
    return _PYMOL.format(
        atoms="\n".join(_appending("tg_atoms", records)),
        scene="\n".join(scene),
        code="\n".join(code).replace(";", r"\x3b"),
    )


def vmd_script(picture: Picture) -> str:
    structure = picture.protein.require_structure()
    atoms = structure.atoms
    columns = (
        atoms.name,
        np.strings.capitalize(atoms.element),
        atoms.residue_name,
        atoms.chain.astype("U1"),
        atoms.chain,
        atoms.number,
        *structure.coordinates.astype(float).round(3).T,
    )
    rows = zip(*(column.tolist() for column in columns), strict=True)
    code = "\n".join(_drawing_code("vmd", "*.tcl").values())
    return _VMD.format(
        atoms="\n".join(tcl_value(list(row)) for row in rows),
        scene="\n".join(f"{name} {tcl_value(value)}" for name, value in _scene(picture).items()),
        # In a namespace of its own, it leaves the package alone where that is loaded too.
        code=code.replace("::torsiograph", "::torsiograph_scene"),
    )


def tcl_word(text: str) -> str:
    """Any text as one word of a Tcl command or list, in ASCII, with nothing left to substitute."""

    def escape(match: re.Match[str]) -> str:
        units = match[0].encode("utf-16-be", "replace").hex(" ", 2).split()
        return "".join(f"\\u{unit}" for unit in units)

    return re.sub(r"[^\w.:+/(),'-]", escape, text, flags=re.ASCII) or "{}"


# Residue ids, kinds and colours repeat thousands of times in a scene.
_short_word = lru_cache(1 << 14)(tcl_word)


def tcl_value(value: Any) -> str:
    """A JSON value as one Tcl word."""
    kind = type(value)
    if kind is str:
        return _short_word(value) if len(value) < 20 else tcl_word(value)
    if kind is float or kind is int:
        return repr(value)
    if kind is list:
        return f"{{{' '.join(map(tcl_value, value))}}}"
    if kind is dict:
        return tcl_value([part for pair in value.items() for part in pair])
    return "{}" if value is None else str(int(value))


def _scene(picture: Picture) -> dict[str, Any]:
    """As JSON values."""
    protein = picture.protein
    structure = protein.require_structure()
    index = np.arange(len(structure.atoms))
    target = Target(
        structure.atoms, index, structure.residue, structure.coordinates, protein.atoms_named
    )
    text = msgspec.json.encode(placed(picture, target), enc_hook=lambda array: array.tolist())
    return msgspec.json.decode(text)


def _drawing_code(viewer: str, pattern: str) -> dict[str, str]:
    spec = find_spec(f"torsiograph_{viewer}")  # finds it without importing it
    assert spec is not None and spec.origin is not None
    files = sorted(Path(spec.origin).with_name("canvas").glob(pattern))
    return {file.name: file.read_text(encoding="utf-8") for file in files}


def _appending(name: str, rows: Iterable[Any]) -> Iterable[str]:
    return (f"/{name}.append({_python(row)})" for row in rows)


def _python(value: Any) -> str:
    """A literal in ASCII. Its text has no quote, bracket or semicolon for PyMOL to act on."""
    if isinstance(value, str):
        text = re.sub(r"[^\w .:+#,-]", lambda it: f"\\U{ord(it[0]):08x}", value, flags=re.ASCII)
        return f'"{text}"'
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_python(k)}: {_python(v)}' for k, v in value.items())}}}"
    return repr(value)
