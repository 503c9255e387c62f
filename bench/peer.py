"""linkcast beside a NumPy and scikit-learn peer, on the same work with one thread each."""

import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from timing import LINKCAST, best, datasets, header, once, row, spoken


@dataclass(frozen=True)
class Work:
    name: str
    own: str
    peer: str
    measures: tuple[str, ...] = ("aupr",)
    tolerance: float = 0.002


LASSO = "evaluate --model lasso:alpha=1e-3"
COLD_TARGETS = 5
WORKS = [
    *(
        Work(f"{model}, 1000 targets", f"evaluate --model {model}", f"short --models {model}")
        for model in ("sd", "markov", "cn", "scd", "cdarn")
    ),
    Work(
        "memory, 1000 lags",
        "memory --all-lags",
        "memory --max-lag 1000",
        ("autocorrelation", "jaccard"),
        1e-5,
    ),
    Work(
        f"lasso, first {COLD_TARGETS} targets",
        f"{LASSO} --first {COLD_TARGETS}",
        f"short --models lasso-skglm --first {COLD_TARGETS}",
        tolerance=0.02,
    ),
]


def peer_seconds(work: Work, file: Path, own_output: str, peer: list[str]) -> float:
    """The peer's own count of its time, without start-up and loading. Exits if it disagrees."""
    job, *flags = work.peer.split()
    rows = list(csv.DictReader(once([*peer, job, file, *flags]).output.splitlines()))
    for theirs, ours in zip(rows, json.loads(own_output), strict=True):
        for measure in work.measures:
            if not abs(float(theirs[measure]) - ours[measure]) <= work.tolerance:
                sys.exit(f"{work.name} on {file.name}: the peer has {theirs}, linkcast {ours}")
    return sum(float(own["seconds"]) for own in rows)


def report(name: str, own: list[float], theirs: list[float]) -> None:
    if not theirs:
        return row(name, *map(spoken, own), spoken(geometric_mean(own)))
    ratios = [peer / ours for peer, ours in zip(theirs, own, strict=True)]
    cells = (f"{spoken(ours)} ({ratio:.0f}x)" for ours, ratio in zip(own, ratios, strict=True))
    row(name, *cells, f"**{geometric_mean(ratios):.0f}x**")


def compare(peer: list[str] | None) -> None:
    files = datasets()
    if not files:
        sys.exit("there is no data set to time; `just quick` downloads them")
    header("Work", *files, "Geometric mean")

    def command(flags: str, file: Path) -> list[object]:
        return [LINKCAST, *flags.split(), file, "--columns=t,i,j", "--threads=1", "--json"]

    theirs: list[float] = []
    for work in WORKS:
        runs = {file: best(command(work.own, file)) for file in files.values()}
        if peer:
            theirs = [peer_seconds(work, file, run.output, peer) for file, run in runs.items()]
        report(work.name, [run.seconds for run in runs.values()], theirs)
    # The peer starts every fit cold, so its first few targets stand for all of them.
    per_target = [best(command(LASSO, file)).seconds / 1000 for file in files.values()]
    report("lasso, per target", per_target, [seconds / COLD_TARGETS for seconds in theirs])
    if peer:
        print(
            f"\nAll answers agree. The peer's Lasso is timed on {COLD_TARGETS} consecutive targets."
        )
