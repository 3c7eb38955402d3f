"""One seeded simulation: where nothing differs, findings come no more often than promised."""

import numpy as np
import pytest
import samples
from scipy.stats import binom, fisher_exact

from catelab.findings.profiles.differences import LEVEL, Rates, clear_peak, first_to_last, gap_between, gaps
from catelab.findings.profiles.mentions import Mentions
from catelab.findings.profiles.wording import MOST_CHANCE, compare_wording
from catelab.findings.shares.design import Cases, Design, source_columns
from catelab.ingest.columns.groups import Groups

TEXTS = samples.documents()[0]


def rates(hits, places, **design):
    groups = Groups(list(map(str, range(places.max() + 1))), places)
    return Rates.counted(hits, Cases(groups, np.ones(len(hits), bool), Design(**design)))


def unequal_groups(random):
    places = np.repeat([0, 1], [2000, 100])
    return gaps(rates(random.random(2100) < 0.03, places))[0].is_clear


def many_categories(random):
    places = np.repeat([0, 1], 200)
    return any(first_to_last(rates(random.random(400) < 0.3, places), 20).is_clear for _ in range(20))


def worst_of_several(random):
    return clear_peak(rates(random.random(600) < 0.3, random.integers(8, size=600))) is not None


def speeches(random):
    """Each has its own liking for the category, and a length of its own."""
    sources = np.repeat(np.arange(16), random.integers(10, 150, 16))
    hits = random.random(len(sources)) < random.beta(1, 4, 16)[sources]
    return gaps(rates(hits, sources % 2, sources=sources))[0].is_clear


def survey_weights(random):
    return gaps(rates(random.random(600) < 0.4, np.repeat([0, 1], 300), weights=random.lognormal(size=600)))[0].is_clear


def is_within(claims, promised):
    """Unless a test that kept its promise would err so often only once in fifty such simulations."""
    return sum(claims) <= binom.ppf(0.98, len(claims), promised)


@pytest.mark.parametrize("trial", [unequal_groups, many_categories, worst_of_several, speeches, survey_weights])
def test_shares_that_do_not_differ(trial):
    random = np.random.default_rng(0)
    assert is_within([trial(random) for _ in range(100 if trial is many_categories else 500)], LEVEL)


@pytest.mark.parametrize("kind", ["longer texts", "speeches"])
def test_wording_that_does_not_differ(model, kind):
    random, claims = np.random.default_rng(0), []
    sources, sizes = np.repeat(np.arange(20), 15), random.integers(1, 5, 300)
    topics = samples.documents()[1]
    by_topic = [[text for text, own in zip(TEXTS, topics, strict=True) if own == each] for each in sorted(set(topics))]
    pools = [by_topic[source % 4] if kind == "speeches" else TEXTS for source in sources]
    texts = [" ".join(random.choice(pool, size)) for pool, size in zip(pools, sizes, strict=True)]
    mentions = Mentions.of(model, np.arange(300), texts.__getitem__)
    for _ in range(40):
        if kind == "speeches":
            places, design = random.permutation(20)[sources] % 2, Design(sources=sources)
        else:
            places, design = (random.random(300) < sizes / 4.5).astype(int), None
        claims.append(compare_wording(model.corpus, mentions, Groups(["a", "b"], places), design=design).has_terms)
    assert is_within(claims, MOST_CHANCE)


def test_real_gaps_are_still_found():
    random, sources = np.random.default_rng(0), np.repeat(np.arange(40), 50)
    hits = random.random(2000) < (random.beta(2, 12, 40) + 0.2 * (np.arange(40) % 2))[sources]
    assert gaps(rates(hits, sources % 2, sources=sources))[0].is_clear
    assert clear_peak(rates(hits, sources % 2)) == 1


@pytest.mark.parametrize("counts", [(60, 0), (150, 0), (400, 8), (400, 9), (400, 10), (400, 11)])
def test_independent_rows_go_by_fishers_test(counts):
    hits = np.concatenate([np.arange(size) < count for count, size in zip(counts, (2000, 100), strict=True)])
    table = [[counts[0], 2000 - counts[0]], [counts[1], 100 - counts[1]]]
    expected = fisher_exact(table, alternative="greater").pvalue < LEVEL / 2
    assert gap_between(rates(hits, np.repeat([0, 1], [2000, 100])), 0, 1).is_clear == expected


def test_sources_are_known_by_their_name_or_their_runs():
    rows = np.arange(300)
    columns = {"text": TEXTS[:300], "id": rows, "age": rows % 50, "Speaker": rows % 7, "meeting": rows // 10}
    assert source_columns(samples.table(columns | {"region": rows // 100})) == ["Speaker", "meeting"]
