"""Ŷ = HY, where H = X(XᵀX)⁻¹Xᵀ. With X = QR, H = QQᵀ."""

from collections.abc import Sized

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .factorisations import qr
from .inputs import Array, check_data

MOST_ROWS = 5000  # H then takes 200 MB.


def hat_matrix(X: ArrayLike, *, intercept: bool = True) -> Array:
    """Return the n × n matrix H that turns Y into its least squares fitted values.

    With an intercept, H is 1/n plus the hat matrix of the centred columns. If the columns are
    dependent, H is still the projection on the space that they span.
    """
    rows = len(X) if isinstance(X, Sized) else 1
    X, zeros, _ = check_data(X, np.zeros(rows), intercept)
    if (n := len(X)) > MOST_ROWS:
        raise ValueError(
            f"H would be {n} × {n}, and the limit is {MOST_ROWS} rows. For its diagonal use "
            "influence(X, y).leverage, and for HY use ols(X, y).fitted."
        )
    data = centre(X, zeros, intercept)
    Q, _, _ = qr(data.X, data.noise[:-1])
    H: Array = Q @ Q.T
    H += intercept / n
    return H
