import json

import pytest
from projects import SET, train, untrained

from catelab import InputError
from catelab.cli import main
from catelab.project.library import Library
from catelab.project.project import Project
from catelab.project.storage.encoding import FORMAT

DAMAGES = {
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-40]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "mistyped": lambda file: file.write_bytes(file.read_bytes().replace(b'"window": 5', b'"window": 0')),
    "removed": lambda file: file.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_the_command_line_offers_the_good_copy_and_nothing_is_lost(tmp_path, capsys, damage):
    project = untrained(tmp_path)
    train(project)
    project.sets.edit(SET, lambda old: old.add_seeds("food", ["pizza"]))
    before = project.state
    DAMAGES[damage](tmp_path / "project.json")
    for command in (["terms"], ["train", "--example", "--out"]):
        assert main([*command, str(tmp_path)]) == 2
        assert f'catelab recover "{project.folder}"' in capsys.readouterr().err
    assert main(["recover", str(tmp_path)]) == main(["terms", str(tmp_path)]) == 0
    assert Project.open(tmp_path).state == before
    assert (tmp_path / "project.damaged.json").exists() == (damage != "removed")


@pytest.mark.parametrize("damage", ["emptied", "removed"])
def test_the_library_lists_a_damaged_project_by_name_and_recovers_it(tmp_path, damage):
    library = Library(tmp_path)
    id = library.create("Survey")
    DAMAGES[damage](library.folder / id / "project.json")
    assert [(entry.name, entry.recoverable) for entry in library.entries()] == [("Survey", True)]
    library.recover(id)
    assert [(entry.name, entry.problem) for entry in library.entries()] == [("Survey", None)]


def test_a_sound_or_newer_project_is_never_replaced(tmp_path, capsys):
    manifest = Project.create(tmp_path).folder / "project.json"
    for change, status, said in (({"name": "Mine"}, 0, "nothing was"), ({"catelab_format": FORMAT + 1}, 2, "newer")):
        manifest.write_text(text := json.dumps(json.loads(manifest.read_text()) | change))
        assert (main(["recover", str(tmp_path)]), manifest.read_text()) == (status, text)
        assert said in capsys.readouterr().err


def test_without_a_good_copy_none_is_offered(tmp_path):
    project = Project.create(tmp_path)
    for name in ("project.json", "project.backup.json"):
        (tmp_path / name).write_text("{")
    with pytest.raises(InputError, match="no good copy"):
        project.store.recover()
    assert (tmp_path / "project.json").read_text() == "{"
