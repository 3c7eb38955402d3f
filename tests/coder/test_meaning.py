"""Coding with the real encoder, on made-up feedback."""

import random
from dataclasses import replace

import numpy as np
import pytest
from projects import SET, stored, train

from catelab.codebook.categories import Categories
from catelab.coder.coding import code_rows
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained.passages import reads_meaning
from catelab.errors import InputError
from catelab.findings.signs import about_reading
from catelab.ingest.table import Table
from catelab.project.archive import pack
from catelab.project.library import Library
from catelab.project.parts import rounds
from catelab.project.project import Project

THEMES = {
    "food": ("the pasta|our soup|the steak|my dessert|the food", "was delicious|tasted bland|was overcooked|was spicy"),
    "staff": ("the waiter|our waitress|the manager|the staff", "was rude|ignored us|was friendly|smiled at us"),
    "price": ("the bill|the price|the cost|what we paid", "was too high|was cheap|was expensive|was a bargain"),
    "Other": ("my cousin|a neighbour|her uncle|his aunt", "lives in Leeds|plays the violin|came by train|is a pilot"),
}


def clause(theme, rng):
    return " ".join(rng.choice(part.split("|")) for part in THEMES[theme])


@pytest.fixture(scope="module")
def project(tmp_path_factory, default_encoder):
    rng, project = random.Random(0), Project.create(tmp_path_factory.mktemp("library") / "feedback")
    texts = [", but ".join(clause(theme, rng) for theme in rng.sample(list(THEMES), 1 + n % 2)) for n in range(300)]
    project.texts.change(Table.from_texts(texts))
    project.sets.edit(SET, lambda _: Categories.of(["food", "staff", "price"]))
    project.change_settings(pretrained=DEFAULT_ENCODER, iterations=2)
    train(project)
    return project


def code(project, *texts):
    return project.codings.other(project.rounds.result(), Table.from_texts(texts))[0]


def test_each_theme_gets_its_code_and_its_clause(project):
    text = "The food was delicious, but the price was too high."
    spans = code(project, text).spans(0, text)
    assert {label: text[start:end] for label, (start, end) in spans.items()} == {
        "food": "The food was delicious,",
        "price": "but the price was too high.",
    }


def test_words_that_the_text_never_used_are_understood(project):
    coding = code(project, "Scrumptious, tasty meal", "Impolite employees", "my aunt plays the violin", "", "?!")
    assert coding.categories()[:4].tolist() == ["food", "staff", "Other", "(blank)"]
    assert code(project, "").categories().tolist() == ["(blank)"]


def test_a_row_gets_the_same_scores_in_a_new_file(project):
    own = project.codings.own(project.rounds.result())
    assert code(project, *list(project.texts.table().iter_texts())[:9]).scores == pytest.approx(
        own.scores[:9], abs=1e-3
    )


def test_without_the_encoder_coding_says_what_is_missing(project):
    with pytest.raises(InputError, match="not on this machine"):
        code_rows(replace(project.rounds.model(project.rounds.result()), passages=None))


def test_a_new_file_about_other_things_is_other(project):
    texts = "The wifi keeps dropping", "Nowhere to park a bike", "Dogs should be allowed", "Seats are torn"
    assert set(code(project, *texts).categories()) == {"Other"}


def test_the_english_model_does_not_read_german(project):
    model = project.rounds.model(project.rounds.result())
    german = replace(model, corpus=replace(model.corpus, languages=("de",)))
    assert reads_meaning(model.plan.pretrained, model.corpus) and not reads_meaning(
        german.plan.pretrained, german.corpus
    )
    assert "multilingual" in about_reading(german.plan, german.corpus)[0]


def test_texts_are_encoded_once_and_a_description_steers_a_vague_name(project, monkeypatch, tmp_path):
    pack(project, tmp_path / "copy.catelab")
    library = Library(tmp_path / "library")
    copy = library.open(library.import_(tmp_path / "copy.catelab"))
    monkeypatch.setattr(rounds, "read_passages", lambda *_: pytest.fail("The texts were encoded again."))
    vague = {"description": "relatives and neighbours", "examples": ["My uncle lives in Leeds"]}
    copy.sets.edit(SET, lambda old: old.add("Code 4", **vague))
    before, after = project.codings.own(project.rounds.result()), copy.codings.own(train(copy))
    assert len(stored(copy, "passages")) == 1
    assert np.mean(after.categories()[before.categories() == "Other"] == "Code 4") > 0.5
    assert np.mean(after.membership()[:, :3] == before.membership()) > 0.9
