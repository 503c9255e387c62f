"""The per-link Lasso on skglm, with each link starting from its solution at the target before.

Takes a `t i j` file, the penalty and some pairs of steps. For each pair it fits the first step from
a cold start, and prints the second with its time and its average precision.
"""

import sys
import time

import numpy as np
import pandas as pd
import scipy.sparse as sparse
from numpy.typing import NDArray
from skglm import Lasso
from sklearn.metrics import average_precision_score


def states(path: str) -> sparse.csr_matrix:
    """A row per step and a column per link."""
    rows = pd.read_csv(path, sep=r"\s+", header=None, usecols=[0, 1, 2]).to_numpy()
    steps = np.unique(rows[:, 0], return_inverse=True)[1]
    links = np.unique(np.sort(rows[:, 1:], axis=1), axis=0, return_inverse=True)[1]
    return sparse.csr_matrix((np.ones(len(rows)), (steps, links.ravel()))).sign()


def scores(
    active: sparse.csr_matrix, target: int, alpha: float, models: dict[int, Lasso]
) -> NDArray[np.float64]:
    first = target - active.shape[0] // 2
    inputs, outcomes = active[first : target - 1].tocsc(), active[first + 1 : target].tocsc()
    latest = active[target - 1].toarray().ravel()
    found: NDArray[np.float64] = np.asarray(outcomes.mean(axis=0)).ravel()
    for link in np.flatnonzero(found > alpha).tolist():
        model = models.setdefault(link, Lasso(alpha, tol=0.01 * alpha, warm_start=True))
        model.fit(inputs, outcomes[:, link].toarray().ravel())
        found[link] = model.intercept_ + latest @ model.coef_
    return found


def main() -> None:
    path, alpha, *steps = sys.argv[1:]
    active = states(path)
    for before, target in zip(map(int, steps[::2]), map(int, steps[1::2]), strict=True):
        models: dict[int, Lasso] = {}
        scores(active, before, float(alpha), models)
        began = time.perf_counter()
        found = scores(active, target, float(alpha), models)
        seconds = time.perf_counter() - began
        print(seconds, average_precision_score(active[target].toarray().ravel(), found))


if __name__ == "__main__":
    main()
