import csv
import io
import tracemalloc

import numpy as np
import openpyxl
import pytest

import shrinklab as sl
from shrinklab.data import layout

CLEAN = """town,Yield,rain,soil
Aarau,12.5,1040.5,loam
Bern,9.25,870,clay
Chur,-3,910.75,sand
Davos,14,1215,loam
Elm,7.125,660.5,clay
Flims,11,1002,sand
"""
CELLS = [line.split(",") for line in CLEAN.splitlines()]
X = [[1040.5, 1, 0], [870, 0, 0], [910.75, 0, 1], [1215, 1, 0], [660.5, 0, 0], [1002, 0, 1]]
Y = [12.5, 9.25, -3, 14, 7.125, 11]


@pytest.fixture
def read(tmp_path):
    def read(content, response="Yield", **options):
        if isinstance(content, str):
            (path := tmp_path / "t.csv").write_bytes(content.encode())
        else:
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path := tmp_path / "t.xlsx")
        return sl.read_table(path, response=response, **options)

    return read


def written(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def european(separator=";"):
    return written([[c.replace(".", ",") for c in row] for row in CELLS], delimiter=separator)


def indexed(corner, start=0):
    return written([[corner, *CELLS[0]], *([i, *row] for i, row in enumerate(CELLS[1:], start))])


def typed(rows):
    return [[float(c) if c[-1:].isdigit() else c or None for c in row] for row in rows]


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": european(),
    "decimal commas and tabs": european("\t"),
    "quoted decimal commas": european(","),
    "title over decimal commas": "Harvest, 2024\n\n" + european(),
    "title with commas": "Harvest, by town, 2024\n" + CLEAN,
    "padded title": "Harvest,,,\nYear:,2024,,\n,,,\n" + CLEAN,
    "title as wide as the table": "Harvest, rain, soil, and more\n" + CLEAN,
    "figures above the header": "Plots:,6,24\n" + CLEAN,
    "savetxt": "# " + CLEAN,
    "separator hint": "sep=;\n" + european(),
    "byte-order mark and CR": "\ufeff" + CLEAN.replace("\n", "\r"),
    "all quoted": written(CELLS, quoting=csv.QUOTE_ALL),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "empty rows and columns": "".join(f",{line},,\n\n,,,,,,\n" for line in CLEAN.splitlines()),
    "footnotes": CLEAN + "Source: survey, second wave\n\nCompiled in May\n",
    "thousands": CLEAN.replace("1040.5", '"1,040.50"').replace("1215", '"1,215"'),
    "thousands points": european().replace("1040,5", "1.040,5").replace("1215", "1.215"),
    "thousands spaces": european().replace("1040,5", "1\u202f040,5"),
    "minus sign and currency": CLEAN.replace("-3", "−3").replace("12.5", "£12.50"),
    "unnamed row names": CLEAN.replace("town", '""'),
    "write.table": CLEAN.replace("town,", "").replace(",", "\t"),
    "write.table with commas": CLEAN.replace("town,", ""),
    "pandas index": indexed(""),
    "pandas index read back": indexed("Unnamed: 0"),
    "id": indexed("Plot ID", 101),
    "workbook": typed(CELLS),
    "workbook of text": CELLS,
    "workbook with a margin": [[None, "Harvest"], [], *([None, *r] for r in typed(CELLS))],
}


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("form", SAME)
def test_a_table_as_people_save_it(read, form):
    data = read(SAME[form], " yield")
    assert (data.response, data.columns) == ("Yield", ["rain", "soilloam", "soilsand"])
    assert data.rows == [row[0] for row in CELLS[1:]]
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


def below_header(line):
    return CLEAN.replace("soil\n", f"soil\n{line}\n")


