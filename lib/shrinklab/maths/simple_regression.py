"""The line w = a + bh that minimises L(a, b) = Σ(wᵢ − a − bhᵢ)², and the shape of L."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, check_data


def line_loss(h: ArrayLike, w: ArrayLike, a: float, b: float) -> float:
    """Return L(a, b) = Σ(wᵢ − a − bhᵢ)²."""
    h, w = _pairs(h, w)
    return float(np.sum((w - a - b * h) ** 2))


def line_hessian(h: ArrayLike) -> Array:
    """Return the second derivatives of L, 2[[n, Σh], [Σh, Σh²]], in the order a, b."""
    h, _ = _pairs(h, h)
    return 2 * np.array([[len(h), h.sum()], [h.sum(), h @ h]])


def best_line(h: ArrayLike, w: ArrayLike) -> tuple[float, float]:
    """Return ã = w̄ − b̃h̄ and b̃ = Σgᵢwᵢ / Σgᵢ², where gᵢ = hᵢ − h̄."""
    h, w = _pairs(h, w)
    g = _deviations(h)
    b = g @ (w - w.mean()) / (g @ g)  # As Σg = 0, taking out w̄ changes only the rounding error.
    return float(w.mean() - b * h.mean()), float(b)


def slope_from_sums(h: ArrayLike, w: ArrayLike) -> float:
    """Return b̃ = (nΣhw − ΣhΣw) / (nΣh² − (Σh)²) as written, or NaN if the denominator is 0.

    This is here to show cancellation: where h̄ dwarfs the spread of h, only `best_line` is right.
    """
    h, w = _pairs(h, w)
    top = len(h) * np.sum(h * w) - h.sum() * w.sum()
    bottom = len(h) * np.sum(h * h) - h.sum() ** 2
    return float(top / bottom) if bottom else np.nan


def line_correlation(h: ArrayLike) -> float:
    """Return Corr(ã, b̃) = −h̄ / √(Σh²/n), for uncorrelated errors of equal variance."""
    h, _ = _pairs(h, h)
    return float(-h.mean() / np.hypot(h.mean(), _deviations(h).std()))


def _pairs(h: ArrayLike, w: ArrayLike) -> tuple[Array, Array]:
    if np.ndim(h) == 2 and np.shape(h)[1] != 1:
        raise ValueError(f"A line is fitted to one column, not {np.shape(h)[1]}. Use ols for more.")
    X, y, _ = check_data(h, w, intercept=True)
    return X[:, 0], y


def _deviations(h: Array) -> Array:
    if np.ptp(h) <= 4 * np.spacing(np.abs(h).max()):
        raise ValueError("The values of h are all equal, so every slope fits equally well.")
    g = h - h.mean()
    return np.asarray(g - g.mean())  # The second pass removes the rounding error of the mean.
