"""Notebook 17: the course's analysis of a table that the reader brings."""

from .analysis import Analysis
from .calls import python_calls, r_calls
from .picker import Picker
from .plots import influence, lasso, ridge
from .saving import save

__all__ = ["Analysis", "Picker", "influence", "lasso", "python_calls", "r_calls", "ridge", "save"]
