"""Leads a Python model through the steps that the native module hands over."""

from __future__ import annotations

import copy
import modulefinder
import os
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._models import Model, Past


class _Growing:
    """An array that grows at its end, so that the past is never copied again for a later step."""

    def __init__(self, start: tuple[int, ...] = ()) -> None:
        self._room = np.array(start, dtype=np.int64)
        self._size = len(start)

    def extend(self, more: NDArray[np.int64]) -> None:
        end = self._size + len(more)
        if end > len(self._room):
            self._room = np.concatenate([self._room[: self._size], np.zeros(end, dtype=np.int64)])
        self._room[self._size : end] = more
        self._size = end

    def view(self) -> NDArray[np.int64]:
        filled = self._room[: self._size]
        filled.flags.writeable = False
        return filled


class Driver:
    """One model, with the past that it has been shown."""

    def __init__(self, model: Any, window: int, seed: int) -> None:
        self._model, self._window, self._seed = model, window, seed
        self._nodes: list[str] = []
        self._ends, self._times, self._contacts = _Growing(), _Growing(), _Growing()
        self._offsets = _Growing((0,))
        self._scores: dict[int, bytes] = {}
        self.gap_bands = [int(gap) for gap in getattr(model, "gap_bands", [1])]
        if self.gap_bands[:1] != [1] or self.gap_bands != sorted(set(self.gap_bands)):
            raise ValueError(f"gap_bands must ascend from 1, as [1, 10] does, not {self.gap_bands}")

    def extend(
        self, nodes: list[str], links: bytes, times: bytes, sizes: bytes, contacts: bytes
    ) -> None:
        """Take in new steps, with the ids and links that they bring."""
        if nodes:
            self._nodes = self._nodes + nodes
        self._offsets.extend(len(self._contacts.view()) + np.cumsum(np.frombuffer(sizes, "<i8")))
        for array, more in ((self._ends, links), (self._times, times), (self._contacts, contacts)):
            array.extend(np.frombuffer(more, "<i8"))
        self._scores = {}

    def _past(self) -> Past:
        return Past(
            nodes=self._nodes,
            links=self._ends.view().reshape(-1, 2),
            times=self._times.view(),
            offsets=self._offsets.view(),
            contacts=self._contacts.view(),
            window=self._window,
            seed=self._seed,
        )

    def fit(self) -> None:
        """Let the model learn from the past, if it has a method for that."""
        if hasattr(self._model, "learn"):
            self._model.learn(self._past())

    def scores(self, gap: int) -> bytes:
        """One float per link. The model is asked once for each step and band of gaps."""
        band = max(first for first in self.gap_bands if first <= gap)
        if band not in self._scores:
            past = self._past()
            arguments = (past, band) if hasattr(self._model, "gap_bands") else (past,)
            self._scores[band] = _checked(self._model.predict(*arguments), len(past.links))
        return self._scores[band]

    def frozen(self) -> Driver:
        """A copy that can be shown predicted steps, and leaves this one as it is."""
        return copy.deepcopy(self, {id(self._nodes): self._nodes})


def _checked(answer: object, links: int) -> bytes:
    scores = np.asarray(answer, dtype="<f8")
    if scores.size != links:
        raise ValueError(
            f"predict returned {scores.size} scores for {links} links; "
            "return one per row of past.links"
        )
    if not np.isfinite(scores).all():
        link = np.flatnonzero(~np.isfinite(scores))[0]
        raise ValueError(
            f"predict returned {scores.flat[link]} for link {link}; every score must be finite"
        )
    return scores.tobytes()


def explained(error: BaseException) -> str:
    """An exception with its traceback, less the frames that are linkcast's or Python's loader's."""
    report = traceback.TracebackException.from_exception(error)
    plumbing = (os.path.dirname(__file__), modulefinder.__file__)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(plumbing)]
    return "".join(report.format()).rstrip()


class ModelObject(NamedTuple):
    """A model as the native module takes it."""

    name: str
    start: Callable[[int, int], Driver]


def adapted(model: str | Model) -> str | ModelObject:
    """A built-in model's name as it is, and an object ready to be driven."""
    if isinstance(model, str):
        return model
    if not callable(getattr(model, "predict", None)):
        raise TypeError(f"a model is a name or an object with predict(past), not {model!r}")
    name = str(getattr(model, "name", type(model).__name__))
    return ModelObject(name, lambda window, seed: Driver(model, window, seed))
