import projects
import pytest
import samples

from catelab.errors import InputError
from catelab.project.views.coded import Coded
from catelab.project.views.discovery import Discovery, with_theme
from catelab.text.categories.codebook import OTHER, Categories
from catelab.text.table import Table


@pytest.fixture
def project(tmp_path):
    project, texts = projects.untrained(tmp_path), samples.documents(300)[0]
    project.texts.change(Table.from_texts([*texts, texts[0]]))
    projects.train(project)
    return project


def test_a_correction_is_changed_and_undone_from_any_duplicate(project):
    round = project.rounds.result()
    Coded.of(project, round).correct(0, OTHER)
    undo = Coded.of(project, round).correct(300, "staff")
    assert project.codes.corrections(round) == {300: ("staff",)}
    project.codes.correct(round, undo)
    assert project.codes.corrections(round) == {0: (OTHER,)}
    Coded.of(project, round).correct(300, None)
    assert not project.codes.corrections(round)


def test_what_is_remembered_follows_the_strictness(project):
    def others(strictness):
        project.codes.set_strictness(strictness)
        coded = Coded.of(project, project.rounds.result())
        return coded.remember("counts", coded.counts)[OTHER]

    assert others(0) == 0 < others(1)


def test_a_theme_leaves_out_seeds_that_were_taken_since(project):
    theme = Discovery.of(project, projects.SET).themes(4)[0]
    assert with_theme(Categories.of({"Mine": theme.seeds[0]}), theme)[theme.label].seeds == theme.seeds[1:]
    with pytest.raises(InputError, match="seeds already"):
        with_theme(Categories.of({"Mine": theme.seeds}), theme)


def test_themes_are_never_of_an_earlier_text(project):
    project.texts.change(Table.from_texts(samples.documents(100)[0]))
    assert Discovery.of(project, projects.SET) is None
