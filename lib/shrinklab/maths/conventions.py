"""Our λ = factor × their value, on X as given or on standardised columns.

Ours is the λ of ‖y − Xβ‖² + λ‖β‖² (ridge) and of ½‖y − Xβ‖² + λ‖β‖₁ (the lasso). Standard
deviations have divisor n, and s is that of y.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .centring import Centred, centre
from .inputs import Array, check_choice, check_data, check_design, check_lams


class Convention(NamedTuple):
    """Whether columns are standardised, and each method's factor as a function of n and s."""

    standardises: bool
    factors: dict[str, Callable[[int, float], float]]


CONVENTIONS = {
    "textbook": Convention(False, {"ridge": lambda n, s: 1, "lasso": lambda n, s: 1}),
    "glmnet": Convention(True, {"ridge": lambda n, s: n / s, "lasso": lambda n, s: n}),
    "sklearn": Convention(False, {"ridge": lambda n, s: 1, "lasso": lambda n, s: n}),
    "lars": Convention(True, {"lasso": lambda n, s: n**0.5}),
    "lm.ridge": Convention(True, {"ridge": lambda n, s: 1}),
}


class Problem(NamedTuple):
    """A penalised fit of y on Z in our convention, with the way back to the caller's."""

    Z: Array
    y: Array
    norms: Array  # The length of each column of Z,
    noise: Array  # and the rounding error in it.
    most: int  # The rank of Z is at most this.
    factor: float  # Our λ is this times the caller's.
    scale: Array  # A coefficient on X is this times the one on Z.


def pose(data: Centred, method: str, convention: str) -> Problem:
    """Return the problem that the convention means. A constant column becomes exactly zero."""
    check_choice(method, ("ridge", "lasso"), "method")
    check_choice(convention, CONVENTIONS, "convention")
    standardises, factors = CONVENTIONS[convention]
    if method not in factors:
        raise ValueError(f"The convention {convention!r} is for {next(iter(factors))} only.")
    if standardises and not data.intercept:
        raise ValueError(
            f"The convention {convention!r} centres and scales the columns, so it needs an "
            "intercept. With intercept=False, use 'textbook' or 'sklearn'."
        )
    varies = data.norms > data.noise
    spread = np.where(varies, data.norms / data.n**0.5, 1)
    scale = varies[:-1] / (spread[:-1] if standardises else 1)
    return Problem(
        Z=data.X * scale if standardises or not varies.all() else data.X,
        y=data.y * varies[-1],
        norms=data.norms[:-1] * scale,
        noise=data.noise[:-1] * scale,
        most=data.n - data.intercept,
        factor=float(factors[method](data.n, spread[-1])),
        scale=scale,
    )


def grid(problem: Problem, method: str) -> Array:
    """Return 100 falling values of the caller's λ, from almost no fit to almost no penalty."""
    norms = problem.norms[problem.norms > 0] if problem.norms.any() else np.ones(1)
    if method == "ridge":
        top, bottom = 100 * float(norms @ norms), 1e-6 * float(norms.min()) ** 2
    else:  # As in glmnet, and further down where some columns are shorter than others.
        top = float(np.abs(problem.y @ problem.Z).max()) or 1.0
        bottom = top * (1e-2 if problem.most + 1 < len(problem.norms) else 1e-4)
        bottom *= norms.min() / norms.max()
    return top / problem.factor * (bottom / top) ** (np.arange(100) / 99)


def convert_lam(
    X: ArrayLike, y: ArrayLike, method: str, lam: ArrayLike, source: str, target: str = "textbook"
) -> float | Array:
    """Return the value in the `target` convention of `lam` (one or many) in the `source`.

    The two give the same fit on the same columns. So where just one of the conventions
    standardises, the other must be given `standardise(X)`.
    """
    X, y, _ = check_data(X, y, True)
    data = centre(X, y, True)
    ratio = pose(data, method, source).factor / pose(data, method, target).factor
    lams = check_lams(lam) * ratio
    return lams if np.ndim(lam) else float(lams[0])


def standardise(X: ArrayLike) -> Array:
    """Return Z: the centred columns over their standard deviations. A constant one becomes 0."""
    return pose(centre(*check_design(X, True), True), "ridge", "lm.ridge").Z
