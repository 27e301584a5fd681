import numpy as np
import pytest

import shrinklab as sl

SHAPES = {"swiss": (47, 5), "davis": (200, 1), "longley": (16, 6), "diabetes": (442, 10)}


@pytest.mark.parametrize("name", SHAPES)
def test_a_data_set_is_plain_arrays_whose_names_reach_the_results(name):
    data = getattr(sl.datasets, name)()
    assert type(data.X) is np.ndarray and data.X.dtype == float
    assert data.X.shape == SHAPES[name] == (len(data.y), len(data.columns))
    assert sl.ols(data.X, data.y).columns == data.columns
    assert sl.influence(data.X, data.y).rows == data.rows
    assert data.response in data._repr_html_()


def test_a_derived_or_altered_array_has_no_names():
    data = sl.datasets.swiss()
    for X in (data.X[:, ::-1], data.X[::-1], data.X**2, data.X.copy()):
        assert sl.ols(X, data.y).columns[0] == "x1"
    data.X[:] = data.X[:, ::-1].copy()
    assert sl.ols(data.X, data.y).columns[0] == "x1"
    assert sl.datasets.swiss().X[0, 0] == 17


def test_record_12_of_davis_is_swapped():
    data = sl.datasets.davis()
    assert (data.rows[11], data.X[11, 0], data.y[11]) == ("12", 57, 166)


def test_anscombes_four_sets_share_a_line():
    for number in (1, 2, 3, 4):
        data = sl.datasets.anscombe(number)
        fit = sl.ols(data.X, data.y)
        assert (fit.intercept, fit.coef[0]) == pytest.approx((3, 0.5), abs=0.003)
    with pytest.raises(ValueError, match="1, 2, 3 and 4"):
        sl.datasets.anscombe(0)
