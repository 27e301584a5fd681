"""C = I − 11ᵀ/n, the orthogonal projection on the vectors whose entries sum to zero."""

from numbers import Integral

import numpy as np

from .hat import MOST_ROWS
from .inputs import Array


def centring_matrix(n: int) -> Array:
    """Return the n × n matrix C for which CX is X less the mean of each column."""
    if not isinstance(n, Integral) or n < 1:
        raise ValueError(f"n is the number of rows, a whole number from 1 up, not {n!r:.40}.")
    if n > MOST_ROWS:
        raise ValueError(
            f"C would be {n} × {n}, and the limit is {MOST_ROWS} rows. "
            "For CX use X - X.mean(axis=0)."
        )
    C = np.eye(n)
    C -= 1 / n
    return C
