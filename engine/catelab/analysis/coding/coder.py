"""The coder: the words, the meaning where there is an encoder, and the analyst's labels, as one score a category."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse
from scipy.special import expit

from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.meaning import AnyMeaning, read_like_own
from catelab.analysis.coding.teaching import MOST_LABELS, Examples, Features, Teaching, best_lines
from catelab.analysis.coding.words import longness, word_coder
from catelab.analysis.sampling import sample
from catelab.text.building import encode_texts
from catelab.training.model import Model
from catelab.training.pretrained.passages import Passages

MEANING_ODDS = 15.0
"""Log-odds for each unit of margin."""

FEWEST_FOR_ACCURACY = 20  # with fewer labels it is only the names' confidence in themselves
_SAMPLED_TEXTS = 4000


class Rows(Protocol):
    """Encoded text: the model's own corpus, or another file from `encode_texts`."""

    @property
    def tokens(self) -> np.ndarray: ...
    @property
    def offsets(self) -> np.ndarray: ...
    @property
    def row_document(self) -> np.ndarray: ...
    @property
    def row_status(self) -> np.ndarray: ...


class Texts(NamedTuple):
    """Some rows, and their distinct texts: the documents, then any that only an encoder can read."""

    rows: Rows
    passages: Passages | None

    @property
    def of_rows(self) -> np.ndarray:
        return self.passages.row_text if self.passages else self.rows.row_document

    @property
    def size(self) -> int:
        return int(self.of_rows.max(initial=-1)) + 1

    def weights(self, model: Model, which: np.ndarray) -> sparse.csr_array:
        documents = np.where(which < len(self.rows.offsets) - 1, which, -1)
        return model.bags.weigh_some(self.rows.tokens, self.rows.offsets, documents)


class Accuracy(NamedTuple):
    """The F1 of the codes over the whole text, as estimated by cross-validation on so many labelled rows."""

    value: float
    rows: int


class TextScores(NamedTuple):
    """On some texts. Categories are in the model's order."""

    best: np.ndarray  # the nearest category, or -1 for a text without usable words
    scores: np.ndarray
    further: np.ndarray  # the scores as a further category
    probabilities: np.ndarray
    passages: np.ndarray  # by category, the passage that speaks most for it; no columns without an encoder


@dataclass(frozen=True, eq=False)
class Coder:
    model: Model
    meaning: AnyMeaning | None = None
    examples: Examples | None = None
    teaching: Teaching | None = None
    lines: np.ndarray | float = 0.0  # by category, the log-odds from which a text is coded
    accuracy: Accuracy | None = None

    @property
    def own_texts(self) -> Texts:
        return Texts(self.model.corpus, self.meaning.passages if self.meaning else None)

    def with_examples(self) -> Coder:
        """Having learned the codebook's examples."""
        model = self.model
        given = [(text, label) for label in model.labels for text in model.categories[label].examples]
        if not given:
            return self
        written = [text for text, _ in given]
        rows = encode_texts(model.corpus, written.copy)
        texts = Texts(rows, read_like_own(model, written, rows) if self.meaning else None)
        if not (readable := texts.of_rows >= 0).any():
            return self
        truth = np.array([[label == own for label in model.labels] for _, own in given])[readable]
        return replace(self, examples=Examples.fit(self._features(texts, texts.of_rows[readable])[0], truth))

    def taught(self, labels: Mapping[int, Codes]) -> Coder:
        """Having learned the codes of some rows of the model's own text."""
        own = self.own_texts
        by_text = {int(own.of_rows[row]): codes for row, codes in labels.items() if own.of_rows[row] >= 0}
        if not by_text:
            return self
        which = np.array(sorted(by_text))[sample(len(by_text), MOST_LABELS)]
        truth = np.array([[label in by_text[text] for label in self.model.labels] for text in which.tolist()])
        teaching = Teaching.fit(self._features(own, which)[0], truth)

        chosen = sample(own.size, _SAMPLED_TEXTS)
        predictors = teaching.predictors(self._features(own, chosen)[0])
        predictors[np.isin(chosen, which)] = teaching.left_out[np.isin(which, chosen)]
        chances = expit(teaching.odds(predictors))
        lines = best_lines(chances)
        coded = teaching.margins(predictors, lines) >= 0
        f1 = float(2 * chances[coded].sum() / (chances.sum() + coded.sum()))
        accuracy = Accuracy(f1, len(by_text)) if len(by_text) >= FEWEST_FOR_ACCURACY else None
        return replace(self, teaching=teaching, lines=lines, accuracy=accuracy)

    def judge(self, texts: Texts, which: np.ndarray) -> tuple[TextScores, sparse.csr_array]:
        """Also returns the texts' TF-IDF rows."""
        features, passages = self._features(texts, which)
        odds = margins = features.odds
        if self.teaching:
            predictors = self.teaching.predictors(features)
            odds, margins = self.teaching.odds(predictors), self.teaching.margins(predictors, self.lines)
        # One half on the line. The tails are long, so that strong texts still differ.
        scores = (0.5 + np.arctan(margins / 2) / np.pi).astype(np.float32)
        best, probabilities = scores.argmax(axis=1), expit(odds).astype(np.float32)
        if not self.meaning:
            empty = np.diff(features.weights.indptr) == 0
            best[empty], scores[empty], probabilities[empty] = -1, np.nan, np.nan
        return TextScores(best, scores, np.nan_to_num(scores), probabilities, passages), features.weights

    def _features(self, texts: Texts, which: np.ndarray) -> tuple[Features, np.ndarray]:
        features, passages = self._by_names(texts, which)
        return self.examples.lifted(features) if self.examples else features, passages

    def _by_names(self, texts: Texts, which: np.ndarray) -> tuple[Features, np.ndarray]:
        weights = texts.weights(self.model, which)
        odds, vectors = word_coder(self.model).read(weights)
        if not (self.meaning and texts.passages):
            return Features(odds.astype(np.float32), vectors, weights), np.zeros((len(which), 0), int)
        margins, passages, vectors = self.meaning.judge(texts.passages, which)
        share = longness(weights)[:, None]
        odds = share * odds + (1 - share) * MEANING_ODDS * margins
        return Features(odds.astype(np.float32), vectors, weights), passages
