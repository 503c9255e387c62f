"""Running and timing commands, and finding the data sets."""

import functools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parents[1]
LINKCAST = ROOT / "target" / "release" / "linkcast"
THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def once(command: Sequence[object], one_thread: bool = True, within: Path | str = ROOT) -> Run:
    """Times a whole process, with a fresh cache."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as errors:
        environment = {**os.environ, **(ONE_THREAD if one_thread else {}), "LINKCAST_CACHE": cache}
        environment["LINKCAST_DATA"] = os.pathsep.join(map(str, data_folders()))
        line = [str(part) for part in command]
        began = time.perf_counter()
        process = subprocess.Popen(
            line, cwd=within, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        )
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status != 0:
            errors.seek(0)
            sys.exit(f"{' '.join(line)} failed:\n{errors.read()}")
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def best(command: Sequence[object], within: Path | str = ROOT) -> Run:
    """The quickest of up to seven runs, as many as fit in about a second."""
    runs = [once(command, within=within)]
    while len(runs) < 7 and sum(run.seconds for run in runs) < 1:
        runs.append(once(command, within=within))
    return min(runs, key=lambda run: run.seconds)


@functools.cache
def catalog() -> dict[str, Any]:
    return tomllib.loads((ROOT / "experiments" / "datasets.toml").read_text())


def data_folders() -> list[Path]:
    extra = filter(None, os.environ.get("LINKCAST_DATA", "").split(os.pathsep))
    return [ROOT / folder for folder in ("data", *catalog()["mirrors"], *extra)]


def datasets() -> dict[str, Path]:
    """The paper's data sets that are here as a plain or packed single file."""
    folders = data_folders()
    papers = tomllib.loads((ROOT / "experiments" / "protocol.toml").read_text())["datasets"]
    found = {}
    for entry in (entry for entry in catalog()["datasets"] if entry["name"] in papers):
        names = [*entry.get("also_named", []), entry.get("member"), entry["url"].rsplit("/")[-1]]
        paths = (
            folder / name for name in names if name and ".tar" not in name for folder in folders
        )
        if path := next((path for path in paths if path.is_file()), None):
            found[entry["name"]] = path
        else:
            print(
                f"{entry['name']} is left out: put {names[0] or names[-1]} in data/",
                file=sys.stderr,
            )
    return found


def row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def spoken(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
