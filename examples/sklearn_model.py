"""Compares a scikit-learn model with SD. Usage: python examples/sklearn_model.py [FILE]"""

import sys
from pathlib import Path

import linkcast
import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

LAGS = 8


class LaggedLogistic:
    """Logistic regression on a link's last few states, trained once at the first target."""

    name = "logistic"

    def __init__(self) -> None:
        self.regression: LogisticRegression | None = None

    def predict(self, past: linkcast.Past) -> ArrayLike:
        if self.regression is None:
            steps = past.matrix(min(past.window, 500))
            rows = np.lib.stride_tricks.sliding_window_view(steps, LAGS + 1, axis=0)
            rows = rows.reshape(-1, LAGS + 1)
            self.regression = LogisticRegression().fit(rows[:, :-1], rows[:, -1])
        return np.asarray(self.regression.decision_function(past.matrix(LAGS).T))


if __name__ == "__main__":
    file = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("contacts.csv")
    results = linkcast.evaluate(file, ["sd", LaggedLogistic()], targets=200)
    print(results[["model", "aupr", "gain", "gain_low", "gain_high"]])
