"""Predict temporal contact networks from their memory.

Every function takes contacts from `load`, or a path or data frame to load with the defaults, and
gives the numbers that the command of the same name gives. Further keyword arguments are the
settings of a spec, such as ``targets=200`` or ``protocol="past-only"``.

>>> import linkcast
>>> linkcast.evaluate("examples/contacts.csv", ["sd", "scd"])["model"].tolist()
['sd', 'scd']
"""

from ._contacts import Contacts, load
from ._models import Model, Past
from ._native import __version__
from ._studies import (
    Comparison,
    Forecast,
    analyze,
    candidates,
    compare,
    evaluate,
    forecast,
    measures,
    memory,
    rollout,
    run,
    score,
    tendencies,
)

__all__ = [
    "Comparison",
    "Contacts",
    "Forecast",
    "Model",
    "Past",
    "__version__",
    "analyze",
    "candidates",
    "compare",
    "evaluate",
    "forecast",
    "load",
    "measures",
    "memory",
    "rollout",
    "run",
    "score",
    "tendencies",
]
