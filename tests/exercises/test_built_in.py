"""Every question of the course. `-k 03_hat_matrix` picks one file, and `-k ID` one question."""

from collections import Counter

import pytest

from shrinklab.exercises import audit, bank, values
from shrinklab.exercises.judging import judge
from shrinklab.exercises.question import Formula, Function, Number

QUESTIONS = [pytest.param(id, id=f"{path.stem}-{id}") for id, path in bank.built_in_files().items()]
FILES = sorted(bank.FOLDER.glob("*.toml"))


@pytest.mark.parametrize("id", QUESTIONS)
def test_the_answer_passes_and_each_slip_gets_its_name(id):
    question = bank.built_in(id)
    audit.prove(question)
    assert question.hints and question.solution and question.section
    if isinstance(question, Formula | Function):
        assert question.slips
    if isinstance(question, Number):
        for seed in "abc":
            assert judge(question, values.worked(question, seed)["answer"], seed).credit == 1


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_id_is_found_and_used_once(path):
    uses = Counter(id for file in FILES for id in bank.HEADER.findall(file.read_text("utf-8")))
    assert {id: uses[id] for id in bank.read(path)} == dict.fromkeys(bank.read(path), 1)
