"""With X = UDVᵀ, the matrix XᵀX + λI has eigenvalue dⱼ² + λ along column j of V.

So ridge keeps the share dⱼ² / (dⱼ² + λ) of least squares in that direction. X is taken as given:
centre its columns first if the fit has an intercept.
"""

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .factorisations import svd
from .inputs import Array, check_design, check_lam, check_lams


def correlated_pair(rho: float) -> Array:
    """Return a 2 × 2 design with XᵀX = [[1, ρ], [ρ, 1]]: unit columns at an angle of arccos ρ."""
    if not -1 <= rho <= 1:
        raise ValueError(f"ρ is a correlation, and must be from −1 to 1, not {rho}.")
    along, across = np.sqrt((1 + rho) / 2), np.sqrt((1 - rho) / 2)
    return np.array([[along, along], [-across, across]])


def directions(X: ArrayLike) -> tuple[Array, Array, Array]:
    """Return U, d and V with X = U diag(d) Vᵀ and d falling. Directions with d = 0 are left out."""
    X, zeros = check_design(X, intercept=False)
    U, d, V = svd(X, centre(X, zeros, intercept=False).noise[:-1], len(X))
    falling = np.argsort(-d)
    return U[:, falling], d[falling], V[:, falling]


def ridge_eigenvalues(X: ArrayLike, lam: float) -> Array:
    """Return the p eigenvalues dⱼ² + λ of XᵀX + λI, largest first."""
    _, d, V = directions(X)
    return np.append(d**2, np.zeros(len(V) - len(d))) + check_lam(lam)


def ridge_determinant(X: ArrayLike, lam: float) -> float:
    """Return det(XᵀX + λI), the product of the eigenvalues."""
    eigenvalues = ridge_eigenvalues(X, lam)
    # Logarithms keep a product of huge and tiny factors from overflowing on the way.
    return float(np.exp(np.log(eigenvalues).sum())) if eigenvalues.all() else 0.0


def ridge_condition(X: ArrayLike, lam: ArrayLike) -> Array:
    """Return the largest eigenvalue of XᵀX + λI over the smallest, or ∞, for one λ or several."""
    largest, smallest = ridge_eigenvalues(X, 0)[[0, -1], None] + check_lams(lam)
    ratio = np.divide(largest, smallest, out=np.full_like(largest, np.inf), where=smallest > 0)
    return ratio if np.ndim(lam) else ratio[0]


def shrinkage_factors(X: ArrayLike, lam: ArrayLike) -> Array:
    """Return the p factors dⱼ² / (dⱼ² + λ), largest first. Several λ give a row each.

    A direction with dⱼ = 0 has factor 0, even at λ = 0.
    """
    squares = ridge_eigenvalues(X, 0)
    factors = squares / np.where(squares > 0, squares + check_lams(lam)[:, None], 1)
    return factors if np.ndim(lam) else factors[0]


def effective_df(X: ArrayLike, lam: ArrayLike) -> Array:
    """Return tr X(XᵀX + λI)⁻¹Xᵀ = Σ dⱼ² / (dⱼ² + λ), for one λ or several. An intercept adds 1."""
    return shrinkage_factors(X, lam).sum(axis=-1)
