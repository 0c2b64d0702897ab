"""What the backend imports is what the project declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.data import ROOT

NOT_FOR_USERS = ("benchmark", "test")


def normalized(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported_packages():
    for path in (ROOT / "backend").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_imports_and_dependencies_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = list(project["dependencies"])
    for extra, requirements in project["optional-dependencies"].items():
        declared += [] if extra in NOT_FOR_USERS else requirements
    packages = set(imported_packages()) - sys.stdlib_module_names - {"torsiograph"}
    providers = packages_distributions()
    used = {normalized(providers.get(package, [package])[0]) for package in packages}
    assert used == set(map(normalized, declared))
