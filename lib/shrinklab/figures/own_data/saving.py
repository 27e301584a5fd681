"""Saving an analysis into a folder that did not exist before."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from tqdm import tqdm

from ...data.cells import spreadsheet_csv
from . import plots
from .analysis import Analysis
from .calls import DATA_FILE, python_calls, r_calls


def save(analysis: Analysis, folder: str | Path = "results") -> Path:
    """Save coefficients, figures, code and the coded data, and return the folder that holds them.

    If `folder` exists, the first free one of `folder-2`, `folder-3`, ... is made instead.
    """
    data, coefs, choices = analysis.data, analysis.coefficients(), analysis.choices_table()
    figures = {"ridge": plots.ridge(analysis), "lasso": plots.lasso(analysis)}
    if not isinstance(fit := analysis.least_squares, str):
        coefs = {"OLS": coefs["OLS"], "OLS stderr": fit.table()["stderr"]} | coefs
    folder = _new_folder(Path(folder).expanduser())

    _write(folder / "coefficients.csv", "term", ["intercept", *data.columns], coefs)
    _write(folder / "choices.csv", "fit", list(analysis.chosen), dict(choices.columns))
    if analysis.p + 1 < analysis.n:
        found = analysis.influence
        columns = {"leverage": found.leverage, "Cook's distance": found.cooks_distance}
        _write(folder / "influence.csv", "row", data.rows, columns)
        with contextlib.suppress(ValueError):  # an exact fit has no distances to draw
            figures["influence"] = plots.influence(analysis)
    folds = (analysis.errors["lasso"].fold_of_row + 1).tolist()
    records = zip(data.rows, folds, data.y.tolist(), data.X, strict=True)
    shown = tqdm(records, "Saving", analysis.n, leave=False, unit=" rows", delay=1)
    rows = ([name, fold, y, *x.tolist()] for name, fold, y, x in shown)
    _write_rows(folder / DATA_FILE, ["(row)", "(fold)", data.response, *data.columns], rows)

    (folder / "analysis.R").write_text(r_calls(analysis), encoding="utf-8")
    (folder / "analysis.py").write_text(python_calls(analysis), encoding="utf-8")
    for (name, figure), kind in itertools.product(figures.items(), ["png", "svg"]):
        with matplotlib.rc_context({"svg.fonttype": "none"}):  # names stay text, in any script
            (folder / f"{name}.{kind}").write_bytes(figure.scene.picture(figure.scene.start, kind))
    return folder


def _new_folder(wanted: Path) -> Path:
    wanted = wanted if wanted.name not in ("", "..") else wanted / "results"
    folder, number = wanted, 1
    while True:
        try:
            folder.mkdir(parents=True)
            return folder
        except FileExistsError:
            number += 1
            folder = wanted.with_name(f"{wanted.name}-{number}")
        except OSError as error:
            raise ValueError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def _write(path: Path, corner: str, names: Sequence[str], columns: dict[str, Any]) -> None:
    _write_rows(path, [corner, *columns], zip(names, *columns.values(), strict=True))


def _write_rows(path: Path, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        file.writelines(spreadsheet_csv([row]) for row in itertools.chain([header], rows))
