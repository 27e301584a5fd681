"""Times input to paint in the browser, in the same way for our figures and for the peers'."""

import math
import statistics
import time

# Each library is watched where it changes its picture. The clock then runs on until the browser
# has rendered its next frame: a message posted from an animation frame arrives after that.
WATCH = """figure => {
    window.unwatch?.();
    const log = (window.paints = []);
    let pending = false;
    const changed = () => {
        if (pending) return;
        pending = true;
        requestAnimationFrame(() => {
            pending = false;
            const channel = new MessageChannel();
            channel.port1.onmessage = () => log.push(performance.now());
            channel.port2.postMessage(0);
        });
    };
    const observer = new MutationObserver(changed);
    const ours = figure.querySelector(".shrinklab-figure")?.shadowRoot.querySelector(".frame");
    const bqplot = figure.querySelector(".bqplot");
    if (ours) observer.observe(ours, { childList: true });
    if (bqplot) observer.observe(bqplot, { subtree: true, attributeFilter: ["d", "transform"] });
    figure.addEventListener("load", e => ours || changed(), true);  // interact's new image
    const context = CanvasRenderingContext2D.prototype, drawImage = context.drawImage;
    // ipympl paints on a canvas.
    context.drawImage = function (...all) { changed(); return drawImage.apply(this, all) };
    const input = event => { window.inputAt = event.timeStamp; log.length = 0 };
    addEventListener("keydown", input, true);
    window.unwatch = () => {
        observer.disconnect();
        context.drawImage = drawImage;
        removeEventListener("keydown", input, true);
    };
}"""
FIRST_PAINT = """async () => {
    while (!paints.length) await new Promise(resolve => setTimeout(resolve, 4));
    return (paints[0] - inputAt) / 1000;
}"""


def key_to_paint(figure, control, keys, rest=0.05):
    """Return the median seconds from a key press on `control` to the new picture in `figure`."""
    figure.scroll_into_view_if_needed()
    figure.evaluate(WATCH)
    control.focus()
    times = []
    for number, key in enumerate(keys):
        time.sleep(rest + number % 7 / 420)  # so that presses fall all over the screen's cycle
        figure.page.keyboard.press(key)
        times.append(figure.page.evaluate(FIRST_PAINT))
    return statistics.median(times)


def frames_a_second(figure, handle, track=None, seconds=2):
    """Drag `handle` to and fro along `track`, or else in a spiral, and count the pictures."""
    page = figure.page
    figure.scroll_into_view_if_needed()
    figure.evaluate(WATCH)
    grip, box = handle.bounding_box(), track and track.bounding_box()
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    start, moves = page.evaluate("paints.length = 0, performance.now()"), 0
    stop = time.perf_counter() + seconds
    while time.perf_counter() < stop:
        moves += 1
        if box:
            page.mouse.move(box["x"] + box["width"] * (0.05 + 0.9 * abs(moves / 24 % 2 - 1)), y)
        else:  # never the same place twice, so that every frame comes from the kernel
            radius = 20 + moves / 5
            page.mouse.move(x + radius * math.cos(moves / 4), y + radius * math.sin(moves / 4))
    count, end = page.evaluate("[paints.length, performance.now()]")
    page.mouse.up()
    return 1000 * count / (end - start)
