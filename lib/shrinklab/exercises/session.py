"""What a notebook calls: `check`, and the state that it keeps from cell to cell."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from . import audit, bank, display, record, values
from .judging import judge
from .question import Number, Question
from .verdict import Verdict


@dataclass
class Session:
    """One kernel's homework seed, the tutor's questions and the answers so far."""

    seed: str = ""
    questions: dict[str, Question] = field(default_factory=dict)
    answers: dict[str, Any] = field(default_factory=dict)

    def question(self, id: str) -> Question:
        if not isinstance(id, str):
            raise ValueError("The question's id comes first, in quotes.")
        return self.questions.get(id) or bank.built_in(id)


session = Session()


@dataclass(repr=False)
class Checked(Verdict):
    """A verdict that shows itself in a notebook, once in any one cell."""

    bundle: dict[str, Any] = field(default_factory=dict)
    shown_in: object = None

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        request = _request().get("header", {}).get("msg_id") or _shell().execution_count
        if self.shown_in != request:
            self.shown_in = request
            publish_display_data(self.bundle)


def check(id: str, answer: Any = None) -> Verdict:
    """Show the exercise `id` and judge `answer`; `r""`, `...` and None leave it unanswered.

    The verdict has a `status`, the name of the `mistake`, a `message`, and the answer `read_as`
    LaTeX.
    """
    question, seed = session.question(id), session.seed
    answer = session.answers[id] = record.plain(question, answer)
    verdict = Checked(**vars(judge(question, answer, seed, session.answers)))
    if _shell():
        # Homework has the question in a Markdown cell, and no solution.
        asked = "" if seed else display.asked(question, seed)
        folds = display.help_folds(question, seed, solution=not seed)
        page = display.panel(verdict, asked, display.outcome(question, verdict), folds)
        verdict.bundle = {
            "text/markdown": page,
            "text/plain": display.encodable(f"{id}: {verdict!r}"),
        }
        if seed or verdict.status != "unanswered":
            source = _request().get("content", {}).get("code")
            cell = record.fingerprint(source) if source else ""
            saved = record.Record(record.FORMAT, id, answer, seed, cell)
            verdict.bundle[record.MIME] = msgspec.to_builtins(saved)
        verdict._ipython_display_()
    return verdict


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _request() -> dict[str, Any]:
    """Return the kernel's message that asked for the running cell."""
    return getattr(_shell(), "parent_header", None) or {}


def given(id: str) -> SimpleNamespace:
    """Return a number question's given values by name, with `X` and `y` if it has data."""
    question = session.question(id)
    if not isinstance(question, Number):
        raise ValueError(f"{id!r} gives no numbers: it is not a numerical question.")
    return SimpleNamespace(**values.given(question, session.seed))


def load_questions(path: str | Path) -> None:
    """Prove the questions in a tutor's own file, and let `check` use them."""
    session.questions |= audit.read_proved(Path(path))


def homework(variant: str) -> None:
    """Switch to one student's numbers and questions. `shrinklab assign` writes this call."""
    found = record.unpack(variant)
    if found.seed != session.seed:
        session.answers.clear()
    session.seed, session.questions = found.seed, dict(found.questions)
