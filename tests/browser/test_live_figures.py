import json
import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.driver import command, show_cell

FIGURE = """
import time
from shrinklab import live

def figure():
    fig, ax = live.subplots(figsize=(8, 1.6))
    ax.set(xlim=(0, 10), ylim=(0, 10))
    title = ax.set_title("")
    stalls = [4]  # seconds, the first time that the point is at (9, 9)

    def update(a, kind, point):
        if kind == "slow":
            time.sleep(0.05)
        if stalls and round(point[0], 1) == round(point[1], 1) == 9:
            time.sleep(stalls.pop())
        if kind == "broken":
            raise ArithmeticError("<b>no</b> such frame")
        title.set_text(f"a={a:g} {kind} ({point[0]:.1f}, {point[1]:.1f})")
        return title

    return live.Live(
        fig, update, alt="A title that repeats the controls",
        a=live.slider("a", 0.01, 100, value=5, log=True),
        kind=live.choice("kind", ["<i>plain</i>", "slow", "broken"]),
        point=live.Point("the point", ax, 2, 3),
    )
"""


def test_live_figures_in_jupyterlab(lab, subtests):
    page = lab.open(lab.write("live.ipynb", f"exec({FIGURE!r})", "figure()", "figure()"))
    first, second = (page.locator(".shrinklab-live").nth(i) for i in range(2))
    title, slider, start = first.locator(".frame"), first.get_by_role("slider"), "a=5 <i>plain</i>"
    expect(title).to_contain_text(f"{start} (2.0, 3.0)")

    with subtests.test("keys move a slider, which shows and speaks its real value"):
        expect(first.get_by_alt_text("A title that repeats")).to_be_visible()
        slider.press("End")
        expect(title).to_contain_text("a=100 ")
        expect(first.locator(".widget-readout")).to_have_text("100")
        expect(slider).to_have_attribute("aria-valuetext", "100")
        expect(slider).to_have_attribute("aria-label", "a")
        slider.press("Home")
        expect(title).to_contain_text("a=0.01 ")

    with subtests.test("the other figure stays put"):
        expect(second.locator(".frame")).to_contain_text(start)

    with subtests.test("the last picture matches the last position, however slow the update"):
        first.locator("select").select_option(index=1)
        for _ in range(25):
            slider.press("ArrowRight")
        expect(title).to_contain_text(f"a={first.locator('.widget-readout').inner_text()} slow")

    with subtests.test("an error shows as text, and goes away"):
        first.locator("select").select_option(index=2)
        expect(first.get_by_role("alert")).to_contain_text("ArithmeticError: <b>no</b> such frame")
        first.get_by_role("button", name="Reset").click()
        expect(title).to_contain_text(start)
        expect(first.locator(".error")).to_be_hidden()

    with subtests.test("a point follows the keys and the mouse, and stays inside its axes"):
        first.locator(".handle").hover()
        page.mouse.down()
        page.mouse.move(1275, 5, steps=5)
        page.mouse.up()
        expect(title).to_contain_text("(10.0, 10.0)")
        page.keyboard.press("Shift+ArrowDown")
        expect(title).to_contain_text("(10.0, 9.0)")

    with subtests.test("the view is saved as it stands"):
        for name, opening in [("PNG", b"\x89PNG"), ("PDF", b"%PDF"), ("SVG", b"<?xml")]:
            with page.expect_download() as download:
                first.get_by_role("button", name=name).click()
            assert download.value.path().read_bytes().startswith(opening)
        assert "(10.0, 9.0)" in download.value.path().read_text(encoding="utf-8")

    with subtests.test("a slider plays by itself"):
        first.get_by_role("button", name="Play").click()
        expect(title).to_contain_text(re.compile(r"a=\d\d"))
        first.get_by_role("button", name="Pause").click()

    with subtests.test("a busy kernel is reported, and the figure then catches up"):
        first.locator(".handle").press("Shift+ArrowLeft")
        expect(first.get_by_text("Waiting for the kernel")).to_be_visible()
        expect(title).to_contain_text("(9.0, 9.0)")
        expect(first.get_by_text("Waiting for the kernel")).to_be_hidden()

    with subtests.test("a cell run again starts afresh"):
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        command(page, "notebook:run-cell")
        expect(title).to_contain_text(f"{start} (2.0, 3.0)")
        slider.press("End")
        expect(title).to_contain_text("a=100 ")
        expect(second.locator(".frame")).to_contain_text(start)

    with subtests.test("the figure fits a narrow window"):
        page.set_viewport_size({"width": 480, "height": 1400})
        page.wait_for_function(
            "[...document.querySelectorAll('.shrinklab-live')].every(figure =>"
            " figure.getBoundingClientRect().right <= 480"
            " && figure.scrollWidth <= figure.clientWidth)"
        )

    with subtests.test("a saved notebook keeps the picture, not the widget"):
        command(page, "docmanager:save")
        saved = json.loads((lab.folder / "live.ipynb").read_text(encoding="utf-8"))
        assert set(saved["cells"][2]["outputs"][0]["data"]) == {"image/png", "text/plain"}

    assert page.refused == []


def test_swiss_is_a_picture_until_run_and_then_sweeps_both_paths(lab):
    page = lab.open("11_swiss.ipynb", run=False)
    expect(show_cell(page, "swiss.paths(").locator(".jp-RenderedImage img")).to_be_visible()
    command(page, "notebook:run-all-cells")
    cell = show_cell(page, "swiss.paths(")
    expect(cell.locator(".widget-readout").first).to_have_text("5")
    expect(cell.locator(".frame")).to_contain_text("2 of 5 columns")
    expect(cell.locator(".shrinklab-figure[data-ready]")).to_be_visible()
    cell.get_by_role("slider").first.press("End")
    expect(cell.locator(".frame")).to_contain_text("0 of 5 columns")

    heading = show_cell(page, "### Derivation")
    expect(heading).to_be_visible()
    first_step = page.locator(".jp-RenderedMarkdown", has_text="Multiplying an objective")
    expect(first_step).to_be_hidden()
    heading.locator(".jp-collapseHeadingButton").click()
    expect(first_step).to_be_visible()


def test_the_server_is_on_loopback_and_wants_its_token(lab):
    assert lab.server["hostname"] == "127.0.0.1"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab.server["url"] + "api/contents")
