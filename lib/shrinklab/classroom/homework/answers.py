"""Read the answers out of a saved notebook: literals from its source, the rest from its records."""

import ast
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from ...exercises import record
from ...exercises.judging import is_blank
from ...exercises.question import Number, Question
from ...exercises.record import Record, Variant
from . import code

MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 1_000_000
CHECK = re.compile(r"""check\(\s*(?:id\s*=\s*)?r?["'“‘](\w+)""")
HOMEWORK = re.compile(r"""homework\(\s*["']([\w+/=]+)["']""")


# Only these parts of a notebook are decoded, so its pictures cost next to nothing.
class Data(msgspec.Struct):
    answer: Any = msgspec.field(name=record.MIME, default=None)


class Output(msgspec.Struct):
    output_type: str
    data: Data | None = None


class Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[Output] | None = None


class Metadata(msgspec.Struct):
    shrinklab: Any = None


class Notebook(msgspec.Struct):
    cells: list[Cell]
    metadata: Metadata | None = None


@dataclass
class Answer:
    """An answer to judge, or the reason why a person must look at it."""

    value: Any = None
    review: str = ""
    seed: str | None = None  # the variant that the kernel had when the cell last ran


@dataclass
class Script:
    """What one notebook holds."""

    variant: Variant | None = None
    seed: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)  # the last real one to each question
    asked: list[str] = field(default_factory=list)  # answered or not


def read(content: bytes, find: Callable[[str, Variant | None], Question | None]) -> Script:
    """Return a notebook's answers. `find` gives the question with an id, if it is being marked."""
    try:
        notebook = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=Notebook)
    except (ValueError, RecursionError):
        raise ValueError("It is not a notebook, or it is damaged.") from None
    script = Script()
    defined: dict[str, ast.stmt] = {}
    sources = [
        "".join(c.source) if isinstance(c.source, list) else c.source for c in notebook.cells
    ]
    parsed = (len(source) for source in sources if len(source) <= code.MAX_CHARACTERS)
    if len(sources) > MAX_CELLS or sum(parsed) > MAX_CODE_CHARACTERS:
        raise ValueError(f"It has over {MAX_CELLS:,} cells or {MAX_CODE_CHARACTERS:,} characters.")
    for word in HOMEWORK.findall("\n".join(sources))[-1:]:
        with contextlib.suppress(ValueError):
            script.variant = record.unpack(word)
    noted = notebook.metadata and notebook.metadata.shrinklab
    noted = str(noted.get("seed", "")) if isinstance(noted, dict) else ""
    script.seed = script.variant.seed if script.variant else noted

    def question(id: str) -> Question | None:
        return find(id, script.variant)

    for cell, source in zip(notebook.cells, sources, strict=True):
        if cell.cell_type != "code":
            for id, node in code.checks(source):
                if question(id) and not code.is_placeholder(node):
                    reason = "The answer is in a cell that is not a code cell."
                    script.answers.setdefault(id, Answer(review=reason))
            continue
        defined |= code.definitions(source)
        for id, answer in _in_cell(cell, source, defined, question):
            script.asked.append(id)
            if answer.review or not is_blank(answer.value):
                script.answers[id] = answer
    script.asked = list(dict.fromkeys([*script.asked, *script.answers]))
    return script


def _in_cell(
    cell: Cell, source: str, defined: dict[str, ast.stmt], find: Callable[[str], Question | None]
) -> Iterator[tuple[str, Answer]]:
    if code.parse(source) is None:
        for id in filter(find, CHECK.findall(re.sub("#.*", "", source))):
            yield id, Answer(review="The cell is not valid Python, or is too long.")
        return
    records = _records(cell)
    written = code.checks(source)
    for id, node in written:
        if question := find(id):
            yield id, _answer(question, node, records.get(id), source, defined)
    for id, saved in records.items():  # from a loop, say, where the id is not spelt out
        if find(id) and id not in dict(written) and saved.cell == record.fingerprint(source):
            yield id, Answer(saved.answer, seed=saved.seed)


def _records(cell: Cell) -> dict[str, Record]:
    """Return the last real answer that a cell's outputs record for each question."""
    found: dict[str, Record] = {}
    for output in cell.outputs or ():
        if output.data and output.data.answer is not None:
            with contextlib.suppress(msgspec.ValidationError):
                saved = msgspec.convert(output.data.answer, Record, strict=False)
                if saved.answer is not None or saved.question not in found:
                    found[saved.question] = saved
    return found


def _answer(
    question: Question,
    node: ast.expr,
    saved: Record | None,
    source: str,
    defined: dict[str, ast.stmt],
) -> Answer:
    current = saved if saved and saved.cell in ("", record.fingerprint(source)) else None
    seed = current.seed if current else None
    if (value := code.literal(node)) is not code.COMPUTED:
        return Answer(record.plain(question, value), seed=seed)
    if current and current.format > record.FORMAT:
        return Answer(review="The answer was recorded by a newer shrinklab.")
    if current and current.answer is not None:
        return Answer(current.answer, seed=seed)
    if isinstance(question, Number) and (text := code.arithmetic(node)):
        return Answer(text)
    meant = defined.get(node.id) if isinstance(node, ast.Name) else node
    if code.is_placeholder(meant):
        return Answer()
    if current:
        return Answer(review="The code gave no answer when it last ran. It may be unfinished.")
    if saved:
        return Answer(review="The answer is computed, and its cell was changed after it last ran.")
    return Answer(review="The answer is computed, and its cell has no saved output.")
