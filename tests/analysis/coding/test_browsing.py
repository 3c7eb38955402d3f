from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.analysis.coding.browsing import Query, column_values, find_rows, page_of, view_row
from catelab.analysis.coding.codes import Coding
from catelab.errors import InputError

TEXTS = ["Too EXPENSIVE (really)", "Rude  staff, and expensive", "Élan", "", "rude"]
TABLE = samples.table({"text": TEXTS, "shop": ["a", "b", "a ", "", "b"]})
SCORES = np.array([[0.9, 0.1], [0.7, 0.75], [0.3, 0.1], [np.nan, np.nan], [0.2, 0.6]])
CODING = Coding(
    ["price", "staff"],
    SCORES,
    np.array([0, 1, 0, -1, 1]),
    np.array([0, 0, 0, 1, 0]),
    np.array(["", "", "", "", "price"], object),
    SCORES,
    np.array([[0], [1], [-1], [-1], [-1]]),
    ["expensive", "rude staff"],
)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (Query(), [1, 2, 0, 4, 3]),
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


def test_a_row_shows_its_evidence_in_the_raw_text():
    view = view_row(TABLE, CODING, 1)
    assert view.pieces() == [("Rude  staff", True), (", and expensive", False)]
    assert (view.code, view.further, view.cells) == ("staff", ("price",), {"shop": "b"})
    assert list(view.scores) == ["staff", "price"]
    assert (view_row(TABLE, CODING, 3).scores, view_row(TABLE, CODING, 4).by_user) == ({}, True)
    with pytest.raises(InputError, match="no row 6"):
        view_row(TABLE, CODING, 5)


def test_an_excerpt_is_cut_between_words_around_the_evidence():
    text = "word " * 200 + "expensive" + " word" * 200
    pieces = replace(view_row(TABLE, CODING, 0), text=text, spans=((1000, 1009, "expensive"),)).pieces(103)
    excerpt = "".join(piece for piece, _ in pieces)
    assert ("expensive", True) in pieces
    assert set(excerpt.split()) == {"…", "word", "expensive"} and len(excerpt) <= 107
