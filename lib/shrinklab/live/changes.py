"""Notices when an update changes more of a figure than it says, so that no frame is stale."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure, FigureBase
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.spines import Spine
from matplotlib.text import Text


def contents(figure: Artist) -> set[Artist]:
    """Return what is placed directly on the figure or on any of its axes, insets included."""
    found, holders = set(), [figure]
    while holders:
        children = holders.pop().get_children()
        found.update(children)
        holders += [child for child in children if isinstance(child, Axes | FigureBase)]
    return found


class Background:
    """The part of a figure that lies behind the `moving` artists, as it was when first drawn."""

    def __init__(self, figure: Figure, moving: list[Artist]) -> None:
        inside = {part for artist in moving for part in artist.findobj()}
        self._redrawn = [artist for artist in moving if isinstance(artist, Axes)]
        self._placed = contents(figure) - inside
        self._limits = {ax: ax.viewLim.bounds for ax in self._placed if isinstance(ax, Axes)}
        self._parts = [
            part
            for part in figure.findobj()
            if part not in inside and not isinstance(part, Axes | FigureBase)
        ]
        self._blank = {part for part in self._parts if _is_blank(part)}

    def watch(self) -> None:
        """Forget what drawing has touched. Matplotlib marks an artist `stale` when it changes."""
        for part in self._parts:
            if part.stale:
                part.stale = False

    def holds(self, placed: set[Artist], moving: list[Artist]) -> bool:
        """Say whether the figure, whose contents are `placed`, is still this plus `moving`."""
        redrawn = (contents(ax) for ax in self._redrawn if ax in moving)
        return (
            placed.difference(moving, *redrawn) == self._placed
            and all(ax.viewLim.bounds == limits for ax, limits in self._limits.items())
            and not self.touched()
        )

    def touched(self) -> bool:
        """Say whether any of it has changed since `watch`."""
        return not all(p in self._blank and _is_blank(p) for p in self._parts if p.stale)


def can_lie_on_top(figure: Figure, moving: list[Artist]) -> bool:
    """Say whether `moving` looks right when drawn by itself over the rest of the figure."""
    still_axes = [ax for ax in figure.axes if ax not in moving]
    if any(ax.name == "3d" for ax in still_axes):  # it projects and sorts its artists as it draws
        return False
    for artist in moving:
        if isinstance(artist, Axes):  # its ground would hide a twin
            if any(artist.bbox.fully_overlaps(ax.bbox) for ax in still_axes):
                return False
        elif artist.axes and _is_opaque_area(artist):
            for other in artist.axes.get_children():
                above = other.get_zorder() > artist.get_zorder() and other not in moving
                titled = other is artist.axes.title or _is_blank(other)
                if above and not titled and not isinstance(other, Axis | Spine):
                    return False
    return True


def _is_opaque_area(artist: Artist) -> bool:
    if isinstance(artist, ContourSet | Rectangle):
        filled = artist.filled if isinstance(artist, ContourSet) else artist.get_fill()
    else:
        filled = isinstance(artist, AxesImage | QuadMesh | PolyCollection)
    return filled and artist.get_alpha() in (None, 1)


def _is_blank(artist: Artist) -> bool:
    """Setting one title of an axes touches its two unused ones as well."""
    return isinstance(artist, Text) and not artist.get_text()
