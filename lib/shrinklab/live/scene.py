"""Splits a matplotlib figure into a still background and frames that hold only what moves."""

import io
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.spines import Spine
from matplotlib.text import Text

from .controls import Point, Position, describe, value_at

POINTS_PER_INCH = 72  # the unit in which matplotlib draws SVG
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])

# JupyterLab can be set to ask for frames on a second thread, and matplotlib is not thread-safe.
_DRAWING = threading.RLock()


class Scene:
    """A figure, the function that updates it, and the controls that feed that function.

    A *state* is a list of positions, one for each control. A frame depends on its state alone,
    so the browser may ask for frames in any order and keep them.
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
            self._still: set[Artist] = set()
            self._limits: dict[Axes, Any] = {}
            moving = self.move(self.start)
            self._freeze_layout()
            self._draw(moving)  # lets titles and labels settle where the frames will put them
            self.background = self._draw_background(moving)
            self._limits = {ax: ax.viewLim.bounds for ax in figure.axes if ax not in moving}
            self._still = self._all_but(moving)
            self.first_frame = self.frame(self.start)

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
        for artist in self._still:
            artist.stale = False
        returned = self.update(**values)
        if returned is None:
            returned = self.figure.axes
        moving = list(flatten([returned], scalarp=lambda item: isinstance(item, Artist | str)))
        self._refuse_changed_background(moving)
        return moving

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
        with _text_as_text(), io.StringIO() as svg:
            self.figure.savefig(
                svg,
                format="svg",
                dpi=200,
                bbox_inches=self.figure.bbox_inches,
                metadata=NO_METADATA,
            )
            for artist in shown:
                artist.set_visible(True)
            return svg.getvalue()

    def _draw(self, artists: list[Artist]) -> str:
        svg = io.StringIO()
        renderer = RendererSVG(*self.figure.bbox.size, svg, metadata=NO_METADATA)
        with _text_as_text():
            for artist in sorted(dict.fromkeys(artists), key=lambda artist: artist.get_zorder()):
                artist.draw(renderer)
        renderer.finalize()
        text = svg.getvalue()
        return text[text.index("<svg") :]

    def _all_but(self, moving: list[Artist]) -> set[Artist]:
        """Return what is plotted on the axes that stay still, less the artists that move."""
        return {
            artist
            for ax in self._limits
            for artist in ax.get_children()
            if not isinstance(artist, Axis | Spine | Axes)
            and not (isinstance(artist, Text) and not artist.get_text())  # unused titles
        }.difference(moving)

    def _refuse_changed_background(self, moving: list[Artist]) -> None:
        """The background is sent once, so a change to it would silently show a false picture."""
        if strays := [item for item in moving if not isinstance(item, Artist)]:
            raise ValueError(f"The update must return matplotlib artists, not {strays[0]!r}.")
        if any(ax.viewLim.bounds != limits for ax, limits in self._limits.items()):
            raise ValueError(
                "The update changed the limits of an axes. Fix the limits beforehand, or return "
                "that axes to have all of it redrawn."
            )
        for artist in self._all_but(moving):
            if artist not in self._still or artist.stale:
                raise ValueError(f"The update changes {artist}, so it must return it every time.")
        if late := self._still.intersection(moving):
            raise ValueError(f"The update returns {late.pop()}, so it must return it every time.")


def frame_or_error(scene: Scene, state: list[Position]) -> dict[str, str]:
    """Return a frame as the painter takes it: the SVG, or the error to show in its place."""
    try:
        return {"svg": scene.frame(state)}
    except Exception as error:
        return {"error": explain(error)}


def explain(error: Exception) -> str:
    """Return an error and the line that raised it."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error}\nin {place.name}: {place.line}"


@contextmanager
def _text_as_text() -> Iterator[None]:
    """Write labels as SVG text, not outlines. This costs far less than `rc_context`."""
    before = matplotlib.rcParams["svg.fonttype"]
    matplotlib.rcParams["svg.fonttype"] = "none"
    try:
        yield
    finally:
        matplotlib.rcParams["svg.fonttype"] = before
