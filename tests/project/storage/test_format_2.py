"""What format 2 added, in a project that was begun in format 1. tests/fixtures/README.md says how it was made."""

from pathlib import Path

import pytest
from projects import SET, train

from catelab.embedding.settings import Settings
from catelab.project.library import Library
from catelab.project.storage.encoding import from_json
from catelab.text.corpus import TextSettings


@pytest.fixture
def project(tmp_path):
    library = Library(tmp_path)
    return library.open(library.import_(Path(__file__).parents[2] / "fixtures" / "format-2.catelab"))


def test_codebook_settings_and_the_users_codes(project):
    categories, round = project.sets.categories(SET), project.rounds.result()
    food = categories["food"]
    assert (food.description, food.examples, food.parent) == ("What was eaten", ("Tasty soup",), "Visit")
    assert [heading.label for heading in categories.headings] == ["Visit"]
    assert project.rounds.model(round).categories == categories
    assert round.text.settings.non_answers == ("ask my wife",)
    assert project.answers.corrections(round) == {1: ("price",), 3: ("food", "staff")}
    assert project.answers.sample(round) == {2: ("Other",), 4: ("price",)}
    assert [(offer.keys, offer.rows) for offer in project.state.set(SET).offers] == [(("food", "price", "staff"), (4,))]


def test_rounds_of_both_formats_keep_their_lists_and_vectors(project):
    _, old, new = project.state.history()
    assert project.rounds.model(old).vectors.document[0, :2] == pytest.approx([-1.041500, 1.040403], abs=1e-6)
    snapshot, model = project.rounds.snapshot(new), project.rounds.model(new)
    top, food = snapshot.lists()[0].terms[0], model.corpus.index["food"]
    assert (top.text, top.similarity, top.specificity) == ("spicy", 0.9872, 0.9737)
    assert snapshot.shares["price"] == pytest.approx(0.26, abs=1e-6)
    assert model.trained.word[food, :2] == pytest.approx([1.157878, 0.137595], abs=1e-5)
    assert model.vectors.word[food, :2] == pytest.approx([0.796728, 0.323041], abs=1e-5)


def test_a_field_that_was_not_stored_is_set_like_any_other():
    for kind in (Settings, TextSettings):
        assert list(vars(from_json(b"{}", kind)).items()) == list(vars(kind()).items())


def test_it_codes_and_trains_on(project):
    assert project.codings.own(project.rounds.result()).categories()[[1, 3]].tolist() == ["price", "food"]
    assert project.answers.corrections(train(project))[3] == ("food", "staff")
