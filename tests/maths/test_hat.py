import numpy as np
import pytest

import shrinklab as sl


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "p", "rank"), [(9, 1, 1), (9, 3, 3), (9, 4, 2), (4, 7, 4)])
def test_it_is_the_projection_on_the_columns(n, p, rank, intercept):
    rng = np.random.default_rng(p)
    X = rng.integers(-9, 9, (n, rank)) @ rng.integers(-9, 9, (rank, p))
    design = np.column_stack([np.ones(n), X]) if intercept else X
    expected = design @ np.linalg.pinv(design, 1e-10)
    np.testing.assert_allclose(sl.hat_matrix(X, intercept=intercept), expected, atol=1e-10)


@pytest.mark.parametrize("origin", [0, 1e12])
def test_a_line_has_the_textbook_entries_whatever_the_origin(origin):
    g = np.array([-3.0, -1, 0, 4])
    np.testing.assert_allclose(sl.hat_matrix(origin + g), 1 / 4 + np.outer(g, g) / 26, atol=1e-14)


@pytest.mark.parametrize(
    ("X", "cause"),
    [(np.arange(5001), "limit is 5000"), ([1, np.nan], "missing"), (3, "table of rows")],
)
def test_bad_input_is_refused(X, cause):
    with pytest.raises(ValueError, match=cause):
        sl.hat_matrix(X)
