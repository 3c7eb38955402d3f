"""A seed matches as its user would expect."""

import pytest
import samples

import catelab
from catelab.codebook.categories import Category
from catelab.codebook.seeds import check_seed
from catelab.text.building import build_corpus
from catelab.text.highlighting import find_spans

TEXTS = [
    *["la sécurité à bord", "sécurité déplorable", "securite absente", "SECURITE NULLE", "ma carte bancaire refusée"],
    *["carte bancaire refusee", "schön für Gäste", "schön grün", "schon früh müde", "schon für später", "schon da"],
    *["IT fixed my laptop", "Ask IT.", "it is cold", "It rains", "I HATE IT here", "the US market", "tell us"],
    *[
        "AIDS research",
        "hearing aids",
        "İran'da deprem",
        "İran geldi",
        "Işık az",
        "IŞIK YOK",
        "ışık çok",
        "Irmak taştı",
    ],
    *["ırmak", "late 🤦‍♀️", "cold 🤦🏻‍♂️", "🤦 wrong", "praise them", "servise bad", "service good", "service slow"],
]


@pytest.fixture(scope="module")
def corpus():
    return build_corpus(lambda: [*TEXTS, *(text.replace(" it ", " ") for text in samples.documents(100)[0])])


@pytest.mark.parametrize(
    ("typed", "count"),
    {
        "sécurité": 4,
        "securite": 4,
        "bancaire refusée": 2,
        "sécur*": 4,
        "schön": 2,
        "schon": 3,
        "IT": 2,
        "US": 1,
        "us": 2,
        "AIDS": 1,
        "aids": 2,
        "LAPTOP": 1,
        "İran": 2,
        "ışık": 3,
        "Işık": 3,
        "ırmak": 2,
        "🤦": 3,
        "🤦‍♂️": 3,
    }.items(),
)
def test_uses(corpus, typed, count):
    assert check_seed(corpus, Category("label", (typed,)).seeds[0]).count == count


def test_suggestions_go_by_edits_and_then_by_frequency(corpus):
    assert check_seed(corpus, "prise").suggestions[:2] == ["price", "praise"]
    assert check_seed(corpus, "servise").suggestions[0] == "service"


def test_an_acronym_codes_and_is_highlighted_only_in_capitals():
    model = catelab.CatE(["IT", "sécurité"], iterations=1).fit(TEXTS)
    assert model.predict(["IT is slow", "it is slow", "securite nulle"]).tolist() == ["IT", "Other", "sécurité"]
    assert find_spans("it was IT, securite", ["IT", "sécurité"]) == [(7, 9, "IT"), (11, 19, "sécurité")]
