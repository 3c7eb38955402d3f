import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import samples
from projects import SET, stored, train, untrained

from catelab import InputError
from catelab.codebook.categories import Categories
from catelab.ingest.table import Table
from catelab.project.parts import texts as parts_texts
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.storage.encoding import FORMAT
from catelab.project.storage.state import KEPT_MODELS
from catelab.text.corpus import TextSettings


@pytest.fixture
def project(tmp_path):
    return untrained(tmp_path / "project")


def test_edits_from_many_handles_are_all_kept_and_undone_in_turn(project):
    def add(seed):
        Project.open(project.folder).sets.edit(SET, lambda old: old.add_seeds("food", [seed]))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, samples.WORDS["food"][1:]))
    seeds = project.sets.categories(SET)["food"].seeds
    assert set(seeds) == set(samples.WORDS["food"])
    project.sets.undo(SET)
    assert project.sets.categories(SET)["food"].seeds == seeds[:-1]


def test_a_colour_survives_reorder_rename_and_the_deletion_of_others(project):
    project.sets.edit(SET, lambda old: Categories(old.members[::-1]))
    project.sets.edit(SET, lambda old: old.rename("price", "Value / money").delete("food"))
    assert project.state.set(SET).draft.colours == {"staff": 1, "Value / money": 2}
    project.sets.edit(SET, lambda old: old.add("weather"))
    assert project.state.set(SET).draft.colours["weather"] == 0


def test_corrections_follow_renames_merges_and_undo(project):
    first = train(project)
    project.answers.correct(first, {0: "price", 1: "staff", 2: "Other", 3: "food"})
    project.answers.correct(first, {3: None})
    project.sets.edit(SET, lambda old: old.rename("price", "Cost"))
    project.sets.edit(SET, lambda old: old.merge("staff", into="Cost"))
    assert project.codings.own(train(project)).categories()[:3].tolist() == ["Cost", "Cost", "Other"]
    assert project.answers.corrections(first) == {0: ("price",), 1: ("staff",), 2: ("Other",)}
    project.sets.undo(SET)
    assert project.answers.corrections(train(project)) == {0: ("Cost",), 1: ("staff",), 2: ("Other",)}
    with pytest.raises(InputError, match="no row 300"):
        project.answers.correct(first, {300: "food"})


def test_blind_answers_change_no_code(project):
    round = train(project)
    project.answers.code_blind(round, {0: "price"})
    assert project.answers.blind(round) == {0: ("price",)}
    assert not project.codings.own(round).given


def test_a_seed_edit_repeats_neither_warm_up_nor_tokenising(project, monkeypatch):
    train(project)
    monkeypatch.delattr(runner, "warm_up")
    monkeypatch.delattr(parts_texts, "build_corpus")
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizza"]))
    project.texts.change(Table.from_texts(samples.documents(300)[0]))
    assert project.rounds.snapshot(train(project)).seeds["food"] == ("food", "pizza")


def test_old_models_go_but_each_sets_latest_and_every_snapshot_stay(project):
    other = train(project, project.sets.add("Sky", Categories.of(["weather"])))
    for seed in range(KEPT_MODELS + 2):
        project.change_settings(seed=seed)
        train(project)
    assert len(stored(project, "model")) == KEPT_MODELS + 1 >= len(stored(project, "warmup"))
    assert project.rounds.model(other).labels == ["weather"]
    assert [project.rounds.snapshot(round).iteration for round in project.state.rounds] == [3] * (KEPT_MODELS + 3)


def test_restoring_brings_back_text_settings_categories_and_model(project):
    first = train(project)
    project.answers.correct(first, {0: "price"})
    project.texts.change(settings=TextSettings(stop_words=("pizza",)))
    project.sets.edit(SET, lambda old: old.delete("food"))
    project.change_settings(dimensions=8)
    assert project.answers.corrections(train(project)) == {0: ("price",)}
    again = project.rounds.restore(first.number)
    assert (again.number, again.restored_from, project.rounds.result()) == (3, 1, again)
    assert (project.texts.current, project.state.settings) == (first.text, first.settings)
    assert project.sets.categories(SET).labels == samples.NAMES
    assert np.array_equal(project.rounds.model(again).vectors.word, project.rounds.model(first).vectors.word)


def test_corrections_stay_with_their_own_table(project):
    first = train(project)
    project.answers.correct(first, {0: "price"})
    project.texts.change(Table.from_texts(samples.documents(200, seed=1)[0]))
    assert project.answers.corrections(train(project)) == {}
    assert (len(project.texts.table(first)), project.answers.corrections(first)) == (300, {0: ("price",)})


def test_text_that_is_refused_changes_nothing(project):
    before = project.state
    with pytest.raises(InputError):
        project.texts.change(Table.from_texts(["too little"]))
    assert project.state == before
    assert len(stored(project, "table")) == 1


def test_sets_are_renamed_and_deleted_with_their_rounds(project):
    train(project)
    project.sets.add("../Sky")
    with pytest.raises(InputError, match="already"):
        project.sets.rename(SET, "../Sky")
    project.sets.rename(SET, "Topics")
    assert project.rounds.result("Topics").number == 1
    project.sets.delete("Topics")
    assert (list(project.state.sets), stored(project, "model")) == (["../Sky"], [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"catelab_format": FORMAT + 1, "unheard_of": 1}, "newer catelab"),
        ({"rounds": 3}, "damaged"),
        ({"sets": {}}, "damaged"),
        ({"warm_up": "../elsewhere"}, "damaged"),
        ({"settings": {"dimensions": "many"}}, "damaged"),
    ],
)
def test_a_newer_or_damaged_manifest_is_refused(tmp_path, change, message):
    manifest = Project.create(tmp_path).folder / "project.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=message):
        Project.open(tmp_path)


def test_damaged_results_are_refused(project):
    round = train(project)
    (project.store.path(round.snapshots[3]) / "snapshot.json.gz").write_bytes(gzip.compress(b'{"frame": null}'))
    with pytest.raises(InputError, match="missing or damaged"):
        Project.open(project.folder).rounds.snapshot(round)


def test_numpy_numbers_and_whole_floats_are_stored_as_settings(project):
    project.change_settings(dimensions=np.int64(8), window=4.0, guidance=np.float32(0.5))
    settings = Project.open(project.folder).state.settings
    assert (repr(settings.dimensions), repr(settings.window), settings.guidance) == ("8", "4", 0.5)


def test_a_damaged_corpus_or_warm_up_is_made_again(project):
    first = train(project)
    for item, file in ((first.text.corpus, "corpus.json"), (first.warm_up, "word.npy")):
        (project.store.path(item) / file).write_text("broken")
    project.texts.change()
    assert project.rounds.snapshot(train(project)).lists() == project.rounds.snapshot(first).lists()
    assert (project.store.path(first.text.corpus) / "corpus.json").read_text() != "broken"
