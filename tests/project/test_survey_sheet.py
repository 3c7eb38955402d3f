"""A survey's sheet, from the file to the shares: dates, weights and several questions."""

import json

import pandas as pd
import pyreadstat
import pytest
import samples

import catelab
from catelab.cli import main
from catelab.ingest.reading import read_table

TEXTS, TOPICS = samples.documents(240)
SHEET = pd.DataFrame(
    {
        "Sent": [f"0{1 + row % 9}/0{1 + row % 3}/2024" for row in range(120)],
        "Liked": TEXTS[:120],
        "wt": [0.5, 2.0] * 60,
        "Disliked": [*TEXTS[120:220], *[""] * 10, *["Nothing"] * 10],
    }
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    SHEET.to_csv(folder / "in.csv", index=False)
    (folder / "names.txt").write_text("food\nstaff")
    command = f"train {folder}/in.csv --categories {folder}/names.txt --out {folder}/p --iterations 2"
    assert main([*command.split(), "--question", "Liked", "--question", "Disliked"]) == 0
    assert main(["code", f"{folder}/p", "--out", f"{folder}/out.csv"]) == 0
    return folder


def tables(folder, capsys, *flags):
    assert main(["profile", f"{folder}/p", "--format", "json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_codes_stand_beside_their_question_also_in_a_new_file(folder):
    coded = pd.read_csv(folder / "out.csv", keep_default_na=False)
    assert list(coded)[:5] == ["Sent", "Liked", "Liked category", "Liked further_categories", "wt"]
    assert coded[list(SHEET)].equals(SHEET)
    assert (coded["Liked category"] == pd.Series(TOPICS[:120]))[coded["Liked category"] != "Other"].mean() > 0.8
    assert coded["Disliked category"][100:].tolist() == ["(blank)"] * 10 + ["(nothing)"] * 10
    SHEET[:30].to_excel(folder / "new.xlsx", index=False)
    assert main(["code", f"{folder}/p", f"{folder}/new.xlsx", "--out", f"{folder}/new-out.xlsx"]) == 0
    new = pd.read_excel(folder / "new-out.xlsx", engine="openpyxl")
    assert new["Disliked category"].tolist() == coded["Disliked category"][:30].tolist()


def test_bases_count_respondents_and_weights_weigh_them(folder, capsys):
    coded = pd.read_csv(folder / "out.csv").filter(like="categor").astype(object).fillna("")
    on_food = coded.apply(lambda row: "food" in " ".join(row), axis=1)
    plain, weighted = tables(folder, capsys), tables(folder, capsys, "--weight", "wt")
    assert {line["group"]: line["base"] for line in plain["shares_by_group"]} == {"Liked": 120, "Disliked": 110}
    assert (plain["shares"][0]["rows"], plain["shares"][0]["base"]) == (on_food.sum(), 120)
    assert weighted["shares"][0]["share"] == pytest.approx(SHEET.wt[on_food].sum() / SHEET.wt.sum())
    assert weighted["shares"][0]["effective_base"] == 88.2 and "looks like survey weights" in str(plain["splits"])
    assert catelab.load(folder / "p").profile(weights="wt")["shares"].share[0] == weighted["shares"][0]["share"]
    assert main(["export", f"{folder}/p", "--shares", f"{folder}/s.csv", "--weight", "wt"]) == 0
    assert pd.read_csv(folder / "s.csv").share[0] == pytest.approx(weighted["shares"][0]["share"])
    assert main(["profile", f"{folder}/p", "--weight", "Sent"]) == 2


def test_a_respondent_is_other_only_if_no_answer_has_a_category(folder, capsys):
    main_codes = pd.read_csv(folder / "out.csv")[["Liked category", "Disliked category"]]
    other = {line["category"]: line["rows"] for line in tables(folder, capsys)["shares"]}["Other"]
    assert other == (~main_codes.isin(["food", "staff"]).any(axis=1)).sum() < (main_codes == "Other").any(axis=1).sum()


def test_a_flag_settles_the_order_of_dates(folder, capsys):
    assert "shares_by_period" not in tables(folder, capsys)
    found = tables(folder, capsys, "--date-order", "dmy")
    assert [line["base"] for line in found["shares_by_period"] if line["category"] == "food"] == [40] * 3
    assert found["splits"][0]["note"] == 'The dates are from the column "Sent".'


def test_statas_months_and_weeks_are_dates_and_its_labels_keep_their_order(tmp_path):
    frame = pd.DataFrame({"m": [770.0], "w": [3329.0], "q": [257.0], "size": [2], "text": ["Fine"]})
    how = {"variable_format": {"m": "%tm", "w": "%tw", "q": "%tq"}, "variable_value_labels": {"size": {1: "S", 2: "M"}}}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", **how)
    table = read_table([tmp_path / "a.dta"])
    assert [table.column(name)[0] for name in "mwq"] == ["2024-03", "2024-01-08", "2024-Q2"]
    assert table.levels == {"size": ("S", "M")}


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ";"), ("a.csv", "\t")])
def test_lists_of_numbers_in_cells_are_no_columns(tmp_path, name, separator):
    rows = [f"text{separator}picks", *(f"{text[:20].replace(',', '')}{separator}3,7,1,9,2" for text in TEXTS)]
    (tmp_path / name).write_text("\n".join(rows))
    assert read_table([tmp_path / name]).columns == ["text", "picks"]


def test_speakers_in_brackets_get_a_column(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"[Ann Lee] {TEXTS[n]}\n[Bo] {TEXTS[n + 9]}\n" for n in range(4)))
    table = read_table([tmp_path / "a.txt"])
    assert (table.column("speaker")[:2], table.texts([0])) == (["Ann Lee", "Bo"], TEXTS[:1])
