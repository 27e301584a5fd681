import itertools

import numpy as np

from shrinklab.figures import bayesian_posterior


def test_every_ring_stays_inside_its_panel():
    scene = bayesian_posterior.belief().scene
    panel = scene.figure.axes[0]
    ends = [(0, len(scene.controls[name].options) - 1) for name in ("tau", "sigma")]
    for tau, sigma, n in itertools.product(*ends, range(51)):
        prior, likelihood, posterior, *_ = scene.move([tau, sigma, n])
        # With fewer than two points the likelihood has no ring.
        for ring in [prior, posterior, likelihood][: 2 + (n > 1)]:
            assert np.nanmax(np.abs(ring.get_xydata())) < panel.get_xlim()[1], (tau, sigma, n)
