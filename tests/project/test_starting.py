import pytest

from catelab.errors import InputError
from catelab.ingest.table import Table
from catelab.project.library import Library
from catelab.project.starting import start_example, start_project


def test_a_repeated_name_is_numbered(tmp_path, sample):
    library, table = Library(tmp_path), Table.from_texts(sample[0][:100])
    ids = [start_project(library, "Survey", table) for _ in range(2)]
    assert [library.open(id).state.name for id in ids] == ["Survey", "Survey (2)"]


def test_too_little_text_leaves_no_project(tmp_path):
    library = Library(tmp_path)
    with pytest.raises(InputError, match="too little text"):
        start_project(library, "Survey", Table.from_texts(["Good food"]))
    assert list(library.folder.iterdir()) == []


def test_the_example_comes_with_both_sets(tmp_path, sample, monkeypatch):
    monkeypatch.setattr("catelab.project.starting.example_table", lambda: Table.from_texts(sample[0][:100]))
    library = Library(tmp_path)
    state = library.open(start_example(library)).state
    assert (list(state.sets), state.active_set) == (["Countries", "Foreign affairs", "Policy areas"], "Countries")
