"""β̂ minimises ½‖y − Xβ‖² + λ‖β‖₁ exactly when the KKT conditions hold:

    xⱼᵀ(y − Xβ̂) = λ sgn β̂ⱼ where β̂ⱼ ≠ 0, and |xⱼᵀ(y − Xβ̂)| ≤ λ elsewhere.

While the columns in use and their signs stay the same, these are linear in λ. So the path is made
of straight lines, which meet at knots where a column enters or leaves.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .active_set import ActiveSet
from .centring import centre
from .conventions import Problem, pose
from .inputs import Array, check_coef, check_data, check_lam
from .results import Fit, Path

TIE = 1e-12  # Knots this close, relatively, are one knot.
ROUNDING = 1e-14  # The error in a product such as zⱼᵀy, relative to ‖zⱼ‖‖y‖.


def soft_threshold(z: ArrayLike, lam: float) -> Array:
    """Return sgn(z)(|z| − λ)₊, the minimiser over b of ½(z − b)² + λ|b|."""
    return np.sign(z) * np.maximum(np.abs(z) - check_lam(lam), 0) + 0.0  # −0 + 0 is 0.


def lasso(
    X: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, convention: str = "textbook"
) -> Fit:
    """Return a minimiser of ½‖y − Xβ‖² + λ‖β‖₁, by following the path down to λ."""
    return _path(X, y, check_lam(lam), intercept, convention).at(lam)


def lasso_path(
    X: ArrayLike, y: ArrayLike, *, intercept: bool = True, convention: str = "textbook"
) -> Path:
    """Return the whole lasso path. Its `lams` are the knots, then 0."""
    return _path(X, y, 0, intercept, convention)


def kkt_residuals(
    X: ArrayLike,
    y: ArrayLike,
    coef: ArrayLike,
    lam: float,
    *,
    intercept: bool = True,
    convention: str = "textbook",
) -> Array:
    """Return by how much each column misses its KKT condition: all 0 at a lasso solution."""
    X, y, _ = check_data(X, y, intercept)
    data, coef = centre(X, y, intercept), check_coef(coef, X.shape[1])
    problem = pose(data, "lasso", convention)
    lam = problem.factor * check_lam(lam)
    correlations = (data.y - data.X @ coef) @ problem.Z
    allowed = np.where(coef == 0, np.clip(correlations, -lam, lam), lam * np.sign(coef))
    return np.abs(correlations - allowed)


def _path(X: ArrayLike, y: ArrayLike, stop: float, intercept: bool, convention: str) -> Path:
    X, y, labels = check_data(X, y, intercept)
    data = centre(X, y, intercept)
    knots, coefs = follow(pose(data.compressed(), "lasso", convention), stop)
    solve = partial(interpolate, knots.copy(), coefs)
    return Path("lasso", convention, data, labels, knots, coefs, solve)


def follow(problem: Problem, stop: float) -> tuple[Array, Array]:
    """Return the knots down to `stop`, in the caller's convention, and the coefficients there.

    Where columns tie, they enter or leave one at a time without λ moving, lowest column first.
    That is Murty's rule, which cannot cycle, and it ends on a set that keeps the KKT conditions.
    """
    Z, y, norms = problem.Z, problem.y, problem.norms
    active = ActiveSet(Z, y, problem.noise, problem.most)
    size = ROUNDING * (y @ y) ** 0.5
    least_correlation, least_coef = size * norms, size / np.where(norms > 0, norms, 1)
    knots: list[float] = []
    coefs: list[Array] = []
    lam, end, left = np.inf, stop * problem.factor, False
    while True:
        # Until the next knot, β = b − λd and the correlations Zᵀ(y − Zβ) are c + λa.
        fits, (b, d) = active.solve()
        columns, signs = active.columns, active.signs
        fits[0] = y - fits[0]
        c, a = fits @ Z
        if left:  # The fewer the columns, the more accurate the knot's coefficients.
            coefs[-1][columns] = np.where(coefs[-1][columns] != 0, b - lam * d, 0)

        # Each column has one condition, λ·slope ≥ gap: to keep its sign if it is in use, and to
        # keep its correlation within ±λ if not. If gap > 0, that fails at λ = gap / slope.
        gap, slope, least = np.abs(c), 1 - np.sign(c) * a, least_correlation.copy()
        gap[columns], slope[columns], least[columns] = -signs * b, -signs * d, least_coef[columns]
        fails = np.zeros(len(gap))
        np.divide(gap, np.maximum(slope, gap / lam), out=fails, where=gap > least)
        while (knot := fails.max()) > end:
            j = int(np.argmax(fails >= knot * (1 - TIE)))
            if left := j in columns:
                active.remove(j)
                break
            if active.add(j, np.sign(c[j])):
                break
            fails[j] = 0

        if knot <= end or knot < lam * (1 - TIE):
            lam = max(knot, end)
            coef, beta = np.zeros(len(gap)), b - lam * d
            coef[columns] = np.where(signs * beta > least_coef[columns], beta, 0)
            knots.append(lam / problem.factor)
            coefs.append(coef)
        if knot <= end:
            return np.array([*knots[:-1], stop], dtype=float), np.array(coefs) * problem.scale
        coefs[-1][j] = 0


def interpolate(knots: Array, coefs: Array, lams: Array) -> Array:
    """Return the coefficients at each λ, on the straight line between the knots either side."""
    below = np.minimum(np.searchsorted(-knots, -lams), len(knots) - 1)
    above = np.maximum(below - 1, 0)
    width = knots[above] - knots[below]
    share = np.divide(lams - knots[below], width, out=np.zeros(len(lams)), where=width > 0)
    return coefs[below] + share[:, None] * (coefs[above] - coefs[below])
