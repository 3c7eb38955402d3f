import docx
import pytest
from ingest.made_up_files import saved, zipped

from catelab.codebook.files import CodebookFile
from catelab.errors import InputError
from catelab.ingest.reading import Upload, limits


def reading(name, content, layout=None):
    return CodebookFile(Upload(name, content.encode() if isinstance(content, str) else content)).read(layout)


def parents(found):
    return {category.label: category.parent for category in found.categories}


def test_qualcoders_paths_and_memos():
    found = reading("a.txt", "Timetable\tWhen it runs\nMoney>>price\nPeople>>Crew>>staff\tManners, mostly\n")
    assert parents(found) == {"Timetable": None, "price": "Money", "staff": "Crew"}
    assert [(each.description, each.seeds) for each in found.categories][::2] == [
        ("When it runs", ("timetable",)),
        ("Manners, mostly", ("staff",)),
    ]


@pytest.mark.parametrize(
    ("rows", "guess", "other"),
    [
        ("Theme,Code\nVisit,Service\nVisit,Room\n,Price\n", None, "filled"),
        ("Theme,Code\nVisit,Service\n,Room\n,Price\n", "Visit", "unfilled"),
        ("Net,Code\nVisit,Service\n,Room\n,Price\n", None, "filled"),
    ],
)
def test_a_blank_parent_is_a_guess_that_is_shown_and_can_be_changed(rows, guess, other):
    found = reading("a.csv", rows)
    assert parents(found)["Price"] == guess
    assert f'"Price". If not, choose the other reading (--categories-layout {other})' in found.notes[0]
    changed = reading("a.csv", rows, other)
    assert (parents(changed)["Price"], changed.notes) == (None if guess else "Visit", ())


def test_a_liwc_entry_with_an_unknown_number_costs_only_itself():
    found = reading("a.dic", "%\n1\tPrice\n%\ncost\t1\t7\nfare\t1\n")
    assert ([each.seeds for each in found.categories], '"cost 7"' in found.notes[0]) == ([("cost", "fare")], True)


REPEATED_CELLS = (
    '<table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell office:value-type="float" table:number-columns-repeated="25"/></table:table-row>'
)


def wide_word_file():
    document = docx.Document()
    document.add_table(1, 2).cell(0, 0)._tc.grid_span = 10**9
    return saved(document)


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.yaml", lambda: "[" * 100_000, limits.JSON_DEPTH),
        ("a.json", lambda: '{"a": ' * 100_000, limits.JSON_DEPTH),
        ("a.docx", lambda: zipped({"word/document.xml": " " * 21 * limits.MB}), limits.CATEGORY_TEXT_BYTES),
        ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": " " * 21 * limits.MB}), limits.CATEGORY_TEXT_BYTES),
        ("a.docx", wide_word_file, limits.CATEGORY_LINES),
        ("a.txt", lambda: "a\n" * 100_001, limits.CATEGORY_LINES),
        ("a.yaml", lambda: "a: [" + "b," * 100_001, limits.CATEGORY_LINES),
        ("a.ods", lambda: zipped({"content.xml": REPEATED_CELLS}), limits.CATEGORY_CELLS),
    ],
    ids=range(8),
)
def test_a_small_file_that_would_take_long_is_refused_by_its_limit(name, content, limit):
    with pytest.raises(InputError, match=limit.name):
        reading(name, content())
