import io
import re
import xml.etree.ElementTree as ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from shrinklab import live
from shrinklab.live.scene import frame_or_error


def wave(update=None, **controls):
    fig, ax = live.subplots(figsize=(4, 2))
    (line,) = ax.plot([0, 1], [0, 1], gid="mover")
    (still,) = ax.plot([0, 1], [1, 0], gid="still")
    ax.set(xlim=(0, 1), ylim=(0, 2))

    def move(a):
        line.set_ydata([0, a])
        if update and a > 1:
            update(ax, still)
        return line

    return live.Live(fig, move, alt="A line", **(controls or {"a": live.slider("a", 0, 2)}))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(-6, 3), st.floats(1.5, 1e5), st.integers(2, 300), st.booleans())
def test_a_slider_rises_from_end_to_end_and_shows_the_value_it_gives(power, ratio, steps, log):
    low = 10.0**power
    high, start = round(low * ratio, 2 - power), low * 1.25
    slider = live.slider("a", low, high, value=start, steps=steps, log=log)
    shown, values = zip(*slider.options, strict=True)
    assert (values[0], values[-1], slider.value) == (low, high, start)
    assert len(values) >= steps and np.all(np.diff(values) > 0)
    assert [float(text.replace("−", "-")) for text in shown] == pytest.approx(values, rel=1e-12)


def test_a_symmetric_slider_passes_through_zero():
    assert live.slider("ρ", -1, 1).label == "0"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: live.slider("a", 1, 1), "low < high"),
        (lambda: live.slider("a", 0, 1, log=True), "above 0"),
        (lambda: live.slider("a", 0, 1, value=2), "not on it"),
        (lambda: live.choice("a", []), "nothing to choose"),
        (lambda: live.choice("a", ["x"], value="y"), "not on offer"),
        (lambda: wave(a=(0, 1)), "must be a slider"),
    ],
)
def test_a_faulty_control_names_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_frames_hold_what_moves_and_the_background_holds_the_rest():
    scene = wave().scene
    assert 'id="still"' in scene.background and 'id="mover"' not in scene.background
    assert 'id="mover"' in scene.frame([3]) and 'id="still"' not in scene.frame([3])


def test_a_frame_puts_a_line_where_matplotlib_puts_it_in_the_whole_figure():
    def path(svg):
        return ElementTree.fromstring(svg).find(".//*[@id='mover']/*").get("d")

    scene = wave().scene
    assert path(scene.frame([80])) == path(scene.picture([80], "svg")) != path(scene.frame([3]))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda ax, still: still.set_ydata([0, 0]), "must return it"),
        (lambda ax, still: ax.set_ylim(0, 9), "limits"),
        (lambda ax, still: ax.plot([0, 1], [1, 1]), "must return it"),
        (lambda ax, still: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_an_update_that_would_give_a_false_picture_is_an_error(slip, cause):
    assert cause in frame_or_error(wave(slip).scene, [100])["error"]


def test_an_update_may_set_a_title_in_the_usual_way():
    fig, ax = live.subplots()
    figure = live.Live(fig, lambda a: ax.set_title(f"at {a}"), alt="", a=live.slider("a", 0, 1))
    assert ">at 1.0<" in figure.scene.frame([100])


def test_an_update_that_returns_nothing_may_redraw_whole_axes():
    fig, ax = live.subplots()

    def update(top):
        ax.clear()
        ax.bar(["a"], [top])

    scene = live.Live(fig, update, alt="A bar", top=live.slider("top", values=[1, 700])).scene
    assert ">700<" in scene.frame([1]) and ">700<" not in scene.frame([0])


def test_a_point_maps_to_its_data_even_on_logarithmic_axes():
    fig, ax = live.subplots()
    ax.set(xlim=(1, 100), ylim=(0, 4), xscale="log")
    point = live.Point("p", ax, 10, 1)
    spec = live.Live(fig, lambda p: [], alt="Axes", p=point).spec["controls"][0]
    assert point.value(spec["start"]) == pytest.approx((10, 1))
    assert point.value(spec["high"]) == pytest.approx((100, 4))


def test_the_stored_picture_is_sharp_and_its_text_is_fixed():
    before = dict(matplotlib.rcParams)
    bundle, _ = wave()._repr_mimebundle_()
    assert Image.open(io.BytesIO(bundle["image/png"])).size == (1600, 800)
    assert bundle["text/plain"] == "Live figure: A line"
    assert {**matplotlib.rcParams, "backend": 0} == {**before, "backend": 0}


def test_the_manuals_example_runs_and_fits_in_fifteen_lines(pytestconfig):
    page = (pytestconfig.rootpath / "docs/live-figures.md").read_text(encoding="utf-8")
    *lines, last = re.search(r"```python\n(.*?)\n```", page, re.DOTALL)[1].splitlines()
    names = {}
    exec("\n".join([*lines, f"figure = {last}"]), names)
    assert len(lines) < 15 and "<path" in names["figure"].scene.frame([0])
    assert names["plt"].get_fignums() == []
