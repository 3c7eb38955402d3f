"""Documents without names: themes found by clustering, a map of them, and more like a given one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse

from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import pca
from catelab.analysis.mean_vectors import mean_vectors
from catelab.errors import InputError
from catelab.text.categories.codebook import OTHER
from catelab.text.corpus import Corpus
from catelab.text.stemming import stem_key
from catelab.training.bags import count_terms
from catelab.training.model import Model
from catelab.training.sampling import excerpt, sample
from catelab.training.selection import descending
from catelab.training.vectors import flatten, unit

FEWEST_DOCUMENTS = 10
MOST_THEMES = 100
FITTED_DOCUMENTS = 10_000
"""Themes are found and described on a sample of this size; every document then goes to its nearest."""
MAP_DOCUMENTS = 3000
THEME_TERMS, THEME_SEEDS, THEME_EXAMPLES = 10, 3, 3

RowNumbers = Sequence[int] | np.ndarray


@dataclass(frozen=True, eq=False)
class Theme:
    """`label` and `seeds` can be added to the model's categories as they are, unless no seed was found."""

    label: str
    seeds: tuple[str, ...]
    terms: tuple[str, ...]  # the most distinctive first
    rows: np.ndarray  # of the table, duplicates included
    examples: tuple[int, ...]  # the most typical rows

    @property
    def size(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class DocumentMap:
    rows: np.ndarray
    positions: np.ndarray
    method: str
    note: str | None  # says so if this is a sample


def spherical_kmeans(vectors: np.ndarray, k: int, seed: int = 0, restarts: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's cluster, and the unit centres, of the restart with the highest total cosine."""
    if not 1 <= k <= len(vectors):
        raise InputError(f"{len(vectors):,} documents can't form {k:,} clusters. Ask for 1 to {len(vectors):,}.")
    vectors, random = unit(vectors), np.random.default_rng(seed)
    tries = [_settle(vectors, _spread_out(vectors, k, random)) for _ in range(restarts)]
    centres = max(tries, key=lambda centres: (vectors @ centres.T).max(axis=1).sum())
    return (vectors @ centres.T).argmax(axis=1), centres


def check_enough(n_documents: int) -> None:
    if n_documents < FEWEST_DOCUMENTS:
        raise InputError(
            f"Themes need at least {FEWEST_DOCUMENTS} different documents with usable words, and there are "
            f"{n_documents}. Add text, or just read these."
        )


def find_themes(model: Model, count: int = 8, rows: RowNumbers | None = None, seed: int = 0) -> list[Theme]:
    """The themes of all rows, or of some such as those coded Other. The largest comes first."""
    rows = _usable_rows(model, rows)
    documents, first, twin = np.unique(model.corpus.row_document[rows], return_index=True, return_inverse=True)
    check_enough(len(documents))
    if not 2 <= count <= (most := min(MOST_THEMES, len(documents))):
        raise InputError(f"{len(documents):,} documents can't be sorted into {count:,} themes. Ask for 2 to {most}.")
    vectors, fitted = _centred(model, documents), sample(len(documents), FITTED_DOCUMENTS)
    closeness = vectors @ spherical_kmeans(vectors[fitted], count, seed)[1].T
    clusters = closeness.argmax(axis=1)
    texts = excerpt(model.corpus, documents[fitted])
    holds = count_terms(texts.tokens, texts.offsets, ~model.corpus.is_stop).sign()
    scores = distinctiveness(holds, clusters[fitted], count)
    themes: list[Theme] = []
    taken = {*model.categories.seeds, *(model.corpus.terms[term] for term in flatten(model.seed_ids))}
    labels = {label.lower() for label in (*model.labels, OTHER)}
    for cluster in sorted(np.unique(clusters), key=lambda cluster: -np.count_nonzero(clusters[twin] == cluster)):
        terms = best_terms(model.corpus, scores[cluster], THEME_TERMS)
        seeds = tuple(term for term in terms if term not in taken)[:THEME_SEEDS]
        label = " / ".join(seeds[:2]).capitalize()
        if not label or label.lower() in labels:
            label = f"Theme {len(themes) + 1}"
        taken.update(seeds)
        typical = list(islice(descending(closeness[:, cluster], clusters == cluster, THEME_EXAMPLES), THEME_EXAMPLES))
        themes.append(Theme(label, seeds, terms, rows[clusters[twin] == cluster], tuple(rows[first[typical]].tolist())))
    return themes


def map_documents(model: Model, mapper: Mapper | None = None, rows: RowNumbers | None = None) -> DocumentMap:
    """A point for each different document: by UMAP if the mapper is ready, and else by PCA."""
    rows = _usable_rows(model, rows)
    documents, first = np.unique(model.corpus.row_document[rows], return_index=True)
    if not len(documents):
        raise InputError("None of these documents has usable words, so there is nothing to map. Choose others.")
    shown = sample(len(documents), MAP_DOCUMENTS)
    vectors = _centred(model, documents[shown])
    flat = pca(vectors)
    curved = mapper.layout(vectors, flat) if mapper else None
    note = f"The map shows a random {len(shown):,} of {len(documents):,} documents."
    positions, method = (flat, "PCA") if curved is None else (curved, "UMAP")
    return DocumentMap(rows[first[shown]], positions, method, note if len(shown) < len(documents) else None)


def more_like(model: Model, row: int, count: int = 10) -> list[tuple[int, float]]:
    """The rows most like this one, with their cosines. A text and its duplicates count once."""
    row_document = model.corpus.row_document
    if not len(_usable_rows(model, [row])):
        raise InputError("This document has no usable words, so nothing is like it. Choose another.")
    documents = np.arange(model.corpus.n_documents)
    vectors = _centred(model, documents)
    cosines = vectors @ vectors[row_document[row]]
    nearest = islice(descending(cosines, documents != row_document[row], count), count)
    return [(int((row_document == document).argmax()), float(cosines[document])) for document in nearest]


def _spread_out(vectors: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """k-means++: each further centre is drawn by its cosine distance from those before."""
    chosen, distances = [], np.full(len(vectors), 2.0)
    for _ in range(k):
        chosen.append(random.choice(len(vectors), p=distances / distances.sum()))
        distances = np.minimum(distances, 1 - vectors @ vectors[chosen[-1]]).clip(1e-12)
    return vectors[chosen]


def _settle(vectors: np.ndarray, centres: np.ndarray, rounds: int = 100) -> np.ndarray:
    for _ in range(rounds):
        sums = membership((vectors @ centres.T).argmax(axis=1), len(centres)) @ vectors
        before, centres = centres, np.where(sums.any(axis=1, keepdims=True), unit(sums), centres)
        if np.array_equal(before, centres):
            break
    return centres


def membership(clusters: np.ndarray, k: int) -> sparse.csr_array:
    """Clusters by documents: 1 where the document is in the cluster."""
    n = len(clusters)
    return sparse.csr_array((np.ones(n, np.float32), (clusters, np.arange(n))), (k, n))


def _usable_rows(model: Model, rows: RowNumbers | None) -> np.ndarray:
    row_document = model.corpus.row_document
    rows = np.arange(len(row_document)) if rows is None else np.unique(np.asarray(rows, int))
    if len(rows) and not 0 <= rows[0] <= rows[-1] < len(row_document):
        raise InputError(f"The text has {len(row_document):,} rows, and a chosen row is not among them. Choose again.")
    return rows[row_document[rows] >= 0]


def _centred(model: Model, documents: np.ndarray) -> np.ndarray:
    """Unit vectors without the direction that all these documents share."""
    vectors = model.derived(mean_vectors)[documents]
    return unit(vectors - vectors.mean(axis=0))


def distinctiveness(holds: sparse.csr_array, clusters: np.ndarray, k: int) -> np.ndarray:
    """Clusters by terms: high where many of the cluster's documents hold the term, and few others do."""
    found, sizes = (membership(clusters, k) @ holds).toarray(), np.bincount(clusters, minlength=k)[:, None]
    inside = found / sizes.clip(1)
    outside = (found.sum(axis=0) - found + 1) / (len(clusters) - sizes + 1)
    return np.where(inside > outside, inside * (1 - outside / inside.clip(1e-9)) ** 4, 0)


def best_terms(corpus: Corpus, scores: np.ndarray, count: int) -> tuple[str, ...]:
    """Those with the highest scores above zero, and of a word's forms only the best."""
    by_stem: dict[str, str] = {}
    for term in islice(descending(scores, scores > 0, count), 3 * count):
        by_stem.setdefault(stem_key(corpus.terms[term], corpus.languages), corpus.terms[term])
    return tuple(by_stem.values())[:count]
