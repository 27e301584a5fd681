import csv
import io

import openpyxl
import pytest

from shrinklab.data import cells
from shrinklab.data.cells import WhichSheet, read_rows, spreadsheet_csv


def rows(text, name="t.csv", **options):
    content = text.encode() if isinstance(text, str) else text
    return list(read_rows(name, content=content, **options))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, content in sheets.items():
        page = book.create_sheet(title)
        for row in content:
            page.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_separators_line_ends_and_row_numbers(separator, end):
    lines = ["\ufeffClass of '27", "", "id¦name", ' 007 ¦ "Ng, Zoë"', "¦", "8¦O'Neil", "9¦李"]
    assert rows(end.join(lines).replace("¦", separator)) == [
        (1, ["Class of '27"]),
        (3, ["id", "name"]),
        (4, ["007", "Ng, Zoë"]),
        (6, ["8", "O'Neil"]),
        (7, ["9", "李"]),
    ]


def test_a_single_column():
    assert rows("id\na b\nc\n") == [(1, ["id"]), (2, ["a b"]), (3, ["c"])]


def test_a_cell_may_hold_a_line_break():
    assert rows('a,b\n"x\ny",1\nz,2\n')[1:] == [(2, ["x\ny", "1"]), (3, ["z", "2"])]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a,b\n1,2\nGenève,3\n".encode("cp1252"), "t.csv", "not UTF-8.*line 3"),
        ("a,b\n1,2\n".encode("utf-16"), "t.csv", "not UTF-8"),
        ("a,b\n1,2\n".encode("utf-16-le"), "t.csv", "not UTF-8"),
        ('a,b\n1,x\n2,"y\n3,z\n4,z\n', "t.csv", "Row 3 .* quote"),
        ("\n,,\n", "t.csv", "empty"),
        ("a,b\n", "t.xlsx", "not an xlsx"),
        ("a,b\n", "t.xls", "Save it as CSV or xlsx"),
    ],
)
def test_unreadable_files(content, name, message):
    with pytest.raises(ValueError, match=message):
        rows(content, name)


def test_missing_and_oversized_files(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"Cannot open .*none\.csv"):
        read_rows(tmp_path / "none.csv")
    monkeypatch.setattr(cells, "MAX_BYTES", 3)
    with pytest.raises(ValueError, match="the limit is"):
        rows("a,b\n1,2\n")


def test_sheets():
    one = workbook(Data=[["id", "x"], [], [7, 0.1]])
    assert rows(one, "t.xlsx") == [(1, ["id", "x"]), (3, ["7", "0.1"])]
    two = workbook(A=[["a"]], B=[["b"]])
    assert rows(two, "t.xlsx", sheet="B") == [(1, ["b"])]
    for sheet in (None, "C"):
        with pytest.raises(WhichSheet, match="'A', 'B'"):
            rows(two, "t.xlsx", sheet=sheet)


def test_saved_text_is_never_a_formula():
    text = spreadsheet_csv([["=1+1", " @x", "-a", 'b,"c"', -1.5, None]])
    assert list(csv.reader([text])) == [["'=1+1", "' @x", "'-a", 'b,"c"', "-1.5", ""]]
