"""This build beside another one of linkcast, on the commands that users wait for."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import LINKCAST, best, datasets, header, once, row, spoken

COMMANDS = ("evaluate --model multiscale", "forecast", "analyze --out study")


def seconds(binary: Path, flags: str, file: Path) -> float:
    """In an empty folder, since an older binary may not know today's catalog and specs."""
    with tempfile.TemporaryDirectory() as out:
        return best([binary, *flags.split(), file, "--columns=t,i,j", "--threads=1"], out).seconds


def reproduction(binary: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return once([binary, "reproduce", "--out", "results", "--threads=1"], within=folder).seconds


def compare(other: Path, with_reproduction: bool) -> None:
    """Each cell has this build's time, and how many times as long the other takes."""
    files = datasets()
    header("Command", *files, "Geometric mean")
    for flags in COMMANDS:
        times = [
            [seconds(binary, flags, file) for binary in (LINKCAST, other)]
            for file in files.values()
        ]
        cells = (f"{spoken(ours)} ({theirs / ours:.1f}x)" for ours, theirs in times)
        mean = geometric_mean(theirs / ours for ours, theirs in times)
        row(flags.removesuffix(" --out study"), *cells, f"**{mean:.1f}x**")
    if with_reproduction:
        ours, theirs = reproduction(LINKCAST), reproduction(other)
        print(f"\nUncached reproduce: {ours:.0f} s against {theirs:.0f} s ({theirs / ours:.2f}x)")
