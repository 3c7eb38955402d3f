"""Profiles from the command line and the API, and the report that they make."""

import csv
import json

import lxml.html
import numpy as np
import openpyxl
import pandas as pd
import projects
import pytest
import samples

import catelab
from catelab.cli import main
from catelab.codebook.categories import Categories
from catelab.project.project import Project

TEXTS, TOPICS = samples.documents(400)
SHOPS = ["north" if topic == "food" or row % 3 == 0 else "south" for row, topic in enumerate(TOPICS)]
DAYS = [f"2024-{1 + row % 6:02}-15" for row in range(400)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("profiles"))
    project.texts.change(samples.table({"text": TEXTS, "day": DAYS, "shop": SHOPS, "till": ["a", "b"] * 200}))
    project.change_settings(**projects.QUICK)
    project.sets.edit(projects.SET, lambda _: Categories.of(samples.NAMES))
    project.sets.add("Sky", Categories.of(["weather", "food"]))
    projects.train(project, "Sky")
    projects.train(project)
    return project


@pytest.fixture
def run(project, capsys):
    def run(command, *arguments, status=0):
        assert main([command, str(project.folder), *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def report_text(path):
    return lxml.html.fromstring(path.read_text("utf-8")).find(".//main").text_content()


def test_a_second_by_splits_by_both(run, tmp_path):
    run("export", "--shares", tmp_path / "s.csv", "--by", "shop", "--by", "day", "--period", "quarter")
    table = pd.read_csv(tmp_path / "s.csv").query("category == 'food'")
    expected = pd.crosstab(np.where(np.arange(400) % 6 < 3, "Q1 2024", "Q2 2024"), np.array(SHOPS)).stack()
    assert table.set_index(["period", "group"])["base"].to_dict() == expected.to_dict()
    run("export", "--shares", tmp_path / "s.csv", "--by", "shop", "--by", "till")
    assert set(pd.read_csv(tmp_path / "s.csv")["group"]) == {"north, a", "north, b", "south, a", "south, b"}


def test_the_command_line_and_the_api_give_the_same_tables(run, project, tmp_path):
    flags = "--by", "shop", "--by", "day", "--period", "quarter", "--rows-are", "reviews"
    printed = json.loads(run("profile", "FOOD", *flags, "--format", "json", "--tables", tmp_path / "t.xlsx").out)
    tables = catelab.load(project.folder).profile(
        "food", by=pd.Series(SHOPS), dates="day", period="quarter", rows_are="reviews"
    )
    assert list(printed) == list(tables) and "shares_by_period_and_group" in tables
    for name in "findings", "subtopics", "quotes":
        assert printed[name] == tables[name].to_dict("records")
    assert any("is higher for north" in each["finding"] for each in printed["findings"])
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").sheetnames[:3] == ["Findings", "Subtopics", "Quotes"]
    text = run("profile", "food", *flags, "--tables", tmp_path / "t.csv").out
    assert "Of the 400 reviews" in text and printed["subtopics"][0]["terms"].replace(";", ",") in text
    with (tmp_path / "t-quotes.csv").open(encoding="utf-8-sig") as file:
        assert all(row["quote"] in TEXTS[int(row["row"]) - 1] for row in csv.DictReader(file))


def test_another_category_set_can_be_the_groups(run, project):
    shares = json.loads(run("profile", "food", "--by-set", "Sky", "--format", "json").out)["shares_by_group"]
    assert {each["group"]: round(each["share"]) for each in shares} == {"weather": 0, "food": 1}


def test_the_report_leads_with_findings_and_keeps_the_chosen_period(run, project, tmp_path):
    project.choose_for_profiles(period="quarter", groups="till", row_name="notes")
    try:
        run("export", "--report", tmp_path / "r.html")
    finally:
        project.choose_for_profiles(period=None, groups=None, row_name=None)
    text = report_text(tmp_path / "r.html")
    assert "400 notes, Q1 2024 to Q2 2024" in text and "Shares by quarter and “till”" in text
    body, appendix = text.rsplit("Appendix", 1)
    assert body.index("Of the 400 notes") < body.index("uncorrected") < body.index("The categories side by side")
    for method in "seeds", "guided nothing", "broad to specific":
        assert method in appendix and method not in body


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["code", "--tone", "--out", "a.csv"], "train --pretrained"),
        (["profile", "--tone"], "needs a pretrained encoder"),
        (["profile", "drinks"], 'Choose one of: "food"'),
        (["profile", "--by", "shop", "--by", "day", "--by", "till"], "two ways at once"),
        (["profile", "--by", "nowhere"], "nowhere"),
        (["profile", "--by-set", "Moon"], "no category set"),
        (["profile", "--by", "shop", "--period", "year"], "holds no years or dates"),
        (["profile", "--tables", "a.pdf"], ".xlsx or .csv"),
    ],
)
def test_bad_options_name_their_cause(run, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in run(*arguments, status=2).err


def test_the_api_refuses_what_it_cant_profile(project):
    model = catelab.load(project.folder)
    for options, cause in (
        ({"by": ["a"]}, "one for each text"),
        ({"period": "year"}, "needs dates"),
        ({"tone": True}, "pretrained=True"),
    ):
        with pytest.raises(catelab.InputError, match=cause):
            model.profile(**options)
