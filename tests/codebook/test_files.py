import io
from functools import cache

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from catelab.codebook.categories import Categories, Category
from catelab.codebook.files import (
    LAYOUTS,
    CodebookFile,
    format_seeds,
    parse_lines,
    parse_seeds,
    read_categories,
    write_categories,
    writing_notes,
)
from catelab.errors import InputError
from catelab.ingest.csv_safety import guard_cell, unguard_cell
from catelab.ingest.reading import Upload

EXPECTED = Categories.of({"Money": ["refund*", "too dear"], "Denial": ["no"]})
typed = st.text("aBé中1 :,;\"'-#%*=\\>.|", min_size=1, max_size=8).filter(str.strip)
TRAPS = ["Description", "Code", "Category", "1. a", "a > b", "a -- b", "Use it for all of this.", "Codebook", "a: b"]
phrase = typed | st.sampled_from(TRAPS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffMoney : refund*, Too  dear,\r\n\r\n# a comment\r\n- Denial: no"),
        ("a.csv", 'Money,"refund*, too dear"\nDenial,no\n'),
        ("a.csv", "Term;Category;Note\nrefund*;Money;x\ntoo dear;Money;\nno;Denial;\n"),
        ("a.tsv", "Money\trefund*\ttoo dear\nDenial\tno\n"),
        ("a.yml", "Money:\n  - refund*\n  - too dear\nDenial: no\n"),
        ("a.dic", "%\n01\tMoney\n02\tDenial\n%\nrefund*\t01\nno\t2\ntoo dear\t1\n"),
    ],
)
def test_every_form_gives_the_same_categories(name, text):
    assert read_categories(Upload(name, text.encode())) == EXPECTED


def test_a_workbook_with_merged_labels():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [("Category", "Seeds"), ("Money", "refund*"), (None, "too dear"), ("Denial", "no")]:
        book.active.append(row)
    book.save(out)
    assert read_categories(Upload("a.xlsx", out.getvalue())) == EXPECTED


@pytest.mark.parametrize("form", ["txt", "csv", "yaml", "dic"])
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    members=st.lists(st.tuples(typed, st.lists(typed, max_size=2), st.lists(typed, max_size=2)), min_size=1, max_size=3)
)
def test_categories_read_back_the_same(form, members):
    keeps_rejected = form in ("txt", "csv")
    try:
        categories = Categories(tuple(Category(label, seeds, no * keeps_rejected) for label, seeds, no in members))
    except InputError:
        assume(False)
    assert read_categories(Upload(f"a.{form}", write_categories(categories, form))) == categories


@st.composite
def codebooks(draw):
    labels = draw(st.lists(phrase, min_size=1, max_size=4))
    details = {
        label: {
            "seeds": draw(st.lists(phrase, max_size=2)),
            "description": draw(st.just("") | phrase),
            "examples": draw(st.lists(phrase, max_size=2)),
            "parent": draw(st.sampled_from([None, *labels[:at]])),
        }
        for at, label in enumerate(labels)
    }
    try:
        categories = Categories.of(details)
    except InputError:
        assume(False)
    assume(categories)
    return categories


@pytest.mark.parametrize("form", ["txt", "csv", "xlsx", "qdc"])
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(categories=codebooks())
def test_descriptions_examples_and_nesting_read_back_the_same(form, categories):
    assert read_categories(Upload(f"a.{form}", write_categories(categories, form))).outline() == categories.outline()


@pytest.mark.parametrize(("form", "child"), [("dic", "Taste"), ("yaml", "Food / Taste")])
def test_dictionaries_keep_their_nesting(form, child):
    nested = parse_lines(f"Food: meal\nFood > {child}: bland\nStay > Stay / Room: bed").categories
    assert read_categories(Upload(f"a.{form}", write_categories(nested, form))) == nested


@pytest.mark.parametrize("suffix", ["txt", "csv", "yaml", "dic", "cat", "lc3"])
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    pieces=st.lists(
        st.sampled_from([*'\n\n\n,,\t:"%+>\\01x', "  ", "- ", "1. ", "# ", "Food", "soup", "Other", "parent", *TRAPS]),
        max_size=16,
    )
)
def test_any_text_is_read_in_every_layout_or_refused_for_a_reason(suffix, pieces):
    refusals = []
    opened = cache(lambda: CodebookFile(Upload(f"a.{suffix}", "".join(pieces).encode())))
    for layout in [None, *LAYOUTS]:
        try:
            assert opened().read(layout).categories
        except InputError as error:
            refusals.append(str(error))
    assert not any("damaged" in refusal for refusal in refusals)  # a crash in a reader is reported as damage


def test_rejected_terms_are_safe_in_a_spreadsheet():
    assert b"Money,'-bank" in write_categories(parse_lines("Money: cash, -bank").categories, "csv")


def test_a_dictionary_may_hold_a_term_twice():
    shared = Categories.of({"A": ["x"], "B": ["y*"]}).add_spare("B", ["x"])
    written = write_categories(shared, "dic")
    assert written == b"%\n1\tA\n2\tB\n%\nx\t1\t2\ny*\t2\n"
    assert read_categories(Upload("a.yaml", write_categories(shared, "yaml"))) == shared
    assert write_categories(shared, "txt") == b"A: x\nB: y*\n" and '"x"' in writing_notes(shared, "txt")[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\n", "no categories"),
        ("a.txt", "a\n: b", "Line 2"),
        ("a.txt", "price, service", "its own line"),
        ("a.yaml", "a: [b", "not valid"),
        ("a.dic", "%\n1\tA\n%\nx\t2", "category numbers"),
    ],
)
def test_refusals_name_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read_categories(Upload(name, text.encode()))


def test_the_cell_guard():
    cells = ["=1+1", "@me", "-bad", "'=x", "-1.5", "it's"]
    assert list(map(guard_cell, cells)) == ["'=1+1", "'@me", "'-bad", "''=x", "-1.5", "it's"]
    assert [unguard_cell(guard_cell(cell)) for cell in cells] == cells


def test_typed_seeds_read_back_the_same():
    seeds = ["wait*", "too dear", "cheap, but good", "-ish", 'a "deal"']
    assert parse_seeds(format_seeds(seeds)) == seeds


def test_a_label_typed_again_gains_the_new_seeds():
    extended = EXPECTED.extend(parse_lines("money: cost\nStaff").categories)
    assert extended == Categories.of({"Money": ["refund*", "too dear", "cost"], "Denial": ["no"], "Staff": []})


def test_a_liwc_dictionary_holds_only_what_quanteda_reads_as_meant():
    categories = parse_lines('Top 10 stops: terminal 2, 24 hour, gate, "b (old)"\nStaff: crew').categories
    assert write_categories(categories, "dic") == b"%\n1\tTop 10_stops\n2\tStaff\n%\n24 hour\t1\ngate\t1\ncrew\t2\n"
    terms, labels = writing_notes(categories, "dic")
    assert '"terminal 2", "b (old)". YAML keeps them' in terms
    assert '"Top 10_stops"' in labels
    assert writing_notes(categories, "yaml") == []
