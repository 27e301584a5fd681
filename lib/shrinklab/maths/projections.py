"""Two orthogonal projections, written out as n × n matrices.

The hat matrix H = X(XᵀX)⁻¹Xᵀ projects on the columns of X. With X = QR, it is QQᵀ. The centring
matrix C = I − 11ᵀ/n projects on the vectors whose entries sum to zero.
"""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .factorisations import qr
from .inputs import Array, check_design

MOST_ROWS = 5000  # A matrix then takes 200 MB.


def hat_matrix(X: ArrayLike, *, intercept: bool = True) -> Array:
    """Return the n × n matrix H that turns Y into its least squares fitted values.

    With an intercept, H is 1/n plus the hat matrix of the centred columns. If the columns are
    dependent, H is still the projection on the space that they span.
    """
    X, zeros = check_design(X, intercept)
    advice = "For its diagonal use influence(X, y).leverage, and for HY use ols(X, y).fitted."
    _check_size("H", len(X), advice)
    data = centre(X, zeros, intercept)
    Q, _, _ = qr(data.X, data.noise[:-1])
    H: Array = Q @ Q.T
    H += intercept / len(X)
    return H


def centring_matrix(n: int) -> Array:
    """Return the n × n matrix C for which CX is X less the mean of each column."""
    if not isinstance(n, Integral) or n < 1:
        raise ValueError(f"n is the number of rows, a whole number from 1 up, not {n!r:.40}.")
    _check_size("C", n, "For CX use X - X.mean(axis=0).")
    C = np.eye(n)
    C -= 1 / n
    return C


def _check_size(name: str, n: int, advice: str) -> None:
    if n > MOST_ROWS:
        raise ValueError(f"{name} would be {n} × {n}, and the limit is {MOST_ROWS} rows. {advice}")
