"""A cheap Python model, which shows what it costs to call one."""

import linkcast
import numpy as np
from numpy.typing import NDArray


class LastTen:
    def predict(self, past: linkcast.Past) -> NDArray[np.intp]:
        links, _ = past.latest(10)
        return np.bincount(links, minlength=len(past.links))
