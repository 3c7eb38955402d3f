"""What format 3 added, in a project that was begun in format 1. tests/fixtures/README.md says how it was made."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from projects import train

from catelab.project.library import Library
from catelab.project.parts import codings


@pytest.fixture
def project(tmp_path):
    library = Library(tmp_path)
    return library.open(library.import_(Path(__file__).parents[2] / "fixtures" / "format-3.catelab"))


def test_a_round_keeps_its_vectors_and_topics(project):
    assert [round.upgraded for round in project.state.history()] == [True] * 4
    model, snapshot = project.rounds.model(round := project.rounds.result()), project.rounds.snapshot(round)
    assert model.vectors.word[model.corpus.index["food"], :2] == pytest.approx([0.972356, -0.105227], abs=1e-5)
    assert snapshot.other_topics[0].seeds == ("fog", "breeze", "umbrella")


def test_its_codes_are_read_and_not_worked_out_again(project, monkeypatch):
    monkeypatch.setattr(codings, "score_texts", lambda *_: pytest.fail("The stored codes were not used."))
    coding = project.codings.own(project.rounds.result())
    codes = repr([coding.categories().tolist(), coding.further_categories().tolist()])
    assert hashlib.sha256(codes.encode()).hexdigest()[:12] == "c2e29f67c5ea"
    assert np.nanmean(coding.scores, axis=0) == pytest.approx([0.448228, 0.401385, 0.299958], abs=1e-5)


def test_it_trains_on(project):
    assert project.answers.corrections(train(project))[3] == ("food", "staff")
