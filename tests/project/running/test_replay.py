import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.progress import Stopped, Training
from catelab.project.project import Project
from catelab.project.running import replay, runner

SET = "Categories"
EDITED = Categories.of({"food": ["food", "pizza"], "staff": ["rude waiter"], "weather": ["rain*"]})


def unseen(*shown):
    pass


def started(folder, categories, **settings):
    project = Project.create(folder)
    project.texts.change(samples.table({"text": samples.documents(400)[0]}))
    project.change_settings(warmup=5, iterations=3, **settings)
    return project, retrained(project, categories)[0]


def retrained(project, categories):
    """The round, and the passes that it made."""
    stages = []
    project.sets.edit(SET, lambda _: categories)
    with project.store.working():
        round = runner.run(project, project.rounds.new(SET), lambda stage, _: stages.append(stage), watch=unseen)
    return round, {number for stage in stages if isinstance(stage, Training) for number in stage.passes}


@pytest.mark.parametrize("model", ["cate", "word2vec", "jose"])
def test_a_seed_edit_makes_no_pass_and_ends_as_a_fresh_run_does(tmp_path, model):
    project, _ = started(tmp_path / "edited", Categories.of(["price", "soup salad"]), model=model)
    edited, passes = retrained(project, EDITED)
    other, fresh = started(tmp_path / "fresh", EDITED, model=model)
    assert edited.finished and not passes
    for name, rows in vars(other.rounds.model(fresh).vectors).items():
        assert np.array_equal(rows, getattr(project.rounds.model(edited).vectors, name)), name
    assert project.rounds.snapshot(edited).ranked == other.rounds.snapshot(fresh).ranked


def test_the_paper_preset_repeats_its_guided_passes(tmp_path):
    project, _ = started(tmp_path, Categories.of(["price"]), preset="paper")
    round, passes = retrained(project, EDITED)
    assert passes == {5, 6, 7}
    assert [model.iteration for model in replay.iterations(project, round)] == [3]


@pytest.mark.parametrize("reopened", [False, True])
def test_the_skipped_iterations_are_filled_in(tmp_path, reopened):
    def stop(stage, share):
        raise Stopped

    project, _ = started(tmp_path / "edited", Categories.of(["price"]))
    round, _ = retrained(project, EDITED)
    project = Project.open(project.folder) if reopened else project
    with pytest.raises(Stopped):
        replay.fill_in(project, round, stop)
    assert replay.missing_iterations(project.state.round(round.number)) == [0, 1, 2]

    replay.fill_in(project, round)
    filled = project.rounds.snapshots(round)
    assert [snapshot.iteration for snapshot in filled] == [0, 1, 2, 3]
    assert filled[0].seeds == filled[3].seeds and filled[0].frame.points != filled[3].frame.points
    assert [model.iteration for model in replay.iterations(project, round)] == [0, 1, 2, 3]
