"""Reading a table: time beside pandas, and peak memory beside the size of its numbers."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import shrinklab as sl

from .measure import Row, best_time

# A fresh process, whose high-water mark is reset once the libraries are loaded (Linux only).
PEAK = """
import re, sys, clevercsv, openpyxl
from pathlib import Path
from shrinklab import read_table
status = lambda key: int(re.search(key + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1])
Path("/proc/self/clear_refs").write_text("5")
before = status("VmRSS")
read_table(sys.argv[1], "x0")
print(1024 * (status("VmHWM") - before))
"""


def write(path, n, p, separator=",", mark="."):
    values = np.random.default_rng(n).normal(50, 20, size=(min(n, 1000), p)).round(4).tolist()
    names = [f"x{j}" for j in range(p)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [names, *values * (n // len(values))]:
            sheet.append(row)
        book.save(path)
    else:
        block = "".join(separator.join(map(str, row)).replace(".", mark) + "\n" for row in values)
        path.write_text(separator.join(names) + "\n" + block * (n // len(values)))


def compare(path, n, p, separator=",", mark="."):
    write(path, n, p, separator, mark)
    job = f"read {path.suffix[1:]}, {n:,} × {p:,}" + (", decimal commas" if mark == "," else "")
    if path.suffix == ".xlsx":
        theirs = best_time(lambda: pd.read_excel(path).to_numpy())
    else:
        theirs = best_time(lambda: pd.read_csv(path, sep=separator, decimal=mark).to_numpy())
    ours = best_time(lambda: sl.read_table(path, "x0"))
    yield Row(job, ours, peer="pandas, told the format", theirs=theirs, target=2)
    if n * p >= 400_000 and sys.platform == "linux":
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
        yield Row(f"{job}: peak memory", peak / (8 * n * p), "× its numbers", target=4)


def refuse(path):
    with pytest.raises(ValueError, match="limits"):
        sl.read_table(path, "x0")


def run():
    with tempfile.TemporaryDirectory() as folder:
        csv, xlsx = Path(folder, "table.csv"), Path(folder, "table.xlsx")
        for n, p in [(50, 6), (200, 2000), (100_000, 100), (1_000_000, 20)]:
            yield from compare(csv, n, p)
        yield from compare(csv, 100_000, 100, ";", ",")
        yield from compare(xlsx, 50, 6)
        yield from compare(xlsx, 10_000, 100)
        write(csv, 300_000, 100)
        refusal = best_time(lambda: refuse(csv))
        yield Row("refuse csv, 300,000 × 100", refusal, target=1)
