"""No setting is ever ignored: each one changes the result, or is refused with a reason.

The settings and the models' parameters come from the schema, so a new one fails here until it is
given a value to try.
"""

import json
import os
import re
from pathlib import Path

import linkcast
import pandas as pd
import pytest
from linkcast import _native

ROOT = Path(__file__).parents[2]
DATA = ROOT / "examples" / "contacts.csv"
SCHEMA = json.loads((ROOT / "experiments" / "spec.schema.json").read_text())
EXPERIMENT = SCHEMA["definitions"]["ExperimentSpec"]["properties"]
SETTINGS = [key for key in EXPERIMENT if key in SCHEMA["properties"] and key != "datasets"]
PARAMETERS = [
    (form["properties"]["name"]["const"], key)
    for form in EXPERIMENT["models"]["items"]["anyOf"]
    if "name" in form.get("properties", [])
    for key in form["properties"]
    if key not in ("name", "label", "strategies")
]

OTHER_VALUES = {
    "seed": 7,
    "bin": "3min",
    "align_bins": True,
    "keep_empty": True,
    "protocol": "past-only",
    "window": 0.1,
    "window_steps": 9,
    "evaluate_from": 0.7,
    "targets": 13,
    "first": 2,
    "area": "trapezoid",
    "measures": ["auroc", "precision_at_k"],
    "k": 3,
    "starts": 5,
    "horizon": 0.05,
    "horizon_steps": 7,
    "members": 2,
    "spread": "si",
    "transmission": 0.6,
    "recovery": "1min",
    "runs": 3,
    "ahead": "2h",
    "cuts": 1,
    "day_share": 0.7,
    "cut": 300_000,
    "count": 3,
    "max_lag": 5,
    "all_lags": True,
    "shuffled": True,
    "strategies": ["recursive"],
    ("sd", "tau"): 0.01,
    ("sd", "memory"): 2,
    ("scd", "tau"): 0.01,
    ("scd", "alpha"): 0.01,
    ("scd", "without"): "u",
    ("lasso", "alpha"): 0.05,
    ("lasso", "search_targets"): 1,
    ("lasso", "patience"): 30,
    ("markov", "prior"): 0.0,
    ("multiscale", "without"): "decay",
    ("multiscale", "learner"): "trees",
    ("multiscale", "refit"): 0.25,
    ("sd-learned", "taus"): "0/0.01",
    ("edgebank-window", "share"): 0.01,
}

# Each kind bare, and with whatever the other settings need in order to take effect.
CONTEXTS = [
    {"kind": "memory", "max_lag": 60},
    {"kind": "memory", "max_lag": 60, "shuffled": True},
    {"kind": "short-term", "targets": 20},
    {"kind": "short-term", "targets": 20, "bin": "7min", "measures": ["precision_at_k"]},
    {"kind": "long-term", "starts": 3},
    {"kind": "long-term", "starts": 3, "strategies": ["sampled"], "spread": "sir"},
    {"kind": "backtest", "ahead": "1h", "datasets": [{"synthetic": {"people": 20, "steps": 9000}}]},
]
CONTEXTS.append(CONTEXTS[-1] | {"models": ["frequency"], "strategies": ["allocated"]})
COMMANDS = {"memory": "memory", "short-term": "evaluate", "long-term": "rollout"}
FLAGS = {"measures": "measure", "strategies": "strategy", "models": "model"}
MEASURES = set(linkcast.measures().index) - {"targets", "starts", "window_steps", "horizon_steps"}


def measured(rows):
    """What was computed, without the columns that only repeat a setting."""
    return {
        (at, key): float(cell)
        for at, row in enumerate(rows)
        for key, cell in row.items()
        if key in MEASURES and is_number(cell)
    }


def is_same(one, other):
    """Stored tables have six digits."""
    return one == pytest.approx(other, rel=1e-5, abs=1e-9)


def is_number(cell):
    return isinstance(cell, int | float) and cell == cell


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def printed(capfd, *arguments):
    code = _native.main(["linkcast", *map(str, arguments)])
    out, error = capfd.readouterr()
    if code:
        raise ValueError(error)
    return out


