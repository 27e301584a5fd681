"""The course's look, set on each figure so that matplotlib's global settings are left alone."""

from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe palette without its yellow, which is too pale for text.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
BLUE, RED, GREEN, PINK, ORANGE, SKY = PALETTE
INK, GREY = "#222222", "#808080"


def subplots(rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Return a figure and its axes, as `pyplot.subplots` does, in the course's style."""
    figure = _figure(options.pop("figsize", (8, 3.7 if rows == 1 else 5)))
    axes = figure.subplots(rows, columns, **options)
    _style(figure)
    return figure, axes


def mosaic(rows: list[list[str]], figsize: tuple[float, float]) -> tuple[Figure, dict[str, Any]]:
    """Return a figure and its axes by name. Each row shares out the width by itself."""
    figure = _figure(figsize)
    axes: dict[str, Any] = {}
    grid = figure.add_gridspec(len(rows))
    for i, names in enumerate(rows):
        row = grid[i].subgridspec(1, len(names))
        axes |= {name: figure.add_subplot(row[j]) for j, name in enumerate(names)}
    _style(figure)
    return figure, axes


def _figure(figsize: tuple[float, float]) -> Figure:
    return FigureCanvasAgg(Figure(figsize=figsize, layout="constrained")).figure


def _style(figure: Figure) -> None:
    for ax in figure.axes:
        ax.set_prop_cycle(color=PALETTE)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(GREY)
        ax.tick_params(which="both", color=GREY, labelsize=9)
