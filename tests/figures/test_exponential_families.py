import itertools

import numpy as np
import pytest

from shrinklab.figures import exponential_families

ALLOWED = {
    "Gaussian": lambda first, second: second < 0,
    "gamma": lambda first, second: first > -1 and second < 0,
    "beta": lambda first, second: min(first, second) > -1,
    "Dirichlet": lambda first, second: min(first, second) > -1,
}


@pytest.mark.parametrize("name", exponential_families.VIEWS)
def test_the_slope_is_the_mean_wherever_there_is_a_distribution(name):
    scene = exponential_families.explore(name).scene
    left, right = scene.figure.axes
    for first, second, along in itertools.product(*[[-2, -1, -0.9, -0.1, 0, 2]] * 2, [0, 1]):
        *_, tangent, _, _, _, usual, natural = scene.update(first, second, name, along)
        if name in ALLOWED and not ALLOWED[name](first, second):
            assert usual.get_text().startswith("No distribution")
            assert not tangent.get_visible()
            continue
        assert usual.get_text().split()[-1] == natural.get_text().split()[-1]
        assert all(right.viewLim.contains(*point) for point in tangent.get_xydata())
        curve = left.lines[1]
        if curve.get_visible() and not any("unbounded" in text.get_text() for text in left.texts):
            assert np.nanmax(curve.get_ydata()) <= left.get_ylim()[1]
