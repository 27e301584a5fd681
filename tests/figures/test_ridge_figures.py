import numpy as np
import pytest

from shrinklab.figures import bias_variance, ridge_bias, ridge_eigenvalues
from tests.figures.sweep import states


def test_the_error_of_the_coefficients_is_the_average_squared_gap_between_curves():
    waves = bias_variance._cosines((np.arange(200) + 0.5) / 200)
    assert np.allclose(waves.T @ waves / 200, np.eye(waves.shape[1]))


@pytest.mark.parametrize(
    "draw", [ridge_eigenvalues.see_saw, ridge_bias.estimates, bias_variance.trade_off]
)
def test_simulated_fits_stay_inside_their_axes(draw):
    figure = draw()
    for state in states(figure):
        # The noisiest state may have the second control at its start, rather than at an end.
        for second in (state[1], figure.scene.start[1]):
            figure.scene.move([state[0], second, *state[2:]])
            for ax in figure.scene.figure.axes:
                for line in ax.lines:
                    points = line.get_transform().transform(line.get_xydata())
                    box = ax.bbox.padded(0.5)
                    assert not ((points < box.min) | (points > box.max)).any(), state
