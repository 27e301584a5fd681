"""A small lesson with the course's metadata, for the tests of the slides and the web pages."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

HOSTILE = "</script><img src=x onerror=window.hit=1> from $1 to $2"

SET_UP = f"""
import shrinklab as sl
from shrinklab import live

HOSTILE = {HOSTILE!r}

def figure(**controls):
    fig, ax = live.subplots()
    ax.set(xlim=(0, 10), ylim=(0, 10))
    title = ax.set_title("", parse_math=False)

    def update(**values):
        if values.get("kind") == "broken":
            raise ArithmeticError("no such frame")
        if "point" in values:
            values["point"] = tuple(round(v) for v in values["point"])
        title.set_text(" ".join(f"{{name}}={{value}}" for name, value in values.items()))
        return title

    controls = {{name: make(ax) if callable(make) else make for name, make in controls.items()}}
    return live.Live(fig, update, alt="Repeats the controls. " + HOSTILE, **controls)
"""

MATHEMATICS = r"""# A lesson on $\lambda$

Is $a_1 * b_1 * c_1$ worth \$5 or \$6? See [the sequel](<2 the séquel.ipynb#Deep-down>).

$$\begin{cases} z - \lambda & z > \lambda \\ 0 & |z| \le \lambda \end{cases}
\begin{pmatrix} 1 & \rho \\ \rho & 1 \end{pmatrix}$$"""


def cell(make, source, slide_type, **metadata):
    return make(source, metadata={"slideshow": {"slide_type": slide_type}, **metadata})


def write(path, *cells):
    notebook = new_notebook(cells=list(cells))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    return path


def write_lesson(folder):
    md, py = new_markdown_cell, new_code_cell
    folded = {"jp-MarkdownHeadingCollapsed": True}
    return write(
        folder / "1 lesson.ipynb",
        cell(md, MATHEMATICS, "slide"),
        cell(py, SET_UP, "skip"),
        cell(md, "Only for readers.", "skip"),
        cell(
            py,
            "figure(a=live.slider('a', values=range(11)),"
            " kind=live.choice('kind', ['plain', HOSTILE, 'broken']),"
            " held=live.choice('held', range(500)))",
            "slide",
        ),
        cell(md, "## Derivation", "slide", **folded),
        cell(
            py,
            """sl.derive("(a + b)^2", ("(a + b)(a + b)", "by definition"),
            ("a^2 + 2 a b + b^2", "multiply out"), symbols={"a": "real", "b": "real"})""",
            "fragment",
        ),
        cell(md, "And that is all.", "fragment"),
        cell(md, "## Data", "slide"),
        cell(py, "print(HOSTILE)\nsl.Table({HOSTILE: [1.5]}, rows=[HOSTILE])", "-"),
        cell(py, "sl.check('hat_matrix', '')", "skip"),
        cell(py, "figure(point=lambda ax: live.Point('the point', ax, 2, 3, 'y'))", "slide"),
        cell(
            py,
            "figure(a=live.slider('a', values=range(11)), kind=live.choice('kind', range(150)),"
            " point=lambda ax: live.Point('the point', ax, 2, 3))",
            "skip",
        ),
        cell(md, "## Too long\n\n" + "\n".join(f"1. Item {i}." for i in range(1, 31)), "slide"),
        cell(md, "$$" + " + ".join(f"x_{{{i}}}" for i in range(25)) + "$$", "fragment"),
        cell(md, "## Many steps", "slide"),
        cell(py, "sl.derive('H', *[('H H', f'step {i}') for i in range(25)])", "fragment"),
    )
