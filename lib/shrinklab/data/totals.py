"""Spotting a row that sums up the others, which must not be fitted as one more observation."""

import re

import numpy as np

from .columns import Column

_TOTAL = re.compile(
    r"(?i)(grand |sub[- ]?)?totals?( \(.*| of .*| for .*)?:?"
    r"|.* (sub)?total|gesamt|summe|totale|合计|合計"
)
# These are also ordinary categories, so they count only at the foot, and only if used once.
_SUMMARY = re.compile(r"(?i)(sum|mean|average|avg|median|overall|all|sd|std|min|max)[.:]?")


def check_no_totals(columns: list[Column], lines: list[int]) -> None:
    """Refuse a row that is called a total, or that holds the other rows' sums or means."""

    def refuse(row: int, why: str, otherwise: str = "") -> ValueError:
        return ValueError(
            f"Row {lines[row]} looks like a row of totals or averages: {why}. "
            f"Delete or skip it, as with skip_rows=[{lines[row]}]{otherwise}."
        )

    n = len(lines)
    for column in columns:
        for code, level in enumerate(column.levels):
            if (total := _TOTAL.fullmatch(level)) or _SUMMARY.fullmatch(level):
                rows = np.flatnonzero(column.values == code)
                named = column.kind != "categories" or column is columns[0]
                if (total and named) or (len(rows) == 1 and rows[0] >= n - 3 and (total or named)):
                    raise refuse(rows[0], f"it is called {level!r}", "; if it is data, rename it")

    if n < 4:
        return
    for row, others in ((n - 1, slice(n - 1)), (0, slice(1, n))):
        filled = sums = means = 0
        for column in columns:
            if column.kind != "numbers" or np.isnan(value := column.values[row]):
                continue
            rest = column.values[others]
            rest = rest[~np.isnan(rest)]
            if rest.size > 2 and np.ptp(rest) > 0:
                filled += 1
                close = abs(value - rest.sum()) <= 1e-3 * abs(value)
                sums += bool(close and abs(value) > np.abs(rest).max())
                # A measured row seldom equals the mean of the rest without being like any of them.
                means += bool(abs(value - rest.mean()) <= 2e-3 * rest.std() and value not in rest)
        # One column may match by chance, and at a design's centre point every predictor does.
        if (sums and sums + means > max(1, filled / 2)) or means == filled > 1:
            what = f"it holds the {'sums' if sums else 'means'} of the other rows"
            raise refuse(row, what, "; if it is data, move it among them")
