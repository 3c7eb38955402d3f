import subprocess
import sys
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.coder.lists.lists import Term, TermList, term_lists
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.findings.changes import Move, changes_between, newcomers
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import laid_out, pca_frame
from catelab.findings.snapshot import SNAPSHOT_TERMS, Snapshot, take_snapshot
from catelab.project.storage.encoding import from_json, to_json
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings


@pytest.fixture(scope="module")
def snapshot(model):
    return take_snapshot(model)


def stored(snapshot):
    return from_json(to_json(snapshot), Snapshot)


def texts(lists):
    return [(own.label, [term.text for term in own.terms], own.note) for own in lists]


@pytest.mark.parametrize("count", [1, 10, SNAPSHOT_TERMS])
def test_lists_and_notes_are_the_models(model, snapshot, count):
    assert snapshot.rankings == ["evidence", "similarity", "paper"]
    for ranking in snapshot.rankings:
        assert texts(stored(snapshot).lists(ranking, count)) == texts(term_lists(model, count, ranking))


def test_a_list_cut_short_by_the_snapshot_says_so(snapshot):
    assert "30 of 40 terms" in snapshot.lists("similarity", 40)[0].note


def test_bands_follow_the_edges(snapshot):
    assert [(band.low, band.high) for band in snapshot.bands("food", [2.0])] == [(0, 2), (2, np.inf)]


def test_a_snapshot_from_before_specificity_keeps_its_bands_of_kappa(snapshot):
    record = msgspec.to_builtins(snapshot)
    del record["scales"]
    record["nearest"] = {label: [row[:5] for row in rows] for label, rows in record["nearest"].items()}
    bands, name = msgspec.convert(record, Snapshot).bands("food"), snapshot.name_kappas["food"]
    assert [band.low for band in bands] == [0, 1, 1.25, 1.5, 1.75]
    placed = [band.low <= term.kappa / name < band.high for band in bands for term in band.terms]
    assert placed and all(placed)


@pytest.mark.parametrize(("kind", "n"), [("word2vec", 0), ("jose", 0), ("cate", 1), ("jose", 2), ("cate", 200)])
def test_any_model_and_number_of_categories(kind, n):
    words = [f"w{a}{b}x" for a in "bcdfghjklmnpqrt" for b in "bcdfghjklmnpqrt"][: n + 6]
    random = np.random.default_rng(0)
    lines = [" ".join(random.permutation(words)) for _ in range(30)]
    corpus = build_corpus(lambda: lines, TextSettings(phrases=False, min_count=1))
    plan = Settings(model=kind, iterations=1, warmup=1).resolve(corpus.n_tokens)
    snapshot = take_snapshot(train(corpus, Categories.of(words[:n][::-1]), plan))
    assert stored(snapshot) == snapshot
    assert [own.label for own in snapshot.lists()] == snapshot.labels == words[:n][::-1]
    assert all(" of 10 terms" in own.note for own in snapshot.lists())
    assert sum(point.kind == "category" for point in snapshot.frame.points) == n
    assert snapshot.frame.points
    if kind != "cate":
        with pytest.raises(InputError, match="Choose one of"):
            snapshot.lists("paper")


def test_importing_is_light():
    check = (
        "import sys, catelab.findings.snapshot; print(sorted({'sklearn', 'plotly', 'numba', 'umap'} & {*sys.modules}))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"


def test_a_frame_turns_to_match_the_one_before(model, snapshot):
    turned = replace(snapshot.frame, points=tuple(p._replace(x=p.y, y=p.x) for p in snapshot.frame.points))
    assert pca_frame(model, turned.points, turned).positions == pytest.approx(turned.positions, abs=1e-3)


def test_pca_stays_until_the_mapper_is_ready(model, snapshot):
    assert laid_out(snapshot.frame, "UMAP", None, Mapper()) is snapshot.frame


def listing(snapshot, **categories):
    """Each category as "seeds: terms"."""
    split = {label: [part.split() for part in given.split(":")] for label, given in categories.items()}
    lists = tuple(TermList(label, tuple(Term(t, 0, 1, 1, None) for t in ts)) for label, (_, ts) in split.items())
    seeds = {label: tuple(seeds) for label, (seeds, _) in split.items()}
    return replace(snapshot, seeds=seeds, ranking="evidence", ranked={"evidence": lists})


def test_changes_across_a_rename_an_addition_and_a_deletion(snapshot):
    before = listing(snapshot, food="food: soup tip bread pasta rude", staff="staff: host", sky="sky: rain")
    after = listing(snapshot, meals="food pasta: soup salad", staff="staff rude: host tip", cost="cost: fee")
    changes = changes_between(before, after)
    assert (changes.renamed, changes.added, changes.deleted) == ({"food": "meals"}, ("cost",), ("sky",))
    assert changes.came == {"meals": ("salad",), "staff": (), "cost": ("fee",)}
    assert changes.went == {"meals": ("bread",), "staff": (), "sky": ("rain",)}
    assert changes.moved == (Move("tip", "meals", "staff"), Move("rude", "meals", "staff"))
    assert changes.promoted["meals"] == ("pasta",)
    assert changes.summary.startswith("In each top 10: 2 came, 2 went, 2 moved, 1 made a seed.")
    assert newcomers(before, after) == {"meals": {"salad"}, "staff": {"tip"}, "cost": {"fee"}}
    assert not any(newcomers(None, after).values())
