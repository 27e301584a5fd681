import numpy as np
import pytest
from numpy.testing import assert_allclose

import shrinklab as sl
from tests.maths.oracles import design


@pytest.mark.parametrize("kind", ["plain", "copies", "ties"])
def test_the_posterior_is_the_textbooks(kind):
    for seed in range(20):
        X, y = design(kind, seed)
        cov = np.linalg.inv(X.T @ X / 2 + np.eye(X.shape[1]) / 5)
        posterior = sl.posterior(X, y, sigma2=2, tau2=5)
        assert_allclose(posterior.cov, cov, atol=1e-10)
        assert_allclose(posterior.sd**2, cov.diagonal())
        assert_allclose(posterior.mean, cov @ X.T @ y / 2, atol=1e-10)


def test_a_column_of_zeros_keeps_its_prior():
    posterior = sl.posterior([[1e9, 0]], [1], 1, 4)
    assert_allclose(posterior.cov, np.diag([1e-18, 4]))
