import numpy as np
import pytest
import samples

from catelab.analysis.coding.codes import Coding
from catelab.analysis.coding.shares import MOST_GROUPS, group_columns, overall_shares, shares_by, shares_over_time
from catelab.errors import InputError
from catelab.figures.shares import shares_figure
from catelab.figures.style import look_of
from catelab.text.corpus import RowStatus

LABELS = ["<b>a</b>", "b"]
SCORES = {"a": (0.9, 0.1), "b": (0.1, 0.9), "&": (0.9, 0.8), "o": (0.1, 0.2), "_": (np.nan,) * 2, "-": (np.nan,) * 2}


def coded(kinds, **columns):
    """A row for each letter: a, b, both, other, blank or a non-answer."""
    scores = np.array([SCORES[kind] for kind in kinds])
    status = np.array([{"_": RowStatus.BLANK, "-": RowStatus.NON_ANSWER}.get(kind, 0) for kind in kinds])
    best = np.where(status > 0, -1, scores.argmax(axis=1))
    coding = Coding(LABELS, scores, best, status, np.full(len(kinds), "", object), scores, best[:, None], [])
    return samples.table({"text": list(kinds), **columns}), coding


def test_the_base_holds_other_but_not_blanks_and_says_so():
    coding = coded("a&bo__-")[1]
    shares = overall_shares(coding)
    assert shares.shares.tolist() == [[0.5, 0.25, 0.25]]
    assert "blanks (2) and non-answers (1)" in shares.notes[0]
    assert overall_shares(coding, further=True).shares.tolist() == [[0.5, 0.5, 0.25]]
    assert overall_shares(coding, strictness=0.95).counts.tolist() == [[0, 0, 4]]


def test_groups_have_their_own_bases():
    table, coding = coded("aab_bo", team=["x", "x ", "x", "x", "", "y"])
    shares = shares_by(table, coding, "Team")
    assert (shares.groups, shares.bases.tolist()) == (["x", "(empty)", "y"], [3, 1, 1])
    assert shares.records()[0] == {"group": "x", "category": LABELS[0], "rows": 2, "base": 3, "share": 2 / 3}


def test_a_scale_is_in_numeric_order():
    table, coding = coded("a" * 8, stars=["?", "10", "10", "10", "2", "2", "1", "?"], id=list("12345678"))
    assert shares_by(table, coding, "stars").groups == ["1", "2", "10", "?"]
    assert group_columns(table) == ["stars"]


def test_many_values_are_pooled_and_none_is_lost():
    shares = shares_by(*coded("a" * 50, id=[f"p{i}" for i in range(50)]), "id")
    assert (len(shares.groups), shares.groups[-1], shares.bases.sum()) == (MOST_GROUPS, "(31 other values)", 50)
    assert "has 50 values" in shares.notes[1]


def test_two_centuries_go_by_decade():
    years = np.repeat(np.arange(1795, 2021), 5)
    shares = shares_over_time(*coded("".join(np.where(years < 1900, "a", "b")), year=years), "year")
    assert (shares.period, shares.groups[0], shares.groups[-1], shares.bases[0]) == ("decade", "1790s", "2020s", 25)
    assert shares.shares[10:12, 0].tolist() == [1, 0]


def test_gaps_stay_and_undated_rows_are_counted():
    table, coding = coded("abaa", day=["2024-01-07", "2024-01-15", "", "soon"])
    shares = shares_over_time(table, coding, "day", period="week")
    assert (shares.groups, shares.bases.tolist()) == (["1 Jan 2024", "8 Jan 2024", "15 Jan 2024"], [1, 0, 1])
    assert "is empty: 1 row" in shares.notes[1]
    assert 'not a date: 1 row, such as "soon"' in shares.notes[2]
    assert shares_over_time(table, coding, "day", period="quarter").groups == ["Q1 2024"]


def test_years_cannot_be_split_into_months():
    with pytest.raises(InputError, match="year, decade"):
        shares_over_time(*coded("ab", year=["2020", "2021"]), "year", period="month")


def test_figures_keep_user_text_as_text():
    table, coding = coded("ab_", team=["<a href='x'>", "y", "z"], year=["2020", "2022", "2022"])
    for shares in overall_shares(coding), shares_by(table, coding, "team"), shares_over_time(table, coding, "year"):
        drawn = str(shares_figure(shares, look_of({"b": 0})).to_dict())
        assert "&lt;b&gt;a" in drawn
        assert "<b>a<" not in drawn and "<a " not in drawn
