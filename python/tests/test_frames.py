"""Data frames keep their names and types, and calls survive a fork."""

import multiprocessing
import sys
from decimal import Decimal

import linkcast
import pandas as pd
import polars as pl
import pytest

IDS = {"i": ["a", "a"], "j": ["b", "c"]}


def span(frame, **options):
    report = linkcast.load(frame, **options).inspect()
    return report["first"], report["last"], report["nodes"]


def test_the_time_may_be_the_index():
    times = pd.to_datetime(["2024-03-04 09:00", "2024-03-04 09:01"])
    assert span(pd.DataFrame(IDS, index=times)) == ("2024-03-04T09:00:00", "2024-03-04T09:01:00", 3)
    assert span(pd.DataFrame(IDS, index=pd.Index([5, 7], name="t"))) == ("5", "7", 3)


def test_unused_columns_may_hold_anything():
    extra = {"tags": [[1], [2, 3]], "raw": [b"\xff", b"\x00"], "wait": pd.to_timedelta([1, 2], "s")}
    frame = pd.DataFrame({"t": [0, 20], **IDS, **extra})
    assert span(frame) == span(pl.DataFrame(frame.to_dict("list"))) == ("0", "20", 3)


def test_whole_days_are_times():
    assert span(pd.DataFrame({"t": pd.to_timedelta([0, 2], "D"), **IDS})) == ("0", "172800", 3)


def test_numbered_columns_are_names():
    rows = [[0, "a", "b"], [20, "a", "c"]]
    for frame in (pd.DataFrame(rows), pd.DataFrame(rows, columns=["0", "1", "2"])):
        assert span(frame) == ("0", "20", 3)


def test_zoned_times_stay_local():
    times = pd.to_datetime(["2024-03-30 09:00", "2024-04-01 09:00"]).tz_localize("Europe/Paris")
    frame = pd.DataFrame({"t": times, **IDS})
    zoned = pl.DataFrame(frame.to_dict("list")).with_columns(
        pl.col("t").dt.convert_time_zone("Europe/Paris")
    )
    assert span(frame)[1] == span(zoned)[1] == "2024-04-01T09:00:00+02:00"


@pytest.mark.parametrize(
    "ids",
    [
        [b"\xff\x01", b"\xfe\x01"],
        [Decimal(2**53), Decimal(2**53 + 1)],
        pd.Categorical(["007", "7"]),
        pd.array([2**53, 2**53 + 1], "Int64"),
    ],
    ids=repr,
)
def test_distinct_ids_stay_distinct(ids):
    assert span(pd.DataFrame({"t": [0, 20], "i": ids, "j": ["x", "x"]}))[2] == 3


def test_a_missing_id_names_its_row():
    with pytest.raises(ValueError, match=r"row 2: .*lacks an id"):
        linkcast.load(pd.DataFrame({"t": [0, 20], "i": ["a", None], "j": ["b", "c"]}))


def gain(path):
    linkcast.forecast(path, "1d", members=2)
    return linkcast.evaluate(path, ["sd", "scd"], targets=50)["gain"][1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore")
def test_a_forked_child_still_works(example):
    expected = gain(example)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(gain, [example] * 4).get(timeout=120) == [expected] * 4
