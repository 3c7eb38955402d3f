"""A model's files. They say what each seed came to mean, so opening one never depends on today's tokeniser."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from catelab.codebook.categories import Categories, Category, Heading
from catelab.codebook.seeds import with_seeds
from catelab.embedding.bags import Bags
from catelab.embedding.guidance import Guidance
from catelab.embedding.model import Model
from catelab.embedding.selection import company
from catelab.embedding.settings import Plan
from catelab.embedding.topics import Topics
from catelab.embedding.vectors import TermSets, Vectors, flatten, load_fields, save_fields
from catelab.errors import InputError
from catelab.project.storage.encoding import MALFORMED, from_json, to_json
from catelab.project.storage.upgrade import upgraded_model
from catelab.text.corpus import Corpus, SeedTerm

_RECORD = "model.json"
_AS_THEY_ARE = (
    "labels",
    "seed_ids",
    "rejected_ids",
    "representative_ids",
    "iteration",
    "plan",
    "warnings",
    "carriers",
    "answers",
)
_LEARNED = {"topics": (Topics, "topics_"), "guidance": (Guidance, "pull_")}
"""By field of the model, its kind and the prefix of its files."""


@dataclass(frozen=True)
class _Record:
    categories: tuple[Category, ...]
    corpus: str  # its fingerprint
    added_terms: list[str]
    seed_terms: tuple[SeedTerm, ...]
    labels: list[str]
    seed_ids: TermSets
    rejected_ids: TermSets
    representative_ids: TermSets
    iteration: int
    plan: Plan
    warnings: tuple[str, ...]
    parts: TermSets | None = None
    headings: tuple[Heading, ...] = ()
    carriers: dict[int, list[int]] = field(default_factory=dict)
    learned: tuple[str, ...] = ()
    answers: dict[str, dict[int, bool]] = field(default_factory=dict)


def save_model(model: Model, folder: Path) -> None:
    corpus, n_unseeded = model.corpus, len(model.unseeded.terms)
    record = _Record(
        model.categories.members,
        _fingerprint(corpus, n_unseeded),
        corpus.terms[n_unseeded:],
        corpus.seed_terms,
        headings=model.categories.headings,
        parts=model.parts,
        learned=tuple(name for name in _LEARNED if getattr(model, name)),
        **{name: getattr(model, name) for name in _AS_THEY_ARE},
    )
    model.trained.save(folder)
    for name in record.learned:
        save_fields(getattr(model, name), folder, _LEARNED[name][1])
    (folder / _RECORD).write_bytes(to_json(record))


def load_model(folder: Path, unseeded: Corpus) -> Model:
    vectors = Vectors.load(folder)
    try:
        record = from_json((folder / _RECORD).read_bytes(), _Record, upgraded_model)
        if record.corpus == _fingerprint(unseeded, len(unseeded.terms)):
            n_terms = len(unseeded.terms) + len(record.added_terms)
            learned = {name: _load(name, folder) for name in record.learned}
            lengths = {len(vectors.word)}
            lengths |= {len(learned["guidance"].targets)} if "guidance" in learned else set()
            if lengths != {n_terms} or not all(0 <= seed.term < n_terms for seed in record.seed_terms):
                raise ValueError("its files do not belong together")
            corpus = with_seeds(unseeded, record.added_terms, record.seed_terms)
            return Model(
                corpus,
                unseeded,
                Categories(record.categories, record.headings),
                trained=vectors,
                **learned,
                parts=record.parts or [company(corpus, term) for term in range(len(unseeded.terms), n_terms)],
                bags=Bags.of(corpus, flatten(record.seed_ids)),
                **{name: getattr(record, name) for name in _AS_THEY_ARE},
            )
    except (OSError, EOFError, IndexError, *MALFORMED) as error:
        raise InputError(f"The model in {folder} is damaged. Train again.") from error
    raise InputError(
        "The text has been prepared afresh since this round was trained, and its terms came out differently. "
        "Train again: your categories, corrections and history are kept."
    )


def _load(name: str, folder: Path) -> Any:
    kind, prefix = _LEARNED[name]
    return kind(*load_fields(kind, folder, prefix))


def _fingerprint(corpus: Corpus, n_terms: int) -> str:
    """Of what the rows of a model's vectors stand for."""
    return hashlib.sha256(json.dumps([corpus.n_documents, corpus.terms[:n_terms]]).encode()).hexdigest()[:20]
