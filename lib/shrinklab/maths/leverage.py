"""H = X(XᵀX)⁻¹Xᵀ = QQᵀ, so the leverage hᵢᵢ is the squared length of row i of Q."""

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .factorisations import outside, qr, squared_norms
from .inputs import check_data
from .results import Influence


def influence(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Influence:
    """Return hᵢᵢ and Cook's distance Dᵢ = ε̂ᵢ² hᵢᵢ / (p σ̃² (1 − hᵢᵢ)²) for each row.

    Here p is the rank, counting the intercept, and σ̃² = RSS / (n − p). Dᵢ is 0/0, so NaN, where
    hᵢᵢ = 1 or the fit is exact.
    """
    X, y, labels = check_data(X, y, intercept)
    data = centre(X, y, intercept)
    Q, _, _ = qr(data.X, data.noise[:-1])
    n, p = data.n, Q.shape[1] + intercept
    residuals, spare = outside(Q, data.y, intercept)
    leverage = np.where(spare < 0.5, 1 - spare, intercept / n + squared_norms(Q.T))

    rss, distance = residuals @ residuals, np.full(n, np.nan)
    if p > 0 and rss > data.noise[-1] ** 2:
        sigma2 = rss / (n - p)
        np.divide(residuals**2 / sigma2 * leverage, p * spare**2, out=distance, where=spare > 0)
    return Influence(leverage, distance, p, labels)
