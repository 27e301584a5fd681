"""What a reader can move: sliders, choices and points on the figure.

Every control has a *position* that the browser can report and store frames under: an index
for a slider or a choice, and a place on the figure for a point.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

Position = int | list[float] | None


def slider(
    label: str,
    low: float | None = None,
    high: float | None = None,
    *,
    value: Any = None,
    steps: int = 101,
    log: bool = False,
    values: Iterable[Any] | None = None,
) -> ipywidgets.SelectionSlider:
    """Return a slider of `steps` values from `low` to `high`, or of the given `values`.

    It starts at exactly `value`, or in the middle.
    """
    if values is not None:
        options = list(values)
    elif low is None or high is None or not low < high or steps < 2:
        raise ValueError(f"Slider {label!r} needs low < high and two or more steps, or `values`.")
    elif log and low <= 0:
        raise ValueError(f"Slider {label!r} is logarithmic, so it must start above 0, not {low}.")
    elif value is not None and not low <= value <= high:
        raise ValueError(f"Slider {label!r} runs from {low} to {high}, so {value} is not on it.")
    else:
        options = _round_steps(low, high, steps, log)
        if value is not None:  # it takes the place of the nearest step, unless that is an end
            nearest = min(options, key=lambda option: abs(option - value))
            options = sorted({*options, value} - ({nearest} - {low, high, value}))
    return _selection(ipywidgets.SelectionSlider, label, options, value, len(options) // 2)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], *, value: Any = None) -> Any:
    """Return a menu of `options`: a list, or a mapping from what is shown to what is meant."""
    return _selection(ipywidgets.Dropdown, label, options, value, 0)


def _round_steps(low: float, high: float, steps: int, log: bool) -> list[float]:
    """Return evenly spaced values, rounded so that the value shown is the value used."""
    exact = (np.geomspace if log else np.linspace)(low, high, steps)
    decimals = 1 - np.floor(np.log10(np.diff(exact)) + 1e-9).astype(int)
    inner = (round(float(v), int(d)) + 0.0 for v, d in zip(exact[1:-1], decimals, strict=False))
    return [float(low), *inner, float(high)]


def _selection(widget: Any, label: str, options: Any, value: Any, default: int) -> Any:
    if isinstance(options, Mapping):
        pairs = list(options.items())
    else:
        pairs = [(_show(option), option) for option in options]
    meanings = [meaning for _, meaning in pairs]
    if not pairs:
        raise ValueError(f"Control {label!r} has nothing to choose from.")
    if value is not None and value not in meanings:
        raise ValueError(f"Control {label!r} cannot start at {value!r}: it is not on offer.")
    index = default if value is None else meanings.index(value)
    return widget(options=pairs, index=index, description=label)


def _show(option: Any) -> str:
    return f"{float(option):.8g}".replace("-", "−") if isinstance(option, Real) else str(option)


@dataclass
class Point:
    """A point that the reader drags within `ax`. The update function gets its (x, y)."""

    label: str
    ax: Axes
    x: float
    y: float
    moves: Literal["xy", "x", "y"] = "xy"

    def value(self, position: Any) -> tuple[float, float]:
        """Return the data coordinates of a position; None stands for the starting point."""
        if position is None:
            return self.x, self.y
        x, y = (self.ax.figure.transFigure - self.ax.transData).transform(position)
        return float(x) if "x" in self.moves else self.x, float(y) if "y" in self.moves else self.y

    def describe(self) -> dict[str, Any]:
        """Return where the point starts and how far it may go, as fractions of the figure."""
        start = (self.ax.transData - self.ax.figure.transFigure).transform((self.x, self.y))
        low, high = self.ax.get_position().get_points()
        if not np.all((low - 1e-9 <= start) & (start <= high + 1e-9)):
            raise ValueError(f"Point {self.label!r} starts outside the limits of its axes.")
        free = ["x" in self.moves, "y" in self.moves]
        low, high = np.where(free, low, start), np.where(free, high, start)
        return {"start": start.tolist(), "low": low.tolist(), "high": high.tolist()}


def describe(control: Any) -> dict[str, Any]:
    """Return what the painter needs to know about a control."""
    if isinstance(control, Point):
        return {"kind": "point", "label": control.label, **control.describe()}
    return {
        "kind": "slider" if isinstance(control, ipywidgets.SelectionSlider) else "choice",
        "label": control.description,
        "options": [shown for shown, _ in control.options],
        "start": control.index,
    }


def value_at(control: Any, position: Position) -> Any:
    """Return what the update function is given when `control` is at `position`."""
    return control.value(position) if isinstance(control, Point) else control.options[position][1]
