"""A model's files. They say what each seed came to mean, so opening one never depends on today's tokeniser."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from catelab.errors import InputError
from catelab.text.categories.codebook import Categories
from catelab.text.categories.seeds import with_seeds
from catelab.text.corpus import Corpus, SeedTerm
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.settings import Plan
from catelab.training.vectors import Vectors, flatten

_RECORD = "model.json"
_AS_THEY_ARE = ("labels", "seed_ids", "rejected_ids", "representative_ids", "iteration")


def save_model(model: Model, folder: Path) -> None:
    corpus, n_unseeded = model.corpus, model.corpus.lexicon.unit_term.max() + 1
    record = {name: getattr(model, name) for name in _AS_THEY_ARE} | {
        "categories": model.categories.to_json(),
        "plan": asdict(model.plan),
        "warnings": model.warnings,
        "corpus": _fingerprint(corpus, n_unseeded),
        "added_terms": corpus.terms[n_unseeded:],
        "seed_terms": corpus.seed_terms,
    }
    model.vectors.save(folder)
    (folder / _RECORD).write_text(json.dumps(record), encoding="utf-8")


def load_model(folder: Path, unseeded: Corpus) -> Model:
    vectors = Vectors.load(folder)
    try:
        record = json.loads((folder / _RECORD).read_text(encoding="utf-8"))
        if record["corpus"] == _fingerprint(unseeded, len(unseeded.terms)):
            seeds = tuple(SeedTerm(term, tuple(words), tuple(to)) for term, words, to in record["seed_terms"])
            n_terms = len(unseeded.terms) + len(record["added_terms"])
            if len(vectors.word) != n_terms or not all(0 <= seed.term < n_terms for seed in seeds):
                raise ValueError("its files do not belong together")
            corpus = with_seeds(unseeded, record["added_terms"], seeds)
            return Model(
                corpus,
                Categories.from_json(record["categories"]),
                Plan(**record["plan"]),
                vectors,
                Bags.of(corpus, flatten(record["seed_ids"])),
                warnings=tuple(record["warnings"]),
                **{name: record[name] for name in _AS_THEY_ARE},
            )
    except (OSError, ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(f"The model in {folder} is damaged ({error}). Train again.") from error
    raise InputError(
        "The text has been prepared afresh since this round was trained, and its terms came out differently. "
        "Train again: your categories, corrections and history are kept."
    )


def _fingerprint(corpus: Corpus, n_terms: int) -> str:
    """Of what the rows of a model's vectors stand for."""
    return hashlib.sha256(json.dumps([corpus.n_documents, corpus.terms[:n_terms]]).encode()).hexdigest()[:20]
