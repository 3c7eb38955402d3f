"""On the example: the engine's time from a seed edit to the stored result, beside that of the first round.

python -m benchmarks.retraining
"""

from __future__ import annotations

import tempfile
import time
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

from catelab.project.example import example_category_sets, example_table
from catelab.project.project import Project
from catelab.project.running import runner

EDITS = 7


def timed_round(project: Project, name: str) -> float:
    started = time.perf_counter()
    with project.store.working():
        runner.run(project, project.rounds.new(name))
    return time.perf_counter() - started


def main() -> None:
    runner.load_kernels_meanwhile().join()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1, "blas"):  # as the app has it
        project, first = Project.create(Path(folder)), None
        project.texts.change(example_table())
        for name, categories in example_category_sets().items():
            project.sets.add(name, categories)
            seconds, times = timed_round(project, name), []
            first = first or seconds
            for edit in range(EDITS):
                lists = project.rounds.snapshot(project.rounds.result(name)).lists()
                own = lists[edit % len(lists)]
                project.sets.edit(name, lambda old, own=own: old.add_seeds(own.label, [own.terms[0].text]))
                times.append(timed_round(project, name))
            print(f"{name}: an edit takes {median(times):.2f} s, at most {max(times):.2f} s")
        print(f"The first round takes {first:.1f} s")


if __name__ == "__main__":
    main()
