"""Turns any matplotlib figure into a live one. Knows no statistics."""

from .controls import Point, choice, slider
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PINK, RED, SKY, mosaic, subplots
from .widget import Live

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PALETTE",
    "PINK",
    "RED",
    "SKY",
    "Live",
    "Point",
    "choice",
    "mosaic",
    "slider",
    "subplots",
]
