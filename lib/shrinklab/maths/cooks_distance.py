"""Dᵢ = ‖X(β̂₍₋ᵢ₎ − β̂)‖² / (pσ̃²) from its definition, and how large it is by chance.

Here p counts the intercept, and σ̃² = RSS / (n − p). `leverage.influence` has the closed form.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, fdtri

from .factorisations import squared_norms
from .inputs import Array, check_data, check_lams
from .least_squares import ols
from .leverage import influence
from .projections import hat_matrix

MOST_REFITS = 2000


def cooks_by_refitting(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Array:
    """Return each Dᵢ by fitting again without row i. It is NaN if hᵢᵢ = 1 or the fit is exact."""
    X, y, _ = check_data(X, y, intercept)
    if len(y) > MOST_REFITS:
        raise ValueError(
            f"Refitting takes at most {MOST_REFITS} rows, not {len(y)}. "
            "influence(X, y).cooks_distance gives the same numbers from one fit."
        )
    full, p = ols(X, y, intercept=intercept), X.shape[1] + intercept
    distances = np.full(len(y), np.nan)
    for i in np.flatnonzero(~np.isnan(influence(X, y, intercept=intercept).cooks_distance)):
        without = ols(np.delete(X, i, axis=0), np.delete(y, i), intercept=intercept)
        shift = without.predict(X) - full.fitted
        distances[i] = shift @ shift / (p * full.sigma2)
    return distances


def cooks_yardstick(n: int, p: int) -> float:
    """Return the median of F(p, n − p): the Dᵢ that moves β̂ to the edge of its 50% ellipsoid."""
    _check_sizes(n, p, spare=1)
    return float(fdtri(p, n - p, 0.5))


def cooks_tail(d: ArrayLike, leverage: float, n: int, p: int) -> Array:
    """Return P(Dᵢ > d) for each d, when the errors are independent N(0, σ²).

    Dᵢ · p(1 − hᵢᵢ) / (hᵢᵢ(n − p)) is then Beta(½, (n − p − 1)/2).
    """
    _check_sizes(n, p, spare=2)
    if not 0 < leverage < 1:
        raise ValueError(f"The leverage must be strictly between 0 and 1, not {leverage}.")
    scaled = check_lams(d, "d") * p * (1 - leverage) / (leverage * (n - p))
    return np.reshape(betainc((n - p - 1) / 2, 0.5, 1 - np.minimum(scaled, 1)), np.shape(d))


def simulate_cooks(X: ArrayLike, row: int, draws: int, seed: int = 0) -> Array:
    """Return one row's Dᵢ in samples from the normal model, with an intercept and hᵢᵢ < 1.

    Dᵢ depends on neither β nor σ, so each sample is standard normal noise.
    """
    H = hat_matrix(X)
    n, p, leverage = len(H), round(np.trace(H)), H[row, row]
    residuals = np.random.default_rng(seed).standard_normal((draws, n)) @ (np.eye(n) - H)
    sigma2 = squared_norms(residuals.T) / (n - p)
    return np.asarray(residuals[:, row] ** 2 * leverage / (p * sigma2 * (1 - leverage) ** 2))


def influential_gap(x: Array, y: Array, at: Array) -> Array:
    """Return how far off the line of y on x a new point must be for D = 1, at each x in `at`.

    A gap d gives D = hd²(n − p) / (p(RSS + (1 − h)d²)), where RSS is that of the old points. This
    is bounded in d, so where the new point's leverage h is small, the answer is infinite.
    """
    n, p, g = len(x) + 1, 2, x - x.mean()
    odds = 1 / len(x) + (at - x.mean()) ** 2 / (g @ g)
    h, rss = odds / (1 + odds), len(x) * ols(x, y).mse
    room = h * (n - p) - p * (1 - h)
    return np.sqrt(np.divide(p * rss, room, out=np.full(len(at), np.inf), where=room > 0))


def _check_sizes(n: int, p: int, spare: int) -> None:
    if not (p >= 1 and n >= p + spare):
        raise ValueError(f"This needs p ≥ 1 and n ≥ p + {spare}, but n = {n} and p = {p}.")
