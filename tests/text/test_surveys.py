"""Survey exports: their headers, the cells that Excel spoils, and what counts as no answer."""

import io

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from text.made_up_files import read
from text.made_up_text import filler

from catelab.text.building import build_corpus, encode_texts
from catelab.text.corpus import NEW_TEXT, RowStatus, TextSettings
from catelab.text.non_answers import short_answers, taken_as_non_answers, with_verdicts
from catelab.text.table import Table

WHY = ["Zu weit weg", "Nette Leute", "Warum so teuer?"]


def survey(header, row):
    return header + "\n" + "".join(row.format(n=n, why=why) + "\n" for n, why in enumerate(WHY, 1))


@pytest.mark.parametrize(
    ("header", "row", "column", "question"),
    [
        ("StartDate,ResponseId,Q1\n開始日,回答ID,理由", "2024-03-0{n},R_a{n}x7,{why}", "Q1", "理由"),
        ("ResponseId,Q1\nID de réponse,Pourquoi ?", "R_a{n}x7,{why}", "Q1", "Pourquoi ?"),
        ("id,why\n\ncontinuous,string\n\n,meta", "{n},{why}", "why", None),
        ("Q1,Q2\n¿Dónde?,¿Por qué?", "Ort,{why}", "Q2", "¿Por qué?"),
        ("CASE,AGE,A101\nNummer,Alter,Ihre Gründe\nZahl,Jahre,Text", "{n},3{n},{why}", "A101", "Ihre Gründe"),
        ("Antwort ID,Datum,Ihre Gründe\nid,submitdate,G01Q01", "{n},2024-03-0{n},{why}", "G01Q01", "Ihre Gründe"),
        ("ID,Sammler,Start,Ende,Warum?\n,,,,Offene Antwort", "{n},7,2024-03-01,2024-03-01,{why}", "Warum?", None),
        ("ID,Kerääjä,Alku,Loppu,Miksi?\n,,,,Avoin", "{n},7,2024-03-01,2024-03-01,{why}", "Miksi? - Avoin", None),
        ("shop,why\nnorth south,string\nclass,meta", "north,{why}", "why", None),
    ],
)
def test_no_header_row_becomes_an_answer(header, row, column, question):
    table = read("a.csv", survey(header, row))
    assert (table.column(column), table.questions.get(column)) == (WHY, question)
    assert table.notes[0].startswith("The header was taken to be")


@pytest.mark.parametrize("first", ["NA,NA,Too far", "test,31,Why so far?", ",,Too far", "7,unknown,Why so far?"])
def test_an_odd_first_answer_is_no_header(first):
    assert len(read("a.csv", survey(f"id,age,why\n{first}", "{n},3{n},{why}"))) == 4


def test_the_header_of_a_second_export_is_left_out():
    assert read("a.csv", survey("id,why", "{n},{why}") * 2).texts() == WHY * 2


def test_cells_that_excel_spoils():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["id", "text"])
        formulas = [
            ("=-too far", "#NAME?"),
            ("=VLOOKUP(A1,B:C,2)", "#N/A"),
            ("=LOWER(A1)", "fine"),
            ("=SUMM(A1)", "#NAME?"),
        ]
        for row, (formula, value) in enumerate(formulas, 2):
            sheet.write_number(row, 1, [4111111111111110, 1.23456789012345e18, 7, 0.1 + 0.2][row - 2])
            sheet.write_formula(row, 2, formula, None, value)
    table = read("a.xlsx", out.getvalue())
    assert table.column("id") == ["4111111111111110", "1234567890123450000", "7", "0.3"]
    assert table.texts() == ["too far", "#N/A", "fine", "#NAME?"]
    assert any("cell C3 for a formula" in note for note in table.notes)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_statistics_files_bring_their_labels(suffix, tmp_path):
    frame, path = pd.DataFrame({"shop": [1, 2, 1], "q1": WHY}), tmp_path / f"a.{suffix}"
    labels = {"column_labels": [None, "Warum?"], "variable_value_labels": {"shop": {1: "Nord"}}}
    getattr(pyreadstat, f"write_{suffix}")(frame, path, **labels)
    table = read(path.name, path.read_bytes())
    assert (table.texts(), table.column("shop"), table.questions) == (WHY, ["Nord", "2", "Nord"], {"q1": "Warum?"})


CODES = [
    *(
        "-99",
        "-9.0",
        "−77",
        "999",
        "98",
        "-99 = No answer",
        "99 (Refused)",
        "#NULL!",
        "#NAME?",
        "<NA>",
        ".a",
        "(missing)",
    ),
    *("[deleted]", "[ Removed by Reddit ]", "This message was deleted", "<Media omitted>", "[No abstract available]"),
    *("[inaudible]", "-99\n\nn/a"),
]
ANSWERS = ["10", "2024", "99 problems", "-5 degrees", "removed by staff", "missing parts", "music", "-99\n\ntoo far"]


def statuses(texts, settings):
    return encode_texts(build_corpus(filler, settings), lambda: texts).row_status.tolist()


def test_missing_value_codes_and_deletion_marks_are_non_answers():
    found = zip(CODES + ANSWERS, statuses(CODES + ANSWERS, NEW_TEXT), strict=True)
    assert [text for text, status in found if status == RowStatus.NON_ANSWER] == CODES


def test_settings_stored_without_the_rule_keep_codes_as_answers():
    assert RowStatus.NON_ANSWER not in statuses(["-99", "[deleted]"], TextSettings())


def test_a_deleted_body_leaves_no_word_beside_its_title():
    assert "removed" not in build_corpus(lambda: ["Fines\n\n[removed]", *filler()]).terms


def test_the_user_sees_the_non_answers_and_has_the_last_word():
    table = Table.from_texts(["-99", "No", "no ", "No", "Pass", "pass", "Pass", *filler()])
    corpus = build_corpus(table.iter_texts)
    assert taken_as_non_answers(table, corpus) == [("No", 3), ("-99", 1)]
    assert short_answers(table, corpus, 1) == [("Pass", 3)]
    settings = with_verdicts(with_verdicts(NEW_TEXT, ["no"], ["pass"]), ["PASS"], ["NO"])
    assert taken_as_non_answers(table, build_corpus(table.iter_texts, settings)) == [("Pass", 3), ("-99", 1)]
