"""Numbers as people write them: 1234.5, 1234,5, 1,234.50, 1 234,5, −3, £12.

A column arrives as one string with a cell on each line, so that a pattern can search all of it.
"""

import contextlib
import re

import numpy as np
from numpy.typing import NDArray

# R's, pandas' and spreadsheets' ways to say "missing". A dash or a dot could name a category, so
# it is missing only among numbers.
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?"})
NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "..", "na", "n.a."}

OTHER = {".": ",", ",": "."}
_CURRENCY = r"(?:[$£€¥₹][ \xa0]?)?"
_START, _END = rf"(?m)^[-+−]?{_CURRENCY}-?", r"(?:[ \xa0]?[$£€¥₹])?$"
_EXPONENT = r"(?:[eE][-+]?\d+)"


def _number(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups} \xa0\u202f\u2009'’]\d{{3}})+|\d+"
    return re.compile(rf"{_START}(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}?{_END}")


_PLAIN = {mark: _number(mark, "") for mark in OTHER}
_GROUPED = {mark: _number(mark, OTHER[mark]) for mark in OTHER}
# 1,234 reads two ways; 1,23 and 0,234 and 1234,567 and 1,234e5 read one way, as does 1.234,5.
_TWO_WAYS = re.compile(rf"{_START}[1-9]\d{{0,2}}([.,])\d{{3}}{_END}")
_DECIMAL = {
    m: re.compile(
        rf"{_START}(?![1-9]\d{{0,2}}[{m}]\d{{3}}{_END})[\d \xa0\u202f'’]*[{m}]\d+{_EXPONENT}?{_END}"
    )
    for m in OTHER
}
_THOUSANDS = {
    m: re.compile(
        rf"{_START}\d{{1,3}}[{o}]\d{{3}}(?:(?:[{o}]\d{{3}})+|(?:[{o}]\d{{3}})*[{m}]\d+){_END}"
    )
    for m, o in OTHER.items()
}


def one_way(value: object) -> str:
    """Write out a workbook's value, a true 1.234 as 1.2340 so that it cannot pass for thousands."""
    text = str(value)
    return (
        text + "0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
    )


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _GROUPED.values())


def proves_thousands(text: str, mark: str) -> bool:
    """Whether some cell can only be read with the other mark between its thousands."""
    hint = rf"\{OTHER[mark]}\d\d\d[.,]"  # far quicker to rule out than the whole pattern
    return bool(re.search(hint, text) and _THOUSANDS[mark].search(text))


def proven_mark(text: str) -> str | None:
    """Return the decimal mark that the column's cells prove; the commoner, if they prove both."""
    marks = [m for m in OTHER if m in text and _DECIMAL[m].search(text)]
    marks = marks or [m for m in OTHER if proves_thousands(text, m)]
    return max(marks, key=text.count) if marks else None


def two_ways(text: str) -> re.Match[str] | None:
    """Find a cell such as 1,234, which may be a little over one or a little over a thousand."""
    return _TWO_WAYS.search(text) if "." in text or "," in text else None


def settle(text: str, seen: str, proven: set[str], separator: str | None) -> str | None:
    """Return the decimal mark of a column that holds `seen` only in cells that read two ways.

    `proven` holds the marks of the file's other columns. None means that the reader must say.
    """
    if separator is None and "," in proven:  # only text has commas, so they outweigh true numbers
        return ","
    if separator is None and seen == ",":
        return None
    if proven == {seen}:
        return seen
    usual = "," if separator == ";" else "."
    if proven == {OTHER[seen]}:
        return OTHER[seen] if seen != usual or separator == "\t" else None
    # No format for decimals writes both 987 and 1.200.
    like_thousands = re.search(r"(?m)^-?[1-9]\d*$", text) and re.search(r"(?m)[.,]\d\d0$", text)
    return seen if seen == usual and not like_thousands else None


def parse(text: str, mark: str, thousands: bool) -> NDArray[np.float64]:
    """Return the column's values: NaN for a missing cell, infinity for one that is no number."""
    if OTHER[mark] not in text and "_" not in text:  # float() would take 1_0 for ten
        cells = text.replace(mark, ".").split("\n")
        try:
            return np.array(cells, dtype=float)
        except ValueError:
            with contextlib.suppress(ValueError):
                return np.array(["nan" if c in NO_NUMBER else c for c in cells], dtype=float)
    pattern = (_GROUPED if thousands else _PLAIN)[mark]
    plain = str.maketrans({"−": "-", mark: "."} | dict.fromkeys(f"{OTHER[mark]}$£€¥₹'’"))

    def value(cell: str) -> float:
        if cell in NO_NUMBER:
            return np.nan
        with contextlib.suppress(ValueError):
            if pattern.fullmatch(cell):
                return float("".join(cell.translate(plain).split()))
        return np.inf

    cells = text.split("\n")
    values = {cell: value(cell) for cell in set(cells)}
    return np.array([values[cell] for cell in cells])
