from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.coding import Coding
from catelab.errors import InputError
from catelab.export.figures.share_charts import shares_figure
from catelab.export.figures.style import look_of
from catelab.findings.shares.design import Design
from catelab.findings.shares.tally import Tally, count_shares
from catelab.ingest.columns.closed_answers import in_order
from catelab.ingest.columns.groups import MOST_GROUPS, by_column, crossed, group_columns
from catelab.ingest.columns.periods import over_time
from catelab.text.corpus import RowStatus

LABELS = ["<b>a</b>", "b"]
SCORES = {"a": (0.9, 0.1), "b": (0.1, 0.9), "&": (0.9, 0.8), "o": (0.1, 0.2), "_": (np.nan,) * 2, "-": (np.nan,) * 2}


def coded(kinds, **columns):
    """A row for each letter: a, b, both, other, blank or a non-answer."""
    scores = np.array([SCORES[kind] for kind in kinds])
    status = np.array([{"_": RowStatus.BLANK, "-": RowStatus.NON_ANSWER}.get(kind, 0) for kind in kinds])
    best = np.where(status > 0, -1, scores.argmax(axis=1))
    coding = Coding(Categories.of(LABELS), scores, scores, best, status, {}, np.zeros(scores.shape, np.int8))
    return samples.table({"text": list(kinds), **columns}), coding


def taught(coding, given):
    said = coding.said.copy()
    said[list(given)] = [[1 if label in codes else -1 for label in LABELS] for codes in given.values()]
    return replace(coding, given=given, said=said)


def shares_by(table, coding, column, **options):
    return count_shares(coding, groups=by_column(table, column), **options)


def shares_over_time(table, coding, column, period=None, **options):
    return count_shares(coding, groups=over_time(table, column, period), **options)


def test_the_base_holds_other_but_not_blanks_and_says_so():
    coding = coded("a&bo__-")[1]
    shares = count_shares(coding, further=False)
    assert shares.shares.tolist() == [[0.5, 0.25, 0.25]]
    assert "blanks (2) and non-answers (1)" in shares.notes[0]
    assert count_shares(coding).shares.tolist() == [[0.5, 0.5, 0.25]]
    assert count_shares(coding, strictness=0.95).counts.tolist() == [[0, 0, 4]]


def test_groups_have_their_own_bases():
    table, coding = coded("aab_bo", team=["x", "x ", "x", "x", "", "y"])
    shares = shares_by(table, coding, "Team")
    assert (shares.groups.names, shares.bases.tolist()) == (["x", "(empty)", "y"], [3, 1, 1])
    assert list(next(shares.records()).values()) == ["x", LABELS[0], 2, 3, 2 / 3, *[None] * 4, "uncorrected count"]


def test_a_scale_is_in_numeric_order():
    table, coding = coded("a" * 8, stars=["?", "10", "10", "10", "2", "2", "1", "?"], id=list("12345678"))
    assert shares_by(table, coding, "stars").groups.names == ["1", "2", "10", "?"]
    assert group_columns(table) == ["stars"]


def test_many_values_are_pooled_and_none_is_lost():
    shares = shares_by(*coded("a" * 50, id=[f"p{i}" for i in range(50)]), "id")
    assert (len(shares.groups.names), shares.groups.names[-1], shares.bases.sum()) == (
        MOST_GROUPS,
        "(31 other values)",
        50,
    )
    assert "has 50 values" in shares.notes[1]


def test_two_centuries_go_by_decade():
    years = np.repeat(np.arange(1795, 2021), 5)
    shares = shares_over_time(*coded("".join(np.where(years < 1900, "a", "b")), year=years), "year")
    assert (shares.groups.period, shares.groups.names[0], shares.groups.names[-1], shares.bases[0]) == (
        "decade",
        "1790s",
        "2020s",
        25,
    )
    assert shares.shares[10:12, 0].tolist() == [1, 0]


