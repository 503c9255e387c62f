"""Models written in Python."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Past:
    """Everything before the step to predict, and nothing after it."""

    nodes: list[str]
    """The ids."""
    links: NDArray[np.int64]
    """The candidates, one row of two places in `nodes` each."""
    times: NDArray[np.int64]
    """The time of each step, in units of the times' last decimal."""
    offsets: NDArray[np.int64]
    """Step `s` has the links ``contacts[offsets[s]:offsets[s + 1]]``."""
    contacts: NDArray[np.int64]
    """The active links of all steps, one step after another."""
    window: int
    """How many of the latest steps the built-in models use."""

    @property
    def steps(self) -> int:
        """The number of steps so far, which is also the number of the step to predict."""
        return len(self.times)

    def matrix(self, steps: int) -> NDArray[np.bool_]:
        """The latest steps as rows, oldest first, with one column per link."""
        bounds = self.offsets[max(self.steps - steps, 0) :]
        active = np.zeros((len(bounds) - 1, len(self.links)), dtype=np.bool_)
        rows = np.repeat(np.arange(len(active)), np.diff(bounds))
        active[rows, self.contacts[bounds[0] :]] = True
        return active


class Model(Protocol):
    """Any object with this method can be evaluated. A `name` attribute names its row."""

    def predict(self, past: Past) -> ArrayLike:
        """One finite score per row of ``past.links``; higher means likelier at the next step."""


def adapted(model: Model) -> tuple[str, Callable[..., bytes]]:
    """A model's name, and its method as the native module calls it."""
    if not callable(getattr(model, "predict", None)):
        raise TypeError(f"a model is a name or an object with predict(past), not {model!r}")

    def predict(
        nodes: list[str], links: bytes, times: bytes, offsets: bytes, contacts: bytes, window: int
    ) -> bytes:
        ends, *steps = (np.frombuffer(data, "<i8") for data in (links, times, offsets, contacts))
        past = Past(nodes, ends.reshape(-1, 2), steps[0], steps[1], steps[2], window)
        return np.asarray(model.predict(past), dtype="<f8").tobytes()

    return str(getattr(model, "name", type(model).__name__)), predict
