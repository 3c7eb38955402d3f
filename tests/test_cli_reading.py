"""What `catelab train` says about the files that it reads, and the flags that change it."""

import re

import pytest
import samples
from projects import QUICK_FLAGS

from catelab.cli import main
from catelab.project.project import Project
from catelab.text.corpus import RowStatus


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "names").write_text("\n".join(samples.NAMES), encoding="utf-8")

    def train(*words):
        assert main(["train", *words, "--categories=names", "--out=p", *QUICK_FLAGS]) == 0
        return capsys.readouterr().err, Project.open(tmp_path / "p").texts

    return train


def test_the_reading_is_printed_and_can_be_changed(train, tmp_path):
    answers = ["-99", "No", "Pass", *samples.documents(60)[0]]
    (tmp_path / "talk.txt").write_text("".join(f"Interviewer: And then?\nNoor: {text}\n" for text in answers))
    said, _ = train("*.txt")
    assert "Read as a transcript, in 126 rows" in said
    assert 'Speakers: "Interviewer" (63), "Noor" (63)' in said
    assert 'Taken as non-answers: "-99" (1).' in said and '1 that answer "nothing"' in said
    assert re.search(r"Training should take roughly \d+ s\.", said)

    _, texts = train("--without-speaker", "interviewer", "--answer", "-99", "--non-answer", "pass")
    assert texts.table().texts() == answers
    assert (texts.corpus().row_status[:3] == RowStatus.NON_ANSWER).tolist() == [False, False, True]