def test_gaps_stay_and_undated_rows_are_counted():
    table, coding = coded("abaa", day=["2024-01-07", "2024-01-15", "", "soon"])
    shares = shares_over_time(table, coding, "day", period="week")
    assert (shares.groups.names, shares.bases.tolist()) == (["1 Jan 2024", "8 Jan 2024", "15 Jan 2024"], [1, 0, 1])
    assert 'column "day"' in shares.notes[1] and '2 rows, such as "an empty cell", "soon"' in shares.notes[2]
    assert shares_over_time(table, coding, "day", period="quarter").groups.names == ["Q1 2024"]


def test_years_cannot_be_split_into_months():
    with pytest.raises(InputError, match="year, decade"):
        shares_over_time(*coded("ab", year=["2020", "2021"]), "year", period="month")


def test_a_parent_counts_each_row_of_its_children_once():
    tree = Categories.of({LABELS[0]: {"parent": "both"}, "b": {"parent": "both"}})
    shares = count_shares(coded("a&bbo")[1], categories=tree)
    assert dict(zip(shares.labels, shares.counts[0], strict=True)) == {"both": 4, LABELS[0]: 2, "b": 3, "Other": 1}
    assert [record["parent"] for record in shares.records()] == [None, "both", "both", None]
    assert shares.outline.ranked(shares.counts[0]) == [0, 2, 1, 3]


