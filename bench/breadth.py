"""Every feature through the command line and through Python, and growth with the data."""

import json
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from timing import LINKCAST, best, header, once, row, spoken

TIMED_CALL = """
import sys, time, warnings, linkcast, pandas
warnings.simplefilter("ignore")
file, out = sys.argv[1:]
began = time.perf_counter()
linkcast.{call}
print(time.perf_counter() - began)
"""
OUTSIDE = "bench/last_ten.py:LastTen"
STRATEGIES = ("repeated", "recursive", "ranked", "allocated", "sampled", "replay")


def models() -> list[str]:
    names = [model["name"] for model in json.loads(once([LINKCAST, "models", "--json"]).output)]
    return ["lasso:alpha=1e-3" if name == "lasso" else name for name in names]


@dataclass(frozen=True)
class Feature:
    """OUT in the command, and `out` in the call, is a scratch path."""

    name: str
    command: str
    call: str
    needs_package: bool = False


def features() -> list[Feature]:
    day, starts = "forecast --horizon 1d", "rollout --starts 20"
    return [
        Feature("load", "inspect FILE", "load(file)"),
        Feature("memory", "memory FILE", "memory(file)"),
        *(
            Feature(name, f"evaluate FILE --model {name}", f"evaluate(file, '{name}')")
            for name in models()
        ),
        Feature(
            "a Python model",
            f"evaluate FILE --model {OUTSIDE}",
            f"evaluate(file, '{OUTSIDE}')",
            needs_package=True,
        ),
        Feature(
            "sd with three more measures",
            "evaluate FILE --model sd --measure auroc,mrr,precision_at_k",
            "evaluate(file, 'sd', measures=['auroc', 'mrr', 'precision_at_k'])",
        ),
        Feature(
            "score, 20 targets",
            "score FILE --targets 20 --predictions OUT.csv",
            "score(file, out + '.csv', targets=20)",
        ),
        *(
            Feature(
                name,
                f"{starts} FILE --strategy {name}",
                f"rollout(file, 'sd', '{name}', starts=20)",
            )
            for name in STRATEGIES
        ),
        *(
            Feature(
                kind,
                f"{starts} FILE --spread={kind}",
                f"rollout(file, starts=20, spread='{kind}')",
            )
            for kind in ("si", "sir")
        ),
        Feature("forecast, next step", "forecast FILE", "forecast(file)"),
        Feature("forecast, a day", f"{day} FILE", "forecast(file, '1d')"),
        Feature(
            "a day without backtest",
            f"{day} FILE --no-backtest",
            "forecast(file, '1d', backtest=False)",
        ),
        Feature("a day's pairs", f"{day} FILE --pairs", "forecast(file, '1d', pairs=True)"),
        Feature(
            "a day, 20 members", f"{day} FILE --members 20", "forecast(file, '1d', members=20)"
        ),
        Feature("analyze", "analyze FILE --out OUT", "analyze(file, out)"),
        Feature("compare", "compare OUT OUT", "compare(out, out)"),
    ]


def survey(files: list[Path]) -> None:
    has_package = find_spec("linkcast") is not None
    ways = ("command", "Python") if has_package else ("command",)
    header("Feature", *(f"{file.name}, {way}" for file in files for way in ways))
    with tempfile.TemporaryDirectory() as scratch:
        outs = [f"{scratch}/{at}" for at in range(len(files))]
        for file, out in zip(files, outs, strict=True):
            asked = once([LINKCAST, "score", file, "--targets=20", "--export=-"]).output
            Path(f"{out}.csv").write_text(asked.replace(",\n", ",0.5\n"))
        for feature in (each for each in features() if has_package or not each.needs_package):
            program = [sys.executable, "-m", "linkcast"] if feature.needs_package else [LINKCAST]
            seconds = []
            for file, out in zip(files, outs, strict=True):
                words = (word.replace("OUT", out) for word in feature.command.split())
                seconds.append(
                    best([*program, *(file if word == "FILE" else word for word in words)]).seconds
                )
                if has_package:
                    script = TIMED_CALL.format(call=feature.call)
                    seconds.append(float(once([sys.executable, "-c", script, file, out]).output))
            row(feature.name, *map(spoken, seconds))
        for formats in ("svg", "pdf", "png"):
            runs = [best([LINKCAST, "figures", "--out", out, "--format", formats]) for out in outs]
            row(
                f"figures, {formats}",
                *(cell for run in runs for cell in (spoken(run.seconds), "")[: len(ways)]),
            )


def growth(small: Path, large: Path, names: list[str]) -> None:
    sizes = [
        json.loads(once([LINKCAST, "inspect", file, "--json"]).output) for file in (small, large)
    ]
    titles = (
        f"{size['contacts']} contacts, {size['links']} links, {size['steps']} steps"
        for size in sizes
    )
    header("Work", *titles, "Time grows", "Memory grows")
    for name in ["inspect", *(names or models())]:
        flags = [name] if name == "inspect" else ["evaluate", "--model", name]
        before, after = (best([LINKCAST, *flags, file]) for file in (small, large))
        cells = (f"{spoken(run.seconds)}, {run.megabytes:.0f} MB" for run in (before, after))
        ratios = (after.seconds / before.seconds, after.megabytes / before.megabytes)
        row(name, *cells, *(f"{ratio:.1f}x" for ratio in ratios))


def threads() -> None:
    header("Threads", "Uncached reproduce", "Memory", "Speed-up")
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, 2):
            line = [LINKCAST, "reproduce", "--out", f"{scratch}/{count}", "--threads", count]
            run = once(line, one_thread=False)
            seconds.append(run.seconds)
            row(
                count,
                spoken(run.seconds),
                f"{run.megabytes:.0f} MB",
                f"{seconds[0] / run.seconds:.2f}x",
            )
        once(["diff", "-r", f"{scratch}/1", f"{scratch}/2"])
    print("\nBoth runs wrote the same bytes.")
