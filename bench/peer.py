"""linkcast beside a NumPy and scikit-learn peer, on the same work with one thread each."""

import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from timing import LINKCAST, best, datasets, header, once, row, spoken


@dataclass(frozen=True)
class Work:
    name: str
    own: str
    peer: str
    measures: tuple[str, ...] = ("aupr",)
    tolerance: float = 0.002


ALPHA = 1e-3
LASSO = f"evaluate --model lasso:alpha={ALPHA}"
# Its optimum is not unique.
LASSO_TOLERANCE = 0.02
COLD_TARGETS = 5
WARM_TARGETS = 4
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
        tolerance=LASSO_TOLERANCE,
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
    if peer:
        warm = [warm_lasso(command(LASSO, file), file, peer[0]) for file in files.values()]
        report("lasso, per warm target", [own for own, _ in warm], [other for _, other in warm])
        print("\nAll answers agree.")


def warm_lasso(command: list[object], file: Path, python: str) -> tuple[float, float]:
    """The seconds per target of both, where each starts from the target before.

    The peer is too slow for all targets, so it is timed at a few evenly spread ones. linkcast's
    time is the mean over all, with its loading and its cold starts.
    """
    run = once([*command, "--by=target"])
    targets = json.loads(run.output)
    places = [len(targets) * (2 * at + 1) // (2 * WARM_TARGETS) for at in range(WARM_TARGETS)]
    steps = [targets[at]["step"] for place in places for at in (place - 1, place)]
    script = Path(__file__).with_name("warm_lasso.py")
    rows = [
        line.split() for line in once([python, script, file, ALPHA, *steps]).output.splitlines()
    ]
    differences = [
        float(aupr) - targets[at]["aupr"] for (_, aupr), at in zip(rows, places, strict=True)
    ]
    if abs(fmean(differences)) > LASSO_TOLERANCE:
        sys.exit(f"the warm Lasso on {file.name} differs in AUPR by {differences}")
    return run.seconds / len(targets), fmean(float(seconds) for seconds, _ in rows)
