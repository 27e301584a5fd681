"""What `check` puts in a cell's output."""

import nbformat
import pytest
from nbclient import NotebookClient

from shrinklab.exercises import display, record

CELLS = [
    "import shrinklab as sl",
    'sl.check("hat_matrix", r"")',
    'first = sl.check("ols_intercept", "wbar")\nsl.check("hat_matrix", "X X\'")',
    "first",
    'sl.check("hat_matrix", "<img src=x onerror=alert(1)> $a$ [b](c)")',
]


@pytest.fixture(scope="module")
def outputs():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    NotebookClient(notebook, timeout=60).execute()
    return [[output.data for output in cell.outputs] for cell in notebook.cells]


def test_each_verdict_shows_once(outputs):
    assert [len(shown) for shown in outputs] == [0, 1, 2, 1, 1]


def test_an_unanswered_exercise_shows_its_prompt_and_folds(outputs):
    page = outputs[1][0]["text/markdown"]
    assert "Not answered yet" in page and "`X`" in page
    assert page.index("Hint 1") < page.index("Hint 2") < page.index("<summary>Solution")


def test_the_answer_is_recorded_without_its_verdict(outputs):
    assert outputs[2][0][record.MIME] == {
        "format": 1,
        "question": "ols_intercept",
        "answer": "wbar",
        "seed": "",
        "cell": record.fingerprint(CELLS[2]),
    }


def test_a_students_text_stays_text(outputs):
    page = outputs[4][0]["text/markdown"]
    assert "Could not be read" in page
    assert not any(live in page for live in ("<img", "$a$", "[b]"))
    assert display.text("$x$") == "<span>&#36;</span>x<span>&#36;</span>"
