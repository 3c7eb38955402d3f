import time
from threading import Event

import numpy as np
import pytest
from projects import SET, train, untrained

from catelab import InputError
from catelab.embedding.methods import method_of
from catelab.project.running import runner
from catelab.project.running.jobs import Jobs
from catelab.project.running.pacing import estimate
from catelab.project.storage.state import KEPT_MODELS
from catelab.project.views.discovery import Discovery
from catelab.text.corpus import TextSettings

WORD2VEC = method_of("word2vec")


@pytest.fixture
def project(tmp_path):
    return untrained(tmp_path / "project")


@pytest.fixture
def job(project):
    return Jobs().of(project)


@pytest.fixture
def paused(monkeypatch):
    """Holds training before its second iteration: an event for getting there, and one for going on."""
    reached, released, iterate = Event(), Event(), runner.iterate

    def held(model, progress):
        if model.iteration == 1:
            reached.set()
            released.wait()
        return iterate(model, progress)

    monkeypatch.setattr(runner, "iterate", held)
    yield reached, released
    released.set()


def iterations(job):
    assert job.wait().error is None
    return [snapshot.iteration for snapshot in job.results(SET).snapshots]


def test_stop_step_and_continue_give_what_one_run_gives(project, job, paused):
    job.run(SET)
    assert paused[0].wait(120)
    # The first iteration's lists come while the second is held.
    while not (job.status.live and job.results(SET).model.iteration):
        assert job.status.running
        time.sleep(0.01)
    assert (job.status.running, job.results(SET).model.iteration) == (True, 1)
    assert job.status.share == pytest.approx(3 / 5)
    with pytest.raises(InputError, match="still at work"):
        job.run(SET)
    job.stop()
    paused[1].set()
    assert (iterations(job), job.status.stopped) == ([0, 1], True)
    job.step(SET)
    assert iterations(job) == [0, 1, 2]
    job.resume(SET)
    assert iterations(job) == [0, 1, 2, 3]
    assert np.array_equal(job.results(SET).model.vectors.word, project.rounds.model(train(project)).vectors.word)
    job.resume(SET)
    assert iterations(job)[-1] == 4


def test_an_early_warm_up_is_used_if_it_still_fits_and_changes_no_result(project, job, tmp_path, monkeypatch):
    job.warm_up_early()
    project.change_settings(seed=7)
    job.warm_up_early()
    other = untrained(tmp_path / "other")
    other.change_settings(seed=7)
    expected = other.rounds.model(train(other)).vectors.word
    monkeypatch.setattr(runner, "warm_up", None)
    job.run(SET)
    assert iterations(job) == [0, 1, 2, 3]
    assert np.array_equal(job.results(SET).model.vectors.word, expected)


def test_edits_during_a_run_apply_at_the_next_iteration(project, job, paused):
    job.run(SET)
    assert paused[0].wait(120)
    for seed in ("pizza", "pasta", "soup"):
        project.sets.edit(SET, lambda old, seed=seed: old.add_seeds("food", [seed]))
    paused[1].set()
    job.wait()
    assert [len(snapshot.seeds["food"]) for snapshot in job.results(SET).snapshots] == [1, 1, 1, 4]
    assert project.rounds.result().draft.categories == project.sets.categories(SET)


def test_a_mistyped_seed_spares_a_run_in_progress_but_stops_a_new_one(project, job):
    job.step(SET)
    job.wait()
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizzza"]))
    job.resume(SET)
    assert iterations(job) == [0, 1, 2, 3]
    assert any("pizzza" in warning for warning in job.results(SET).snapshot.warnings)
    job.run(SET)
    assert "pizzza" in job.wait().error


def test_continuing_after_an_edit_leaves_the_finished_round_alone(project, job):
    first = train(project)
    project.sets.edit(SET, lambda old: old.reject("food", ["pizza"]))
    job.resume(SET)
    assert iterations(job) == [3, 4]
    assert project.state.round(1) == first


