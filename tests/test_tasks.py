import pathlib
import subprocess
import sys
from threading import Event

import projects
import pytest

from catelab.errors import InputError
from catelab.progress import Stopped
from catelab.tasks import task_for


class Work:
    """Reports until it is let go."""

    def __init__(self):
        self.began, self.may_end, self.runs = Event(), Event(), 0

    def __call__(self, progress):
        self.runs += 1
        progress("Counting", 0.25)
        self.began.set()
        while not self.may_end.wait(0.005):
            progress("Counting", 0.25)
        return "done"


def test_two_callers_share_one_run_and_see_its_progress():
    work = Work()
    first, second = task_for(work, 1, work), task_for(work, 1, work)
    work.began.wait()
    assert (second.stage, second.share, second.ends_within(0)) == ("Counting", 0.25, False)
    work.may_end.set()
    assert (first.result(), second.result(), work.runs) == ("done", "done", 1)


@pytest.mark.parametrize("is_replaced", [False, True])
def test_work_ends_when_it_is_stopped_or_out_of_date_and_can_start_again(is_replaced):
    work = Work()
    old = task_for(work, 1, work)
    if not is_replaced:
        old.stop()
    new = task_for(work, 1 + is_replaced, work)
    with pytest.raises(Stopped):
        old.result()
    work.may_end.set()
    assert new.result() == "done"


def test_a_failure_reaches_the_caller_and_is_not_remembered():
    def fail(progress):
        raise InputError("No.")

    failed = task_for(fail, 1, fail)
    with pytest.raises(InputError, match="No"):
        failed.result()
    assert task_for(fail, 1, lambda progress: "done").result() == "done"


def test_quitting_ends_the_work_instead_of_waiting_for_it():
    code = "from catelab.tasks import Task\ndef work(progress):\n  while True: progress('', 0)\nTask(work)"
    assert subprocess.run([sys.executable, "-c", code], check=False, timeout=60).returncode == 0


def test_quitting_in_the_middle_of_training_prints_nothing(tmp_path):
    code = """if True:
        import pathlib, sys, time, projects
        from catelab.project.running.jobs import Job
        project = projects.untrained(pathlib.Path(sys.argv[1]))
        project.change_settings(iterations=1000)
        (job := Job(project)).run(projects.SET)
        while not job.status.live:
            time.sleep(0.01)
    """
    process = projects.python(code, tmp_path, cwd=pathlib.Path(projects.__file__).parent)
    assert process.communicate(timeout=120) == ("", "")
