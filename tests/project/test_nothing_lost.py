"""Inputs are never overwritten, texts never lost, and earlier texts never handed on unasked."""

import gzip
import io
import os
import zipfile

import pytest
import samples
from projects import SET, stored, train, untrained

from catelab.cli import main
from catelab.ingest.table import Table
from catelab.project import archive
from catelab.project.edits import cause_of
from catelab.project.project import Project

TEXTS = samples.documents(300)[0]


@pytest.fixture
def project(tmp_path):
    return untrained(tmp_path / "project")


def other_text(size):
    return Table.from_texts(samples.documents(size, seed=size)[0])


def test_no_output_takes_the_place_of_an_input_or_of_another(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    files = {"in/a.csv": "\n".join(["text", *TEXTS]), "names.txt": "food\nstaff", "x-quotes.csv": "mine"}
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert main(["train", "in", "--categories", "names.txt", "--out", "p", "--iterations", "1"]) == 0
    os.link("in/a.csv", "moved.csv")
    for command, cause in {
        "code p --out in/a.csv": "was made from",
        "code p --out moved.csv": "was made from",
        "profile p --tables in/a.csv": "was made from",
        "export p --dictionary names.txt": "was made from",
        "code p in --out in/a.csv": "also an input",
        "code p --out b.csv --shares b.csv": "two outputs",
        "profile p --tables x.csv": "would also overwrite x-quotes.csv",
        "export p --word-vectors w.npy --category-vectors w.terms.txt": "has just been written",
    }.items():
        assert (main(command.split()), cause in capsys.readouterr().err) == (2, True), command
    assert {name: (tmp_path / name).read_text(encoding="utf-8") for name in files} == files
    Project.open(tmp_path / "p").store.set(inputs=None)  # as in a project of an earlier release
    assert main(["export", "p", "--terms", "in/a.csv"]) == 2
    for options in [], ["--strictness", "0.7"]:
        assert main(["profile", "p", "--tables", "y.csv", *options]) == 0
        assert main(["code", "p", "--out", "a.csv", *options]) == 0


def test_a_text_without_a_round_outlives_a_restore(project):
    first = train(project)
    project.texts.change(other_text(100))
    project.rounds.restore(first.number)
    (aside,) = project.state.earlier_texts.values()
    assert (len(project.texts.table()), len(project.contents.table(aside))) == (300, 100)
    project.sets.undo(SET)
    assert len(project.texts.table()) == project.texts.corpus().n_documents == 100


def test_undo_leaves_a_text_that_was_given_after_the_restore(project):
    first = train(project)
    project.texts.change(other_text(100))
    train(project)
    project.rounds.restore(first.number)
    project.texts.change(other_text(120))
    project.sets.undo(SET)
    assert len(project.texts.table()) == 120


def test_restore_and_undo_are_told_as_such(project):
    first = train(project)
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizza"]))
    second = train(project)
    project.sets.undo(SET)
    third = train(project)
    pairs = (first, second), (second, third), (third, project.rounds.restore(second.number))
    causes = [cause_of(project.state, *pair) for pair in pairs]
    assert causes == ['You seeded pizza in "food".', "You pressed Undo.", "You restored round 2."]


def test_a_download_holds_the_current_text_alone_and_earlier_ones_can_be_deleted(project, tmp_path):
    def downloaded(**options):
        archive.pack(project, file := io.BytesIO(), **options)
        with zipfile.ZipFile(file) as packed:
            contents = ((gzip.decompress if n.endswith(".gz") else bytes)(packed.read(n)) for n in packed.namelist())
            return file, b"".join(contents).lower()

    project.texts.change(Table.from_texts([text.replace("pizza", "Zebedee") for text in TEXTS]))
    project.answers.correct(first := train(project), {0: "food"})
    project.texts.change(Table.from_texts(TEXTS))
    train(project)
    file, content = downloaded()
    assert b"zebedee" not in content and b"zebedee" in downloaded(earlier_texts=True)[1]
    archive.unpack(file, tmp_path / "copy")
    copy = Project.open(tmp_path / "copy")
    assert len(copy.codings.own(copy.rounds.result()).best) == 300

    project.rounds.delete(first.number)
    assert (len(project.state.rounds), len(stored(project, "table"))) == (1, 1)
    assert b"zebedee" not in downloaded(earlier_texts=True)[1]
    project.texts.change(other_text(100))
    project.texts.delete(*project.state.earlier_texts)
    assert (project.state.rounds, len(stored(project, "table"))) == ((), 1)
