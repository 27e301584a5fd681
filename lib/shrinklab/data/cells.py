"""A CSV, TSV or xlsx file as rows of text cells, and rows as a CSV that a spreadsheet may open.

CleverCSV finds the separator, `csv` splits the lines and openpyxl reads workbooks. Rows come one
at a time, so a large file is never held whole. Which of them are data is the caller's business.
"""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
SEPARATORS = ",;\t|"

Row = tuple[int, list[str]]


@dataclass
class Rows:
    """The rows of a file that hold anything, to be iterated once.

    Each is (its number, counted from 1 as a spreadsheet does; its cells, without outer spaces).
    """

    rows: Iterator[Row]
    count: int  # of lines with text; for a workbook, the height that it claims
    separator: str | None  # None for a workbook

    def __iter__(self) -> Iterator[Row]:
        return self.rows


class WhichSheet(ValueError):
    """A workbook has no one sheet to read; `sheets` holds those to choose from."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def read_rows(
    path: str | Path,
    *,
    sheet: str | None = None,
    content: bytes | None = None,
    as_text: Callable[[Any], str] = str,
) -> Rows:
    """Open the table at `path`. An upload passes its bytes as `content`, and `path` names it.

    `as_text` writes out a workbook's values.
    """
    path = Path(path)
    if path.suffix.lower() in {".xls", ".xlsb", ".ods", ".numbers", ".gz", ".zip"}:
        raise ValueError(f"{path.name} is a {path.suffix} file. Save it as CSV or xlsx.")
    try:
        file: IO[bytes] = path.expanduser().open("rb") if content is None else io.BytesIO(content)
    except OSError as error:
        raise ValueError(f"Cannot open {path}: {error.strerror}.") from None
    try:
        check_size(path.name, file.seek(0, io.SEEK_END), MAX_BYTES)
        file.seek(0)
        if path.suffix.lower() in {".xlsx", ".xlsm"}:
            return _workbook(file, path.name, sheet, as_text)
        return _text(file, path.name)
    except BaseException:
        file.close()
        raise


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{name} takes {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB.")


def _text(file: IO[bytes], name: str) -> Rows:
    import clevercsv

    text = io.TextIOWrapper(file, encoding="utf-8-sig")
    sample: list[str] = []
    count = sampled = 0
    try:
        for line in text:
            if line.lstrip(SEPARATORS + " \n"):
                count += 1
                if count <= 100 and (sampled < 20_000 or count <= 12):
                    sample.append(line)
                    sampled += len(line)
    except UnicodeDecodeError as error:
        line_number = count + len((error.object[: error.start] + b".").splitlines())
        raise ValueError(
            f"{name} is not UTF-8 text (see about line {line_number}). "
            'Save it again as "CSV UTF-8" or as xlsx.'
        ) from None
    if any("\0" in line for line in sample):
        raise ValueError(f'{name} is not UTF-8 text. Save it again as "CSV UTF-8" or as xlsx.')
    if not sample:
        raise ValueError(f"{name} is empty.")
    dialect = clevercsv.Detector().detect("".join(sample), delimiters=SEPARATORS)
    if dialect is None:
        raise ValueError(f"Cannot tell what separates the columns of {name}. Save it as xlsx.")
    separator = dialect.delimiter or "\0"  # a single column
    text.seek(0)
    reader = csv.reader(
        text, delimiter=separator, quotechar=dialect.quotechar or '"', skipinitialspace=True
    )

    def rows() -> Iterator[Row]:
        number = line = 0
        with text:
            try:
                for number, cells in enumerate(reader, 1):
                    if reader.line_num > line + 1 and _swallowed_rows(cells, separator):
                        raise ValueError(f"Row {number} of {name} opens a quote and never ends it.")
                    line = reader.line_num
                    if any(cells := list(map(str.strip, cells))):
                        yield number, cells
            except csv.Error as error:
                raise ValueError(
                    f"Cannot read row {number + 1} of {name}; is a quote left open? ({error})"
                ) from None

    return Rows(rows(), count, separator)


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds what looks like a whole row of the table."""
    inner = (line for cell in cells for line in cell.split("\n")[1:])
    return any(line.count(separator) >= len(cells) - 1 for line in inner)


def _workbook(file: IO[bytes], name: str, sheet: str | None, as_text: Callable[[Any], str]) -> Rows:
    import openpyxl

    damaged = f"{name} is not an xlsx workbook, or it is damaged or has a password."
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
    except zipfile.BadZipFile:
        raise ValueError(damaged) from None
    check_size(f"Unpacked, {name}", unpacked, MAX_UNPACKED_BYTES)
    try:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise ValueError(damaged) from error

    def rows(page: Any) -> Iterator[Row]:
        page.reset_dimensions()  # some programs state too small a range, which would cut rows off
        try:
            for number, values in enumerate(page.values, 1):
                if any(cells := ["" if v is None else as_text(v).strip() for v in values]):
                    yield number, cells
        except Exception as error:
            raise ValueError(damaged) from error

    heights = {page.title: page.max_row or 0 for page in book.worksheets}
    filled = [p.title for p in book.worksheets if p.sheet_state == "visible" and any(rows(p))]
    if not filled:
        raise ValueError(f"{name} is empty.")
    if sheet not in heights and (sheet is not None or len(filled) > 1):
        trouble = "several sheets" if sheet is None else f"no sheet {sheet!r}"
        names = ", ".join(map(repr, filled))
        raise WhichSheet(f"{name} has {trouble}. Choose one of {names} as the sheet.", filled)
    sheet = sheet or filled[0]

    def closing() -> Iterator[Row]:
        with file:
            yield from rows(book[sheet])

    return Rows(closing(), heights[sheet], None)


def spreadsheet_csv(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Return CSV text in which no string can be taken for a formula.

    A string that opens like one gets an apostrophe in front, so pass numbers as numbers. None is
    an empty cell. Write the text with `newline=""`; Excel needs "utf-8-sig" for other scripts.
    """

    def safe(cell: str | float | None) -> str | float | None:
        risky = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
        inert = re.fullmatch(r"-[\d.,]*", str(cell))  # Moodle's "no mark", or a negative one
        return f"'{cell}" if risky and not inert else cell

    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe, row) for row in rows)
    return out.getvalue()
