"""Seven exponential families: for each, its η, t, h and a, and the two derivatives of a."""

from numbers import Integral

import numpy as np
from scipy.special import digamma, expit, gammaln, logit, polygamma, softmax

from .exponential_family import Family
from .inputs import Array, check_choice


def _is_count(x: Array) -> Array:
    return (x >= 0) & (x == np.round(x))


def _sums_to_one(x: Array) -> Array:
    return np.asarray(np.abs(x.sum(axis=-1) - 1) < 1e-9)


class Bernoulli(Family):
    """η = log(π/(1 − π)), t = x, h = 1, a = log(1 + exp η)."""

    name, support, size = "Bernoulli", "x = 0 or 1", 1
    usual_range, natural_range = "0 < π < 1", "a finite η"

    def _inside(self, x: Array) -> Array:
        return np.isin(x, [0, 1])

    def _natural(self, theta: Array) -> Array:
        return np.asarray(logit(theta))

    def _usual(self, eta: Array) -> Array:
        return np.asarray(expit(eta))

    def _t(self, x: Array) -> Array:
        return x[..., None]

    def _a(self, eta: Array) -> float:
        return float(np.logaddexp(0, eta[0]))

    _gradient = _usual

    def _hessian(self, eta: Array) -> Array:
        return np.diag(expit(eta) * expit(-eta))


class Poisson(Family):
    """η = log μ, t = x, h = 1/x!, a = exp η."""

    name, support, size = "Poisson", "x = 0, 1, 2, …", 1
    usual_range, natural_range = "a mean μ > 0", "a finite η"

    def _inside(self, x: Array) -> Array:
        return _is_count(x)

    def _natural(self, theta: Array) -> Array:
        return np.log(theta)

    def _usual(self, eta: Array) -> Array:
        return np.exp(eta)

    def _t(self, x: Array) -> Array:
        return x[..., None]

    def _log_h(self, x: Array) -> Array:
        return np.asarray(-gammaln(x + 1))

    def _a(self, eta: Array) -> float:
        return float(np.exp(eta[0]))

    _gradient = _usual

    def _hessian(self, eta: Array) -> Array:
        return np.diag(np.exp(eta))


class Multinomial(Family):
    """m trials, K categories. For k < K, ηₖ = log(πₖ/π_K) and tₖ = xₖ.

    h = m!/(x₁! ⋯ x_K!) and a = m log(1 + Σ exp ηₖ).
    """

    name, size = "multinomial", None
    usual_range, natural_range = "positive πₖ that sum to 1", "a finite η"

    def __init__(self, trials: int) -> None:
        self.trials, self.support = trials, f"counts that sum to {trials}"

    def _inside(self, x: Array) -> Array:
        return np.asarray(_is_count(x).all(axis=-1) & (x.sum(axis=-1) == self.trials))

    def _allows_usual(self, theta: Array) -> bool:
        return bool(_sums_to_one(theta))

    def _natural(self, theta: Array) -> Array:
        return np.asarray(np.log(theta[:-1] / theta[-1]))

    def _usual(self, eta: Array) -> Array:
        return np.asarray(softmax(np.append(eta, 0)))

    def _t(self, x: Array) -> Array:
        return x[..., :-1]

    def _log_h(self, x: Array) -> Array:
        return np.asarray(gammaln(self.trials + 1) - gammaln(x + 1).sum(axis=-1))

    def _a(self, eta: Array) -> float:
        return float(self.trials * np.logaddexp.reduce(eta, initial=0))

    def _gradient(self, eta: Array) -> Array:
        return self.trials * self._usual(eta)[:-1]

    def _hessian(self, eta: Array) -> Array:
        pi = self._usual(eta)[:-1]
        return self.trials * (np.diag(pi) - np.outer(pi, pi))


class Gaussian(Family):
    """η = (μ/σ², −1/(2σ²)), t = (x, x²), h = 1/√(2π), a = −η₁²/(4η₂) − ½ log(−2η₂)."""

    name, support, size = "Gaussian", "the real line", 2
    usual_range, natural_range = "a mean μ and a variance σ² > 0", "a finite η with η₂ < 0"

    def _inside(self, x: Array) -> Array:
        return np.isfinite(x)

    def _allows(self, eta: Array) -> bool:
        return bool(eta[1] < 0)

    def _natural(self, theta: Array) -> Array:
        mu, sigma2 = theta
        return np.array([mu / sigma2, -1 / (2 * sigma2)])

    def _usual(self, eta: Array) -> Array:
        return np.array([-eta[0] / (2 * eta[1]), -1 / (2 * eta[1])])

    def _t(self, x: Array) -> Array:
        return np.stack([x, x**2], axis=-1)

    def _log_h(self, x: Array) -> float:
        return float(-np.log(2 * np.pi) / 2)

    def _a(self, eta: Array) -> float:
        return float(-(eta[0] ** 2) / (4 * eta[1]) - np.log(-2 * eta[1]) / 2)

    def _gradient(self, eta: Array) -> Array:
        mu, sigma2 = self._usual(eta)
        return np.array([mu, mu**2 + sigma2])

    def _hessian(self, eta: Array) -> Array:
        mu, sigma2 = self._usual(eta)
        return np.asarray(sigma2 * np.array([[1, 2 * mu], [2 * mu, 4 * mu**2 + 2 * sigma2]]))


