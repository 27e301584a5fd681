"""Notebook 16: a distribution beside its log normaliser, whose slope is the mean of t(X)."""

from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from scipy.special import gammaincinv

from ..live import BLUE, GREY, INK, ORANGE, Live, choice, slider, subplots
from ..maths.exponential_form import Family
from ..maths.families import exponential_family
from ..maths.inputs import Array
from .parts import heading, label, number
from .plane import cloud, segments, specks

TRIALS = 6
CORNERS = np.array([[0.12, 0.06], [0.88, 0.06], [0.5, 0.92]])  # of the triangle, in its panel


def bernoulli() -> Live:
    """The two probabilities, the log normaliser with its tangent, and the tangent's slope."""
    family, etas = exponential_family("Bernoulli"), np.linspace(-6, 6, 97)
    fig, (bars, curve, slope) = subplots(1, 3, width_ratios=[0.65, 1, 1], figsize=(8, 3.3))
    bars.set(xlim=(-0.6, 1.6), ylim=(0, 1), xticks=[0, 1], xlabel="x", ylabel="probability")
    curve.set(xlim=(-6, 6), ylim=(-0.8, 6.3), xlabel="η", ylabel="a(η)")
    slope.set(xlim=(-6, 6), ylim=(-0.04, 1.04), xlabel="η", ylabel="slope of a")
    curve.plot(etas, [family.a(eta) for eta in etas], color=INK)
    slope.plot(etas, [family.mean(eta) for eta in etas], color=INK)
    (heights,) = bars.plot([], [], color=BLUE, linewidth=30, solid_capstyle="butt")
    (tangent,) = curve.plot([], [], "-o", color=ORANGE, linewidth=2, markevery=[1])
    (dot,) = slope.plot([], [], "o", color=ORANGE)
    titles = [heading(ax) for ax in (bars, curve, slope)]

    def update(eta: float) -> list[Artist]:
        a, rise, steps = family.a(eta), _slope(family, np.array([eta]), 0), np.array([-1, 0, 1])
        heights.set_data(*segments([[0, 0], [1, 0]], np.c_[[0, 1], family.density([0, 1], eta)]))
        tangent.set_data(eta + steps, a + rise * steps)
        dot.set_data([eta], [rise])
        titles[0].set_text(f"π = {family.usual(eta)[0]:.3f}")
        titles[1].set_text(f"a({number(eta, 1)}) = {a:.3f}")
        titles[2].set_text(f"slope = {rise:.3f}")
        return [heights, tangent, dot, *titles]

    return Live(
        fig,
        update,
        alt="The probabilities of 0 and 1, the log normaliser with a tangent at η, and the slope "
        "of that tangent. The slope climbs from 0 to 1, and always equals the probability of a 1.",
        eta=slider("η", -5, 5, value=1),
    )


def _slope(family: Family, eta: Array, k: int) -> float:
    """Measure the slope of a from a itself, so that its match with the mean is no tautology."""
    step = 1e-5 * np.eye(len(eta))[k]
    return (family.a(eta + step) - family.a(eta - step)) / 2e-5


class View(NamedTuple):
    """How one family is shown. `x` is None where the outcomes fill a triangle."""

    usual: str
    statistics: tuple[str, ...]
    ranges: tuple[tuple[float, float], ...]  # of each natural parameter
    x: Array | None = None
    top: float = 1


VIEWS = {
    "Bernoulli": View("π", ("X",), ((-4, 4),), np.arange(2)),
    "Poisson": View("μ", ("X",), ((-1, 2),), np.arange(21), 0.8),
    "Gaussian": View("(μ, σ²)", ("X", "X²"), ((-2, 2), (-1.4, -0.4)), np.linspace(-6, 6, 121), 0.7),
    "gamma": View("(α, β)", ("log X", "X"), ((0, 3), (-1, -0.5)), np.linspace(1e-9, 20, 121), 1),
    "beta": View(
        "(α, β)", ("log X", "log(1 − X)"), ((0, 5), (0, 5)), np.linspace(1e-9, 1 - 1e-9, 101), 6
    ),
    "multinomial": View("π", ("X₁", "X₂"), ((-2.5, 2.5), (-2.5, 2.5))),
    "Dirichlet": View("α", ("log X₁", "log X₂"), ((-0.5, 9.5), (-0.5, 9.5))),
}


