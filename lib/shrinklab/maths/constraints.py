"""The fit with penalty λ also has the least ‖y − Xβ‖² under a bound s on its size.

The bound is ‖β‖² ≤ s for ridge and ‖β‖₁ ≤ s for the lasso, where s is the size of the penalised
fit. As λ rises from 0, s falls from s₀, its value at least squares, to 0. Strictly between those
two, each s has exactly one λ. Here λ is the textbook's, on X as given.
"""

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .conventions import pose
from .factorisations import left_svd
from .inputs import Array, check_choice, check_data, check_lam, check_lams
from .lasso_regression import follow, lasso_path
from .ridge_regression import ridge_path


def penalty(coefs: Array, method: str) -> Array:
    """Return ‖β‖² for "ridge" or ‖β‖₁ for "lasso", of one β or of each row."""
    return np.asarray(np.sum(coefs**2 if method == "ridge" else np.abs(coefs), axis=-1))


def bound_from_lam(
    X: ArrayLike, y: ArrayLike, method: str, lam: ArrayLike, *, intercept: bool = True
) -> float | Array:
    """Return s, the size of the "ridge" or "lasso" fit at `lam` (one or many)."""
    check_choice(method, ("ridge", "lasso"), "method")
    lams = check_lams(lam)
    if method == "ridge":
        path = ridge_path(X, y, lams[0], intercept=intercept)
    else:
        path = lasso_path(X, y, intercept=intercept)
    bounds = penalty(path.coefs_at(lams), method)
    return bounds if np.ndim(lam) else float(bounds[0])


def lam_from_bound(
    X: ArrayLike, y: ArrayLike, method: str, s: float, *, intercept: bool = True
) -> float:
    """Return the least λ whose fit has size at most s.

    That is 0 for every s ≥ s₀. At s = 0 it is the lasso's first knot, and infinity for ridge.
    """
    s = check_lam(s, "The bound s")
    X, y, _ = check_data(X, y, intercept)
    problem = pose(centre(X, y, intercept).compressed(), method, "textbook")
    if method == "lasso":  # Between knots the signs are fixed, so ‖β‖₁ is linear in λ.
        knots, coefs = follow(problem, 0)
        return float(np.interp(s, penalty(coefs, method), knots))
    U, d = left_svd(problem.Z, problem.noise, problem.most)
    return _ridge_lam(d * (problem.y @ U), d**2, s**0.5)


def _ridge_lam(c: Array, e: Array, radius: float) -> float:
    """Solve ‖c / (e + λ)‖ = radius for λ ≥ 0.

    1 / ‖c / (e + λ)‖ is concave and rising in λ, so Newton's method climbs from 0 to the root
    without overshooting.
    """
    if radius == 0:
        return np.inf if c.any() else 0.0
    lam = 0.0
    while (length := np.hypot.reduce(coef := c / (e + lam), initial=0)) > radius:
        step = (length / radius - 1) / np.sum((coef / length) ** 2 / (e + lam))
        if lam + step == lam:
            break
        lam += step
    return float(lam)
