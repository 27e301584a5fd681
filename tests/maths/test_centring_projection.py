import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose
from scipy.linalg import null_space

import shrinklab as sl


@pytest.mark.parametrize("n", [1, 2, 3, 10, 47])
def test_it_subtracts_column_means_and_projects_on_the_vectors_that_sum_to_zero(n):
    C, X = sl.centring_matrix(n), np.random.default_rng(n).normal(5, size=(n, 3))
    assert_allclose(C @ X, X - X.mean(axis=0), atol=1e-13)
    basis = null_space(np.ones((1, n)))
    assert_allclose(C, basis @ basis.T, atol=1e-14)
    assert_allclose(np.linalg.matrix_power(C, 7), C, atol=1e-13)
    assert_allclose(np.linalg.eigvalsh(C), [0] + [1] * (n - 1), atol=1e-14)


def test_its_complement_is_the_exact_hat_matrix_of_the_intercept():
    ones = sympy.ones(6, 1)
    assert_allclose(np.eye(6) - sl.centring_matrix(6), np.array(ones * ones.pinv(), dtype=float))


@pytest.mark.parametrize("n", [0, -1, 2.5, "3", None, np.ones((3, 2))])
def test_n_must_count_rows(n):
    with pytest.raises(ValueError, match="whole number"):
        sl.centring_matrix(n)


def test_a_huge_matrix_is_refused_with_the_cheap_way():
    with pytest.raises(ValueError, match=r"X.mean\(axis=0\)"):
        sl.centring_matrix(10**6)
