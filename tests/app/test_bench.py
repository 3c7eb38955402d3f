import json
import shutil
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import msgspec
import projects
import pytest
import samples
from projects import SET

from catelab.app.workbench.bench import Bench, Message
from catelab.app.workbench.seeds import other_forms
from catelab.project.library import Library
from catelab.project.project import Project
from catelab.project.running.jobs import Jobs
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings


class SlowMapper:
    """A UMAP worker that is ready when the test says so."""

    alive, ready = False, False

    def layout(self, vectors, start, steady=False):
        return start


class Tab:
    """What a browser does, less the drawing."""

    ids = count()

    def __init__(self, project):
        self.project, self.job, self.mapper = project, Jobs().of(project), SlowMapper()
        self.bench, self.parts, self.held = Bench(project, self.job, self.mapper), {}, {}

    def say(self, *operations, **wishes):
        operations = [{"id": str(next(self.ids)), "set_name": SET} | each for each in operations]
        message = msgspec.convert({"operations": operations, "held": self.held} | wishes, Message)
        answer = json.loads(json.dumps(self.bench.answer(SET, message)))
        self.parts, self.held = self.parts | answer["parts"], answer["versions"]
        return answer

    def settle(self, **wishes):
        while (answer := self.say(**wishes))["status"]["busy"] or answer["status"]["tidying"]:
            time.sleep(0.02)
        return answer

    def listed(self, key):
        return [term["text"] for term in self.parts["round"]["lists"][key]["terms"]]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = projects.untrained(tmp_path_factory.mktemp("trained") / "project")
    projects.train(project, watch=lambda *_: None)
    return project.folder


