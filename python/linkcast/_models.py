"""Models written in Python."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Past:
    """Everything before the step to predict, and nothing after it. The arrays are read-only."""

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
    seed: int = 0
    """The setting `seed`, for a model that draws random numbers."""

    @property
    def steps(self) -> int:
        """The number of steps so far, which is also the number of the step to predict."""
        return len(self.times)

    def latest(self, steps: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The link and the age of each contact in the latest steps. The last step has age 0."""
        bounds = self.offsets[max(self.steps - steps, 0) :]
        ages = np.repeat(np.arange(len(bounds) - 1)[::-1], np.diff(bounds))
        return self.contacts[bounds[0] :], ages

    def matrix(self, steps: int) -> NDArray[np.bool_]:
        """The latest steps as rows, oldest first, with one column per link."""
        links, ages = self.latest(steps)
        active = np.zeros((min(steps, self.steps), len(self.links)), dtype=np.bool_)
        active[-1 - ages, links] = True
        return active


class Model(Protocol):
    """Any object with this method can be evaluated. A `name` attribute names its row.

    It may also have ``learn(past)``, which is called before each target and never during a
    recursive rollout. One with a list `gap_bands`, of the gaps from 1 at which its scores change,
    is called as ``predict(past, gap)``.
    """

    def predict(self, past: Past) -> ArrayLike:
        """One finite score per row of ``past.links``; higher means likelier at the next step."""
