"""p(x | η) = h(x) exp(ηᵀt(x) − a(η)), and what every family of that form shares."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, check_numbers


class Family(ABC):
    """An exponential family. The methods here check their input; a subclass has the formulas.

    η and the usual parameters θ are vectors, though one number serves for a vector of length one.
    x is one outcome or an array of them. Where an outcome is a vector, it lies along the last axis.
    """

    name: str
    support: str
    usual_range: str
    natural_range: str
    size: int | None  # The length of η and of θ, or None where each outcome is a vector.

    def __repr__(self) -> str:
        return f"The {self.name} family, on {self.support}, with {self.usual_range}."

    def natural(self, *usual: ArrayLike) -> Array:
        """Return η, given the usual parameters one by one or as a list."""
        theta = self._vector(usual[0] if len(usual) == 1 else usual, "θ", 2)
        with np.errstate(all="ignore"):
            eta = self._natural(theta)
        if not (np.isfinite(eta).all() and self._allows(eta) and self._allows_usual(theta)):
            raise ValueError(f"The {self.name} family needs {self.usual_range}, not {theta}.")
        return eta

    def usual(self, eta: ArrayLike) -> Array:
        """Return the usual parameters, given η."""
        return self._usual(self._checked(eta))

    def a(self, eta: ArrayLike) -> float:
        """Return the log normaliser: the log of the sum or integral of h(x) exp(ηᵀt(x))."""
        return float(self._a(self._checked(eta)))

    def mean(self, eta: ArrayLike) -> Array:
        """Return ∇a(η), which is the mean of t(X)."""
        return self._gradient(self._checked(eta))

    def cov(self, eta: ArrayLike) -> Array:
        """Return ∇²a(η), which is the covariance matrix of t(X)."""
        return self._hessian(self._checked(eta))

    def t(self, x: ArrayLike) -> Array:
        """Return the sufficient statistic, with its entries along the last axis."""
        x, inside = self._outcomes(x)
        if not inside.all():
            raise ValueError(f"x = {x[~inside][0]} is outside the support: {self.support}.")
        return self._t(x)

    def h(self, x: ArrayLike) -> Array:
        """Return the base weight, which is 0 outside the support."""
        x, inside = self._outcomes(x)
        weights = np.zeros(inside.shape)
        weights[inside] = np.exp(self._log_h(x[inside]))
        return weights[()]

    def density(self, x: ArrayLike, eta: ArrayLike) -> Array:
        """Return p(x | η): a probability for a discrete family, and 0 outside the support."""
        (x, inside), eta = self._outcomes(x), self._checked(eta)
        t = self._t(x[inside])
        if t.shape[-1] != len(eta):
            raise ValueError(f"The lengths differ: t(x) has {t.shape[-1]} and η has {len(eta)}.")
        p = np.zeros(inside.shape)
        p[inside] = np.exp(self._log_h(x[inside]) + t @ eta - self._a(eta))
        return p[()]

    def _vector(self, values: object, name: str, least: int) -> Array:
        vector = np.atleast_1d(check_numbers(values, name))
        if vector.ndim != 1 or len(vector) != (self.size or max(len(vector), least)):
            raise ValueError(
                f"The {self.name} family needs {name} of length {self.size or f'{least} or more'}, "
                f"but its shape is {vector.shape}."
            )
        return vector

    def _checked(self, eta: ArrayLike) -> Array:
        eta = self._vector(eta, "η", 1)
        if not (np.isfinite(eta).all() and self._allows(eta)):
            raise ValueError(f"The {self.name} family needs {self.natural_range}, not {eta}.")
        return eta

    def _outcomes(self, x: ArrayLike) -> tuple[Array, Array]:
        x = check_numbers(x, "x")
        if not np.isfinite(x).all():
            raise ValueError("x has a missing or infinite value.")
        if self.size is None and (x.ndim == 0 or x.shape[-1] < 2):
            raise ValueError(
                f"A {self.name} outcome has an entry for each of 2 or more categories."
            )
        return x, np.asarray(self._inside(x))

    def _allows(self, eta: Array) -> bool:
        return True

    def _allows_usual(self, theta: Array) -> bool:
        """Any condition on θ that the range of η does not already impose."""
        return True

    def _log_h(self, x: Array) -> Array | float:
        return 0.0

    @abstractmethod
    def _inside(self, x: Array) -> Array: ...
    @abstractmethod
    def _natural(self, theta: Array) -> Array: ...
    @abstractmethod
    def _usual(self, eta: Array) -> Array: ...
    @abstractmethod
    def _t(self, x: Array) -> Array: ...
    @abstractmethod
    def _a(self, eta: Array) -> float: ...
    @abstractmethod
    def _gradient(self, eta: Array) -> Array: ...
    @abstractmethod
    def _hessian(self, eta: Array) -> Array: ...
