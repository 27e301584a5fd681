"""Splits a matplotlib figure into a still background and frames that hold only what moves."""

import io
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.cbook import flatten
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from .changes import Background, can_lie_on_top, contents
from .controls import Point, Position, describe, value_at

POINTS_PER_INCH = 72  # the unit in which matplotlib draws SVG
IMAGE_DPI = 200  # of images within the SVG, to be sharp on a high-resolution screen
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])

# JupyterLab can be set to ask for frames on a second thread, and matplotlib is not thread-safe.
_DRAWING = threading.RLock()


class Scene:
    """A figure, the function that updates it, and the controls that feed that function.

    A *state* is a list of positions, one for each control. A frame depends on its state alone,
    so the browser may ask for frames in any order and keep them. Once the update has changed
    anything that it did not return, `whole` is true and each frame is the whole figure.
    """

    def __init__(
        self, figure: Figure, update: Callable[..., Any], controls: Mapping[str, Any]
    ) -> None:
        self.figure, self.update, self.controls = figure, update, dict(controls)
        self.start: list[Position] = [
            None if isinstance(control, Point) else control.index for control in controls.values()
        ]
        figure.set_dpi(POINTS_PER_INCH)
        with _DRAWING:
            if to_rgba(figure.get_facecolor())[3] < 1:  # a whole frame must hide the background
                figure.patch.set(facecolor="white", alpha=1)
            self.whole = False
            self._still: Background | None = None
            self._placed, self._added = contents(figure), set[Artist]()
            moving = self.move(self.start)
            self._added.clear()  # it may make something once, and keep it
            self._freeze_layout()
            if not can_lie_on_top(figure, moving):
                self.whole, moving = True, [figure]
            self._draw(moving)  # lets titles and labels settle where the frames will put them
            self.background = self._draw_background(moving)
            self._still = Background(figure, moving)
            self.first_frame = self.frame(self.start)
            if self._added:
                self.move(self.start)  # refuses at once an update whose drawings pile up

    def describe(self) -> dict[str, Any]:
        """Return all that the painter needs before its first request."""
        return {
            "size": [self.figure.bbox.width, self.figure.bbox.height],
            "background": self.background,
            "frame": self.first_frame,
            "controls": [describe(control) for control in self.controls.values()],
        }

    def move(self, state: Sequence[Position]) -> list[Artist]:
        """Update the figure to `state`, and return the artists that move."""
        values = {
            name: value_at(control, position)
            for (name, control), position in zip(self.controls.items(), state, strict=True)
        }
        if self._still:
            self._still.watch()
        for artist in self._added:
            artist.stale = False
        try:
            returned = self.update(**values)
        except Exception:  # it may have stopped half-way, leaving the background changed
            self.whole |= bool(self._still and self._still.touched())
            raise
        moving = [item for item in flatten([returned], _is_one) if isinstance(item, Artist)]
        self._refuse_leftovers(moving)
        if returned is None or (self._still and not self._still.holds(self._placed, moving)):
            self.whole = True
        return [self.figure] if self.whole else moving

    def frame(self, state: Sequence[Position]) -> str:
        """Return the moving artists at `state`, as SVG."""
        with _DRAWING:
            return self._draw(self.move(state))

    def picture(self, state: Sequence[Position], format: str, dpi: float = 200) -> bytes:
        """Return the whole figure at `state` as the contents of a PNG, SVG or PDF file."""
        with _DRAWING, io.BytesIO() as file:
            self.move(state)
            self.figure.savefig(file, format=format, dpi=dpi)
            return file.getvalue()

    def _freeze_layout(self) -> None:
        """Place the axes once, so that every frame lines up with the background."""
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        if not self.figure.get_constrained_layout():
            drawn = self.figure.get_tightbbox()
            if min(drawn.min) < 0 or any(drawn.max > self.figure.get_size_inches()):
                self.figure.tight_layout()  # or a label or an outside legend would be cut off
        with matplotlib.rc_context(
            {"figure.autolayout": False, "figure.constrained_layout.use": False}
        ):
            self.figure.set_layout_engine(None)  # "none" would make each save draw twice
        for ax in self.figure.axes:
            ax.apply_aspect()

    def _draw_background(self, moving: list[Artist]) -> str:
        shown = [artist for artist in moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        try:
            return self._draw([self.figure])
        finally:
            for artist in shown:
                artist.set_visible(True)

    def _draw(self, artists: list[Artist]) -> str:
        svg = io.StringIO()
        size = self.figure.bbox.size
        renderer: Any = _Renderer(*size, svg, image_dpi=IMAGE_DPI, metadata=NO_METADATA)
        if self.figure in artists:  # a colour bar, or anything `rasterized`, becomes an image
            width, height = self.figure.get_size_inches()
            renderer = MixedModeRenderer(self.figure, width, height, IMAGE_DPI, renderer)
        for artist in sorted(dict.fromkeys(artists), key=lambda artist: artist.get_zorder()):
            artist.draw(renderer)
        renderer.finalize()
        text = svg.getvalue()
        return text[text.index("<svg") :]

    def _refuse_leftovers(self, moving: list[Artist]) -> None:
        """What piles up from call to call would show positions that the reader never chose."""
        placed = contents(self.figure)
        left = {artist for artist in self._added & placed if not artist.stale}.difference(moving)
        self._placed, self._added = placed, left | (placed - self._placed)
        if left:
            raise ValueError(
                f"Each update must remove what the last one drew, but a {type(left.pop()).__name__}"
                " is still there. Call its remove(), or begin the update with ax.clear()."
            )


def _is_one(item: Any) -> bool:
    return isinstance(item, Artist | str) or not np.iterable(item)


def frame_or_error(scene: Scene, state: list[Position]) -> dict[str, str]:
    """Return a frame as the painter takes it: the SVG, or the error to show in its place."""
    try:
        return {"svg": scene.frame(state)}
    except Exception as error:
        return {"error": explain(error)}


def explain(error: Exception) -> str:
    """Return an error and the last line before matplotlib's that led to it."""
    places = traceback.extract_tb(error.__traceback__)
    place = [p for p in places if not p.filename.startswith(matplotlib.__path__[0])][-1]
    return f"{type(error).__name__}: {error}\nin {place.name}: {place.line}"


class _Renderer(RendererSVG):
    """Writes labels as text, but mathtext as outlines, since a browser lacks its fonts."""

    def draw_text(self, *args: Any, **options: Any) -> None:
        before = matplotlib.rcParams["svg.fonttype"]  # this costs far less than `rc_context`
        matplotlib.rcParams["svg.fonttype"] = "path" if options.get("ismath") else "none"
        try:
            super().draw_text(*args, **options)
        finally:
            matplotlib.rcParams["svg.fonttype"] = before
