"""Every release must open the projects in tests/fixtures. Never remake one: for a new format, add another."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import samples
from projects import SET, stored, train

from catelab import InputError
from catelab.codebook import matching
from catelab.ingest.table import Table
from catelab.project.edits import differences
from catelab.project.library import Library
from catelab.project.parts import texts as parts_texts
from catelab.project.running import replay, runner
from catelab.project.storage import state

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1.catelab"


@pytest.fixture
def project(tmp_path):
    library = Library(tmp_path)
    return library.open(library.import_(FIXTURE))


def test_text_categories_and_history(project):
    assert (project.state.name, project.answers.strictness) == ("Café survey", 0.4)
    table = project.texts.table()
    assert (len(table), table.text_columns, table.column("id")[7]) == (303, ("answer",), "007")
    assert [(each.label, each.seeds, each.rejected) for each in project.sets.categories(SET)] == [
        ("food", ("food", "pizza pasta"), ()),
        ("staff", ("staff", "wait*"), ()),
        ("price", ("price",), ("pounds",)),
    ]
    first, second = project.state.history()
    assert [(each.number, each.iteration, each.finished) for each in (first, second)] == [(1, 2, True), (2, 2, True)]
    assert (second.plan.model, second.plan.dimensions, second.plan.warmup) == ("cate", 16, 30)
    assert (project.answers.corrections(second), project.answers.blind(second)) == ({1: ("price",)}, {2: ("Other",)})
    project.sets.undo(SET)
    assert project.sets.categories(SET) == first.draft.categories != second.draft.categories


def test_reading_leaves_the_format_alone_and_the_first_change_raises_it(project):
    def stored_format():
        return json.loads((project.folder / "project.json").read_bytes())["catelab_format"]

    before = project.state
    project.codings.own(project.rounds.result())
    project.rounds.snapshot(before.round(2))
    replay.fill_in(project, before.round(2))
    assert stored_format() == 1
    project.rename("Renamed")
    assert (stored_format(), project.state) == (4, replace(before, name="Renamed"))


def test_stored_lists_and_maps(project):
    first, second = project.state.history()
    assert [snapshot.iteration for snapshot in project.rounds.snapshots(first)] == [1, 2]
    assert [each.terms[0].text for each in project.rounds.snapshot(first).lists()] == [
        "portion",
        "greeted",
        "overpriced",
    ]
    snapshot = project.rounds.snapshot(second)
    top, point = snapshot.lists()[0].terms[0], snapshot.frame.points[0]
    assert (top.text, top.similarity, top.kappa, top.count) == ("pasta", 0.8508, 0.6288, 68)
    assert (point.text, point.kind, point.x, point.y) == ("food", "category", 1.0419, -0.3195)
    assert (snapshot.separation.overall, len(snapshot.separation.pairs)) == (1.0, 3)


def test_vectors_and_seeds_need_no_tokeniser(project, monkeypatch):
    monkeypatch.setattr(matching, "tokenise", lambda *_, **__: pytest.fail("A later tokeniser may answer differently."))
    model = project.rounds.model(project.rounds.result())
    corpus, vectors = model.corpus, model.vectors
    assert (corpus.n_tokens, vectors.word.shape, vectors.document.shape) == (7199, (81, 16), (300, 16))
    assert vectors.word[corpus.index["pizza pasta"], :2] == pytest.approx([0.600550, -0.838050], abs=1e-6)
    assert vectors.document[0, :2] == pytest.approx([-1.041500, 1.040403], abs=1e-6)
    assert vectors.kappa[corpus.index["food"]] == pytest.approx(0.693842, abs=1e-6)
    assert [corpus.terms[term] for term in model.seed_ids[model.labels.index("staff")]] == [
        "staff",
        "waiter",
        "waitress",
    ]


def test_it_codes_its_own_rows_and_new_ones(project):
    codes = project.codings.own(project.rounds.result()).categories().tolist()
    assert (codes[1], codes[300:]) == ("price", ["(blank)", "(non-answer)", codes[0]])
    texts = [" ".join(samples.WORDS[name]) for name in samples.NAMES]
    coding, _ = project.codings.other(project.rounds.result(), Table.from_texts(texts))
    assert coding.best_categories().tolist() == samples.NAMES


def test_it_trains_on_when_a_later_release_names_items_differently(project, monkeypatch):
    monkeypatch.setattr(state, "item_for", lambda *recipe, real=state.item_for: real(*recipe, "one more setting"))
    assert project.answers.corrections(train(project)) == {1: ("price",)}
    assert project.rounds.model(project.state.round(2)).iteration == 2


def test_text_that_comes_out_differently_asks_for_training_and_loses_nothing(project, monkeypatch):
    def build(texts, settings, progress, real=parts_texts.build_corpus):
        return real(texts, replace(settings, min_count=55), progress)

    (project.folder / "items" / stored(project, "corpus")[0] / "corpus.json").unlink()
    monkeypatch.setattr(parts_texts, "build_corpus", build)
    project.rounds.restore(2)
    with pytest.raises(InputError, match="came out differently"):
        project.rounds.model(project.rounds.result())
    assert project.answers.corrections(train(project)) == {1: ("price",)}
    assert len(project.rounds.model(project.rounds.result()).corpus.terms) < 81


def test_an_edit_repeats_the_passes_that_saw_other_seeds_and_changes_no_text(project):
    before = project.rounds.result()
    project.texts.change()
    assert runner.passes_done(project, project.rounds.new(SET)) is None
    assert differences(before, train(project)) == []
