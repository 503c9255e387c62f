"""The commands, as functions that return data frames."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._contacts import Contacts, Path, Source, frame, listed, native, native_input
from ._driver import ModelObject, adapted
from ._models import Model

if TYPE_CHECKING:
    import pandas as pd

Models: TypeAlias = str | Model | Sequence[str | Mapping[str, Any] | Model]


class Forecast(NamedTuple):
    """What `forecast` returns."""

    contacts: pd.DataFrame
    """Rows of `t`, `i`, `j` and `gap`, with a probability for ranked pairs; or the pairs."""
    backtest: pd.DataFrame
    """How the same settings (the last row) and a rival did on the past; empty without enough."""


class Comparison(NamedTuple):
    """What `compare` returns."""

    settings: pd.DataFrame
    """The settings, data and specs that differ."""
    changes: pd.DataFrame
    """Each value that differs, with its paired interval; the largest change comes first."""


def _timed(columns: dict[str, list[Any]], contacts: _native.Contacts) -> pd.DataFrame:
    import pandas as pd

    rows = frame(columns)
    is_dated = contacts.has_dates()
    rows["t"] = (
        pd.to_datetime(rows["t"], format="ISO8601") if is_dated else pd.to_numeric(rows["t"])
    )
    return rows


def _experiment(
    contacts: Contacts | Source, models: Models, by: str | None = None, **keywords: Any
) -> pd.DataFrame:
    """One experiment. Objects come after the built-in models, or after SD if there is none."""
    built_in = [model for model in listed(models) if isinstance(model, str | dict)]
    objects: dict[str, ModelObject] = {}
    for model in listed(models):
        if not isinstance(model, dict) and isinstance(ready := adapted(model), ModelObject):
            taken = ready.name in objects or ready.name in (built_in or ["sd"])
            name = f"{ready.name} {len(objects) + 1}" if taken else ready.name
            objects[name] = ready._replace(name=name)
    keywords["models"] = built_in or ["sd"]
    return frame(native(contacts).measure(keywords, list(objects.values()), by))


def memory(contacts: Contacts | Source, max_lag: int = 1000, **settings: Any) -> pd.DataFrame:
    """Autocorrelation and Jaccard similarity at every lag. ``shuffled=True`` gives the null."""
    keywords = dict(kind="memory", max_lag=max_lag, **{"all_lags": True, **settings})
    return frame(native(contacts).measure(keywords, [], None))


def evaluate(contacts: Contacts | Source, models: Models = "sd", **settings: Any) -> pd.DataFrame:
    """The AUPR of each model one step ahead, and its paired gain over the first built-in one.

    A model is a name such as ``"lasso:alpha=1e-3"``, or an object that follows `Model`. Such
    objects come last in the table, and after SD if no built-in model is named.
    ``measures=["auroc", "mrr"]`` adds those measures, and `by` splits them by ``"target"``,
    ``"kind"`` of contact or ``"hour"``.
    """
    return _experiment(contacts, models, kind="short-term", **settings)


def rollout(
    contacts: Contacts | Source,
    models: Models = "sd",
    strategies: str | Sequence[str] | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Long-term accuracy of each model and strategy, which is ``"repeated"`` by default.

    Models are as for `evaluate`. ``spread="si"`` adds the spread error.
    """
    return _experiment(contacts, models, kind="long-term", strategies=strategies, **settings)


def tendencies(
    contacts: Contacts | Source,
    model: str | Model = "sd",
    *,
    step: int | None = None,
    gap: int = 1,
    **settings: Any,
) -> NDArray[np.float64]:
    """A model's score for each row of `Contacts.links`, from the window before `step`.

    By default that is the step past the end. Links that are no candidates yet get NaN.
    """
    scores = native(contacts).tendencies(adapted(model), step, gap, settings)
    return np.frombuffer(scores, "<f8").copy()


def forecast(
    contacts: Contacts | Source,
    horizon: str | float = "next",
    *,
    model: str | Model | None = None,
    strategy: str | None = None,
    counts: int | Sequence[int] = (),
    members: int = 1,
    pairs: bool = False,
    person: str | int | None = None,
    backtest: bool = True,
    top: int | None = None,
    **settings: Any,
) -> Forecast:
    """Contacts past the end of the data, with a backtest.

    The horizon is a time such as ``"1h"``, a count such as ``"50steps"``, or ``"next"`` for the
    `top` (100) likeliest pairs of the next step. The strategy is ``"sampled"`` by default.
    With `pairs`, each pair (of one `person`, if given) gets its probability of meeting instead.
    """
    loaded = native(contacts)
    arguments = {
        "horizon": str(horizon),
        "model": None if model is None else adapted(model),
        "strategy": strategy,
        "counts": np.atleast_1d(counts).tolist(),
        "members": members,
        "pairs": pairs,
        "person": None if person is None else str(person),
        "has_backtest": backtest,
        "top": top,
    }
    rows, tested = loaded.forecast(arguments, settings)
    return Forecast(frame(rows) if pairs else _timed(rows, loaded), frame(tested))


def candidates(contacts: Contacts | Source, **settings: Any) -> pd.DataFrame:
    """A row for every target and candidate, with an empty `score` for a model to fill in."""
    loaded = native(contacts)
    return _timed(loaded.candidates(settings), loaded)


def score(contacts: Contacts | Source, predictions: Source, **settings: Any) -> pd.DataFrame:
    """The AUPR of `t`, `i`, `j`, `score` rows, paired against SD."""
    return frame(native(contacts).score(native_input(predictions), settings))


def analyze(contacts: Contacts | Source, out: Path, **settings: Any) -> dict[str, pd.DataFrame]:
    """Write the whole study with its report to `out`, and return its tables by name."""
    tables = native(contacts).analyze(out, settings)
    return {name: frame(columns) for name, columns in tables.items()}


def run(
    specs: Path | Sequence[Path],
    out: Path | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    formats: str | Sequence[str] = (),
    only: str | Sequence[str] = (),
    cache: Path | None = None,
    **look: Any,
) -> dict[str, pd.DataFrame]:
    """Run specs and return their result tables by name; with `out`, also write the report.

    `set` holds overrides, such as ``{"targets": 100, "sd.tau": [0.1, 1]}``. `only` names the
    tables and figures to make, and further keywords size the figures, as ``width_mm=85`` does.
    """
    output = {"folder": out, "formats": listed(formats), "only": listed(only), "look": look}
    tables = _native.run(listed(specs), dict(set or {}), output, cache)
    return {name: frame(columns) for name, columns in tables.items()}


def compare(a: Path, b: Path) -> Comparison:
    """How the results folder `b` differs from `a`."""
    return Comparison(*map(frame, _native.compare(a, b)))


def measures() -> pd.DataFrame:
    """What each column of results is: its `label`, `meaning`, `better` direction and `mean`."""
    return frame(json.loads(_native.measures())).set_index("name")
