"""β̂ = (XᵀX)⁻¹Xᵀy minimises ‖y − Xβ‖². With X = QR, it is R⁻¹Qᵀy."""

import numpy as np
from numpy.typing import ArrayLike

from .centring import Centred, centre
from .factorisations import qr, squared_norms
from .inputs import Array, check_data, check_rows
from .results import LeastSquaresFit

USE_RIDGE = " Remove columns, or use ridge, which has one answer for every λ > 0."


def ols(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> LeastSquaresFit:
    """Return β̂ = (XᵀX)⁻¹Xᵀy, with standard errors from Var β̂ = σ²(XᵀX)⁻¹."""
    X, y, labels = check_data(X, y, intercept)
    n, p = X.shape
    check_rows(n, p + intercept, "Least squares, with a row for each coefficient,", USE_RIDGE)
    data = centre(X, y, intercept)
    Q, R, order = qr(data.X, data.noise[:-1])
    inverse = np.zeros((p, len(order)))
    inverse[order] = np.linalg.inv(R[:, order])
    if len(order) < p:
        raise ValueError(_dependence(data, inverse @ R, order, labels.column_names(p)))

    coef, residuals = np.zeros(p), data.y
    for _ in range(2):  # Fitting the residuals again removes most of the rounding error.
        coef += inverse @ (residuals @ Q)
        residuals = data.y - data.X @ coef

    freedom = n - p - intercept
    sigma2 = float(residuals @ residuals) / freedom if freedom else np.nan
    lever = (data.origin + data.offset)[:-1] @ inverse
    return LeastSquaresFit(
        "least squares",
        "textbook",
        data,
        labels,
        coef,
        sigma2=sigma2,
        stderr=sigma2**0.5 * np.sqrt(squared_norms(inverse.T)),
        intercept_stderr=float(sigma2 * (intercept / n + lever @ lever)) ** 0.5,
    )


def _dependence(data: Centred, weights: Array, independent: list[int], names: list[str]) -> str:
    """Say which columns are combinations of which, given that X = X @ weights."""
    faults, norms = [], data.norms[:-1]
    for j in sorted(set(range(len(names))) - set(independent)):
        if norms[j] <= data.noise[j]:
            what = "constant, like the intercept" if data.intercept else "all zero"
            faults.append(f"{names[j]!r} is {what}")
        else:
            shares = np.abs(weights[:, j]) * norms
            involved = sorted({j, *np.flatnonzero(shares > 1e-6 * shares.max())})
            *others, last = (repr(names[i]) for i in involved)
            constant = ", up to a constant" if data.intercept else ""
            faults.append(f"{last} is a linear combination of {', '.join(others)}{constant}")
    listed = "; ".join(faults[:10]) + (f"; and {len(faults) - 10} more" if faults[10:] else "")
    return f"Least squares has no single answer, as columns are dependent: {listed}.{USE_RIDGE}"
