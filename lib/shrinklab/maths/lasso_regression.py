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
from .inputs import SMALLEST, Array, check_coef, check_data, check_lam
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
    active = ActiveSet(problem)
    rounding = ROUNDING * problem.y.dot(problem.y) ** 0.5
    least_correlation = rounding * problem.norms
    least_coef = rounding / np.maximum(problem.norms, SMALLEST)
    least, never = least_correlation.copy(), np.full(len(least_coef), np.inf)
    knots: list[float] = []
    coefs: list[Array] = []
    lam, end, left = np.inf, stop * problem.factor, False

    def coef_at(lam: float) -> Array:
        sizes = lam * slope - gap
        return (sizes > least) * active.signs * sizes

    while True:
        # Each column has one condition, λ·slope ≥ gap: |c + λa| ≤ λ if it is not in use, and
        # b − λd ≥ 0 if it is. Where gap > 0 beyond rounding, that fails at 1/λ = slope / gap.
        columns, line = active.columns[: active.k], -active.solve()
        sign = np.sign(active.c)
        gap, slope = sign * active.c, 1 - sign * active.a
        gap[columns], slope[columns] = line[0], line[1]
        fails = np.divide(slope, gap, out=never.copy(), where=gap > least)
        if left:  # The fewer the columns, the more accurate the coefficients at a knot.
            coefs[-1] = coef_at(lam)

        knot = 1 / max(fails.item(fails.argmin()), 1 / lam, 1e-300)
        if knot <= end:
            break
        j, coef = (fails <= (1 + TIE) / knot).argmax(), coef_at(knot)
        if left := bool(active.signs[j]):
            active.remove(j)
            least[j] = least_correlation[j]
        elif active.add(j, sign[j], knot):
            least[j] = least_coef[j]
        else:  # It is a combination of the columns in use, so its c is rounding error.
            active.c[j] = 0
            continue
        if knot < lam * (1 - TIE) or (left and coefs[-1][j]):
            lam = min(knot, lam * (1 - TIE))
            knots.append(lam / problem.factor)
            coefs.append(coef)
        else:  # So that rounding cannot send a column in and out for ever.
            least_correlation[j] *= 1.1
            least_coef[j] *= 1.1

    table = np.array([*coefs, coef_at(end)])
    table *= problem.scale
    table += 0.0  # −0 + 0 is 0.
    return np.array([*knots, stop], dtype=float), table


def interpolate(knots: Array, coefs: Array, lams: Array) -> Array:
    """Return the coefficients at each λ, on the straight line between the knots either side."""
    below = np.minimum(np.searchsorted(-knots, -lams * (1 + ROUNDING)), len(knots) - 1)
    above = np.maximum(below - 1, 0)
    rise, width = lams - knots[below], knots[above] - knots[below]
    between = (width > 0) & (rise > ROUNDING * lams)  # At a knot, zeros stay exact.
    share = np.divide(rise, width, out=np.zeros(len(lams)), where=between)
    return coefs[below] + share[:, None] * (coefs[above] - coefs[below])
