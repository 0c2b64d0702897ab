"""Finds the module that presents a kind of result: the one named after the kind."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from torsiograph.model.results.base import Result


def module_for(result: Result, package: str) -> ModuleType | None:
    name = f"torsiograph.presenting.{package}.{result.kind}"
    return import_module(name) if find_spec(name) else None
