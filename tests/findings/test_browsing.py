from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.coding import Coding
from catelab.coder.evidence import Reason
from catelab.errors import InputError
from catelab.findings.rows.browsing import Query, column_values, find_rows, page_of
from catelab.findings.rows.marked import view_rows

TEXTS = ["Too EXPENSIVE (really)", "Rude  staff, and expensive", "Élan", "", "rude"]
TABLE = samples.table({"text": TEXTS, "shop": ["a", "b", "a ", "", "b"]})
SCORES = np.array([[0.9, 0.1], [0.7, 0.75], [0.35, 0.1], [np.nan, np.nan], [0.2, 0.6]])
SAID = np.array([[0, 0]] * 4 + [[1, -1]])
BEST, STATUS = np.array([0, 1, 0, -1, 1]), np.array([0, 0, 0, 1, 0])
CODING = Coding(Categories.of(["price", "staff"]), SCORES, SCORES, BEST, STATUS, {4: ("price",)}, SAID)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (Query(), [2, 1, 0, 4, 3]),
        (Query(order="score"), [0, 1, 4, 2, 3]),
        (Query(codes=("price",), order="file"), [0, 4]),
        (Query(codes=("price",), further=True, order="score"), [0, 1, 4]),
        (Query(codes=("Other", "(blank)")), [2, 3]),
        (Query(codes=("price",), scores=(0.0, 0.5)), [4]),
        (Query(scores=(0.5, 0.8)), [1, 4]),
        (Query(column="shop", values=("a", "(empty)"), order="file"), [0, 2, 3]),
        (Query(search="expensive ("), [0]),
        (Query(search="éLAN"), [2]),
        (Query(search=".*"), []),
        (Query(corrected_only=True), [4]),
    ],
)
def test_queries(query, rows):
    assert find_rows(TABLE, CODING, query).tolist() == rows


def test_values_to_choose_from():
    assert column_values(TABLE, "shop") == ["b", "a", "(empty)"]


def test_paging_stays_in_range():
    assert page_of(np.arange(5), 9, size=2) == ([4], 3, 3, 5)
    assert page_of(np.arange(0), 0, size=2) == ([], 1, 1, 0)


def test_a_row_shows_the_clause_of_each_code_and_the_telling_words():
    scored = SimpleNamespace(
        clause=lambda row, label, text: {"price": (6, 26), "staff": (0, 11)}[label],
        reasons=lambda row, label: [Reason("rude staff", 0.8, True)] * (label == "staff"),
    )
    coding = replace(CODING, scored=scored)
    view, blank, corrected = view_rows(TABLE, coding, [1, 3, 4])
    assert view.pieces() == [
        ("Rude  ", ("staff",), True),
        ("staff", ("price", "staff"), True),
        (", and expensive", ("price",), False),
    ]
    assert (view.codes, view.cells, list(view.probabilities)) == (("staff", "price"), {"shop": "b"}, ["staff", "price"])
    assert (blank.probabilities, corrected.by_user) == ({}, True)
    with pytest.raises(InputError, match="no row 6"):
        view_rows(TABLE, CODING, [5])


def test_an_excerpt_is_cut_between_words_around_the_evidence():
    text = "rude " + "word " * 200 + "expensive" + " word" * 200
    clauses = {"staff": (0, 4), "price": (1005, 1014)}
    pieces = replace(view_rows(TABLE, CODING, [0])[0], text=text, clauses=clauses, words=()).pieces(103, "price")
    excerpt = "".join(piece.text for piece in pieces)
    assert ("expensive", ("price",), False) in pieces
    assert set(excerpt.split()) == {"…", "word", "expensive"} and len(excerpt) <= 107
