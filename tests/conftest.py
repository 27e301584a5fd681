import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        reason = "the browser tests need chromium on PATH"
        (pytest.fail if os.environ.get("SHRINKLAB_REQUIRE_BROWSER") else pytest.skip)(reason)
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def running_lab(browser, tmp_path_factory):
    with driver.serve("lab", tmp_path_factory.mktemp("lab") / "mon café") as server:
        yield driver.Lab(browser, server)


@pytest.fixture
def lab(running_lab):
    """A real JupyterLab on a copy of the course."""
    yield running_lab
    running_lab.close_pages()
