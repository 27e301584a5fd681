import io
import re
import xml.etree.ElementTree as ElementTree

import matplotlib
import matplotlib.pyplot as plt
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
    "slip",
    [
        lambda ax, still: still.set_ydata([0, 0]),
        lambda ax, still: still.remove(),
        lambda ax, still: ax.set_ylim(0, 9),
        lambda ax, still: ax.set_title("new"),
        lambda ax, still: ax.set_xlabel("new"),
        lambda ax, still: ax.set_xticks([0.5]),
        lambda ax, still: ax.figure.suptitle("new"),
        lambda ax, still: ax.legend(["new"]),
    ],
)
def test_a_change_that_is_not_returned_redraws_the_whole_figure(slip):
    scene = wave(slip).scene
    assert 'id="figure_1"' not in scene.frame([3])
    assert 'id="figure_1"' in scene.frame([100])
    assert scene.whole


def test_an_error_in_an_update_takes_the_place_of_the_frame():
    scene = wave(lambda ax, still: 1 / 0).scene
    assert "ZeroDivisionError" in frame_or_error(scene, [100])["error"]


def test_a_later_cell_may_reuse_the_names_that_an_update_uses():
    cell = """
fig, ax = live.subplots()
def write(a): return ax.set_title(f"{word} {a}")
figure = live.Live(fig, lambda a: write(a), alt="", a=live.slider("a", 0, 1))
"""
    names = {"live": live, "word": "first"}
    exec(cell, names)
    scene = names["figure"].scene
    exec(f"word = 'second'{cell}", names)
    assert ">first 1.0<" in scene.frame([100]) and not scene.whole


def test_mathtext_needs_no_font_in_the_browser():
    fig, ax = live.subplots()
    title = ax.set_title(r"$\mathbb{E}\sqrt{x}$")
    frame = live.Live(fig, lambda a: title, alt="", a=live.slider("a", 0, 1)).scene.first_frame
    assert "<path" in frame and "<text" not in frame


def test_a_colour_bar_follows_its_image_and_has_no_seams():
    fig, ax = live.subplots()
    image = ax.imshow([[0, 1]])
    fig.colorbar(image)

    def update(top):
        image.set_clim(0, top)
        return image

    frame = live.Live(fig, update, alt="", top=live.slider("top", values=[700, 1])).scene.frame([0])
    assert ">700<" in frame and frame.count("<image") == 2


def test_drawings_that_pile_up_are_refused():
    fig, ax = live.subplots()
    with pytest.raises(ValueError, match="must remove"):
        live.Live(fig, lambda a: ax.fill_between([0, 1], a), alt="", a=live.slider("a", 0, 1))


def test_an_update_that_draws_with_pyplot_is_refused():
    with pytest.raises(ValueError, match="draws with pyplot"):
        live.Live(plt.figure(), lambda a: plt.title(a), alt="", a=live.slider("a", 0, 1))
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("projection", "make"),
    [
        (None, lambda ax: (ax.plot([0, 1]), ax.imshow([[0, 1]]))[1]),
        (None, lambda ax: (ax.plot([0, 1]), ax.bar([0], [1]))[1]),
        (None, lambda ax: (ax.twinx(), ax)[1]),
        ("3d", lambda ax: ax.scatter([0], [0], [0])),
    ],
)
def test_what_cannot_lie_on_top_is_drawn_with_the_whole_figure(projection, make):
    fig, ax = live.subplots(subplot_kw={"projection": projection})
    moving = make(ax)
    assert live.Live(fig, lambda a: moving, alt="", a=live.slider("a", 0, 1)).scene.whole


def test_a_legend_outside_the_axes_is_not_cut_off():
    fig, ax = plt.subplots()
    lines = ax.plot([0, 1], label="a long name for a line")
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    live.Live(fig, lambda a: lines, alt="", a=live.slider("a", 0, 1))
    assert legend.get_window_extent().x1 < fig.bbox.x1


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
