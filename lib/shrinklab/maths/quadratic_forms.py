"""The quadratic form βᵀAβ = Σᵢ Σⱼ βᵢAᵢⱼβⱼ has gradient (A + Aᵀ)β, for every square A."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, check_finite


def quadratic_form(A: ArrayLike, beta: ArrayLike) -> Array:
    """Return βᵀAβ. Given a β in each row, return a value for each."""
    A, beta = _check(A, beta)
    return np.sum(beta @ A * beta, axis=-1)


def quadratic_gradient(A: ArrayLike, beta: ArrayLike) -> Array:
    """Return (A + Aᵀ)β, which is 2Aβ if A is symmetric. Given a β in each row, return rows."""
    A, beta = _check(A, beta)
    return beta @ (A + A.T)


def _check(A: ArrayLike, beta: ArrayLike) -> tuple[Array, Array]:
    A, beta = np.atleast_2d(check_finite(A, "A")), np.atleast_1d(check_finite(beta, "beta"))
    if A.shape != (len(A), len(A)):
        raise ValueError(f"A must be a square matrix, but its shape is {A.shape}.")
    if beta.shape[-1] != len(A):
        raise ValueError(f"beta must be {len(A)} numbers in a row, but its shape is {beta.shape}.")
    return A, beta
