"""What is said about an answer."""

from dataclasses import dataclass
from typing import Literal

Status = Literal[
    "correct", "follow-through", "partial", "wrong", "unreadable", "unanswered", "withheld"
]
LABELS = {
    "correct": "Correct",
    "follow-through": "Right method",
    "partial": "Partly right",
    "wrong": "Not right",
    "unreadable": "Could not be read",
    "unanswered": "Not answered yet",
    "withheld": "Answer noted",
}


@dataclass(repr=False)
class Verdict:
    """A judgement of one answer.

    `mistake` is a specific name or None, and `credit` the share of the marks earned. `read_as` is
    LaTeX. `message` is plain text, unless `authored` says that it is the question file's Markdown.
    `detail` is plain text for a fixed-width font.
    """

    status: Status
    message: str = ""
    mistake: str | None = None
    read_as: str = ""
    credit: float = 0
    authored: bool = False
    detail: str = ""

    def __repr__(self) -> str:
        name = f" ({self.mistake})" if self.mistake else ""
        return f"{LABELS[self.status]}{name}. {self.message}\n{self.detail}".strip()


def right(message: str = "") -> Verdict:
    """Return full marks, with the question file's reason if it has one."""
    return Verdict("correct", message, credit=1, authored=True)


def mistaken(name: str | None, message: str, credit: float = 0, authored: bool = False) -> Verdict:
    """Return a wrong answer's verdict, which is partial if it earns something."""
    return Verdict("partial" if credit else "wrong", message, name, "", credit, authored)