class Gamma(Family):
    """η = (α − 1, −β), t = (log x, x), h = 1, a = log Γ(η₁ + 1) − (η₁ + 1) log(−η₂)."""

    name, support, size = "gamma", "x > 0", 2
    usual_range = "a shape α > 0 and a rate β > 0"
    natural_range = "a finite η with η₁ > −1 and η₂ < 0"

    def _inside(self, x: Array) -> Array:
        return x > 0

    def _allows(self, eta: Array) -> bool:
        return bool(eta[0] > -1 and eta[1] < 0)

    def _natural(self, theta: Array) -> Array:
        return np.array([theta[0] - 1, -theta[1]])

    def _usual(self, eta: Array) -> Array:
        return np.array([eta[0] + 1, -eta[1]])

    def _t(self, x: Array) -> Array:
        return np.stack([np.log(x), x], axis=-1)

    def _a(self, eta: Array) -> float:
        alpha, beta = self._usual(eta)
        return float(gammaln(alpha) - alpha * np.log(beta))

    def _gradient(self, eta: Array) -> Array:
        alpha, beta = self._usual(eta)
        return np.array([digamma(alpha) - np.log(beta), alpha / beta])

    def _hessian(self, eta: Array) -> Array:
        alpha, beta = self._usual(eta)
        return np.array([[polygamma(1, alpha), 1 / beta], [1 / beta, alpha / beta**2]])


class Dirichlet(Family):
    """ηₖ = αₖ − 1, tₖ = log xₖ, h = 1, a = Σ log Γ(ηₖ + 1) − log Γ(Σ(ηₖ + 1))."""

    name, support = "Dirichlet", "positive xₖ that sum to 1"
    size: int | None = None
    usual_range, natural_range = "every αₖ > 0", "two or more finite ηₖ > −1"

    def _inside(self, x: Array) -> Array:
        return np.asarray((x > 0).all(axis=-1) & _sums_to_one(x))

    def _allows(self, eta: Array) -> bool:
        return bool(len(eta) > 1 and eta.min() > -1)

    def _natural(self, theta: Array) -> Array:
        return theta - 1

    def _usual(self, eta: Array) -> Array:
        return eta + 1

    def _t(self, x: Array) -> Array:
        return np.log(x)

    def _a(self, eta: Array) -> float:
        return float(gammaln(eta + 1).sum() - gammaln((eta + 1).sum()))

    def _gradient(self, eta: Array) -> Array:
        return np.asarray(digamma(eta + 1) - digamma((eta + 1).sum()))

    def _hessian(self, eta: Array) -> Array:
        return np.asarray(np.diag(polygamma(1, eta + 1)) - polygamma(1, (eta + 1).sum()))


class Beta(Dirichlet):
    """The Dirichlet family of the pair (x, 1 − x), so η = (α − 1, β − 1)."""

    name, support, size = "beta", "0 < x < 1", 2
    usual_range, natural_range = "α > 0 and β > 0", "a finite η with η₁ > −1 and η₂ > −1"

    def _inside(self, x: Array) -> Array:
        return (x > 0) & (x < 1)

    def _t(self, x: Array) -> Array:
        return np.stack([np.log(x), np.log1p(-x)], axis=-1)


def exponential_family(name: str, *, trials: int | None = None) -> Family:
    """Return one of the seven families by name. The multinomial has 1 trial unless told."""
    if trials is not None and (not isinstance(trials, Integral) or trials < 1):
        raise ValueError(f"trials must be a whole number, 1 or more, not {trials!r}.")
    seven = (
        Bernoulli(),
        Multinomial(trials or 1),
        Poisson(),
        Gaussian(),
        Gamma(),
        Beta(),
        Dirichlet(),
    )
    families = {family.name.lower(): family for family in seven}
    check_choice(name := str(name).lower(), families, "family")
    if trials is not None and name != "multinomial":
        raise ValueError(f"Only the multinomial family takes trials, not the {name}.")
    return families[name]
