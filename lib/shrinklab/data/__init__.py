"""The bundled data sets, and reading a user's table."""

from . import datasets as datasets
