"""What format 4 added, in a project that was begun in format 1. tests/fixtures/README.md says how it was made."""

import hashlib
from pathlib import Path

import pytest
from projects import SET, train

from catelab.project.library import Library
from catelab.project.parts import codings


@pytest.fixture
def project(tmp_path):
    library = Library(tmp_path)
    return library.open(library.import_(Path(__file__).parents[2] / "fixtures" / "format-4.catelab"))


def test_answers_reach_and_signs(project):
    round = project.rounds.result()
    assert [each.upgraded for each in project.state.history()] == [True] * 4 + [False]
    assert project.answers.told(round).answers["food"] == {1: False, 3: True, 5: True}
    assert project.sets.categories(SET)["price"].reach == "words"
    assert project.rounds.snapshot(round).signs["food"].text == "About 9 of 10 right (5 to 10)"


def test_its_codes_and_their_words_are_read_and_not_worked_out_again(project, monkeypatch):
    monkeypatch.setattr(codings, "score_texts", lambda *_: pytest.fail("The stored codes were not used."))
    coding = project.codings.own(project.rounds.result())
    codes = repr([coding.categories().tolist(), coding.further_categories().tolist()])
    assert hashlib.sha256(codes.encode()).hexdigest()[:12] == "4a8f9d0f919f"
    assert str(coding.reasons(5, "food")[0]) == "wind (36%)"


def test_it_trains_on(project):
    assert project.answers.told(train(project)).answers["staff"][6] is False
