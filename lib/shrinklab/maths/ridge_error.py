"""How far ridge's β̂ falls from β when Y = Xβ + ε, with E ε = 0 and Var ε = σ²I.

X is taken as given. At λ = 0 each result is its limit as λ falls to 0, as in `ridge`: if the
columns are dependent, the part of β that X cannot see is lost, and counts as bias.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, check_coef, check_lam, check_lams
from .ridge_spectrum import directions
from .table import ShownAsTable, Table


@dataclass(frozen=True, eq=False, repr=False)
class Risk(ShownAsTable):
    """E‖β̂ − β‖² and its two parts, at each of `lams` in the order given."""

    lams: Array
    squared_bias: Array
    variance: Array

    @property
    def mse(self) -> Array:
        """The mean squared error, summed over the coefficients."""
        return self.squared_bias + self.variance

    def table(self) -> Table:
        """Return a row for each λ."""
        parts = {"bias²": self.squared_bias, "variance": self.variance, "MSE": self.mse}
        return Table({"λ": self.lams, **parts})


def ridge_weights(X: ArrayLike, lam: float) -> Array:
    """Return W = (XᵀX + λI)⁻¹Xᵀ, the p × n matrix with β̂ = WY."""
    U, d, V = directions(X)
    return V * (d / (d**2 + check_lam(lam))) @ U.T


def ridge_bias(X: ArrayLike, beta: ArrayLike, lam: ArrayLike) -> Array:
    """Return E β̂ − β = −λ(XᵀX + λI)⁻¹β, in a row for each λ if there are several."""
    _, d, V = directions(X)
    bias = _bias(d, V, check_coef(beta, len(V)), check_lams(lam)[:, None])
    return bias if np.ndim(lam) else bias[0]


def ridge_variance(X: ArrayLike, sigma2: float, lam: float) -> Array:
    """Return the covariance matrix Var β̂ = σ²WWᵀ = σ²(XᵀX + λI)⁻¹XᵀX(XᵀX + λI)⁻¹."""
    W = ridge_weights(X, lam)
    return check_lam(sigma2, "sigma2") * (W @ W.T)


def ridge_risk(X: ArrayLike, beta: ArrayLike, sigma2: float, lams: ArrayLike) -> Risk:
    """Return E‖β̂ − β‖² = ‖bias‖² + σ² Σ dⱼ² / (dⱼ² + λ)², with its parts, at each λ."""
    _, d, V = directions(X)
    lams = check_lams(lams)
    bias = _bias(d, V, check_coef(beta, len(V)), lams[:, None])
    variances = check_lam(sigma2, "sigma2") * (d / (d**2 + lams[:, None])) ** 2
    return Risk(lams, np.sum(bias**2, axis=1), variances.sum(axis=1))


def _bias(d: Array, V: Array, beta: Array, lams: Array) -> Array:
    alpha = beta @ V
    unseen = beta - V @ alpha if len(d) < len(V) else 0
    return 0 - (lams / (d**2 + lams) * alpha) @ V.T - unseen  # "0 −" never gives −0.
