"""Loads the classes that specs name, and notices every edit to their code."""

from __future__ import annotations

import hashlib
import importlib
import importlib.util
import modulefinder
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from . import _driver, _models


class Loaded(NamedTuple):
    """A class with its arguments, as the native module takes it."""

    digest: str
    start: Callable[[int, int], _driver.Driver]


_modules: dict[tuple[Path, str], ModuleType] = {}


def load(file: str, name: str, arguments: Mapping[str, object]) -> Loaded:
    """The class `name` of a file. It is made once here, so that a mistake shows before any work."""
    path = Path(file).resolve()
    helpers = _imports_beside(path)
    code = _digest([path, *helpers.values(), Path(_driver.__file__), Path(_models.__file__)])
    if (path, code) not in _modules:
        _modules[path, code] = _run(path, helpers)
    make = getattr(_modules[path, code], name, None)
    if not callable(make):
        raise ValueError(f"{file} has no class `{name}`")
    if not callable(getattr(make(**arguments), "predict", None)):
        raise TypeError(f"{name} has no method predict(past)")
    # An argument that names a file, such as trained weights, is part of the model too.
    named = [Path(each) for each in arguments.values() if isinstance(each, str)]
    inputs = _digest([each for each in named if os.path.isfile(each)])
    return Loaded(code + inputs, lambda *setup: _driver.Driver(make(**arguments), *setup))


def _imports_beside(path: Path) -> dict[str, Path]:
    """The modules in a file's folder that it imports, directly or not, by name."""
    finder = modulefinder.ModuleFinder([str(path.parent)])
    finder.run_script(str(path))
    files = {name: vars(module)["__file__"] for name, module in sorted(finder.modules.items())}
    return {name: Path(file) for name, file in files.items() if file and name != "__main__"}


def _digest(files: list[Path]) -> str:
    digests = (hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _run(path: Path, helpers: Mapping[str, Path]) -> ModuleType:
    """Runs a file from its source. Python's own caches would miss an edit in a notebook."""
    for name, file in helpers.items():
        sys.modules.pop(name, None)
        Path(importlib.util.cache_from_source(str(file))).unlink(missing_ok=True)
    importlib.invalidate_caches()
    if sys.path[:1] != [str(path.parent)]:
        sys.path.insert(0, str(path.parent))
    module = ModuleType(f"linkcast_model_{len(_modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
