"""Puts a live figure through the ends and middle of its controls, and looks for flaws."""

import itertools
import re
from unittest import mock

import nbformat
from matplotlib.text import Text

from shrinklab.live import Live


def live_figures(path):
    """Run a notebook's code in this process, and return the live figures that it makes."""
    with mock.patch.object(Live, "__init__", autospec=True, side_effect=Live.__init__) as made:
        names = {"__name__": "__main__"}
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return [call.args[0] for call in made.call_args_list]


def positions(control):
    """Return a slider's ends and middle, every choice, or a point's start, corners and centre."""
    if control["kind"] == "point":
        ends = list(zip(control["low"], control["high"], strict=True))
        corners = dict.fromkeys(itertools.product(*ends))
        return [None, *map(list, corners), [sum(pair) / 2 for pair in ends]]
    last = len(control["options"]) - 1
    return range(last + 1) if control["kind"] == "choice" else sorted({0, last // 2, last})


def states(figure):
    """Return the start, and every combination of the controls' ends and middles."""
    every = itertools.product(*map(positions, figure.spec["controls"]))
    return [figure.scene.start, *map(list, every)]


def flaws(figure, state):
    """Return what is visibly wrong at `state`: a NaN, or labels that overlap or are cut off."""
    found = re.findall(r"\b(?:nan|inf)\b", figure.scene.frame(state))
    canvas = figure.scene.figure
    labels = list(canvas.texts)
    for ax in canvas.axes:
        if ax.get_visible():
            labels += [child for child in ax.get_children() if isinstance(child, Text)]
            labels += [ax.xaxis.label, ax.yaxis.label] if ax.axison else []
    boxes = [
        (label.get_text(), Text.get_window_extent(label).padded(-1.5))
        for label in labels
        if label.get_visible() and label.get_text().strip()
    ]
    for text, box in boxes:
        if not (canvas.bbox.contains(*box.p0) and canvas.bbox.contains(*box.p1)):
            found.append(f"{text!r} runs off the figure")
    for (first, one), (second, other) in itertools.combinations(boxes, 2):
        if one.overlaps(other):
            found.append(f"{first!r} overlaps {second!r}")
    return found