REFUSED = {
    "units": (below_header(",t/ha,mm,"), "Rows 1 and 2 .* units.*skip_rows=.2."),
    "one unit": (below_header(",,mm,"), "Rows 1 and 2"),
    "dashes for units": (below_header("-,-,-,-"), "Rows 1 and 2"),
    "merged header": ("town,Measured,,\n" + CLEAN.replace("town", ""), "Rows 1 and 2"),
    "no header": (CLEAN.split("\n", 1)[1], "Row 1 holds numbers"),
    "totals": (CLEAN + "Total,50.875,5698.75,\n", "Row 8 .* totals"),
    "subtotal": (CLEAN.replace("Davos", "Subtotal"), "Row 5 .* totals"),
    "unnamed totals": (CLEAN + "Schweiz,50.9,5699,loam\n", "Row 8 .* sums"),
    "unnamed means": (CLEAN + ",8.479,949.79,loam\n", "Row 8 .* means"),
    "sum beside a mean": (CLEAN + ",50.875,949.79,loam\n", "Row 8 .* sums"),
    "two separators": ("Yield, t;h, cm\n1,5;2,1\n2,5;3,2\n4,5;1,3\n", "both commas and"),
    "average": (CLEAN + "Average,8.5,950,loam\n", "Row 8 .* 'Average'"),
    "dirty cell": (CLEAN.replace("870", "87O"), r"Row 3, column 'rain' \(cell C3\) holds '87O'"),
    "infinity": (CLEAN.replace("870", "inf"), "cell C3"),
    "underscore": (CLEAN.replace("870", "8_70"), "cell C3"),
    "stray comma": (CLEAN.replace("870", '"8,705"'), "cell C3.*not written like"),
    "units in cells": ("Yield,x\n1,5 kg\n2,5 kg\n3,7 kg\n4,7 kg\n", "cell B2.*'5 kg'"),
    "percentages": ("Yield,x\n1,5%\n2,6%\n3,7%\n", "cell B2.*'5%'"),
    "half words": ("Yield,x\n1,1\n2,many\n3,many\n4,few\n5,few\n", "cell B3.*'many'"),
    "comma either way": ('Yield,x\n1,"1,200"\n2,"3,450"\n3,"2,125"\n', "cell B2.*decimal="),
    "point either way": ("Yield;x\n1;1.200\n2;987\n3;2.125\n", "cell B2.*decimal="),
    "missing": (CLEAN.replace("870", "NA"), r"1 of 6 rows: row 3 \(Bern\), column 'rain'"),
    "missing category": (CLEAN.replace("870,clay", "870,"), "row 3 .* 'soil'"),
    "empty last record": (CLEAN + "Genf,,,\n", r"row 8 \(Genf\)"),
    "empty first record": (below_header("\nAu,NA,NA,clay"), r"row 3 \(Au\)"),
    "short row": (CLEAN.replace("9.25,", ""), "Row 3 has fewer cells"),
    "long row": (CLEAN.replace("9.25", "9,25"), "Row 3 has 'clay' in column E"),
    "unquoted decimal commas": ("x,Yield\n1,5,3\n2,5,4\n3,5,6\n", "Row 2 has '3' in column C"),
    "nameless column": (CLEAN.replace("rain", ""), "Column C has data but no name"),
    "same name twice": (CLEAN.replace("soil", "rain"), "More than one column is called 'rain'"),
    "misspelt category": (CLEAN.replace("1215,loam", "1215,Loam."), "'Loam.'.*'loam'"),
    "R's X": (indexed("X", 1), "Column 'X' counts"),
    "spaces for separators": (CLEAN.replace(",", " "), "two columns or more"),
    "name clash": (CLEAN.replace("rain", "soilsand"), "second column 'soilsand'"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_an_ambiguous_table_names_the_cause_and_place(read, fault):
    content, message = REFUSED[fault]
    with pytest.raises(ValueError, match=message):
        read(content)


def test_options_settle_what_is_ambiguous(read):
    assert read(below_header(",t,mm,") + "Total,1,2,\n", skip_rows=[2, 9]).X.tolist() == X
    text = REFUSED["point either way"][0]
    assert read(text, decimal=",").X.ravel().tolist() == [1200, 987, 2125]
    assert read(text, decimal=".").X.ravel().tolist() == [1.2, 987, 2.125]
    assert read(indexed("X", 1), predictors=["x", "RAIN"]).columns == ["X", "rain"]
    assert read(REFUSED["dirty cell"][0], predictors="soil").columns == ["soilloam", "soilsand"]


def test_a_workbooks_true_numbers_are_never_thousands(read):
    rows = [["Yield", "true", "text"], ["1,5", 1.234, "1.234"], ["2,5", 2.345, "2.345"]]
    for decimal in (None, ","):
        assert read(rows, decimal=decimal).X.tolist() == [[1.234, 1234], [2.345, 2345]]


@pytest.mark.parametrize("names", [["400", "402", "404"], ["0", "1", "2"]])
def test_numbers_can_be_names(read, names):
    data = read(written([["Yield", *names], [1.5, 2, 3, 9], [2.5, 4, 1, 7], [0.5, 8, 2, 2]]))
    assert (data.columns, data.y.tolist()) == (names, [1.5, 2.5, 0.5])


def test_response_errors(read):
    with pytest.raises(ValueError, match="Did you mean 'Yield'"):
        read(CLEAN, "yeild")
    with pytest.raises(ValueError, match="The columns are 'town', 'Yield'"):
        read(CLEAN, "price")
    with pytest.raises(ValueError, match="'soil' holds text"):
        read(CLEAN, "soil")
    with pytest.raises(ValueError, match="is the response"):
        read(CLEAN, predictors=["yield"])


def test_rows_are_dropped_when_asked_and_counted(read):
    text = CLEAN.replace("870", "").replace("660.5", "-")
    with pytest.warns(UserWarning, match="Dropped 2 of 6 rows"):
        data = read(text, drop_missing=True)
    assert data.rows == ["Aarau", "Chur", "Davos", "Flims"]
    assert data.columns == ["rain", "soilsand"]  # with clay gone, loam is the baseline, as in lm
    assert len(read(text, predictors=["soil"]).y) == 6


def test_a_named_index_is_not_left_out_unsaid(read):
    with pytest.warns(UserWarning, match="Left out 'Index'"):
        assert read("Index,Yield,x\n100,1,5\n104,2,7\n103,4,6\n").columns == ["x"]


def test_columns_that_are_left_out_are_named(read):
    rows = [[*row, f"remark {i}", "CH", ""] for i, row in enumerate(CELLS)]
    rows[0][-3:] = "remark", "land", "spare"
    with pytest.warns(UserWarning, match="'remark'.*'land'.*'spare'"):
        assert read(written(rows)).X.tolist() == X


# The expected names are colnames(model.matrix(y ~ g, read.csv(...))) in R, collating as en_US.
@pytest.mark.parametrize(
    ("levels", "options", "names"),
    [
        (["b", "Zoo", "Éa", "a", "eb", "C"], {}, ["gb", "gC", "gÉa", "geb", "gZoo"]),
        (["a2", "a10", "a_1", "a-1", "a 1"], {}, ["ga_1", "ga-1", "ga10", "ga2"]),
        (["2nd", "Crew", "1st", "3rd"], {}, ["g2nd", "g3rd", "gCrew"]),
        (["Average", "None", "Good"], {}, ["gGood", "gNone"]),
        (["T", "F"], {}, ["gTRUE"]),
        (["AA", "aa", "Aa"], {"categorical": ["g"]}, ["gAa", "gAA"]),
        (["10", "9", "2.5"], {"categorical": ["g"]}, ["g9", "g10"]),
    ],
)
def test_categories_are_coded_as_in_r(read, levels, options, names):
    data = read(written([["y", "g"], *enumerate(levels * 2)]), "y", **options)
    assert data.columns == names
    cells = ["TRUE" if level == "T" else level for level in levels * 2]
    assert data.X.tolist() == [[f"g{cell}" == name for name in names] for cell in cells]


def test_random_tables_come_back_exactly(read):
    rng = np.random.default_rng(0)
    for _ in range(60):
        n, p = rng.integers(5, 30), rng.integers(2, 7)
        values = rng.normal(size=(n, p)) * 10.0 ** rng.integers(0, 5, p)
        values = values.round(rng.choice([0, 1, 2, 5]))
        separator, mark = [",.", ";.", ";,", "\t.", "\t,"][rng.integers(5)]
        cells = [[f"{v:.15g}".replace(".", mark) for v in row] for row in values]
        text = written([[f"x{j}" for j in range(p)], *cells], delimiter=separator)
        data = read(rng.choice(["", "A title\n", "A title\n\n"]) + text, "x0")
        assert np.array_equal(np.column_stack([data.y, data.X]), values)


def test_limits(read, monkeypatch):
    with pytest.raises(ValueError, match=r"5,001 columns.* The limits are"):
        read(written([[f"x{j}" for j in range(5001)], [1] * 5001]))
    monkeypatch.setattr(layout, "MAX_ROWS", 5)
    for content in (CLEAN, CELLS):
        with pytest.raises(ValueError, match="at least 6 rows"):
            read(content)


def test_memory_is_a_small_multiple_of_the_table(read, tmp_path):
    read(CLEAN)  # loads the libraries
    values = np.random.default_rng(0).normal(size=(8000, 50))
    header = ",".join(f"x{j}" for j in range(50))
    np.savetxt(tmp_path / "big.csv", values, "%.5f", ",", header=header, comments="")
    tracemalloc.start()
    data = sl.read_table(tmp_path / "big.csv", response="x0")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data.X.shape == (8000, 49)
    assert peak < 4 * values.nbytes


@pytest.mark.filterwarnings("ignore:Left out")
def test_a_mostly_blank_column_of_notes_does_not_name_the_rows(read):
    notes = {2: "moved away", 5: "sample spilt"}
    lines = [f"{101 + i},{i * i % 7},{i % 4},{notes.get(i, '')}" for i in range(8)]
    assert read("\n".join(["id,Yield,rain,notes", *lines])).rows[:3] == ["101", "102", "103"]
