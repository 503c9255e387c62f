"""The commands, as functions that return data frames."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._contacts import Contacts, Path, Source, encoded, frame, listed, native, native_input
from ._models import Model, adapted

if TYPE_CHECKING:
    import pandas as pd


class Forecast(NamedTuple):
    """What `forecast` returns."""

    contacts: pd.DataFrame
    """Rows of `t`, `i`, `j` and `gap`, with a probability for ranked pairs."""
    backtest: pd.DataFrame
    """How the same settings (the last row) and SD did on the past; empty if there is too little."""


def _timed(columns: dict[str, list[Any]], contacts: _native.Contacts) -> pd.DataFrame:
    import pandas as pd

    rows = frame(columns)
    is_dated = contacts.has_dates()
    rows["t"] = (
        pd.to_datetime(rows["t"], format="ISO8601") if is_dated else pd.to_numeric(rows["t"])
    )
    return rows


def memory(contacts: Contacts | Source, max_lag: int = 1000, **settings: Any) -> pd.DataFrame:
    """Autocorrelation and Jaccard similarity at every lag. ``shuffled=True`` gives the null."""
    options = {"max_lag": max_lag, "all_lags": True, **settings}
    return frame(native(contacts).measure("memory", encoded(options)))


def evaluate(
    contacts: Contacts | Source, models: str | Model | Sequence[str | Model] = "sd", **settings: Any
) -> pd.DataFrame:
    """The AUPR of each model one step ahead, and its paired gain over the first built-in one.

    A model is a name such as ``"lasso:alpha=1e-3"``, or an object that follows `Model`. Such
    objects come last in the table, and after SD if no built-in model is named.
    """
    given: list[str | Model] = listed(models)
    names = [model for model in given if isinstance(model, str)] or ["sd"]
    objects = [adapted(model) for model in given if not isinstance(model, str)]
    return frame(native(contacts).evaluate(encoded({"models": names, **settings}), objects))


def rollout(
    contacts: Contacts | Source,
    models: str | Sequence[str] = "sd",
    strategies: str | Sequence[str] = "repeated",
    **settings: Any,
) -> pd.DataFrame:
    """Long-term accuracy of each model and strategy. ``spread="si"`` adds the spread error."""
    options = {"models": listed(models), "strategies": listed(strategies), **settings}
    return frame(native(contacts).measure("long-term", encoded(options)))


def tendencies(
    contacts: Contacts | Source,
    model: str = "sd",
    *,
    step: int | None = None,
    gap: int = 1,
    **settings: Any,
) -> NDArray[np.float64]:
    """A model's score for each row of `Contacts.links`, from the window before `step`.

    By default that is the step past the end. Links that are no candidates yet get NaN.
    """
    scores = native(contacts).tendencies(model, step, gap, encoded(settings))
    return np.frombuffer(scores, "<f8").copy()


def forecast(
    contacts: Contacts | Source,
    horizon: str | float = "next",
    *,
    model: str | None = None,
    strategy: str | None = None,
    counts: int | Sequence[int] = (),
    members: int = 1,
    top: int = 100,
    **settings: Any,
) -> Forecast:
    """Contacts past the end of the data, with a backtest.

    The horizon is a time such as ``"1h"``, a count such as ``"50steps"``, or ``"next"`` for the
    `top` likeliest pairs of the next step. The strategy is ``"sampled"`` by default.
    """
    loaded = native(contacts)
    per_step = np.atleast_1d(counts).tolist()
    texts, sizes = [str(horizon), *filter(None, [strategy])], (members, top)
    rows, backtest = loaded.forecast(texts, model, per_step, sizes, encoded(settings))
    return Forecast(_timed(rows, loaded), frame(backtest))


def candidates(contacts: Contacts | Source, **settings: Any) -> pd.DataFrame:
    """A row for every target and candidate, with an empty `score` for a model to fill in."""
    loaded = native(contacts)
    return _timed(loaded.candidates(encoded(settings)), loaded)


def score(contacts: Contacts | Source, predictions: Source, **settings: Any) -> pd.DataFrame:
    """The AUPR of `t`, `i`, `j`, `score` rows, paired against SD."""
    return frame(native(contacts).score(native_input(predictions), encoded(settings)))


def analyze(contacts: Contacts | Source, out: Path, **settings: Any) -> dict[str, pd.DataFrame]:
    """Write the whole study with its report to `out`, and return its tables by name."""
    tables = native(contacts).analyze(out, encoded(settings))
    return {name: frame(columns) for name, columns in tables.items()}


def run(
    specs: Path | Sequence[Path],
    out: Path | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    formats: str | Sequence[str] = (),
    cache: Path | None = None,
) -> dict[str, pd.DataFrame]:
    """Run specs and return their result tables by name; with `out`, also write the report.

    `set` holds overrides, such as ``{"targets": 100, "sd.tau": [0.1, 1]}``.
    """
    overrides = [f"{key}={encoded(value)}" for key, value in (set or {}).items()]
    tables = _native.run(listed(specs), overrides, out, listed(formats), cache)
    return {name: frame(columns) for name, columns in tables.items()}
