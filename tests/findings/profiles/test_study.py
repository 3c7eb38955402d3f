"""Profiles of the generated corpus, under groups and dates whose effects are planted."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.codebook.categories import OTHER
from catelab.coder.coding import code_rows, code_texts
from catelab.coder.labels import Told
from catelab.export.figures.style import look_of
from catelab.export.profile_tables import profile_tables, records
from catelab.export.report.profile_charts import share_chart
from catelab.findings.profiles.breakdown import Breakdown, Choices, by_codes, row_name
from catelab.findings.profiles.mentions import Mentions
from catelab.findings.profiles.sentences import CHANGE, HOW_MUCH, TONE, WHO, findings_of, summary
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import MIXED, NEGATIVE, NEUTRAL, POSITIVE, Tones
from catelab.findings.profiles.wording import compare_wording
from catelab.findings.signs import Quality
from catelab.ingest.columns.groups import Groups, by_column
from catelab.ingest.columns.periods import over_time, pooled
from catelab.ingest.table import Table

TEXTS, TOPICS = samples.documents()
IS_FOOD = np.array(TOPICS) == "food"


@pytest.fixture(scope="module")
def coding(model):
    return code_rows(model)


def study_of(model, coding, **columns):
    table = samples.table({"text": TEXTS, **columns})
    return Study(table, coding, model, breakdown=Breakdown.of(table, Choices()), row_name="reviews")


def study_of_texts(model, texts):
    return Study(Table.from_texts(texts), code_texts(model, texts.copy)[0], model)


def nested(coding):
    return replace(coding, codebook=coding.codebook.nest("food", "meal").nest("staff", "meal"))


def said(findings, topic):
    return " ".join(sentence for each in findings if each.topic == topic for sentence in each.sentences)


def draw(chances, seed=0):
    return np.random.default_rng(seed).random(len(TEXTS)) < chances


def uses(word):
    return np.array([bool(re.search(rf"\b{word}\b", text.lower())) for text in TEXTS])


def mentions_of(model, texts):
    return Mentions.of(model, np.arange(len(texts)), texts.__getitem__)


def marked(wording):
    return {group.group: [each.term for each in group.terms] for group in wording.groups}


def test_a_groups_own_word_is_found_with_its_counts_and_sentences(model, coding):
    north = draw(np.where(uses("pizza"), 0.95, 0.2))
    study = study_of(model, coding, shop=np.where(north, "north", "south"))
    wording = study.profile("food").by_group
    assert marked(wording) == {"north": ["pizza"], "south": []}
    ((pizza,),) = [group.terms for group in wording.groups if group.terms]
    rows = study.rows_of("food")
    assert (pizza.texts, pizza.other_texts) == (
        (uses("pizza") & north)[rows].sum(),
        (uses("pizza") & ~north)[rows].sum(),
    )
    sentences = study.sentences("pizza", pizza.rows, 3)
    assert len(sentences) == 3 and all(north[each.row] and "pizza" in each.text.lower() for each in sentences)
    assert "Words that mark north: “pizza”." in said(findings_of(study, "food"), WHO)


def test_shuffled_groups_show_next_to_nothing(model):
    mentions, random = mentions_of(model, TEXTS[:400]), np.random.default_rng(0)
    found = []
    for size in [2, 3, 6] * 10:
        groups = Groups(list("abcdef"[:size]), random.choice(size, 400, p=random.dirichlet([5] * size)))
        found.append(sum(map(len, marked(compare_wording(model.corpus, mentions, groups)).values())))
    assert np.count_nonzero(found) <= 3 and sum(found) <= 4


def test_writing_more_or_copying_a_text_is_no_wording(model):
    longer = [" ".join(TEXTS[at : at + 3]) for at in range(200, 800, 3)]
    groups = Groups(["short", "long"], np.repeat([0, 1], [200, len(longer)]))
    found = marked(compare_wording(model.corpus, mentions_of(model, TEXTS[:200] + longer), groups))
    assert len(found["short"] + found["long"]) <= 1  # though every word is in about three times as many long texts
    groups = Groups(["a", "b"], np.repeat([0, 1], [200, 400]))
    for repeated, expected in (TEXTS[0], []), ("Umbrella", ["umbrella"]):
        mentions = mentions_of(model, TEXTS[:400] + [repeated] * 200)
        assert marked(compare_wording(model.corpus, mentions, groups))["b"] == expected


def test_a_word_of_the_time_is_not_taken_for_the_groups(model, coding):
    late = draw(np.where(uses("pizza"), 0.97, 0.03))
    party = np.where(draw(np.where(late, 0.9, 0.1), 1), "new", "old")
    study = study_of(model, coding, party=party, year=np.where(late, 2020, 2019))
    profile = study.profile("food")
    terms = {each.term: each.within_periods for group in profile.by_group.groups for each in group.terms}
    assert terms["pizza"] is False and marked(profile.by_era)["2020"] == ["pizza"]
    assert "none stands out once they are compared within the same period" in said(findings_of(study, "food"), WHO)


def test_a_gap_between_groups_is_told_from_one_between_eras(model, coding):
    late = draw(np.where(IS_FOOD, 0.85, 0.35))
    year = np.where(late, 2020, 2019)
    by_era = summary(
        study_of(model, coding, year=year, party=np.where(draw(np.where(late, 0.8, 0.2), 1), "new", "old"))
    )
    assert re.search(
        r"“food” is higher for new \(\d+%\) than for old \(\d+%\), but within the same year", said(by_era, WHO)
    )
    rise = re.search(r"“food” rose from ([\d.]+)% \(2019\) to (\d+)% \(2020\)", said(by_era, CHANGE))
    assert [float(end) / 100 for end in rise.groups()] == pytest.approx(
        [IS_FOOD[~late].mean(), IS_FOOD[late].mean()], abs=0.03
    )
    by_party = summary(
        study_of(model, coding, year=year, party=np.where(draw(np.where(IS_FOOD, 0.8, 0.3), 1), "new", "old"))
    )
    assert re.search(r"“food” is higher for new [^,]+, and also within the same year", said(by_party, WHO))


def test_dates_and_groups_that_mean_nothing_give_no_findings(model, coding):
    claims = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        study = study_of(model, coding, year=random.integers(2010, 2020, 1200), shop=random.choice(list("abcd"), 1200))
        study._made[OTHER] = study_of_texts(model, ["pizza"]).profile(OTHER)  # its subtopics are not at issue here
        claims += said(summary(study), CHANGE) != "No category's share changed clearly."
        claims += said(summary(study), WHO) != "No category's share shows a clear gap between groups of one period."
    assert claims <= 1


def test_a_parents_subtopics_keep_its_children_apart(model, coding):
    profile = study_of(model, nested(coding)).profile("meal")
    assert profile.size == coding.membership()[:, :2].any(axis=1).sum()
    subjects = set()
    for each in profile.subtopics:
        topic = TOPICS[each.quote.row]
        assert each.quote.row in each.rows and np.mean(np.array(TOPICS)[each.rows] == topic) > 0.95
        assert each.terms[0] in samples.WORDS[topic] and each.share == len(each.rows) / profile.size
        subjects.add(topic)
    assert subjects == {"food", "staff"}


def test_other_tells_what_is_new(model, coding):
    profile = study_of(model, coding).profile(OTHER)
    assert profile.subtopics[0].terms[0] in samples.WORDS["weather"]
    assert {TOPICS[quote.row] for quote in profile.quotes} == {"weather"}


def test_quotes_are_specific_verbatim_and_unlike_each_other(model):
    rich = "Pizza, pasta, salad, soup, bread, cheese, dessert and sauce"
    copies = [f"{rich} {word}." for word in ("today", "tonight", "again")]
    other = "The chef had a menu with flavour, a tasty portion, spicy sauce and food."
    texts = ["The food is tasty.", "Tasty food.", "Food.", *copies, other]
    quotes = study_of_texts(model, texts).profile("food").quotes
    assert all(quote.text == texts[quote.row] for quote in quotes)
    assert sorted(quote.text in copies for quote in quotes[:2]) == [False, True] and other in [
        q.text for q in quotes[:2]
    ]


def test_a_category_with_few_texts_says_so_and_claims_nothing(model):
    study = study_of_texts(model, [text for text, topic in zip(TEXTS[:40], TOPICS, strict=False) if topic == "food"])
    for label in "food", "price":
        (finding,) = findings_of(study, label)
        assert "too few texts" in finding.sentences[0] and not study.profile(label).subtopics
    assert [finding.topic for finding in summary(study)] == [HOW_MUCH]
    assert "too few texts about “food”, “staff” and “price”" in said(summary(study), HOW_MUCH)
    assert not summary(study_of_texts(model, [""]))[0].sentences[0].startswith("Of")


def test_the_findings_say_why_shares_add_up_to_more_than_everything(model):
    codes = {row: ("food", "staff") if row < 360 else ("price",) for row in range(len(TEXTS))}
    study = study_of(model, code_rows(model, Told.of(codes, model.labels)))
    assert "add up to 130%, as some reviews mention several categories" in said(summary(study), HOW_MUCH)


def test_another_sets_codes_serve_as_groups(coding):
    groups = by_codes(coding, 0.5, "Topics")
    assert (np.array([*groups.names, OTHER])[groups.places] == coding.categories()).all()


def test_periods_are_pooled_into_stretches_of_like_size():
    table = samples.table({"text": ["a"] * 81, "year": [*np.repeat(range(2001, 2009), 10), ""]})
    eras = pooled(over_time(table, "year", "year"), 4)
    assert eras.names == ["2001–2002", "2003–2004", "2005–2006", "2007–2008"]
    assert eras.places.tolist() == [*np.repeat(range(4), 20), -1]


def test_choices_that_dont_suit_a_file_give_way():
    table = samples.table({"text": ["a"] * 8, "year": [2001, 2002] * 4, "shop": list("aabbaabb")})
    breakdown = Breakdown.of(table, Choices(dates="year", period="week", groups="gone"))
    assert (breakdown.periods.period, breakdown.groups.names) == ("year", by_column(table, "shop").names)
    assert Breakdown.of(table, Choices(dates="", groups="")).cells is None


@pytest.mark.parametrize(
    ("column", "options", "name"),
    [
        ("text", {}, "texts"),
        ("text", {"unit": "paragraph"}, "paragraphs"),
        ("review_body", {}, "reviews"),
        ("What would you change?", {}, "answers"),
        ("postcode notes", {}, "texts"),
    ],
)
def test_rows_are_called_what_they_are(column, options, name):
    assert row_name(samples.table({column: ["a"]}, column).with_options(**options)) == name


def test_a_quote_keeps_a_headline_apart_and_joins_wrapped_lines(model):
    (quote,) = study_of_texts(model, ["Pizza and soup\r\n\r\nThe chef made\r\ntasty  pasta."]).profile("food").quotes
    assert quote.text == "Pizza and soup\nThe chef made tasty pasta."


def test_a_sample_too_small_for_the_parts_hides_no_change(model, coding):
    years = np.where(draw(np.where(IS_FOOD, 0.85, 0.35)), 2020, 2010) + np.arange(1200) % 5
    counted = study_of(model, coding, year=years)
    truth = {row: (topic.replace("weather", OTHER),) for row, topic in enumerate(TOPICS)}
    few, many = (replace(counted, quality=Quality(dict(list(truth.items())[:size]))) for size in (40, 800))
    assert few.shares().corrected and not few.shares(few.breakdown.periods).corrected
    assert "The uncorrected share of “food” rose" in said(summary(few), CHANGE) and "too small" in few.method
    assert many.shares(many.breakdown.periods).corrected and "The share of “food” rose" in said(summary(many), CHANGE)


def test_a_subtopic_that_one_group_dwells_on_is_named(model, coding):
    study = study_of(model, nested(coding), shop=np.where(draw(np.where(IS_FOOD, 0.95, 0.05)), "north", "south"))
    word, shop = re.search(
        r"The subtopic “(\w+).*” makes up more of it for (\w+)", said(findings_of(study, "meal"), WHO)
    ).groups()
    assert word in samples.WORDS["food" if shop == "north" else "staff"]
    assert len({quote.source for quote in study.profile("meal").quotes}) == 2


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_any_table_has_findings_tables_and_charts(model, data):
    odd = st.sampled_from(
        ["", "n/a", "zzzz", "the and", "pizza", "pizza " * 300, "<b>pizza</b>\n\nsoup", "🙂", TEXTS[0]]
    )
    texts = data.draw(st.lists(odd, min_size=1, max_size=4)) * data.draw(st.sampled_from([1, 40]))
    texts += TEXTS[: data.draw(st.sampled_from([0, 3, 150]))]

    def column(*cells):
        return np.resize(data.draw(st.lists(st.sampled_from(cells), min_size=1, max_size=7)), len(texts))

    table = samples.table(
        {"text": texts, "day": column("2024-01-05", "2024-01-06", "2021", ""), "shop": column("a", "b", "")}
    )
    coding = code_texts(model, texts.copy)[0]
    tones = np.where(coding.membership(), column(0, 1, 2, 3)[:, None], -1)
    toned = Tones(coding.labels, tones, np.ones(tones.shape), tones >= 0, {}, False)
    study = Study(table, coding, model, breakdown=Breakdown.of(table, Choices(groups="shop")), tones=toned)
    tables = profile_tables(study)
    json.dumps([records(sheet) for sheet in tables.values()], allow_nan=False)
    assert not any(re.search(r"\bnan\b|None", sentence) for *_, sentence in tables["findings"].rows)
    assert share_chart(study, look_of({}), study.breakdown.cells or study.breakdown.groups, ["food"]).figure.data


def test_what_is_faulted_and_by_whom(model, coding):
    is_negative = draw(np.where(uses("soup"), 0.95, 0.05))
    study = study_of(model, coding, shop=np.where(draw(np.where(is_negative, 0.8, 0.2), 1), "north", "south"))
    values = np.where(coding.membership(), np.where(is_negative, NEGATIVE, POSITIVE)[:, None], -1)
    study = replace(study, tones=Tones(coding.labels, values, np.ones(values.shape), values >= 0, {}, True))
    liked = said(findings_of(study, "food"), TONE)
    assert f"and {is_negative[study.rows_of('food')].mean():.0%} negative" in liked
    assert "Complaints say “soup”" in liked and "The negative share is higher for north" in liked
    assert all(is_negative[quote.row] for quote in study.profile("food").tone.fault.quotes)


def test_a_parent_that_is_both_praised_and_faulted_is_mixed():
    values = np.array([[POSITIVE, NEGATIVE], [POSITIVE, NEUTRAL], [-1, NEGATIVE], [-1, -1]])
    assert Tones(["a", "b"], values, values, values, {}, True).of([0, 1]).tolist() == [MIXED, POSITIVE, NEGATIVE, -1]


def test_the_highest_group_is_always_named(model, coding):
    shops = np.where(draw(np.where(IS_FOOD, 0.6, 0.3)), "north", "south").astype(object)
    shops[[*np.flatnonzero(IS_FOOD)[:13], *np.flatnonzero(~IS_FOOD)[:17]]] = "kiosk"
    sentence = said(findings_of(study_of(model, coding, shop=shops), "food"), WHO)
    assert "than for south" in sentence and "for kiosk (43%)" in sentence


def test_a_gap_that_a_few_speakers_make_is_no_finding(model, coding):
    speakers = np.where(IS_FOOD, np.arange(1200) % 3, 3 + np.arange(1200) % 9)
    party = np.where(np.isin(speakers, [0, 1, 3, 4, 5, 6]), "red", "blue")
    assert "is higher for red" in said(findings_of(study_of(model, coding, party=party), "food"), WHO)
    study = study_of(model, coding, party=party, speaker=speakers)
    assert "does not differ clearly" in said(findings_of(study, "food"), WHO)


def test_nothing_is_an_answer_with_a_line_of_its_own(model):
    study = study_of_texts(model, [*TEXTS[:60], *["No", "Nothing.", "None", "nein"] * 10, "n/a", ""])
    lines = {line["category"]: line for line in records(profile_tables(study)["shares"])}
    assert (lines["(nothing)"]["rows"], lines["(nothing)"]["share"], lines["food"]["base"]) == (40, 0.4, 100)
    assert lines[OTHER]["rows"] == len(study_of_texts(model, TEXTS[:60]).rows_of(OTHER))
    assert "40% answer only" in said(summary(study), HOW_MUCH)
    assert "(nothing)" in share_chart(study, look_of({}), None).figure.layout.yaxis.ticktext