@pytest.fixture
def tab(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("catelab.project.running.jobs._NEXT_EDIT_SECONDS", 0)
    tab = Tab(Project.open(shutil.copytree(trained, tmp_path / "project")))
    tab.settle()
    yield tab
    tab.settle()


def test_an_edit_retrains_and_what_changed_is_marked(tab):
    before, shares = tab.listed("food"), tab.say()["shares"]["now"]
    tab.say({"kind": "move", "picks": [[term, "food"] for term in before[:4]], "label": "price"})
    answer, round = tab.settle(), tab.parts["round"]
    assert round["number"] == 2
    assert [each["at"] for each in round["curve"]] == [0, 1, 2, 3]
    assert not set(before[:4]) & set(tab.listed("food"))
    new = [term["text"] for term in round["lists"]["food"]["terms"] if term["new"]]
    assert new == [term for term in tab.listed("food") if term not in before] != []
    assert answer["shares"]["before"] == shares
    assert answer["shares"]["now"]["price"] > shares["price"]


def test_a_repeated_operation_is_done_once_and_a_refused_one_spares_the_rest(tab):
    operations = [
        {"id": "a", "kind": "reseed", "label": "food", "text": "pizza, soup"},
        {"id": "b", "kind": "reseed", "label": "staff", "text": "soup"},
        {"id": "c", "kind": "reseed", "label": "staff", "text": "waiter"},
        {"id": "d", "kind": "undo"},
    ]
    receipts = tab.say(*operations)["receipts"]
    assert tab.say(*operations)["receipts"] == receipts
    assert [id for id, receipt in receipts.items() if receipt["refusal"]] == ["b"]
    assert tab.project.sets.categories(SET).seeds == ["food", "pizza", "soup", "staff", "price"]


def test_an_edit_follows_a_category_that_another_tab_renamed_or_merged(tab):
    tab.say({"kind": "describe", "label": "food", "text": "Meals"}, {"kind": "merge", "label": "price", "text": "food"})
    tab.say({"kind": "seed", "picks": [["pizza", "food"], ["cheap", "price"]]})
    assert tab.project.sets.categories(SET)["Meals"].seeds == ("food", "price", "pizza", "cheap")


def test_only_what_has_changed_is_sent(tab):
    assert tab.say()["parts"] == {}
    assert list(tab.say(word="pizza")["parts"]) == ["word"]
    assert {pieces[1].lower() for pieces in tab.parts["word"]["sentences"]} == {"pizza"}


@pytest.mark.parametrize("word", ["piz*", "the pizza"])
def test_a_word_that_the_model_lacks_is_still_shown_in_context(tab, word):
    tab.say(word=word)
    assert {pieces[1].lower() for pieces in tab.parts["word"]["sentences"]} == {word.replace("*", "za")}


def test_an_iteration_chosen_in_one_round_does_not_hold_the_next_one_back(tab):
    view = {"iteration": 1, "of_round": 1}
    tab.say(view=view)
    assert tab.parts["round"]["iteration"] == 1
    tab.say({"kind": "seed", "picks": [["pizza", "food"]]}, view=view)
    tab.settle(view=view)
    assert (tab.parts["round"]["number"], tab.parts["round"]["iteration"]) == (2, 3)


def test_the_map_takes_the_chosen_projection_and_keeps_it_through_an_edit(tab):
    def method(**view):
        tab.settle(view=view)
        return tab.parts["map"]["method"]

    tab.mapper.alive = True
    assert tab.say()["status"]["drawing"] and tab.parts["map"]["method"] == "PCA"
    tab.mapper.ready = True
    assert [method(), method(iteration=1, of_round=1), method(projection="PCA")] == ["UMAP", "UMAP", "PCA"]
    tab.mapper.alive = tab.mapper.ready = False  # so that only the last map can place the next one's words
    tab.say({"kind": "seed", "picks": [["pizza", "food"]]})
    assert (method(), tab.parts["round"]["number"]) == ("UMAP", 2)


def test_a_mistyped_seed_comes_first_and_its_remedy_trains(tab):
    tab.say({"kind": "reseed", "label": "food", "text": "pizzza"})
    notice = tab.settle()["notices"][0]
    assert (notice["level"], tab.parts["round"]["number"]) == ("error", 1)
    tab.say(notice["remedies"][0]["operation"])
    assert "error" not in [each["level"] for each in tab.settle()["notices"]]
    assert tab.project.rounds.result().draft.categories["food"].seeds == ("food", "pizza")


def test_undoing_a_mistyped_seed_takes_its_error_away(tab):
    tab.say({"kind": "reseed", "label": "food", "text": "pizzza"})
    tab.settle()
    assert "error" not in [each["level"] for each in tab.say({"kind": "undo"})["notices"]]


def test_other_forms_are_those_of_the_same_stem_and_the_commonest_is_first():
    endings = ["prices", "prices", "priced", "priceless", "price"]
    texts = [f"{text} {endings[at % 5]}" for at, text in enumerate(samples.documents(100)[0])]
    assert other_forms(build_corpus(lambda: iter(texts), TextSettings()), "price") == ["prices", "priced"]


def test_a_released_project_is_mapped_anew_and_retrained_by_an_edit(tmp_path):
    library = Library(tmp_path)
    tab = Tab(library.open(library.import_(Path(projects.__file__).parent / "fixtures" / "format-1.catelab")))
    tab.settle(view={"projection": "t-SNE"})
    assert tab.parts["map"]["method"] == "t-SNE"
    tab.say({"kind": "reseed", "label": tab.project.sets.categories(SET).labels[0], "text": "pizza"})
    assert tab.job.wait().error is None
    assert "pizza" in tab.project.rounds.result(SET).draft.categories.seeds
    tab.settle()


def test_the_map_shows_an_edit_before_it_is_trained(tab, monkeypatch):
    monkeypatch.setattr(tab.job, "follow", lambda *_: None)
    gone, moved = tab.listed("food")[:2]
    tab.say(
        {"kind": "reject", "picks": [[gone, "food"]]},
        {"kind": "move", "picks": [[moved, "food"]], "label": "price"},
        {"kind": "describe", "label": "price", "text": "Cost"},
        {"kind": "delete", "label": "staff"},
    )
    points = {text: (label, kind) for text, label, kind in tab.parts["map"]["figure"]["data"][1]["customdata"]}
    assert gone not in points and {label for label, _ in points.values()} == {"food", "Cost"}
    assert (points[moved], points["Cost"]) == (("Cost", "seed"), ("Cost", "category"))


@pytest.mark.parametrize(
    ("operation", "label", "seeds"),
    [
        ({"kind": "respell", "picks": [["umbrela", "Umbrela"]], "text": "umbrella"}, "Umbrella", ("umbrella",)),
        ({"kind": "describe", "text": "Umbrella"}, "Umbrella", ("umbrella",)),
        ({"kind": "describe", "text": "Parasols"}, "Parasols", ("umbrela",)),
    ],
)
def test_a_misspelt_name_and_its_seed_are_put_right_together_in_one_step(tab, operation, label, seeds):
    tab.say({"kind": "add", "text": "Umbrela"})
    before = tab.project.state.set(SET).draft
    tab.say(operation | {"label": "Umbrela"})
    after = tab.project.state.set(SET).draft
    assert (after.categories[label].seeds, after.keys[label]) == (seeds, before.keys["Umbrela"])
    tab.say({"kind": "undo"})
    assert tab.project.state.set(SET).draft == before


def test_dropping_a_category_says_which_codes_are_set_aside_and_merging_sets_none_aside(tab):
    round = tab.project.rounds.result()
    tab.project.answers.correct(round, {0: "food", 1: ("staff", "price"), 2: "Other"})
    tab.project.answers.code_blind(round, {3: "price", 4: "staff"})
    operations = {"kind": "merge", "label": "price", "text": "food"}, {"kind": "delete", "label": "food"}
    merged, deleted = (receipt["notes"] for receipt in tab.say(*operations)["receipts"].values())
    assert merged == "" and "coded 3 texts by hand" in deleted


def test_undo_after_a_restore_brings_back_the_settings_and_the_text_step_by_step(tab):
    project = tab.project
    project.change_settings(dimensions=8)
    project.texts.change(settings=TextSettings(phrases=False))
    projects.train(project)
    before = project.state
    project.rounds.restore(1)
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizza"]))
    for settings, text in ((project.state.settings, project.state.text), (before.settings, before.text)):
        tab.say({"kind": "undo"})
        tab.job.wait()
        assert (project.state.settings, project.state.text) == (settings, text)
    assert project.state.set(SET) == replace(before.set(SET), is_undone=True)


def test_listed_terms_have_their_first_sentences_sent_ahead(tab):
    term = tab.listed("food")[0]
    ahead = tab.parts["previews"][term]
    tab.say(word=term)
    assert len(ahead) == 2 and ahead == tab.parts["word"]["sentences"][:2]