def test_edits_made_while_a_followed_set_trains_are_trained_next_and_together(project, job, monkeypatch):
    train(project)
    reached, released, run = Event(), Event(), runner.run

    def held(*arguments):
        reached.set()
        released.wait()
        return run(*arguments)

    monkeypatch.setattr(runner, "run", held)
    for seed in ("pizza", "pasta", "soup"):
        project.sets.edit(SET, lambda old, seed=seed: old.add_seeds("food", [seed]))
        job.follow(SET)
        assert reached.wait(120)
    released.set()
    assert job.wait().error is None
    assert [len(each.draft.categories["food"].seeds) for each in project.state.history()] == [1, 2, 4]


def test_a_first_round_waits_to_be_asked_for_and_a_failed_one_for_the_next_edit(project, job):
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizzza"]))
    job.follow(SET)
    assert job.status.task == ""
    job.follow(SET, start=True)
    failed = job.wait()
    job.follow(SET)
    assert "pizzza" in failed.error
    assert job.status is failed
    project.sets.undo(SET)
    job.follow(SET)
    assert iterations(job) == [0, 1, 2, 3]


@pytest.mark.parametrize("is_stopped", [False, True])
def test_new_settings_take_over_from_a_run_unless_it_is_stopped(project, job, paused, is_stopped):
    job.follow(SET, start=True)
    assert paused[0].wait(120)
    project.change_settings(dimensions=8)
    job.stop() if is_stopped else job.follow(SET)
    paused[1].set()
    job.wait()
    job.follow(SET)
    job.wait()
    rounds = [(each.plan.dimensions, each.finished) for each in project.state.history()]
    assert rounds == [(16, False)] + [(8, True)] * (not is_stopped)


def test_restoring_a_pruned_round_trains_it_again(project, job):
    first = train(project)
    vectors = project.rounds.model(first).vectors.word
    project.texts.change(settings=TextSettings(phrases=False))
    for _ in range(KEPT_MODELS):
        train(project)
    assert project.state.round(1).model is None
    job.restore(1)
    assert iterations(job) == [0, 1, 2, 3]
    assert project.rounds.result().restored_from == 1
    assert np.array_equal(job.results(SET).model.vectors.word, vectors)


def test_comparison_and_stability_leave_the_latest_result_alone(project, job):
    own = train(project)
    job.compare(SET, WORD2VEC)
    assert job.wait().error is None
    baseline = job.results(SET, WORD2VEC).round
    assert (baseline.plan.model, baseline.plan.dimensions, baseline.draft) == ("word2vec", 16, own.draft)
    job.measure_stability(own, reruns=1)
    job.wait()
    assert list(job.stability(own)) == own.draft.categories.labels
    assert project.rounds.result() == own


def test_a_round_and_its_baseline_train_by_turns_and_end_as_they_would_alone(project, job, paused, tmp_path):
    job.run_beside(SET, WORD2VEC)
    assert paused[0].wait(120)
    assert [job.results(SET, side).snapshot.iteration for side in (None, WORD2VEC)] == [1, 1]
    paused[1].set()
    assert job.wait().error is None
    alone = untrained(tmp_path / "alone")
    own = train(alone)
    with alone.store.working():
        baseline = runner.run(alone, runner.comparison_round(alone, alone.rounds.result(SET), WORD2VEC))
    for side, round in ((None, own), (WORD2VEC, baseline)):
        assert np.array_equal(job.results(SET, side).model.vectors.word, alone.rounds.model(round).vectors.word)


def test_the_estimate_knows_that_a_warm_up_is_kept(project):
    first = estimate(project, SET)
    train(project)
    assert estimate(project, SET).seconds < first.seconds < estimate(project, SET, reruns=2).seconds


def test_themes_are_found_afresh_from_another_start(project, job):
    job.learn_themes(SET)
    assert job.wait().error is None
    assert Discovery.of(project, SET).round.plan.model == "jose"
    project.change_settings(pretrained="vectors.txt")
    assert Discovery.of(project, SET) is None
