import numpy as np
from playwright.sync_api import expect

from tests.browser.driver import show_cell

NAME = "<img src=x onerror=window.hit=1> $a$"


def upload(page, path):
    form = show_cell(page, "own_data.Picker")
    with page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Upload").click()
    chooser.value.set_files(path)
    return form


def test_an_uploaded_table_is_analysed_and_saved(lab, tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    values[4, :2] = 30, 6
    lines = [f"town {i};{a};{b};{c}".replace(".", ",") for i, (a, b, c) in enumerate(values)]
    text = "\r\n".join(["Harvest 2024", f";Yield;{NAME};rain", *lines])
    path = tmp_path / "récolte.csv"
    page = lab.open("17_your_own_data.ipynb")

    path.write_text(text.replace("30,0", "about 30"), encoding="utf-8-sig")
    form = upload(page, path)
    expect(form).to_contain_text("Read 30 rows of récolte.csv")
    form.get_by_role("button", name="Analyse").click()
    expect(form.get_by_role("alert")).to_contain_text("(cell B7) holds 'about 30'")

    path.write_text(text, encoding="utf-8-sig")  # mended, and sent again under the same name
    upload(page, path)
    expect(form).to_contain_text("Read 30 rows")
    form.get_by_role("button", name="Analyse").click()
    expect(form).to_contain_text("are for récolte.csv: Yield on 2 columns, in 30 rows")
    form.get_by_role("button", name="Save results").click()
    expect(form).to_contain_text("Saved in the new folder results")
    assert NAME in (lab.folder / "results" / "coefficients.csv").read_text(encoding="utf-8")

    slope = np.linalg.lstsq(np.c_[np.ones(30), values[:, 1:]], values[:, 0])[0][1]
    row = show_cell(page, "ols_table").get_by_role("row").nth(2)
    expect(row).to_contain_text(f"{NAME}{slope:.5g}")
    expect(show_cell(page, "own_data.influence")).to_contain_text("town 4: D =")
    figure = show_cell(page, "own_data.lasso")
    expect(figure.locator(".shrinklab-figure[data-ready]")).to_be_visible()
    figure.get_by_role("slider").press("End")
    expect(figure).to_contain_text("Lasso: 0 of 2 columns")
    assert page.evaluate("window.hit") is None
    assert page.refused == []
