"""A model that codes other texts as before, and holds nothing from which its own could be read."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from catelab.coder.classifier import Reaches
from catelab.coder.coder import Coder, coder_of, taught
from catelab.coder.documents import Documents
from catelab.coder.familiarity import KNOWN_TEXTS
from catelab.embedding.bags import Bags
from catelab.embedding.model import Model
from catelab.embedding.pretrained.passages import Passages
from catelab.embedding.sampling import sample
from catelab.text.corpus import BREAK, Corpus, Lexicon, WordStream

_NONE = np.empty(0, np.int32)


class _HashedLines(frozenset[str]):
    """Boilerplate, such as signatures, that can be recognised but not read."""

    def __contains__(self, line: object) -> bool:
        return super().__contains__(_digest(str(line)))

    def isdisjoint(self, lines: Iterable[object]) -> bool:
        return not any(line in self for line in lines)


def without_texts(model: Model) -> Model:
    bags, trained = model.bags, model.trained
    bare = replace(
        model,
        corpus=_vocabulary_of(model.corpus),
        unseeded=_vocabulary_of(model.unseeded),
        trained=replace(trained, context=trained.context[:0], document=trained.document[:0]),
        bags=Bags(_NONE, bags.usable, bags.rarity, bags.weights[:0], bags.holders[:, :0], _NONE),
        passages=model.passages and _some_of(model.passages),
        answers={},
    )
    return bare.knowing(taught, _without_documents(coder_of(model))) if model.labels else bare


def _vocabulary_of(corpus: Corpus) -> Corpus:
    """The lexicon lists words in the order of their first use, and so is sorted."""
    lexicon, n_words = corpus.lexicon, len(corpus.lexicon.words)
    needed = {*np.flatnonzero(lexicon.unit_term[:n_words] >= 0).tolist(), *lexicon.phrases.ravel().tolist()}
    kept = sorted(needed.union(*(seed.words for seed in corpus.seed_terms)) - {BREAK}, key=lexicon.words.__getitem__)
    ids = np.full(n_words + 1, BREAK, np.int32)
    ids[kept] = np.arange(len(kept))
    unit_term = np.append(lexicon.unit_term[kept], lexicon.unit_term[n_words:])
    return replace(
        corpus,
        tokens=_NONE,
        offsets=np.zeros(len(corpus.offsets), np.int64),
        row_document=_NONE,
        row_status=np.empty(0, np.uint8),
        boilerplate=_HashedLines(map(_digest, corpus.boilerplate)),
        lexicon=Lexicon([lexicon.words[at] for at in kept], lexicon.counts[kept], ids[lexicon.phrases], unit_term),
        stream=WordStream(_NONE, np.zeros(1, np.int64), np.empty(0, np.uint8), _NONE),
        seed_terms=tuple(seed._replace(words=tuple(ids[list(seed.words)].tolist())) for seed in corpus.seed_terms),
    )


def _some_of(passages: Passages) -> Passages:
    """The vectors by which a new text is found familiar."""
    known = passages.wholes[sample(len(passages.wholes), KNOWN_TEXTS)]
    return Passages(_NONE, known, passages.parts[:0], _NONE, passages.word_centre)


def _without_documents(coder: Coder) -> Coder:
    classifier, none = coder.classifier, Documents(coder.sample.weights[:0], _NONE, _NONE, _NONE, None)
    cues = classifier.cues._replace(each=[replace(cue, rows=_NONE, votes=_NONE) for cue in classifier.cues.each])
    classifier = replace(classifier, cues=cues, by_topic=replace(classifier.by_topic, named=_NONE))
    return Coder(classifier, none, Reaches(_NONE, _NONE), coder.answered._replace(documents=none), coder.teaching)


def _digest(line: str) -> str:
    return hashlib.sha256(line.encode(errors="replace")).hexdigest()
