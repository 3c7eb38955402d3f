"""Windows' rules for files, imposed on Linux: what is open or mapped can't be replaced, moved or removed."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import samples
from projects import SET, stored, train, untrained

from catelab import InputError, disk
from catelab.export.files import drafting
from catelab.ingest.table import Table
from catelab.project import archive
from catelab.project.library import Library
from catelab.project.project import Project
from catelab.project.starting import start_project
from catelab.text.corpus import TextSettings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It asks /proc what is in use.")


def in_use(path):
    used = Path("/proc/self/maps").read_text()
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            used += "" if descriptor.is_dir() else f"{descriptor.readlink()}\n"
    return f"{path}\n" in used or f"{path}/" in used


@pytest.fixture(autouse=True)
def refusals(monkeypatch):
    refused = []

    def strict(real):
        def act(*paths, dir_fd=None):
            for given in paths:
                path = os.path.realpath(f"/proc/self/fd/{dir_fd}/{given}" if dir_fd else given)
                if in_use(path):
                    refused.append(path)
                    raise PermissionError(errno.EACCES, "In use", path)
            return real(*paths, **({"dir_fd": dir_fd} if dir_fd else {}))

        return act

    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, strict(getattr(os, name)))
    monkeypatch.setattr(disk, "_PAUSES", (0, 0))
    return refused


def test_text_settings_go_back_to_a_corpus_that_is_still_mapped(tmp_path, refusals):
    project = untrained(tmp_path)
    first = project.texts.corpus()
    project.texts.change(settings=TextSettings(phrases=False))
    assert refusals
    project.texts.change(settings=TextSettings())
    assert Project.open(tmp_path).texts.corpus().terms == first.terms
    assert train(project).finished


def test_a_file_that_could_not_be_swept_goes_at_a_later_change(tmp_path):
    project = untrained(tmp_path)
    project.texts.table()
    project.texts.change(Table.from_texts(samples.documents(200, seed=1)[0]))
    assert len(stored(project, "table")) == 2
    project.memory.forget()
    project.sets.edit(SET, lambda old: old.add("weather"))
    assert len(stored(project, "table")) == 1


def test_an_imported_project_is_deleted_with_its_text(tmp_path):
    archive.pack(untrained(tmp_path / "source"), tmp_path / "source.catelab")
    library = Library(tmp_path)
    id = library.import_(tmp_path / "source.catelab")
    shown = library.open(id).texts.table()
    library.open(id).texts.corpus()
    library.delete(id)
    assert library.entries() == []
    assert [file.name for file in library.folder.rglob("*.*") if file.suffix != ".lock"] == ["table.arrow"]
    del shown
    assert library.entries() == list(library.folder.iterdir()) == []


def test_refused_text_leaves_nothing_behind(tmp_path):
    library = Library(tmp_path)
    with pytest.raises(InputError, match="too little"):
        start_project(library, "Small", Table.from_texts(["Good food"]))
    assert list(library.folder.iterdir()) == []


def test_a_save_waits_for_another_reader(tmp_path, monkeypatch, refusals):
    project = Project.create(tmp_path)
    with (tmp_path / "project.json").open() as reader:
        monkeypatch.setattr(disk.time, "sleep", lambda _: reader.close())
        project.rename("Renamed")
    assert (project.state.name, refusals.count(str(tmp_path / "project.json"))) == ("Renamed", 1)


def test_an_export_is_drafted_in_a_folder_that_is_not_private(tmp_path):
    """On Windows, a folder made with mode 0o700 gives its files an owner-only ACL, which they keep when moved."""
    (tmp_path / "ordinary").mkdir()
    with drafting(tmp_path / "coded.csv") as draft:
        assert draft.parent.stat().st_mode == (tmp_path / "ordinary").stat().st_mode
        draft.touch()
