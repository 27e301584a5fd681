"""With z | b ~ N(b, σ²) and the Laplace prior ∝ exp(−λ|b|/σ²), the posterior of b is

    ∝ exp(−(½(z − b)² + λ|b|) / σ²).

Its mode is the soft threshold of z. It is N(z − λ, σ²) on b > 0 joined to N(z + λ, σ²) on b < 0.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx

from .inputs import Array, check_finite, check_lam, check_variance


def laplace_posterior_mean(z: ArrayLike, lam: float, sigma2: float = 1) -> Array:
    """Return E(b | z) = z − λ(P(b > 0 | z) − P(b < 0 | z)), for one z or many.

    That difference cancels when λ is large, so this averages the means of the two halves instead.
    """
    sigma, lam = check_variance(sigma2, "sigma2") ** 0.5, check_lam(lam)
    z = check_finite(z, "z")
    near, far = (np.abs(z) - lam) / sigma, (-np.abs(z) - lam) / sigma
    odds = _mass(far) / _mass(near)  # Against b having the sign of z.
    return np.sign(z) * sigma * (_half_mean(near) - odds * _half_mean(far)) / (1 + odds)


def _mass(t: Array) -> Array:
    """Return Φ(t)/φ(t), the integral of exp(tu − u²/2) over u > 0. Past t = 30 it is as if ∞."""
    return np.sqrt(np.pi / 2) * erfcx(-np.minimum(t, 30) / np.sqrt(2))


def _half_mean(t: Array) -> Array:
    """Return t + φ(t)/Φ(t), the mean of N(t, 1) given that it is positive."""
    depth, tail = np.maximum(-t, 10), np.zeros_like(t)
    for k in range(16, 0, -1):  # Far below 0 the sum cancels, and a continued fraction does not.
        tail = k / (depth + tail)
    return np.where(t < -10, tail, t + 1 / _mass(t))
