"""Fails if Rust modules import each other in a circle, or if untyped values get past the edges."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CRATES = Path(__file__).resolve().parents[1] / "crates"
# Each untyped value, with the crates that may handle it.
UNTYPED = {
    r"serde_json::(\{[^}]*)?\b(Value|Map|json)\b": set(),
    r"toml::(\{[^}]*)?\b(Value|Table)\b": {"spec", "python"},
}

RustPath = tuple[str, ...]


def code_of(file: Path) -> str:
    """A file without its comments, strings and tests."""
    code = re.sub(r'//.*|"(?:\\.|\\\n|[^"\\])*"|\'"\'', "", file.read_text())
    return re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", code)[0]


def paths_in(code: str) -> Iterator[RustPath]:
    """Every path with a `::`, with the lists of `use` spelled out."""
    while braces := re.search(r"([\w:]+::)\{([^{}]*)\}", code):
        items = ", ".join(braces[1] + item.strip() for item in braces[2].split(","))
        code = code[: braces.start()] + items + code[braces.end() :]
    return (tuple(path.split("::")) for path in re.findall(r"\w+(?:::\w+)+", code))


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[RustPath, Path] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if parts[-1] not in ("main", "tests"):
                self.files[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = file

    def home(self, module: RustPath, path: RustPath) -> RustPath:
        """The module that defines what `path` names, as seen from `module`."""
        if not path:
            return module
        first, rest = path[0], path[1:]
        if first in ("crate", "super"):
            return self.home(() if first == "crate" else module[:-1], rest)
        if (*module, first) in self.files:
            return self.home((*module, first), rest)
        for export in re.findall(r"pub\S* use [^;]*", code_of(self.files[module])):
            for target in paths_in(export):
                if target[-1] == first:
                    return self.home(module, target)
        return module

    def imports(self, module: RustPath) -> set[RustPath]:
        code = re.sub(r"pub\S* use [^;]*", "", code_of(self.files[module]))
        inner = (
            path
            for path in paths_in(code)
            if path[0] in ("crate", "super") or (*module, path[0]) in self.files
        )
        return {self.home(module, path) for path in inner} - {module}


def faults() -> Iterator[str]:
    for source in sorted(CRATES.glob("*/src")):
        crate, name = Crate(source), source.parent.name
        try:
            graph = {module: crate.imports(module) for module in crate.files}
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield " <- ".join("::".join((name, *module)) for module in error.args[1])
        for pattern, edges in UNTYPED.items():
            for file in crate.files.values():
                if name not in edges and (found := re.search(pattern, code_of(file))):
                    yield f"{file.relative_to(CRATES)} uses {found[0]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
