import numpy as np
import pytest

from shrinklab.figures.contours import level_sets

CENTRE = np.array([3.0, -1.0])


@pytest.mark.parametrize(
    ("A", "level", "pieces"),
    [
        ([[2, 1], [1, 3]], 2, 1),
        ([[2, 3], [-1, 3]], 2, 1),
        ([[-2, 1], [1, -3]], -2, 1),
        ([[1, 1], [1, 1]], 2, 2),
        ([[0.1, -0.3], [-0.3, 0.9]], 2, 2),
        ([[1, 1], [1, 1]], 0, 2),
        ([[1, 2], [2, 1]], 2, 2),
        ([[1, 2], [2, 1]], -2, 2),
        ([[1, 2], [2, 1]], 0, 2),
        ([[2, 1], [1, 3]], -1, 0),
        ([[0, 0], [0, 0]], 1, 0),
    ],
)
def test_every_point_is_on_the_level(A, level, pieces):
    curves = level_sets(A, CENTRE, [level], reach=10)
    gaps = np.isnan(curves[0])
    offsets = curves.T[~gaps] - CENTRE
    assert gaps.sum() == pieces
    np.testing.assert_allclose(((offsets @ A) * offsets).sum(axis=1), level, atol=1e-10)


def test_a_singular_form_gives_parallel_lines_of_the_length_asked():
    x, y = level_sets([[0, 0], [0, 4]], [0, 0], [4, 16], reach=7)
    assert set(y[~np.isnan(y)]) == {-2, -1, 1, 2}
    assert (np.nanmin(x), np.nanmax(x)) == (-7, 7)


def test_an_ellipse_closes():
    curve = level_sets([[2, 1], [1, 3]], CENTRE, 1)
    np.testing.assert_allclose(curve[:, 0], curve[:, -2])
