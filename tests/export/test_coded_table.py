"""Several codes a row, parents, and corrected shares, from a project to the files that the command line writes."""

import csv
from itertools import cycle

import lxml.html
import openpyxl
import pandas as pd
import projects
import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from catelab.cli import main
from catelab.codebook.categories import Categories
from catelab.export import coded_table as coded
from catelab.export.sheets import Coloured, Sheet, write_sheets
from catelab.ingest.table import Table
from catelab.project.project import Project

TEXTS, TOPICS = samples.documents(300)
BOTH = "Tasty pizza, pasta and soup. Rude waiter, rude manager and rude waitress."
ODD = ["a", " ", "\r\n", "\t", "\v", "=1", "<r>", "</r>", "&amp;", "😀", "_x000D_"]
RIGHT = [topic if topic in samples.NAMES else "Other" for topic in TOPICS]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("survey"))
    columns = {
        "title": ["A long evening out with my family.", *[""] * 299],
        "text": [BOTH, *TEXTS[1:]],
        "shop": ["north", "south"] * 150,
    }
    columns |= {"mine": ["", *RIGHT[1:81], *[""] * 219], "day": ["2024-01-31", "2024-02-01"] * 150}
    project.texts.change(samples.table(columns, ["title", "text"]))
    tree = {"food": {"parent": "meal", "description": "What we ate"}, "staff": {"parent": "meal"}, "price": ()}
    project.sets.edit(projects.SET, lambda _: Categories.of(tree))
    project.change_settings(**projects.QUICK | {"warmup": 30})  # evidence reads the vectors, so they must be trained
    projects.train(project)
    project.answers.correct(project.rounds.result(), {0: ("staff", "food")})
    return project


def run(*words):
    return main(list(map(str, words)))


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_workbook_highlights_each_codes_clause_and_rolls_children_up(project, tmp_path):
    assert run("code", project.folder, "--out", tmp_path / "a.xlsx") == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    first = records(book["Coded"])[0]
    assert (first["title"], first["text"]) == ("A long evening out with my family.", BOTH)
    assert (first["category"], first["further_categories"], first["parent_categories"]) == ("staff", "food", "meal")
    clauses = {line["category"]: line["clause"] for line in records(book["Evidence"]) if line["row"] == 1}
    assert "rude" in clauses["staff"].lower() and any(word in clauses["food"] for word in ("pizza", "pasta", "soup"))
    assert first["evidence_clauses"] == f"food: {clauses['food']} | staff: {clauses['staff']}"

    rich = openpyxl.load_workbook(tmp_path / "a.xlsx", rich_text=True)["Coded"]
    colours = {part.text: part.font.color.rgb for part in rich["B2"].value if part.font.b}
    assert colours == {clauses["staff"]: rich["F2"].font.color.rgb, clauses["food"]: rich["H2"].font.color.rgb}
    counts = {line["category"]: line["rows"] for line in records(book["Shares"])}
    assert counts["meal"] == sum(row["parent_categories"] == "meal" for row in records(book["Coded"]))
    assert [(line["parent"], line["description"]) for line in records(book["Codebook"])][1] == ("meal", "What we ate")
    assert any("uncorrected" in line["note"] for line in records(book["Notes"]))


def test_a_long_texts_clause_is_the_one_with_the_word_itself(project):
    filler = "Nothing much happened during those dull grey autumn months. " * 12
    clause = "Then our RUDE waiter finally brought some cold black coffee."
    text = f"Dumbwaiters are among the crudest machines anybody ever built. {filler}{clause} {filler}"
    coding, _ = project.codings.other(project.rounds.result(), Table.from_texts([text]))
    assert text[slice(*coding.spans(0, text, 0)["staff"])] == clause


def test_a_very_long_csv_file_says_that_it_has_no_clauses(project, tmp_path, capsys, monkeypatch):
    for most, expected in (300, True), (299, False):
        monkeypatch.setattr(coded, "MOST_QUOTED", most)
        assert run("code", project.folder, "--out", tmp_path / "a.csv") == 0
        assert pd.read_csv(tmp_path / "a.csv").evidence_clauses.notna().any() == expected
        assert ("evidence_clauses is empty" in capsys.readouterr().err) != expected


def test_a_sample_column_corrects_the_shares_and_the_report_says_how_accurate_the_codes_are(project, tmp_path, capsys):
    files = "--shares", tmp_path / "s.csv", "--report", tmp_path / "r.html"
    assert run("export", project.folder, *files, "--by", "shop", "--sample-column", "mine") == 0
    assert "random sample of 80 rows" in capsys.readouterr().err
    with (tmp_path / "s.csv").open(encoding="utf-8-sig") as file:
        (price,) = [row for row in csv.DictReader(file) if (row["group"], row["category"]) == ("south", "price")]
    assert float(price["low"]) < RIGHT[1::2].count("price") / 150 < float(price["high"])
    assert (price["sample_rows"], price["method"]) == ("40", "corrected by a random sample")
    text = lxml.html.fromstring((tmp_path / "r.html").read_text("utf-8")).find(".//main").text_content()
    assert "of 80 checked texts" in text and "prediction-powered inference" in text
    assert not project.answers.blind(project.rounds.result())


def test_shares_by_period_without_a_sample_say_that_they_are_uncorrected(project, tmp_path, capsys):
    assert run("export", project.folder, "--shares", tmp_path / "s.xlsx", "--by", "day", "--period", "month") == 0
    assert "--sample-column" in capsys.readouterr().err
    lines = records(openpyxl.load_workbook(tmp_path / "s.xlsx")["Shares"])
    assert {(line["group"], line["method"]) for line in lines} == {
        (f"{m} 2024", "uncorrected count") for m in ("Jan", "Feb")
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sample-column", "shop"], 'Row 1 of the column "shop" has the label "north"'),
        (["--sample-column", "nowhere"], "nowhere"),
        (["--period", "month"], "--by"),
        (["--by", "day", "--period", "fortnight"], "Choose one of: day"),
    ],
)
def test_bad_options_name_their_cause(project, tmp_path, capsys, flags, cause):
    assert run("export", project.folder, "--shares", tmp_path / "s.csv", *flags) == 2
    assert cause in capsys.readouterr().err


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(ODD), min_size=1).map("".join), min_size=1, max_size=4))
def test_highlighted_text_reads_back_as_plain_text_does(tmp_path_factory, parts):
    path = tmp_path_factory.mktemp("rich") / "a.xlsx"
    coloured = Coloured.of(zip(parts, cycle(["#0072B2", None])))
    write_sheets(path, [Sheet("S", ["plain", "coloured"], [["".join(parts), coloured]])])
    plain, highlighted = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()[1]
    assert highlighted == plain
