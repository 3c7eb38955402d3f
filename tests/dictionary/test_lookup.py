"""The expected tokens and counts are what quanteda 4.4 gave for `tokens(normalize = TRUE)` and `tokens_lookup`."""

from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.codebook.categories import Categories, Category
from catelab.codebook.seeds import without_absent_seeds
from catelab.dictionary.counting import code_exactly
from catelab.dictionary.editing import with_entries, with_wildcard, without_exclusions
from catelab.dictionary.entries import entries_of, passages, shuffled, wildcard_for
from catelab.dictionary.lookup import Lookup
from catelab.dictionary.tokens import folded, spans
from catelab.ingest.table import Table

TOKENS = {
    "The school's pre-school, U.S. schools.": "the school's pre-school , u.s . schools .",
    "It’s 3.5% or 1,000 (no_way)": "it's 3.5 % or 1,000 ( no_way )",
    "#Tax @ann a@b.org http://x.org/a?b=1 tax/spend": "#tax @ann a@b.org http://x.org/a?b=1 tax / spend",
    "tax--spend Straße": "tax - - spend straße",
}
COUNTS = [
    (["school"], "School, school's, schools, pre-school", 1),
    (["school*"], "School, school's, schools, pre-school", 3),
    (["*school"], "School, school's, schools, pre-school", 2),
    (["wom?n"], "woman women womn", 2),
    (["high school"], "high school; high, school; HIGH\nSCHOOL", 2),
    (["high school"], "high_school high-school", 1),
    (["high school", "school"], "a high school and a school", 2),
    (["tax*", "taxes"], "taxes", 1),
    (["a b", "b c"], "a b c", 1),
    (["health car*"], "health care and health cards", 2),
    (["50%"], "50% of 50", 0),
    (["a.b"], "a.b axb", 1),
]


def lookup_of(*texts):
    return Lookup.of(Table.from_texts(texts))


def counts(categories, *texts):
    return code_exactly(lookup_of(*texts), categories, np.zeros(len(texts), np.uint8)).counts.tolist()


@pytest.mark.parametrize("text", TOKENS)
def test_tokens_are_quantedas(text):
    assert " ".join(folded(text[start:end]) for start, end in spans(text)) == TOKENS[text]


@pytest.mark.parametrize(("entries", "text", "count"), COUNTS)
def test_counts_are_quantedas(entries, text, count):
    assert counts(Categories.of({"Key": entries}), text) == [[count]]


words = st.text("ab", min_size=1, max_size=2)
patterns = st.lists(st.text("ab*?", min_size=1, max_size=2), min_size=1, max_size=3).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(words, max_size=8), min_size=1, max_size=4), st.lists(patterns, min_size=1, max_size=4))
def test_each_token_counts_once_for_the_longest_entry(texts, entries):
    def plainly(tokens):
        taken, count = set(), 0
        for length in 3, 2, 1:
            for at in range(len(tokens) - length + 1):
                fits = (all(map(fnmatchcase, tokens[at:], e.split())) for e in entries if len(e.split()) == length)
                if any(fits) and taken.isdisjoint(run := range(at, at + length)):
                    taken, count = taken | set(run), count + 1
        return [count]

    assert counts(Categories.of({"Key": entries}), *map(" ".join, texts)) == list(map(plainly, texts))


def test_a_shared_entry_counts_for_both_and_the_most_matches_make_the_main_code():
    categories = with_entries(Categories.of({"A": ["x"], "B": ["y"]}), "B", ["x"], None)
    coding = code_exactly(lookup_of("x y", "x", "z"), categories, np.zeros(3, np.uint8))
    assert coding.counts.tolist() == [[1, 2], [1, 1], [0, 0]] and list(coding.categories()) == ["B", "A", "Other"]
    assert coding.evidence(0) == ["x", "y"]


def test_entries_that_the_text_lacks_are_kept_and_the_name_is_none(corpus):
    kept = without_absent_seeds(corpus, Categories.of({"food": ["zebra"], "staff": ["staff", "yak"]}))[0]
    assert kept.seeds == ["food", "staff"]
    assert counts(kept, "food staff", "zebra yak") == [[0, 1], [1, 1]]
    assert with_entries(kept, "food", ["pizza", "gnu"], corpus)["food"].entries == ("pizza", "zebra", "gnu")


TEXTS = ["Schools and a schooner", "The school of thought", "A school, a teacher", "A teacher", "School"]
SCHOOLS = Categories((Category("S", ("scho*", "teacher", "schools", "yak"), ("schooner", "school of thought")),))


def test_forms_and_phrases_are_left_out():
    assert counts(SCHOOLS, *TEXTS) == [[1], [0], [2], [1], [1]]
    found = entries_of(lookup_of(*TEXTS), SCHOOLS, "S", {})
    assert [(each.texts, each.alone) for each in found] == [(3, 1), (2, 1), (1, 0), (0, 0)]
    assert found[0].uses.forms == {"school": 2, "schools": 1}


def test_a_format_without_exclusions_spells_a_wildcard_out_and_names_what_it_loses():
    plain, (forms, lost) = without_exclusions(lookup_of(*TEXTS), SCHOOLS)
    assert set(plain["S"].entries) == {"school", "schools", "teacher", "yak"}
    assert '"scho*"' in forms and '"school of thought"' in lost


def test_a_wildcard_is_offered_and_takes_the_place_of_its_forms():
    lookup = lookup_of(*TEXTS)
    assert wildcard_for(lookup, "schools", ("en",)) == "school*" and not wildcard_for(lookup, "teacher", ("en",))
    widened = with_wildcard(Categories.of({"S": ["schools", "high school"]}), "S", "school*", None)
    assert widened.seeds == ["high school", "school*"]
    table = Table.from_texts(TEXTS)
    assert passages(table, lookup.find("a teacher"), np.array([2]))[0].pieces == ["A school, ", "a teacher", ""]


def test_only_answers_about_random_texts_make_a_precision():
    lookup, categories = lookup_of(*["word"] * 40), Categories.of(["word"])
    order = shuffled(np.arange(40)).tolist()
    picked = dict.fromkeys(order[20:], False)
    assert entries_of(lookup, categories, "word", picked)[0].precision is None
    entry = entries_of(lookup, categories, "word", picked | dict(zip(order, [True] * 3 + [False], strict=False)))[0]
    assert entry.checked == 4 and entry.precision == pytest.approx((0.75, 0.3006, 0.9544), abs=1e-4)
