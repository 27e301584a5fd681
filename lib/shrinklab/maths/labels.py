"""The names of an array's columns and rows.

A DataFrame carries its own. A data set's X is a plain array, so its names are kept here, under
that one object's identity and a checksum: no slice, copy or shuffle can inherit them.
"""

import weakref
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class Labels(NamedTuple):
    """The names of the columns and of the rows, or None where there are none."""

    columns: Sequence[Any] | None = None
    rows: Sequence[Any] | None = None

    def column_names(self, p: int) -> list[str]:
        """Return the columns' names, which are x1, x2, … if they have none."""
        return [str(name) for name in self.columns or (f"x{j + 1}" for j in range(p))]

    def row_names(self, n: int) -> Sequence[Any]:
        """Return the rows' names, which are their positions if they have none."""
        return range(n) if self.rows is None else self.rows


_attached: dict[int, tuple[Labels, object]] = {}


def attach(X: np.ndarray, columns: Sequence[str], rows: Sequence[str]) -> None:
    """Remember the names of `X` for as long as it lives unchanged."""
    if X.shape != (len(rows), len(columns)):
        raise ValueError(f"X is {X.shape}, with {len(rows)} row and {len(columns)} column names.")
    _attached[id(X)] = Labels(tuple(columns), tuple(rows)), _checksum(X)
    weakref.finalize(X, _attached.pop, id(X), None)


def labels_of(X: Any) -> Labels:
    """Return the names of a data set's X, a DataFrame or a Series."""
    if id(X) in _attached:
        labels, checksum = _attached[id(X)]
        return labels if checksum == _checksum(X) else Labels()
    index = getattr(X, "index", None)
    rows = None if callable(index) else index  # A list's `index` is a method.
    if hasattr(X, "columns") and np.ndim(X) == 2:
        return Labels(tuple(X.columns), rows)
    name = getattr(X, "name", None)
    return Labels(None if name is None else (name,), rows)


def _checksum(X: np.ndarray) -> object:
    return X.shape, zlib.crc32(np.ascontiguousarray(X).data)
