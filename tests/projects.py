"""Small projects for tests."""

import subprocess
import sys

import samples

from catelab.codebook.categories import Categories
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.storage.state import DEFAULT_SET as SET

QUICK = {"warmup": 2, "iterations": 3, "dimensions": 16}
QUICK_FLAGS = [f"--{name}={value}" for name, value in QUICK.items()]


def untrained(folder):
    project = Project.create(folder)
    project.texts.change(Table.from_texts(samples.documents(300)[0]))
    project.sets.edit(SET, lambda _: Categories.of(samples.NAMES))
    project.change_settings(**QUICK)
    return project


def train(project, set_name=SET, **options):
    with project.store.working():
        return runner.run(project, project.rounds.new(set_name), **options)


def stored(project, kind):
    return sorted(path.name for path in (project.folder / "items").glob(f"{kind}-*"))


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)
