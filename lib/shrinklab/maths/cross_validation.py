"""CV(λ) = Σₖ (nₖ/n) MSEₖ(λ), where MSEₖ is the error on fold k of the fit to all other folds.

Its standard error is √(Σₖ (nₖ/n)(MSEₖ − CV)² / (K − 1)). Each training part is centred and scaled
by itself, and has its own n and spread of y, so no fold sees the rows that test it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .centring import Centred, centre, pool
from .conventions import CONVENTIONS, grid, pose
from .factorisations import squared_norms
from .inputs import Array, check_data, check_folds, check_lams
from .lasso_regression import follow, interpolate
from .results import CrossValidation
from .ridge_regression import leave_one_out, ridge_solver


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    method: str,
    lams: ArrayLike | None = None,
    folds: Any = 10,
    seed: int = 0,
    *,
    intercept: bool = True,
    convention: str = "textbook",
) -> CrossValidation:
    """Return the held-out error of "ridge" or "lasso" at `lams`; by default, 100 on a log scale.

    `folds` is a count (rows are dealt out at random, by `seed`), a label for each row, or "loo".
    `lam_min` is the largest minimiser, and `lam_1se` the largest λ within a standard error of it.
    """
    X, y, _ = check_data(X, y, intercept)
    fold = check_folds(folds, len(y), seed)
    sizes, order = np.bincount(fold), np.argsort(fold, kind="stable")
    lams = None if lams is None else -np.sort(-check_lams(lams))

    # The shortcut is exact only if leaving a row out changes neither λ nor the columns' scales.
    same_penalty = [name for name, rule in CONVENTIONS.items() if not rule.standardises]
    if method == "ridge" and len(sizes) == len(y) and convention in same_penalty:
        problem = pose(centre(X, y, intercept), method, convention)
        lams = grid(problem, method) if lams is None else lams
        mse = leave_one_out(problem, lams, intercept)[order]
        mse *= mse
    else:
        parts = [_part(X[i], y[i], intercept) for i in np.split(order, np.cumsum(sizes[:-1]))]
        lams = grid(pose(pool(parts), method, convention), method) if lams is None else lams
        pairs = zip(_training_parts(parts, []), parts, strict=True)
        mse = np.array([_test_error(*pair, method, convention, lams) for pair in pairs])

    weights = sizes / len(y)
    mean = weights @ mse
    unit = np.where(mean > 0, mean, 1)  # Fourth powers of y could overflow.
    deviations = (mse - mean) / unit
    stderr = unit * np.sqrt(weights @ np.square(deviations, out=deviations) / (len(sizes) - 1))
    best = np.argmax(mean <= mean.min() * (1 + 1e-13))
    simplest = np.argmax(mean <= mean[best] + stderr[best])
    lam_min, lam_1se = float(lams[best]), float(lams[simplest])
    return CrossValidation(method, convention, lams, mean, stderr, lam_min, lam_1se, mse, fold)


def _part(X: Array, y: Array, intercept: bool) -> Centred:
    part = centre(X, y, intercept).compressed()
    return replace(part, rows=part.rows[:0]) if intercept and part.n == 1 else part


def _training_parts(parts: list[Centred], rest: list[Centred]) -> Iterator[Centred]:
    """Yield, for each part, all the others and the `rest` pooled. Many parts go by halves."""
    if len(parts) <= 32:
        for k in range(len(parts)):
            yield pool(rest + parts[:k] + parts[k + 1 :])
    else:
        first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        yield from _training_parts(first, [pool(rest + second)])
        yield from _training_parts(second, [pool(rest + first)])


def _test_error(train: Centred, test: Centred, method: str, convention: str, lams: Array) -> Array:
    """Return the MSE on `test` at each λ: the variance of the errors plus their squared mean."""
    problem = pose(train, method, convention)
    rows = np.concatenate([test.rows / test.n**0.5, [test.means_from(train)]])
    X, y = rows[:, :-1], rows[:, -1]
    if method == "ridge":
        predictions = ridge_solver(problem)(lams) @ X.T
    else:  # Predictions are straight between knots, as the coefficients are.
        knots, coefs = follow(problem, lams[-1])
        predictions = interpolate(knots, coefs @ X.T, lams)
    return squared_norms((y - predictions).T)
