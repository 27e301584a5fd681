from pathlib import Path

import pytest

from shrinklab.exercises import bank, session


@pytest.fixture
def sample(monkeypatch):
    """Start a fresh session that knows one question of each kind."""
    questions = bank.read(Path(__file__).parent / "sample.toml")
    monkeypatch.setattr(session, "session", session.Session(questions=dict(questions)))
    return questions
