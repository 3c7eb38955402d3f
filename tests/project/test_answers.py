"""Answers and labels, from the command line and the API to the codes that a round keeps."""

import io

import numpy as np
import pandas as pd
import pytest
import samples
from projects import QUICK, SET, stored, train, untrained

import catelab
from catelab.cli import main
from catelab.project.project import Project

TEXTS, TOPICS = samples.documents(300)


@pytest.fixture
def project(tmp_path):
    train(project := untrained(tmp_path / "survey"))
    return project


@pytest.fixture
def asked(project, capsys):
    assert main(["ask", str(project.folder), "--top", "4", "--format", "csv"]) == 0
    return pd.read_csv(io.StringIO(capsys.readouterr().out))


def test_answered_questions_hold_and_are_not_asked_again(project, asked, tmp_path, capsys):
    assert asked.category.tolist() == np.repeat(samples.NAMES, 4).tolist()
    assert asked.text.tolist() == [TEXTS[row - 1] for row in asked.row]
    asked.assign(answer=["Yes", "no", "", "TRUE"] * 3).to_excel(tmp_path / "answers.xlsx", index=False)
    assert main(["train", "--out", str(project.folder), "--answers", str(tmp_path / "answers.xlsx")]) == 0
    round, rows = project.rounds.result(), (asked.row[:4] - 1).tolist()
    assert round.plan.dimensions == QUICK["dimensions"]
    assert project.answers.told(round).answers["food"] == {rows[0]: True, rows[1]: False, rows[3]: True}
    assert project.codings.own(round).membership()[rows[:2], 0].tolist() == [True, False]
    capsys.readouterr()
    assert main(["ask", str(project.folder), "--format", "csv"]) == 0
    again = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert not {rows[0], rows[1], rows[3]} & set(again.row[again.category == "food"] - 1)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "no column"),
        ({"answer": "perhaps"}, "Write yes or no"),
        ({"answer": "yes", "category": "parking"}, 'asks about "parking"'),
        ({"answer": "yes", "row": 301}, "Use 1 to 300"),
    ],
)
def test_bad_answers_are_named_and_none_is_kept(project, asked, tmp_path, capsys, columns, message):
    asked.assign(**columns).to_csv(tmp_path / "answers.csv", index=False)
    assert main(["train", "--out", str(project.folder), "--answers", str(tmp_path / "answers.csv")]) == 2
    assert message in capsys.readouterr().err and not project.answers.told(project.rounds.result()).rows


def test_labels_say_nothing_of_a_category_that_came_later(project):
    labels = {row: topic.replace("weather", "Other") for row, topic in enumerate(TOPICS[:200])}
    project.answers.correct(project.rounds.result(), labels)
    project.sets.edit(SET, lambda old: old.add("weather"))
    codes = project.codings.own(train(project)).categories()
    assert np.mean(codes[np.array(TOPICS) == "weather"] == "weather") > 0.9


def test_a_finished_round_keeps_its_codes_when_its_model_is_removed(project, tmp_path):
    first = project.codings.own(project.rounds.result()).categories().tolist()
    for seed in "rain", "wind", "snow":
        project.sets.edit(SET, lambda old, seed=seed: old.add_seeds("food", [seed]))
        train(project)
    assert Project.open(project.folder).state.round(1).model is None and len(stored(project, "codes")) == 4
    for number, is_same in ("1", True), ("4", False):
        assert main(["code", str(project.folder), "--round", number, "--out", str(tmp_path / "a.csv")]) == 0
        assert (pd.read_csv(tmp_path / "a.csv").category.tolist() == first) == is_same


def test_the_api_asks_learns_explains_and_saves(tmp_path):
    model = catelab.CatE({"food": {"reach": "words"}, "staff": ["staff"]}, **QUICK).fit(TEXTS)
    asked = model.ask(4)
    right = [TOPICS[row] == label for label, row in zip(asked.category, asked.row, strict=True)]
    signs = model.answer(asked.assign(answer=right)).signs()
    assert (signs.reach["food"], signs.answers.tolist()) == ("words", [4, 4])
    why = model.explain(["The food was tasty"])
    assert why[why.is_seed].term.tolist() == ["food"] and set(why.category) == {"food"}
    model.save(tmp_path)
    assert catelab.load(tmp_path).signs().answers.tolist() == [4, 4]
