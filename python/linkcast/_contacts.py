"""Loading contacts from files and data frames."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _frames, _native

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = "Path | pd.DataFrame | pl.DataFrame"


def listed(items: object) -> list[Any]:
    """A list, where a single item stands for a list of one."""
    return list(items) if isinstance(items, list | tuple) else [items]


def frame(columns: Any, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A data frame. pandas is imported late, so that the command starts without it."""
    import pandas as pd

    return pd.DataFrame(columns, columns=None if names is None else list(names))


def native_input(source: Source) -> bytes | Path | list[tuple[str, Any]]:
    """A path that exists, or a data frame with its types."""
    if isinstance(source, str | os.PathLike):
        os.stat(source)
        return source
    if hasattr(source, "write_parquet"):
        return _frames.of_polars(source)
    if hasattr(source, "dtypes") and hasattr(source, "items"):
        return _frames.of_pandas(source)
    raise TypeError(f"expected a path or a pandas or polars data frame, not {type(source)}")


class Contacts:
    """A temporal contact network, as `load` returns it."""

    def __init__(self, native: _native.Contacts) -> None:
        self._native = native

    def __repr__(self) -> str:
        sizes = self.inspect()
        keys = ("nodes", "links", "steps", "contacts")
        return f"Contacts({', '.join(f'{key}={sizes[key]}' for key in keys)})"

    def inspect(self) -> dict[str, Any]:
        """The load report: sizes, where every row went, gaps, and a bin if times are too fine."""
        return dict(json.loads(self._native.inspect()))

    @property
    def links(self) -> pd.DataFrame:
        """The ids `i` and `j` of every link, in the order of `tendencies`."""
        return frame(self._native.links(), ["i", "j"])


def load(
    source: Source,
    *,
    columns: str | Sequence[str] | None = None,
    where: str | Sequence[str] = (),
    bin: str | float | None = None,
    align_bins: bool = False,
    keep_empty: bool = False,
    time_unit: str | None = None,
    date_order: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    closed_ends: bool = False,
    groups: Path | Sequence[str] | None = None,
    member: str | None = None,
) -> Contacts:
    """Read contacts from a file, a pandas or polars data frame, or a name in the catalog.

    The arguments are the flags of ``linkcast analyze``. Raises `FileNotFoundError`, or a
    `ValueError` that names the line, the value and the way out.
    """
    reading = {
        "columns": None if columns is None else ",".join(map(str, listed(columns))),
        "where": listed(where),
        "time_unit": time_unit,
        "date_order": date_order,
        "decimal": decimal,
        "encoding": encoding,
        "delimiter": delimiter,
        "closed_ends": closed_ends,
        "groups": None if groups is None else ",".join(map(str, listed(groups))),
        "member": member,
    }
    width = None if bin is None else str(bin)
    is_public = isinstance(source, str) and _native.Contacts.is_in_catalog(source)
    text = str(source) if is_public else native_input(source)
    return Contacts(_native.Contacts(text, reading, width, align_bins, keep_empty))


def native(contacts: Contacts | Source) -> _native.Contacts:
    """The native half of contacts, which are loaded first if they have not been."""
    return (contacts if isinstance(contacts, Contacts) else load(contacts))._native
