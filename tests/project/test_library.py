import io
import stat
import zipfile
from dataclasses import replace

import pytest
from projects import train, untrained

from catelab import InputError
from catelab.project import archive
from catelab.project.library import Library


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("CATELAB_HOME", str(tmp_path / "home"))
    return Library()


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    project, file = untrained(tmp_path_factory.mktemp("packed")), io.BytesIO()
    project.answers.correct(train(project), {0: "price"})
    archive.pack(project, file)
    return project, file.getvalue()


def test_projects_are_listed_renamed_and_deleted_and_names_are_no_paths(library, tmp_path):
    id = library.create("../../survey: <b>2024</b>")
    assert [path.name for path in (tmp_path / "home" / "projects").iterdir()] == [id]
    library.open(id).rename("Survey")
    assert [(entry.id, entry.name) for entry in Library().entries()] == [(id, "Survey")]
    library.delete(id)
    assert list(library.folder.iterdir()) == []
    for unknown in (id, "..", ""):
        with pytest.raises(InputError, match="no such project"):
            library.open(unknown)


def test_a_home_that_cannot_be_written_says_how_to_choose_another(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="CATELAB_HOME"):
        Library(tmp_path / "file").create("Survey")


def test_a_damaged_project_is_listed_with_its_problem_and_can_be_deleted(library):
    id = library.create("Survey")
    (library.folder / id / "project.json").write_text("{")
    assert "damaged" in library.entries()[0].problem
    library.delete(id)
    assert library.entries() == []


def test_a_folder_from_the_command_line_opens_by_id_and_is_never_deleted(library, packed, monkeypatch):
    monkeypatch.setenv("CATELAB_PROJECT", str(packed[0].folder))
    library = Library()
    assert library.open(library.opened_id).folder == packed[0].folder
    assert [entry.rounds for entry in library.entries()] == [1]
    with pytest.raises(InputError, match="yourself"):
        library.delete(library.opened_id)


def test_a_download_opens_elsewhere(library, packed):
    project = library.open(library.import_(io.BytesIO(packed[1])))
    assert project.state == packed[0].state
    assert (
        project.codings.own(project.rounds.result()).categories()
        == packed[0].codings.own(project.rounds.result()).categories()
    ).all()


def with_member(data, name, mode=0):
    file, member = io.BytesIO(data), zipfile.ZipInfo(name)
    member.external_attr = mode << 16
    with zipfile.ZipFile(file, "a") as opened:
        opened.writestr(member, "x")
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: with_member(data, "../outside.txt"), "outside the project"),
        (lambda data: with_member(data, "C:\\outside.txt"), "outside the project"),
        (lambda data: with_member(data, "link", stat.S_IFLNK), "is a link"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:5000] + bytes(2000 * [7]) + data[7000:], "damaged"),
        (lambda data: with_member(b"", "notes.txt"), "no project.json"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(library, packed, spoil, message):
    with pytest.raises(InputError, match=message):
        library.import_(io.BytesIO(spoil(packed[1])))
    assert list(library.folder.iterdir()) == []


def test_an_archive_past_the_limit_is_refused(library, packed, monkeypatch):
    monkeypatch.setattr(archive, "UNPACKED_BYTES", replace(archive.UNPACKED_BYTES, most=1000))
    with pytest.raises(InputError, match="unpacked size"):
        library.import_(io.BytesIO(packed[1]))
