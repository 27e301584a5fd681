"""Draws a live figure's frames in advance, for a page that has no kernel.

Each control keeps some of its positions, its *stops*, and there is a frame for every combination
of stops. The first slider is served first; the other controls share the room that is left.
One that gets no room moves *alone*: its frames have every other control at its start.
"""

import base64
import gzip
import json
import re
import time
from collections.abc import Callable
from functools import cache
from itertools import product
from math import isqrt, prod
from typing import Any

import numpy as np

from .scene import Scene, frame_or_error

MIME = "application/vnd.shrinklab.frames+json"
SIZE_VARIABLE = "SHRINKLAB_STORED_BYTES"  # when set, each figure adds its frames to its output

MOST_FRAMES = 1500
SECONDS = 4  # of drawing, for a figure
FIRST_SECONDS = 30  # for its first slider alone, before that slider is given coarser steps
MOST_ALONE = 400  # frames, for a control that moves alone
FEWEST_STEPS = 5  # a slider with fewer is not worth moving
POINT_STEPS = range(15, 42)  # along each direction in which a point moves

Stops = list[list[Any]]


def store(scene: Scene, spec: dict[str, Any], most_bytes: int) -> dict[str, Any]:
    """Return `spec` with each control's stops and their frames, packed into about `most_bytes`."""
    controls = spec["controls"]
    draw: Callable[[Any], dict[str, str]] = cache(lambda state: _frame(scene, state))

    began = time.process_time()
    trial = [draw(state) for state in product(*choose_stops(controls, FEWEST_STEPS, FEWEST_STEPS))]
    seconds = max(time.process_time() - began, 1e-3) / len(trial)
    first = min(MOST_FRAMES, int(FIRST_SECONDS / seconds))
    most = min(MOST_FRAMES, int(SECONDS / seconds))
    while True:
        stops = choose_stops(controls, first, most)
        states = list(product(*stops))
        alone = []
        for i, control in enumerate(controls):
            room = min(first, MOST_ALONE)
            if len(stops[i]) == 1 and len(own := choose_stops([control], room, room)[0]) > 1:
                states += [(*scene.start[:i], stop, *scene.start[i + 1 :]) for stop in own]
                stops[i] = own
                alone.append(i)
        packed = _pack({_indices(state, stops): draw(state) for state in states})
        if len(packed) <= most_bytes or max(first, most) <= FEWEST_STEPS:
            break
        share = 0.9 * most_bytes / len(packed)
        first, most = (int(share * min(limit, len(states))) for limit in (first, most))
    scene.move(scene.start)
    return {**spec, "stops": stops, "alone": alone, "frames": packed}


def choose_stops(controls: list[dict[str, Any]], first: int, most: int) -> Stops:
    """Return the positions to keep of each control: its start alone, if it must stay still.

    The first slider keeps up to `first`. Points, then menus, then the other sliders stay live as
    long as there are at most `most` frames in all.
    """
    stops: Stops = [[None if c["kind"] == "point" else c["start"]] for c in controls]
    kinds = [control["kind"] for control in controls]
    leader = kinds.index("slider") if "slider" in kinds else None
    order = sorted(
        range(len(controls)),
        key=lambda i: (i != leader, ["point", "choice", "slider"].index(kinds[i])),
    )
    for i in order:
        control, count = controls[i], prod(map(len, stops))
        room = most // count if count > 1 else max(first if i == leader else most, FEWEST_STEPS)
        if kinds[i] == "point":
            stops[i] += _grid(control, first if count == 1 else room)
        elif len(control["options"]) <= room:
            stops[i] = list(range(len(control["options"])))
        elif kinds[i] == "slider" and room >= FEWEST_STEPS:
            spread = np.linspace(0, len(control["options"]) - 1, room - 1).round().astype(int)
            stops[i] = sorted({control["start"], *spread.tolist()})
    return stops


def _grid(point: dict[str, Any], room: int) -> list[tuple[float, ...]]:
    ranges = list(zip(point["low"], point["high"], strict=True))
    steps = isqrt(room - 1) if all(low < high for low, high in ranges) and room else room - 1
    if steps < POINT_STEPS.start:
        return []
    steps = min(steps, POINT_STEPS[-1])
    return list(product(*(np.unique(np.linspace(*ends, steps)).tolist() for ends in ranges)))


def _frame(scene: Scene, state: Any) -> dict[str, str]:
    """Return a frame with its paths cut to a hundredth of a point, which halves its size."""
    frame = frame_or_error(scene, state)
    if "svg" in frame:
        places = r'<(?:path d="[^"]*"|use [^<>]*? y="[^"]*")'
        frame["svg"] = re.sub(places, lambda m: re.sub(r"(?<=\.\d\d)\d+", "", m[0]), frame["svg"])
    return frame


def _indices(state: Any, stops: Stops) -> str:
    return ",".join(str(kept.index(at)) for at, kept in zip(state, stops, strict=True))


def _pack(frames: dict[str, dict[str, str]]) -> str:
    """Return the frames as gzipped JSON in base 64, with each distinct SVG tag written once."""
    tags: dict[str, int] = {}
    listed = {
        key: [tags.setdefault(tag, len(tags)) for tag in frame["svg"].split("<")]
        if "svg" in frame
        else frame
        for key, frame in frames.items()
    }
    text = json.dumps({"tags": list(tags), "frames": listed}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
