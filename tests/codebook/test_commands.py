"""A codebook's way through the command line and the Python API."""

import pytest
import samples
from projects import QUICK, QUICK_FLAGS

from catelab import CatE, load
from catelab.cli import main
from catelab.codebook.files import read_categories

TEXTS = samples.documents(300)[0]


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("\n".join(TEXTS), encoding="utf-8")

    def train(name, codebook, *flags):
        (tmp_path / name).write_text(codebook, encoding="utf-8")
        return main(
            ["train", "in.txt", f"--categories={name}", "--out=p", *QUICK_FLAGS, *flags]
        ), capsys.readouterr().err

    return train


def test_a_doubtful_reading_is_printed_and_can_be_switched(train):
    status, said = train("c.csv", "food,staff\npizza,waiter\nsoup,rude")
    assert status == 0
    assert "was read as each category followed by its seeds:\n  food: staff\n" in said
    assert "\n  columns: a category a column" in said
    assert (
        "  staff: waiter, rude\n"
        in train("c.csv", "food,staff\npizza,waiter\nsoup,rude", "--categories-layout=columns")[1]
    )
    assert list(load("p").classes_) == ["food", "staff"]


def test_a_nested_codebook_with_long_names_trains_and_comes_back(train, tmp_path):
    codebook = "Visit -- The whole of it.\nVisit > Cold soup or stale bread\nVisit > Staff: waiter -- People.\nOther"
    status, said = train("c.txt", codebook)
    assert (status, "automatic Other" in said, "stand for it: soup, bread" in said) == (0, True, True)
    assert main(["export", "p", "--codebook=c.qdc"]) == 0
    assert read_categories(tmp_path / "c.qdc") == read_categories(tmp_path / "c.txt")


def test_absent_seeds_stop_training_unless_they_are_skipped(train):
    dictionary = "food: pizza, haggis, borscht\nstaff"
    status, said = train("c.txt", dictionary)
    assert (status, "--skip-absent-seeds" in said) == (2, True)
    status, said = train("c.txt", dictionary, "--skip-absent-seeds")
    assert (status, 'Left out 2 seeds that the text never uses: "haggis", "borscht"' in said) == (0, True)


def test_the_api_takes_a_mapping_or_a_file(tmp_path):
    (tmp_path / "c.txt").write_text("Visit > Meals: pizza -- What we ate.\nstaff\nOther", encoding="utf-8")
    meals = {"seeds": "pizza", "description": "What we ate.", "parent": "Visit"}
    for at, given in enumerate([{"Meals": meals, "staff": [], "Other": []}, tmp_path / "c.txt"]):
        with pytest.warns(UserWarning, match="automatic"):
            CatE(given, **QUICK).fit(TEXTS).save(tmp_path / str(at))
        assert load(tmp_path / str(at)).categories == read_categories(tmp_path / "c.txt")
