from dataclasses import replace

import projects
import pytest
import samples

from catelab.codebook.categories import OTHER, Categories
from catelab.errors import InputError
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.project.views.coded import Coded
from catelab.project.views.discovery import Discovery, with_theme


@pytest.fixture
def project(tmp_path):
    project, texts = projects.untrained(tmp_path), samples.documents(300)[0]
    project.texts.change(Table.from_texts([*texts, texts[0]]))
    projects.train(project)
    return project


def test_a_correction_is_changed_and_undone_from_any_duplicate(project):
    round = project.rounds.result()
    Coded.of(project, round).correct({0: (OTHER,)})
    undo = Coded.of(project, round).correct({300: ("staff",)})
    assert project.answers.corrections(round) == {300: ("staff",)}
    project.answers.correct(round, undo)
    assert project.answers.corrections(round) == {0: (OTHER,)}
    Coded.of(project, round).correct({300: None})
    assert not project.answers.corrections(round)


def test_what_is_remembered_follows_the_strictness(project):
    def others(strictness):
        project.answers.set_strictness(strictness)
        coded = Coded.of(project, project.rounds.result())
        return coded.remember("counts", coded.counts)[OTHER]

    assert others(0) == 0 < others(1)


def test_answers_that_predate_a_category_leave_the_sample_until_they_are_given_again(project):
    project.answers.code_blind(project.rounds.result(), {1: "food", 2: ("staff", "price"), 3: "price"})
    project.sets.edit(projects.SET, lambda old: old.delete("price").rename("food", "meals"))
    projects.train(project)
    assert project.answers.sample(project.rounds.result()) == {1: ("meals",), 2: ("staff",), 3: (OTHER,)}
    project.sets.edit(projects.SET, lambda old: old.add("weather"))
    projects.train(project)
    round = project.rounds.result()
    assert not project.answers.sample(round) and len(project.answers.blind(round)) == 3
    project.answers.code_blind(round, {2: "weather"})
    assert Project.open(project.folder).answers.sample(round) == {2: ("weather",)}


def test_a_sample_that_disagrees_brings_warnings_and_speaks_for_no_other_file(project):
    round, topics = project.rounds.result(), samples.documents(300)[1]
    assert "not been measured" in Coded.of(project, round).quality().accuracy
    project.answers.code_blind(round, {row: "price" if topics[row] == "food" else "food" for row in range(1, 41)})
    coded = Coded.of(project, round)
    assert "of 40 checked texts" in coded.quality().accuracy
    assert "the codes misleads" in coded.quality().warnings[-1] and "often differ" in coded.quality().warnings[-2]
    assert "too wide to quote" in coded.quality().warnings[-1] and "check at least 100" in coded.shares().method
    more = replace(coded, sample={row: ("price" if topics[row] == "food" else "food",) for row in range(1, 121)})
    assert "Quote the corrected" in more.quality().warnings[-1] and "check at least" not in more.shares().method
    other, _ = coded.applied_to(Table.from_texts(samples.documents(60, seed=1)[0]), "May")
    assert not other.shares().corrected and "project's own text" in other.quality().accuracy


def test_a_theme_leaves_out_seeds_that_were_taken_since(project):
    theme = Discovery.of(project, projects.SET).themes(4)[0]
    assert with_theme(Categories.of({"Mine": theme.seeds[0]}), theme)[theme.label].seeds == theme.seeds[1:]
    with pytest.raises(InputError, match="seeds already"):
        with_theme(Categories.of({"Mine": theme.seeds}), theme)


def test_themes_are_never_of_an_earlier_text(project):
    project.texts.change(Table.from_texts(samples.documents(100)[0]))
    assert Discovery.of(project, projects.SET) is None
