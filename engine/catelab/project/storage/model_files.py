"""A model's files. They say what each seed came to mean, so opening one never depends on today's tokeniser."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from catelab.errors import InputError
from catelab.project.storage.encoding import MALFORMED, from_json, to_json
from catelab.text.categories.codebook import Categories, Category, Heading
from catelab.text.categories.seeds import with_seeds
from catelab.text.corpus import Corpus, SeedTerm
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.pull import Pull
from catelab.training.selection import company
from catelab.training.settings import Plan
from catelab.training.vectors import TermSets, Vectors, flatten

_RECORD = "model.json"
_AS_THEY_ARE = ("labels", "seed_ids", "rejected_ids", "representative_ids", "iteration", "plan", "warnings")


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
    has_pull: bool = False
    headings: tuple[Heading, ...] = ()


def save_model(model: Model, folder: Path) -> None:
    corpus, n_unseeded = model.corpus, len(model.unseeded.terms)
    record = _Record(
        model.categories.members,
        _fingerprint(corpus, n_unseeded),
        corpus.terms[n_unseeded:],
        corpus.seed_terms,
        headings=model.categories.headings,
        parts=model.parts,
        has_pull=model.pull is not None,
        **{name: getattr(model, name) for name in _AS_THEY_ARE},
    )
    model.trained.save(folder)
    if model.pull:
        model.pull.save(folder)
    (folder / _RECORD).write_bytes(to_json(record))


def load_model(folder: Path, unseeded: Corpus) -> Model:
    vectors = Vectors.load(folder)
    try:
        record = from_json((folder / _RECORD).read_bytes(), _Record)
        if record.corpus == _fingerprint(unseeded, len(unseeded.terms)):
            n_terms = len(unseeded.terms) + len(record.added_terms)
            pull = Pull.load(folder) if record.has_pull else None
            lengths = {len(vectors.word), len(pull.targets) if pull else n_terms}
            if lengths != {n_terms} or not all(0 <= seed.term < n_terms for seed in record.seed_terms):
                raise ValueError("its files do not belong together")
            corpus = with_seeds(unseeded, record.added_terms, record.seed_terms)
            return Model(
                corpus,
                unseeded,
                Categories(record.categories, record.headings),
                trained=vectors,
                pull=pull,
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


def _fingerprint(corpus: Corpus, n_terms: int) -> str:
    """Of what the rows of a model's vectors stand for."""
    return hashlib.sha256(json.dumps([corpus.n_documents, corpus.terms[:n_terms]]).encode()).hexdigest()[:20]
