"""Documents without names: themes found by clustering, a map of them, and more like a given one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from catelab.codebook.categories import OTHER
from catelab.embedding.bags import count_terms
from catelab.embedding.clustering import spherical_kmeans
from catelab.embedding.model import Model
from catelab.embedding.sampling import excerpt, sample
from catelab.embedding.selection import descending
from catelab.embedding.vectors import flatten, unit
from catelab.errors import InputError
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import pca
from catelab.findings.topics.describing import cluster_terms
from catelab.findings.topics.mean_vectors import mean_vectors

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
    centres = spherical_kmeans(vectors[fitted], count, seed)[1]
    closeness = vectors @ centres.T
    clusters = closeness.argmax(axis=1)
    texts = excerpt(model.corpus, documents[fitted])
    holds = count_terms(texts.tokens, texts.offsets, ~model.corpus.is_stop).sign()
    described = cluster_terms(model, holds, clusters[fitted], centres, THEME_TERMS)
    themes: list[Theme] = []
    taken = {*model.categories.seeds, *(model.corpus.terms[term] for term in flatten(model.seed_ids))}
    labels = {label.lower() for label in (*model.labels, OTHER)}
    for cluster in sorted(np.unique(clusters), key=lambda cluster: -np.count_nonzero(clusters[twin] == cluster)):
        terms = described[cluster]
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