def half_missed(size=2000):
    """The coder finds half of the texts about b, and takes the rest for Other. Also returns every row's right codes."""
    table, coding = coded("aboo" * (size // 4), team=["x"] * (size - 4) + ["y"] * 4)
    return table, coding, [(LABELS[0],), ("b",), ("b",), ("Other",)] * (size // 4)


def test_a_sample_corrects_what_the_coder_misses():
    table, coding, right = half_missed()
    sample = {row: right[row] for row in range(200)}
    shares = count_shares(coding, sample=sample)
    assert shares.shares[0].tolist() == [0.25, 0.25, 0.5]
    assert shares.best[0] == pytest.approx([0.25, 0.5, 0.25])
    assert "random sample of 200 rows" in shares.method and "uncorrected" in count_shares(coding).method
    widths = (shares.corrected.high - shares.corrected.low)[0]
    assert widths[0] < 0.04 < widths[1] < 0.14
    by_team = shares_by(table, coding, "team", sample=sample)
    assert by_team.sampled == (200, 0) and 'under 10 rows of "y"' in " ".join(by_team.notes)
    assert (by_team.corrected.low[1, 1], by_team.best[1, 1], by_team.corrected.high[1, 1]) == pytest.approx((0, 0.5, 1))


def test_a_sample_that_is_too_small_or_of_other_things_corrects_nothing():
    _, coding, right = half_missed()
    few = count_shares(coding, sample=dict(enumerate(right[:19])))
    assert not few.corrected and "has 19 rows here, and a correction needs 20" in few.method
    assert not count_shares(coding, further=False, sample=dict(enumerate(right[:200]))).corrected


def test_taught_rows_count_as_they_are_and_never_as_the_sample():
    _, coding, right = half_missed()
    given = dict.fromkeys(range(1000, 2000), ("b",))
    coding = taught(coding, given)
    assert not count_shares(coding, sample=given).corrected
    shares = count_shares(coding, sample=given | dict(enumerate(right[:200])))
    assert shares.sampled == (200,) and shares.best[0] == pytest.approx([0.125, 0.75, 0.125])


def test_reading_every_row_leaves_no_doubt():
    _, coding, right = half_missed(12)
    for end in count_shares(coding, sample=dict(enumerate(right))).corrected:
        assert end[0] == pytest.approx([0.25, 0.5, 0.25])
    assert "need no correction" in count_shares(taught(coding, dict(enumerate(right))), sample={0: right[0]}).method


def test_figures_keep_user_text_as_text():
    table, coding = coded("ab_", team=["<a href='x'>", "y", "z"], year=["2020", "2022", "2022"])
    for shares in count_shares(coding), shares_by(table, coding, "team"), shares_over_time(table, coding, "year"):
        drawn = str(shares_figure(shares, look_of({"b": 0})).to_dict())
        assert "&lt;b&gt;a" in drawn
        assert "<b>a<" not in drawn and "<a " not in drawn


@pytest.mark.parametrize(
    ("cells", "bases"),
    [
        (["North", "north ", "NORTH.", "North", "N. East", "N East", "NEast"], {"North": 4, "N. East": 3}),
        (["Bus", "Ferry;Bus", "Ferry; Train;", "bus"], {"Bus": 3, "Ferry": 2, "Train": 1}),
        (["Bus", "Ferry, Bus", "Ferry"], {"Bus": 2, "Ferry": 2}),
        (["Paris, France", "Lyon, France", "Paris, Texas"], {"Paris, France": 1, "Lyon, France": 1, "Paris, Texas": 1}),
        (["1.5", "15", "15.0", "0,5", "2,5"], {"0,5": 1, "1.5": 1, "2,5": 1, "15": 2}),
    ],
)
def test_groups_are_as_people_mean_them(cells, bases):
    table, coding = coded("a" * len(cells), kind=cells, year=["2024"] * len(cells))
    shares = shares_by(table, coding, "kind")
    assert dict(zip(shares.groups.names, shares.bases.tolist(), strict=True)) == bases
    both = crossed(over_time(table, "year"), shares.groups)
    assert count_shares(coding, groups=both).bases.tolist() == shares.bases.tolist()


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree|Don't know",
        "Very dissatisfied|Somewhat dissatisfied|Satisfied|Very satisfied|(empty)",
        "Not at all important|Not very important|Moderately important|Very important|Extremely important",
        "Never|Rarely|Sometimes|Often|Always",
        "Very poor|Poor|Fair|Good|Very good|Excellent",
        "sehr unzufrieden|eher unzufrieden|teils/teils|eher zufrieden|sehr zufrieden",
        "Under 18|18-24|25 to 64|65+|Prefer not to say",
        "Less than £9,000|£9,000 to £19,999|£20,000 or more",
    ],
)
def test_a_scale_keeps_its_order(scale):
    assert in_order(sorted(scale.split("|"))) == scale.split("|")


def test_weights_ids_and_births_are_no_groups():
    cells = ["1", "2"] * 3
    assert group_columns(coded("a" * 6, Weight=cells, user_id=cells, birth_year=cells, width=cells)[0]) == ["width"]


def test_weighted_shares_are_those_of_rs_survey_package():
    """Its figures, from `svymean` and Wilson's `svyciprop` in version 4.5, without and with clusters."""
    rows = np.arange(200)
    coding = coded("".join(np.where((rows // 10 * 7 + rows % 10) % 20 < 6, "a", "o")))[1]
    plain, clustered = (count_shares(coding, design=Design(1.0 + rows % 4, each)) for each in (None, rows // 10))
    assert [end[0, 0] for end in plain.ranges] == pytest.approx([0.3, 0.2351, 0.3741], abs=1e-3)
    errors = [np.sqrt(0.3 * 0.7 / shares.sizes[0, 0]) for shares in (plain, clustered)]
    assert errors == pytest.approx([0.0356, 0.0542], abs=2e-4)


def test_weighted_corrected_shares_cover_the_weighted_truth():
    random = np.random.default_rng(0)
    is_a = random.random(3000) < 0.3
    weights = random.lognormal(0, 0.5, 3000) * np.where(is_a, 2, 1)
    coding = coded("".join(np.where(is_a & (random.random(3000) < 0.6), "a", "o")))[1]
    tally, truth = Tally(coding, 0.5, None, True, None, design=Design(weights)), np.average(is_a, weights=weights)
    drawn = (random.choice(3000, 150, replace=False).tolist() for _ in range(300))
    found = [tally.corrected({row: (LABELS[0] if is_a[row] else "Other",) for row in rows}).corrected for rows in drawn]
    value, low, high = np.array(found)[:, :, 0, 0].T
    assert value.mean() == pytest.approx(truth, abs=0.01) and 0.92 <= np.mean((low < truth) & (truth < high)) < 0.99
