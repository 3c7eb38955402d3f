"""A dictionary from the Python API and the command line."""

import pandas as pd
import projects
import pytest
import samples
import yaml

import catelab
from catelab.cli import main
from catelab.project.views.coded import Coded, Counted


@pytest.fixture(scope="module")
def estimator(sample):
    texts = [text.replace("chef", "river bank").replace("receipt", "savings bank") for text in sample[0]]
    return catelab.CatE(samples.NAMES).fit(texts)


def test_candidates_catch_what_is_missed(estimator, sample):
    dictionary, is_staff = estimator.dictionary(), pd.Series(sample[1]) == "staff"
    found, missed = dictionary.candidates("staff", 8), dictionary.missed("staff", 1000)
    assert set(found.term) <= set(samples.WORDS["staff"]) and is_staff[missed.row].mean() > 0.9
    before = (dictionary.count().staff > 0).sum()
    assert (dictionary.keep("staff", found.term[0]).count().staff > 0).sum() == before + found.new[0]
    assert len(dictionary.missed("staff", 1000)) == len(missed) - found.caught[0]
    assert found.term[1] not in dictionary.drop("staff", found.term[1]).candidates("staff").term.tolist()


def test_two_uses_are_told_apart_and_one_is_left_out(estimator):
    dictionary = estimator.dictionary().keep("price", "bank")
    assert len(dictionary.senses("waiter")) == 1
    by_phrase = {"river bank" in own: own for own in dictionary.senses("bank").phrases}
    assert "savings bank" in by_phrase[False] and "savings bank" not in by_phrase[True]
    dictionary.leave_out("price", "river bank")
    assert list(dictionary.predict(["The river bank", "A bank", "n/a", ""])) == [
        "Other",
        "price",
        "(non-answer)",
        "(blank)",
    ]
    dictionary.answer(dictionary.ask("price", "bank", 4).assign(answer=True))
    row = dictionary.entries().set_index("entry").loc["bank"]
    assert (row.left_out, row.checked, row.precision) == ("river bank", 4, 1)


def test_profiles_and_the_report_by_the_dictionary(estimator, tmp_path):
    shares = estimator.profile(exact=True)["shares"].set_index("category").rows
    assert shares["food"] == (estimator.dictionary().count().food > 0).sum()
    estimator.report(tmp_path / "report.html", exact=True)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "A dictionary sorted" in page and "Word vectors were trained" not in page


def test_an_imported_dictionary_codes_without_training(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": ["Pizzas and pasta", *sample[0][:200]]}).to_csv("texts.csv", index=False)
    (tmp_path / "words.yaml").write_text("Dishes: [pizza*, pasta, zebra]\nTaste: [pasta, spicy]")
    assert main(["code", "words.yaml", "texts.csv", "--exact", "--out", "a.xlsx", "--report", "a.html"]) == 0
    first = pd.read_excel("a.xlsx").iloc[0]
    assert (first.category, first.further_categories, first.coded_by) == ("Dishes", "Taste", "dictionary")
    assert (first.count_Dishes, first.count_Taste) == (2, 1)
    assert main(["code", "words.yaml", "--exact", "--out", "a.csv"]) == 2


def test_a_set_that_is_coded_exactly(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = projects.untrained(tmp_path / "p")
    project.sets.set_exact(projects.SET, True)
    project.sets.edit(projects.SET, lambda old: old.add_seeds("food", ["p*"]).reject("food", ["price", "people"]))
    pd.DataFrame({"text": ["Pancakes", "People"]}).to_csv("new.csv", index=False)
    assert main(["code", "p", "new.csv", "--out", "a.csv"]) == 0
    assert pd.read_csv("a.csv").category.tolist() == ["food", "Other"]
    assert main(["export", "p", "--dictionary", "d.yaml", "--appendix", "d.csv", "--shares", "s.csv"]) == 0
    food = set(yaml.safe_load((tmp_path / "d.yaml").read_text())["food"])
    assert {"food", "pizza"} < food and not {"p*", "price"} & food
    assert pd.read_csv("d.csv").entry.tolist() == ["food", "p*", "staff", "price"]

    project.sets.edit(projects.SET, lambda old: old.remove_seeds("food", ["p*"]))
    round, topics = projects.train(project), samples.documents(300)[1]
    truth = {row: (topic if topic in samples.NAMES else "Other",) for row, topic in enumerate(topics)}
    project.answers.code_blind(round, dict(list(truth.items())[:150]))
    counted = Counted.of(project, project.rounds.new(projects.SET))
    assert counted.shares().corrected.value[0, 0] == pytest.approx(topics.count("food") / 300, abs=0.04)
    scores = [
        {each.name: each.accuracy for each in own.check(truth).scores} for own in (counted, Coded.of(project, round))
    ]
    assert scores[0] == scores[1] and scores[0]["The dictionary"].high < scores[0]["CatE"].low
