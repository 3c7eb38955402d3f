"""Kills, full disks and rivals, with real processes wherever one can be aimed."""

import errno
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from projects import QUICK_FLAGS, SET, python, train, untrained

from catelab import InputError
from catelab.cli import main
from catelab.disk import save_array, writing
from catelab.project.project import Project

HANG_AFTER_A_CHECKPOINT = """
import sys
from catelab.cli import main
from catelab.project.running import runner

def iterate(model, progress, real=runner.iterate):
    if model.iteration == 1:
        print("saved", flush=True)
        sys.stdin.read()
    return real(model, progress)

runner.iterate, runner.CHECKPOINT_SECONDS, runner.CHECKPOINT_SHARE = iterate, 0, float("inf")
main(sys.argv[1:])
"""

ADD_REJECTIONS = """
import sys
from pathlib import Path
from catelab.project.project import Project

project = Project.open(Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
for n in range(15):
    project.sets.edit("Categories", lambda old: old.reject("food", [f"{sys.argv[2]}{n}"]))
"""

TRAIN_ALL_AT_ONCE = """
import sys
from pathlib import Path
from catelab.project.running.jobs import Jobs
from catelab.project.project import Project

manager = Jobs()
jobs = [manager.of(Project.open(Path(folder))) for folder in sys.argv[1:]]
for job in jobs:
    job.run("Categories")
print([job.wait().error for job in jobs])
"""


@pytest.fixture
def project(tmp_path):
    project = untrained(tmp_path / "project")
    train(project)
    return project


def test_a_killed_run_leaves_no_lock_and_goes_on_to_the_same_result(project, tmp_path, capsys):
    settings = [*QUICK_FLAGS, "--seed=1"]  # or the first round's passes would serve
    whole = Project.open(shutil.copytree(project.folder, tmp_path / "whole"))
    assert main(["train", "--out", str(whole.folder), *settings]) == 0
    arguments = ["train", "--out", str(project.folder), *settings]
    with python(HANG_AFTER_A_CHECKPOINT, *arguments, stdin=-1) as process:
        assert process.stdout.readline() == "saved\n"
        assert main(arguments) == 2
        assert "busy" in capsys.readouterr().err
        process.kill()
    assert project.rounds.result().number == 1
    twin = shutil.copytree(project.folder, tmp_path / "twin")
    for folder, flags in ((project.folder, settings), (twin, ["--resume"])):
        assert main(["train", "--out", str(folder), *flags]) == 0
        assert "Continuing round 2 after iteration 1" in capsys.readouterr().err
        both = whole, Project.open(folder)
        assert np.array_equal(*(each.rounds.model(each.rounds.result()).vectors.word for each in both))


def test_the_folder_is_whole_at_every_step_of_a_save(project, tmp_path, monkeypatch):
    project.change_settings(seed=1)
    copies = []
    with monkeypatch.context() as patch:
        patch.setattr(
            os, "fsync", lambda _: copies.append(shutil.copytree(project.folder, tmp_path / str(len(copies))))
        )
        train(project)
    reached = set()
    for copy in map(Project.open, copies):
        round = copy.rounds.result()
        assert copy.rounds.model(round).iteration == copy.rounds.snapshot(round).iteration == 3
        reached.add(round.number)
    assert reached == ({1} if os.name == "nt" else {1, 2})  # Windows syncs no folder after the commit


def test_a_disk_that_fills_at_any_write_loses_nothing(project, monkeypatch):
    before = project.state.rounds
    for allowed in count():
        writes = count()

        def fsync(file, writes=writes, allowed=allowed):
            if not isinstance(file, int) and next(writes) >= allowed:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            train(project)
            break
        except InputError as error:
            assert "No space left" in str(error)
            assert project.state.rounds == before
    assert allowed > 3
    assert {path.name for path in (project.folder / "items").iterdir()} == project.state.items()


def test_an_array_is_never_cut_short_in_silence(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(InputError, match="no space"), writing(tmp_path):
            save_array(tmp_path / "rows.npy", np.zeros(1000, np.float32))  # 32 bytes too many
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
def test_random_kills_and_full_disks_lose_nothing():
    command = [sys.executable, "-m", "benchmarks.faults", "--kills=8", "--fills=4", "--seed=1"]
    ended = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, encoding="utf-8", check=False)
    assert (ended.returncode, ended.stdout.count("| 2 | 1 | 0 |")) == (0, 4), ended.stderr


def test_two_processes_lose_no_edit(project):
    processes = [python(ADD_REJECTIONS, project.folder, name, stdin=-1) for name in "ab"]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0]
    assert len(project.sets.categories(SET)["food"].rejected) == 30


def test_two_projects_train_at_once_on_the_workqueue_layer(project, tmp_path):
    other = untrained(tmp_path / "other")
    for each in (project, other):
        each.change_settings(threads=2, warmup=30)
    environment = os.environ | {"NUMBA_THREADING_LAYER": "workqueue"}
    assert python(TRAIN_ALL_AT_ONCE, project.folder, other.folder, env=environment).communicate()[0] == "[None, None]\n"
    assert (project.rounds.result().number, other.rounds.result().number) == (2, 1)
