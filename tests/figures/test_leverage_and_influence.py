import pytest

import shrinklab as sl
from shrinklab.figures import leverage_and_influence as figures

DAVIS = sl.datasets.davis()


def headings(live, **controls):
    live.scene.update(**controls)
    return [ax.get_title() for ax in live.scene.figure.axes]


@pytest.mark.filterwarnings("error")
def test_the_dragged_point_says_what_is_undefined():
    live = figures.drag_a_point(DAVIS.X[:10, 0], DAVIS.y[:10])
    assert headings(live, spread=0, new=(200, 9)) == [
        "Residual 0.0 kg, D undefined",
        "Leverage 1.000",
    ]
    assert "no single line" in headings(live, spread=0, new=(171 + 1e-13, 9))[0]


def test_mending_record_12_gives_the_numbers_that_r_gives():
    live = figures.mend(DAVIS, row=11)
    assert headings(live, mended=0) == [
        "Slope 0.2384 kg per cm",
        "Record 12: leverage 0.4502, D = 54.516",
    ]
    assert headings(live, mended=100)[0] == "Slope 1.1501 kg per cm"
