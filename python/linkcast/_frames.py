"""Data frames as typed columns for the native reader."""

from __future__ import annotations

import io
from typing import Any

import numpy as np


def of_polars(frame: Any) -> bytes:
    """Parquet in memory, which keeps every type."""
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="uncompressed", statistics=False)
    return buffer.getvalue()


def of_pandas(frame: Any) -> list[tuple[str, Any]]:
    """Each column's name and arrays. An index that has a name or holds times comes last."""
    columns = [(str(name), values) for name, values in frame.items()]
    for level in range(frame.index.nlevels):
        index = frame.index.get_level_values(level)
        name = "time" if index.name is None else str(index.name)
        if (index.name is not None or index.dtype.kind in "mM") and name not in dict(columns):
            columns.append((name, index))
    return [(name, _arrays(values)) for name, values in columns]


def _arrays(values: Any) -> dict[str, Any]:
    kind = values.dtype.kind if isinstance(values.dtype, np.dtype) else "O"
    if kind in "mM":
        nanoseconds = values.to_numpy(f"<{kind}8[ns]").view("<i8")
        return {"moments" if kind == "M" else "lengths": nanoseconds.tobytes()}
    if kind == "i":
        return {"integers": values.to_numpy("<i8").tobytes()}
    if kind == "f" and values.dtype.itemsize == 8:
        return {"floats": values.to_numpy("<f8").tobytes()}
    try:
        places, distinct = values.factorize()
    except (TypeError, NotImplementedError):  # Lists are neither times nor ids.
        return {"floats": np.full(len(values), np.nan, "<f8").tobytes()}
    codes = places.astype("<i8").tobytes()
    if all(isinstance(value, bytes) for value in distinct):
        return {"codes": codes, "binary": list(distinct)}
    # A zoned time is spelled with its offset, so hours stay local.
    spelled = distinct.to_numpy() if kind == "f" else distinct
    return {"codes": codes, "texts": [str(value) for value in spelled]}