class _Scale:
    """Names the ends of an axes that runs from 0 to 1. Moving real limits is far slower."""

    def __init__(self, ax: Axes) -> None:
        ax.set(xlim=(-0.04, 1.04), ylim=(0, 1.04), xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
        # Blank labels keep room for the ones that move.
        ax.set_xlabel(" ", labelpad=10)
        ax.set_ylabel(" ", labelpad=18)
        marks = [[-0.055, -0.04, -0.04, -0.055, 0, 0, 0, 1, 1], [1, 1, 0, 0, 0, -0.02, 0, 0, -0.02]]
        (self.frame,) = ax.plot(*marks, color=GREY, linewidth=0.8, clip_on=False)
        below = [label(ax, x, -0.07, "", INK, ha="center") for x in (0, 0.5, 1)]
        beside = [label(ax, -0.065, y, "", INK, ha="right") for y in (0, 0.5, 1)]
        beside[1].set_rotation(90)
        self.texts = below + beside

    def show(self, *marks: float | str) -> None:
        """Write the start, name and end of the horizontal scale, and then of the vertical."""
        for text, mark in zip(self.texts, marks, strict=True):
            words = mark if isinstance(mark, str) else f"{round(mark, 1):zg}".replace("-", "−")
            text.set(text=words, visible=True)


class _Distribution:
    """Draws any of the seven: as bars, as a curve, or on the triangle of three categories."""

    def __init__(self, ax: Axes) -> None:
        self.scale = _Scale(ax)
        self.frame = self.scale.frame.get_data()
        (self.line,) = ax.plot([], [], color=BLUE, solid_capstyle="butt")
        self.bubbles = ax.scatter([], [], color=BLUE, linewidths=0)
        self.draws = cloud(ax, BLUE)
        places = CORNERS + np.array([[-0.06, 0], [0.06, 0], [0, 0.06]])
        self.names = [
            label(ax, x, y, f"x{digit}", INK, ha="center")
            for (x, y), digit in zip(places, "₁₂₃", strict=True)
        ]
        pairs = [(i, j) for i in range(TRIALS + 1) for j in range(TRIALS + 1 - i)]
        self.counts = np.array([(i, j, TRIALS - i - j) for i, j in pairs])
        self.uniforms = np.random.default_rng(0).random((150, 3))

    def show(self, family: Family, view: View, eta: Array) -> list[Artist]:
        parts = [self.line, self.bubbles, self.draws, *self.names, *self.scale.texts]
        for part in parts:
            part.set_visible(False)
        if view.x is None:
            self._on_triangle(family, eta)
        else:
            self._on_line(family, view.x, view.top, eta)
        return [*parts, self.scale.frame]

    def _on_line(self, family: Family, x: Array, top: float, eta: Array) -> None:
        place, height = (x - x[0]) / (x[-1] - x[0]), family.density(x, eta) / top
        discrete = x.dtype.kind == "i"
        tops = np.c_[place, height]
        self.line.set_data(*(segments(tops * [1, 0], tops) if discrete else tops.T))
        self.line.set(linewidth=8 if discrete else 2, visible=True)
        self.scale.frame.set_data(*self.frame)
        self.scale.show(x[0], "x", x[-1], 0, "probability" if discrete else "density", top)

    def _on_triangle(self, family: Family, eta: Array) -> None:
        if family.name == "multinomial":
            self.bubbles.set(offsets=self.counts / TRIALS @ CORNERS, visible=True)
            self.bubbles.set_sizes(900 * family.density(self.counts, eta))
            caption = f"counts in {TRIALS} trials; area shows probability"
        else:  # Independent gamma variables, as shares of their total, are Dirichlet.
            gammas = gammaincinv(family.usual(eta), self.uniforms)
            self.draws.set_data(*specks(gammas / gammas.sum(axis=1, keepdims=True) @ CORNERS))
            self.draws.set_visible(True)
            caption = f"{len(gammas)} draws of three proportions"
        self.scale.frame.set_data(*CORNERS[[0, 1, 2, 0]].T)
        self.scale.texts[1].set(text=caption, visible=True)
        for name in self.names:
            name.set_visible(True)


def _listed(values: Array) -> str:
    entries = ", ".join(map(number, values))
    return f"({entries})" if len(values) > 1 else entries


def explore(family: str = "gamma") -> Live:
    """Any of the seven beside a slice of its log normaliser, along one natural parameter."""
    families = {
        name: exponential_family(name, trials=TRIALS if name == "multinomial" else None)
        for name in VIEWS
    }
    fig, (left, right) = subplots(1, 2)
    distribution, scale = _Distribution(left), _Scale(right)
    (curve,) = right.plot([], [], color=INK)
    (tangent,) = right.plot([], [], "-o", color=ORANGE, linewidth=2, markevery=[1])
    usual, natural = heading(left, " \n "), heading(right, " \n ")
    grid, steps = np.linspace(0, 1, 26), np.array([-0.15, 0, 0.15])

    def eta_at(name: str, shares: list[float]) -> Array:
        ranges = VIEWS[name].ranges
        eta = [
            low + share * (high - low) for share, (low, high) in zip(shares, ranges, strict=False)
        ]
        return np.array([*eta, 2] if name == "Dirichlet" else eta)

    def limits(name: str) -> tuple[float, float]:
        values = [families[name].a(eta_at(name, [u, v])) for u in grid[::5] for v in grid[::5]]
        return np.floor(min(values) - 0.1), np.ceil(max(values))

    heights = {name: limits(name) for name in VIEWS}

    def update(first: int, second: int, name: str, along: int) -> list[Artist]:
        chosen, view, shares = families[name], VIEWS[name], [first / 100, second / 100]
        k, eta = min(along, len(view.ranges) - 1), eta_at(name, shares)
        (low, high), (start, end) = heights[name], view.ranges[k]
        sliced = np.tile(eta, (len(grid), 1))
        sliced[:, k] = start + grid * (end - start)
        curve.set_data(grid, (np.array([chosen.a(row) for row in sliced]) - low) / (high - low))
        slope = _slope(chosen, eta, k)
        touching = chosen.a(eta) + slope * steps * (end - start)
        tangent.set_data(shares[k] + steps, (touching - low) / (high - low))
        symbol = "η" if len(eta) == 1 else f"η{'₁₂'[k]}"
        scale.show(start, symbol, end, low, "a(η)", high)
        usual.set_text(
            f"usual: {view.usual} = {_listed(chosen.usual(eta))}\n"
            f"mean of {view.statistics[k]} = {number(chosen.mean(eta)[k], 3)}"
        )
        natural.set_text(
            f"natural: η = {_listed(eta)}{', and there is no η₂' if len(eta) == 1 else ''}\n"
            f"slope of a along {symbol} = {number(slope, 3)}"
        )
        return [*distribution.show(chosen, view, eta), curve, tangent, *scale.texts, usual, natural]

    return Live(
        fig,
        update,
        alt="Left: a distribution from one of seven families, with its usual parameters and the "
        "mean of one sufficient statistic. Right: its log normaliser against the matching natural "
        "parameter, with a tangent. The curve bends upwards, and its slope is that mean.",
        first=slider("η₁ (% of range)", values=range(0, 101, 2), value=60),
        second=slider("η₂ (% of range)", values=range(0, 101, 2), value=40),
        name=choice("family", list(VIEWS), value=family),
        along=choice("slope along", {"η₁": 0, "η₂": 1}),
    )
