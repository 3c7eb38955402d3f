"""Survey exports: their headers, the cells that Excel spoils, and what counts as no answer."""

import io

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from ingest.made_up_files import read
from text.made_up_text import filler

from catelab.errors import InputError
from catelab.ingest.table import Table
from catelab.text.building import build_corpus, encode_texts
from catelab.text.corpus import NEW_TEXT, RowStatus, TextSettings
from catelab.text.non_answers import short_answers, taken_as_non_answers, with_verdicts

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
    table = Table.from_texts(["-99", "Dunno", "dunno ", "Dunno", "None", "Pass", "pass", "Pass", *filler()])
    corpus = build_corpus(table.iter_texts)
    assert taken_as_non_answers(table, corpus) == [("Dunno", 3), ("-99", 1)]
    assert short_answers(table, corpus, 1) == [("Pass", 3)]
    settings = with_verdicts(with_verdicts(NEW_TEXT, ["dunno", "none"], ["pass"]), ["PASS"], ["DUNNO"])
    assert taken_as_non_answers(table, build_corpus(table.iter_texts, settings)) == [
        ("Pass", 3),
        ("-99", 1),
        ("None", 1),
    ]


def test_user_missing_values_keep_their_labels_and_an_odd_date_costs_nothing(tmp_path):
    frame = pd.DataFrame({"day": [13_929_753_600, 1e15, None], "age": [30, 99, 98], "text": WHY})
    how = {"missing_ranges": {"age": [98, 99]}, "variable_value_labels": {"age": {99: "Refused"}}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_format={"day": "DATE11"}, **how)
    table = read("a.sav", (tmp_path / "a.sav").read_bytes())
    assert (table.column("day"), table.column("age")) == (
        ["2024-03-14", "1000000000000000", ""],
        ["30", "Refused", "98"],
    )

    frame = pd.DataFrame({"day": [23_449, 2e9, 0], "age": pd.Series([30, "a", "b"], dtype=object), "text": WHY})
    how = {"missing_user_values": {"age": ["a", "b"]}, "variable_value_labels": {"age": {"a": "Refused"}}}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_format={"day": "%td"}, **how)
    table = read("a.dta", (tmp_path / "a.dta").read_bytes())
    assert (table.column("day"), table.column("age")) == (
        ["2024-03-14", "2000000000", "1960-01-01"],
        ["30", "Refused", ".b"],
    )


def test_an_odd_date_or_duration_costs_no_row_of_a_workbook():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["when", "text"])
        for row, (number, form) in enumerate([(45365, "yyyy-mm-dd"), (1e10, "[h]:mm"), (3e6, "yyyy-mm-dd")]):
            sheet.write_number(row + 2, 1, number, book.add_format({"num_format": form}))
            sheet.write(row + 2, 2, WHY[row])
    assert read("a.xlsx", out.getvalue()).data.to_pydict() == {
        "when": ["2024-03-14", "10000000000", "3000000"],
        "text": WHY,
    }


CHOICES = "".join(
    f"{one};{other};{why}\n" for one, other, why in zip(["Ja", "Nein"] * 3, ["Gut"] * 6, WHY * 2, strict=True)
)


@pytest.mark.parametrize("options", [{}, {"header_rows": 2}, {"header_row": 1}])
def test_questions_over_several_columns_need_no_numbers_below(options):
    table = read(
        "a.csv", f"Wie?;;Warum?\nBus;Ich fahre lieber mit der Bahn als mit dem Bus.;Gründe\n{CHOICES}", **options
    )
    assert (table.texts(), table.columns[0], table.text_columns) == (WHY * 2, "Wie? - Bus", ("Warum? - Gründe",))


def test_one_unnamed_column_makes_no_second_header_row():
    assert len(read("a.csv", f"Bus;;Warum\nSelten;Mäßig;Zu voll\n{CHOICES}")) == 7


def test_a_row_that_may_belong_to_the_header_is_pointed_out():
    content = f"A1;A2;A3\nBus;Bahn;Gründe\n{CHOICES}"
    assert "Row 2 was read as a document, but it is unlike the rest" in read("a.csv", content).notes[0]
    assert (read("a.csv", content, header_rows=2).texts(), len(read("a.csv", content, header_rows=0))) == (WHY * 2, 8)


def test_a_choice_of_header_asks_for_a_table_and_a_useless_choice_is_named():
    for options in {"header_row": 1}, {"header_rows": 1}, {"separator": ","}:
        assert read("a.txt", survey("id,why", "{n},{why}"), **options).texts() == WHY
    assert "choice of sheet makes no difference" in read("a.csv", survey("id,why", "{n},{why}"), sheet="A").notes[-1]


@pytest.mark.parametrize(
    ("own", "other"),
    [("Review Text", "Developer Reply Text"), ("content", "replyContent"), ("review_text", "owner_answer")],
)
def test_a_businesss_replies_are_not_the_text_but_are_offered(own, other):
    table = read(
        "a.csv", survey(f"id,{own},{other}", "{n},{why},We are sorry to hear of trip {n} and will look into it")
    )
    assert table.texts() == WHY
    assert f'There is text in "{other}" too' in table.warnings[0]


def test_an_spss_file_in_another_encoding_than_it_names_is_not_called_damaged(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"text": ["cafX au lait"]}), tmp_path / "a.sav")
    content = (tmp_path / "a.sav").read_bytes().replace(b"cafX", b"caf\xe9")
    with pytest.raises(InputError, match="--encoding"):
        read("a.sav", content)
    assert read("a.sav", content, encoding="cp1252").texts() == ["café au lait"]
