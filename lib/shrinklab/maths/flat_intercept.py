"""The posterior when the intercept β₀ has a flat prior, and only the slopes β have N(0, τ²I).

β has the posterior of the centred data, and β₀ | β, y ~ N(ȳ − x̄ᵀβ, σ²/n).
"""

import numpy as np
from numpy.typing import ArrayLike

from .bayes import posterior
from .centring import centre
from .inputs import Array, check_data, check_variance
from .labels import Labels
from .results import Posterior


def posterior_with_intercept(X: ArrayLike, y: ArrayLike, sigma2: float, tau2: float) -> Posterior:
    """Return the posterior of the intercept and then the slopes. X has no column of ones."""
    X, y, labels = check_data(X, y, intercept=True)
    data, x_bar = centre(X, y, intercept=True), X.mean(axis=0)
    slopes = posterior(data.X * (data.norms > data.noise)[:-1], data.y, sigma2, tau2)
    from_slopes = np.vstack([-x_bar, np.eye(len(x_bar))])
    mean: Array = from_slopes @ slopes.mean
    cov: Array = from_slopes @ slopes.cov @ from_slopes.T
    mean[0] += y.mean()
    cov[0, 0] += check_variance(sigma2, "sigma2") / len(y)
    names = Labels(("intercept", *labels.column_names(len(x_bar))))
    return Posterior(mean, np.sqrt(np.diag(cov)), slopes.lam, cov.copy, names)
