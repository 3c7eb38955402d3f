"""Rows that may be merged, split or cut, and text that may be garbled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.made_up_files import read, zipped

from catelab.errors import InputError

SWALLOWING = 'id,text\n1,fine\n2,"so so\n3,slow\n4,a screen of 12"\n5,"dear, too"\n'


@pytest.mark.parametrize(
    ("content", "texts", "warning"),
    [
        (SWALLOWING, ["fine", '"so so', "slow", 'a screen of 12"', "dear, too"], "quotation mark in line 3"),
        ('id,text\n1,"slow, but\n2,"dear, too"\n', ['"slow, but', "dear, too"], "quotation mark in line 2"),
        ('id,text\n1,"two\nlines"\n2,"a "so" day, ok"\n', ["two\nlines", 'a "so" day, ok'], "mark in line 4"),
        ('sep=;\nid;text\n1;"So" dear\n2;fine\n', ['"So" dear', "fine"], "quotation mark in line 3"),
        ("id,text,age\n1,fine,30\n2,slow, but kind,40\n", ["fine", "slow, but kind"], "line 3 holds a separator"),
        ("id,text\n1,fine\n2,slow,dear\n3,ok\n", ["fine", "slow", "ok"], "more cells than the header has in line 3"),
        (
            "id,text,age\n1,so\nslow,30\n2,ok,40\n",
            ["so", "30", "ok"],
            "fewer cells than the header has in lines 2 and 3",
        ),
        ('shop,text\nn,"so\ns,slow\nn,only 12"\n', ["so\ns,slow\nn,only 12"], "starts in line 2 runs over"),
        ("id,text\n" + f"1,{'x' * 255}\n" * 3, ["x" * 255] * 3, "rows 1, 2 and 3 stops at 255"),
        ("id,text\n1,fine\n2,#NAME?\n", ["fine", "#NAME?"], "#NAME? in the place of the text in row 2"),
        ("id,text\n1,fine\n2,the cafÃ©\n", ["fine", "the cafÃ©"], "garbled by a wrong encoding in row 2"),
    ],
    ids=range(11),
)
def test_damage_is_named_with_its_place(content, texts, warning):
    table = read("a.csv", content)
    assert (table.texts(), len(table.warnings)) == (texts, 1)
    assert warning in table.warnings[0]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('id,text\n1,"Dear Ann,\nthanks, and\nbye, Bo"\n2,fine\n', ["Dear Ann,\nthanks, and\nbye, Bo", "fine"]),
        ('id,text\n1,"a \\"so\\" day"\n2,"C:\\\\"\n', ['a "so" day', "C:\\"]),
        ('id,text\n7,"Output fell to 2,578 from\n5,922"\n8,fine\n', ["Output fell to 2,578 from\n5,922", "fine"]),
        ("id,text\n1,NÃO,\n2,São Paulo,\n", ["NÃO", "São Paulo"]),
    ],
)
def test_a_sound_table_gets_no_warning(content, texts):
    table = read("a.csv", content)
    assert (table.texts(), table.warnings, table.options.mend) == (texts, (), None)


def test_mending_can_be_turned_off_and_does_not_guess_wildly():
    table = read("a.csv", SWALLOWING, mend=False)
    assert (len(table), "starts in line 3" in table.warnings[0]) == (3, True)
    with pytest.raises(InputError, match="line 2"):
        read("a.csv", 'id,text\n1,"one\nand "two" more"\n2,fine\n')


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    texts=st.lists(
        st.sampled_from(["fine", "too far", '"so so', 'only 12"', '"dear"', 'a "fine" day']), min_size=2, max_size=8
    )
)
def test_stray_quotes_never_cost_a_row(texts):
    table = read("a.csv", "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts)))
    assert [text.strip('"') for text in table.texts()] == [text.strip('"') for text in texts]


def test_a_guessed_encoding_is_shown_and_a_chosen_one_is_used():
    content = "id,text\n1,Kütüphane çok sıcak ve kalabalık\n2,Çalışanlar yardımcı olmadı\n".encode("cp1254")
    for table in read("a.csv", content), read("a.zip", zipped({"a.csv": content, "b.csv": "id,text\n3,ok"})):
        assert all(part in table.warnings[0] for part in ("cp1254", "Kütüphane çok sıcak", "--encoding"))
    assert read("a.csv", content, encoding="windows-1254").warnings == ()
    assert all(part in read("a.csv", content, encoding="utf-8").warnings[0] for part in ("rows 1 and 2", "--encoding"))


def test_a_late_accent_is_not_missed():
    table = read("a.txt", ("fine\n" * 60_000 + "the café is naïve").encode("cp1252"))
    assert (table.texts([60_000]), len(table.warnings)) == (["the café is naïve"], 1)
