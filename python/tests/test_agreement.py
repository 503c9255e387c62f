"""Python and the command line give the same numbers."""

import decimal
import io
import json

import linkcast
import numpy as np
import pandas as pd
import polars as pl
import pytest


def assert_same(frame, printed):
    expected = pd.DataFrame(json.loads(printed)).map(lambda cell: np.nan if cell is None else cell)
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False, check_exact=True)


def test_evaluate(example, command):
    models = ["sd", "scd", "lasso:alpha=1e-3", "multiscale:refit=1"]
    flags = [f"--model={model}" for model in models]
    printed = command("evaluate", example, *flags, "--targets=50", "--protocol=past-only", "--json")
    assert_same(linkcast.evaluate(example, models, targets=50, protocol="past-only"), printed)


def test_memory_and_rollout(example, command):
    printed = command("memory", example, "--max-lag=30", "--all-lags", "--json")
    assert_same(linkcast.memory(example, 30), printed)
    printed = command("rollout", example, "--strategy=sampled", "--starts=9", "--spread", "--json")
    assert_same(
        linkcast.rollout(example, "sd", "sampled", starts=np.int64(9), spread="si"), printed
    )


def test_forecast(example, command):
    printed = command("forecast", example, "--horizon=20h", "--seed=3")
    expected = pd.read_csv(io.StringIO(printed), parse_dates=["t"])
    forecast = linkcast.forecast(example, "20h", seed=3)
    pd.testing.assert_frame_equal(forecast.contacts, expected)
    assert forecast.backtest["strategy"].tolist() == ["replay", "sampled"]
    printed = command("forecast", example, "--horizon=20h", "--pairs", "--person=p07", "--top=9")
    pairs = linkcast.forecast(example, "20h", pairs=True, person="p07", top=9, backtest=False)
    pd.testing.assert_frame_equal(pairs.contacts, pd.read_csv(io.StringIO(printed)))


def test_run_and_analyze(example, command, tmp_path):
    linkcast.analyze(linkcast.load(example, bin="2min"), "python")
    command("analyze", example, "--bin=2min", "--out=command")
    assert (tmp_path / "python/report.html").read_text() == (
        tmp_path / "command/report.html"
    ).read_text()
    tables = linkcast.run(
        "python/spec.toml", set={"sd.tau": np.array([0.1, 1]), "protocol": "paper"}
    )
    assert tables["short"]["tau"].dropna().tolist() == [0.1, 1]


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, parse_dates=["time"]).sample(frac=1, random_state=1),
        lambda path: pd.read_csv(path, header=None, skiprows=1, usecols=[0, 1, 2]),
        lambda path: pl.read_csv(path, try_parse_dates=True),
    ],
)
@pytest.mark.filterwarnings("ignore:read as")
def test_a_data_frame_loads_as_its_file_does(example, read):
    loaded, expected = linkcast.load(read(example)), linkcast.load(example)
    assert loaded.inspect() == expected.inspect() | {"delimiter": ""}
    assert np.array_equal(linkcast.tendencies(loaded, "scd"), linkcast.tendencies(expected, "scd"))


def test_tendencies_follow_the_links_under_both_protocols():
    rows = pd.DataFrame({"i": ["#z", "b", "a"], "j": ["b", "c", "c"], "t": [0, 20, 40]})
    contacts = linkcast.load(rows)
    assert contacts.links.values.tolist() == [["#z", "b"], ["a", "c"], ["b", "c"]]
    for protocol, unseen in [("paper", 0), ("past-only", np.nan)]:
        scores = linkcast.tendencies(contacts, step=2, window_steps=2, protocol=protocol)
        np.testing.assert_allclose(scores, [np.exp(-0.5), unseen, 1])


def test_parquet_columns_of_other_types_matter_only_when_used(example):
    rows = pl.read_csv(example, try_parse_dates=True)
    others = {"cost": pl.lit(decimal.Decimal("1.5")), "nested": pl.struct("rssi")}
    rows.with_columns(**others, clock=pl.col("time").dt.time()).write_parquet("rows.parquet")
    expected = linkcast.load(example).inspect() | {"delimiter": ""}
    assert linkcast.load("rows.parquet").inspect() == expected
    with pytest.raises(ValueError, match="cast this column"):
        linkcast.load("rows.parquet", columns="time,person_a,nested")
