"""If β ~ N(0, τ²I) and y | β ~ N(Xβ, σ²I), then with λ = σ²/τ²,

β | y ~ N((XᵀX + λI)⁻¹Xᵀy, σ²(XᵀX + λI)⁻¹).
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .factorisations import outside, svd
from .inputs import Array, check_data, check_variance
from .results import Posterior


def posterior(X: ArrayLike, y: ArrayLike, sigma2: float, tau2: float) -> Posterior:
    """Return the posterior of β. X is taken as given: for an intercept, include a column of ones.

    With X = UDVᵀ, the variance is σ²/(d² + λ) along each column of V, and stays τ² in the
    directions that the data do not see.
    """
    X, y, labels = check_data(X, y, intercept=False)
    sigma2, tau2 = check_variance(sigma2, "sigma2"), check_variance(tau2, "tau2")
    lam = sigma2 / tau2
    data = centre(X, y, intercept=False).compressed()
    U, d, V = svd(data.X, data.noise[:-1], data.n)
    mean = V @ (d / (d**2 + lam) * (data.y @ U))
    variances = sigma2 / (d**2 + lam)
    _, unseen = outside(V, np.zeros(len(V)), intercept=False)
    sd = np.sqrt(V**2 @ variances + tau2 * unseen)
    return Posterior(mean, sd, lam, partial(_covariance, V, variances, tau2), labels)


def _covariance(V: Array, variances: Array, tau2: float) -> Array:
    root = V * np.sqrt(variances)
    if V.shape[1] == len(V):
        return root @ root.T
    unseen = np.eye(len(V)) - V @ V.T
    return root @ root.T + tau2 * (unseen @ unseen.T)  # Squaring a projection squares its error.
