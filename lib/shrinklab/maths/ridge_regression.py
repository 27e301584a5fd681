"""β̂ = (XᵀX + λI)⁻¹Xᵀy minimises ‖y − Xβ‖² + λ‖β‖².

With X = UDVᵀ it is V diag(d / (d² + λ)) Uᵀy, so one decomposition serves every λ. At λ = 0 this is
the limit of the path: the shortest of the least-squares solutions.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .conventions import Problem, grid, pose
from .factorisations import left_svd, outside, svd
from .inputs import Array, check_data, check_lam, check_lams
from .results import Fit, Path

BLOCK = 512  # Rows taken at a time, to keep the working arrays small.


def ridge(
    X: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, convention: str = "textbook"
) -> Fit:
    """Return the minimiser of ‖y − Xβ‖² + λ‖β‖²."""
    return ridge_path(X, y, check_lam(lam), intercept=intercept, convention=convention).at(lam)


def ridge_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    convention: str = "textbook",
) -> Path:
    """Return the ridge fits at `lams`, sorted to fall; by default, 100 that span the path."""
    X, y, labels = check_data(X, y, intercept)
    data = centre(X, y, intercept)
    problem = pose(data.compressed(), "ridge", convention)
    lams = grid(problem, "ridge") if lams is None else -np.sort(-check_lams(lams))
    solve = ridge_solver(problem)
    return Path("ridge", convention, data, labels, lams, solve(lams), solve)


def ridge_solver(problem: Problem) -> Callable[[Array], Array]:
    """Return the function from the caller's values of λ to coefficients on X, a row each."""
    U, d, V = svd(problem.Z, problem.noise, problem.most)
    return partial(_shrink, problem.y @ U, d, V.T * problem.scale, problem.factor)


def _shrink(Uty: Array, d: Array, Vt: Array, factor: float, lams: Array) -> Array:
    return (d / (d**2 + factor * lams[:, None]) * Uty) @ Vt


def leave_one_out(problem: Problem, lams: Array, intercept: bool) -> Array:
    """Return ε̂ᵢ / (1 − hᵢᵢ), the error at row i of the fit without it, in a column for each λ.

    Ridge has I − H = (I − UUᵀ) + λ U diag(1 / (d² + λ)) Uᵀ, a sum in which nothing cancels. On a
    row where the first term is 0, the λ divides out, which gives the limit at λ = 0 too.
    """
    U, d = left_svd(problem.Z, problem.noise, problem.most)
    residuals, spare = outside(U, problem.y, intercept)
    lams, Uty = problem.factor * lams, (problem.y @ U)[:, None]
    weights = 1 / (d[:, None] ** 2 + lams)
    errors, inside = np.empty((len(U), len(lams))), spare == 0
    errors[inside] = U[inside] @ (Uty * weights) / (U[inside] ** 2 @ weights)
    weights *= lams
    others = np.flatnonzero(~inside)
    for start in range(0, len(others), BLOCK):
        i = others[start : start + BLOCK]
        errors[i] = (residuals[i, None] + U[i] @ (Uty * weights)) / (
            spare[i, None] + U[i] ** 2 @ weights
        )
    return errors