def with_parameter(context, key, value):
    if isinstance(key, str):
        return context | {key: value}
    return context | {"models": [{"name": key[0], key[1]: value}]}


def run_spec(capfd, experiment, *flags):
    spec = f"datasets = {toml([{'path': os.fspath(DATA)}])}\nexperiments.e = {toml(experiment)}"
    Path("spec.toml").write_text(spec)
    printed(capfd, "run", "spec.toml", "--out=out", *flags)
    return pd.read_csv("out/tables/e.csv").to_dict("records")


def by_spec(capfd, context, key, value):
    return run_spec(capfd, with_parameter(context, key, value) if key else context)


def by_set(capfd, context, key, value):
    name = ".".join(key) if isinstance(key, tuple) else key
    return run_spec(capfd, context, *([f"--set={name}={toml(value)}"] if key else []))


def by_flag(capfd, context, key, value):
    keys = dict(context)
    if isinstance(key, tuple):
        keys["models"] = [f"{key[0]}:{key[1]}={value}"]
    elif key:
        keys[key] = value
    line = [COMMANDS[keys.pop("kind")], DATA, "--json"]
    for name, given in keys.items():
        flag = "--" + FLAGS.get(name, name).replace("_", "-")
        items = given if isinstance(given, list) else [given]
        line += [flag if item is True else f"{flag}={item}" for item in items]
    return json.loads(printed(capfd, *line))


def by_python(_, context, key, value):
    keys = with_parameter(context, key, value) if key else dict(context)
    call = getattr(linkcast, COMMANDS[keys.pop("kind")])
    if call is linkcast.memory:
        keys.setdefault("all_lags", False)
    return call(DATA, **keys).to_dict("records")


UNCHANGED = {}
# It moves the end of a search, and seldom its winner.
PATIENCE = ("lasso", "patience")
WAYS = [by_spec, by_set, by_flag, by_python]


@pytest.mark.parametrize("key", [*SETTINGS, "strategies", *PARAMETERS], ids=str)
def test_it_takes_effect_alike_every_way_or_is_refused(key, capfd):
    value, took_effect = OTHER_VALUES[key], False
    if isinstance(key, tuple):
        contexts = [{"kind": "short-term", "targets": 20, "models": [key[0]]}]
        contexts[0] |= {"window_steps": 9} if key[0] == "markov" else {}
    else:
        models = {"models": ["frequency", "random"]}
        contexts = [each | models if "term" in each["kind"] else each for each in CONTEXTS]
    for context in (each for each in contexts if each.get(key) != value):
        results = []
        # A backtest has no command of its own.
        ways = WAYS if context["kind"] in COMMANDS else [by_spec, by_set]
        for way in ways:
            try:
                results.append(measured(way(capfd, context, key, value)))
            except ValueError as refusal:
                named = FLAGS.get(key, key).replace("_", ".")
                assert re.search(f"{key}|{named}", str(refusal)), (way, context)
                assert re.search("no effect|need|unexpected argument|no such", str(refusal))
                continue
            asked = (way, repr(context))
            if asked not in UNCHANGED:
                UNCHANGED[asked] = measured(way(capfd, context, None, None))
            before = UNCHANGED[asked]
            # Scripts give every command their seed, whether or not it draws anything.
            may_change_nothing = (key, context) == ("seed", CONTEXTS[0]) or key == PATIENCE
            assert not is_same(results[-1], before) or may_change_nothing, (way, context)
        assert len(results) in (0, len(ways)), context
        assert all(is_same(result, results[0]) for result in results), context
        took_effect |= bool(results)
    assert took_effect


def test_patience_moves_the_end_of_the_search():
    models = toml([{"name": "lasso", "search_targets": 2, "patience": [2, 30]}])
    Path("spec.toml").write_text(
        f"datasets = {toml([{'path': os.fspath(DATA)}])}\nexperiments.e.models = {models}"
    )
    tried = linkcast.run("spec.toml", set={"targets": 5})["e_search"]["patience"].value_counts()
    assert tried[2] < tried[30] == 50
