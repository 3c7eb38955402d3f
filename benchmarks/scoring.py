"""Four figures for a model, judged by labels that it never saw.

terms  The share of each category's ten terms that are right: most common in that category's documents, twice as
       common there as in the others on average, and in at least three of them. A term is looked for as it is
       spelled in the text. The name, a third term that contains it, and a term edged by a stop word are wrong.
reach  The share of a category's documents that hold one of its right terms.
f1     Macro-F1 of the best category over the labelled documents.
code   Macro-F1 of the code itself over the named categories. A document of any other label is right as Other.
"""

from __future__ import annotations

from functools import cache

import numpy as np
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import f1_score

from benchmarks.corpora import Task
from catelab.coder.coding import code_rows
from catelab.coder.lists.lists import term_lists
from catelab.embedding.model import Model

LENGTH = 10
_LETTER = r"[\w--\p{Han}]"


class Judge:
    def __init__(self, task: Task) -> None:
        self._names, self._labelled = task.names, task.labels.notna().to_numpy()
        self._truth = task.labels.dropna().map(task.names.index).to_numpy(int)
        self._texts = [task.texts[row].casefold().replace("’", "'") for row in np.flatnonzero(self._labelled)]
        self._holders = cache(self._find)

    def sort_terms(self, model: Model, ranking: str = "evidence") -> dict[str, tuple[list[str], list[str]]]:
        """Each category's right terms, and its wrong ones."""
        verdicts = {}
        for found in term_lists(model, LENGTH, ranking):
            listed = [term.text for term in found.terms]
            surplus = [term for term in listed if found.label in term][2:]
            right = [term for term in listed if term not in surplus and self._is_right(term, found.label)]
            verdicts[found.label] = right, [term for term in listed if term not in right]
        return verdicts

    def terms_and_reach(self, model: Model, ranking: str = "evidence") -> np.ndarray:
        figures = []
        for name, (right, _) in self.sort_terms(model, ranking).items():
            own = np.flatnonzero(self._truth == self._names.index(name))
            reached = np.isin(own, [row for term in right for row in self._holders(term)])
            figures.append((len(right) / LENGTH, reached.mean()))
        return np.mean(figures, axis=0)

    def f1(self, model: Model) -> float:
        guesses = code_rows(model).best[self._labelled]
        return float(f1_score(self._truth, guesses, labels=range(len(self._names)), average="macro"))

    def f1_by_label(self, codes: np.ndarray, labels: list[str]) -> dict[str, float]:
        truth = np.array(self._names, object)[self._truth]
        scores = f1_score(truth, codes[self._labelled], labels=labels, average=None, zero_division=0)
        return dict(zip(labels, scores.tolist(), strict=True))

    def _is_right(self, term: str, name: str) -> bool:
        words, category = term.split(), self._names.index(name)
        if term == name or words[0] in ENGLISH_STOP_WORDS or words[-1] in ENGLISH_STOP_WORDS:
            return False
        counts = np.bincount(self._truth[self._holders(term)], minlength=len(self._names))
        rates = counts / np.bincount(self._truth)
        others = np.delete(rates, category)
        return bool(counts[category] >= 3 and rates[category] >= max(others.max(), 2 * others.mean()))

    def _find(self, term: str) -> list[int]:
        words = term.casefold().split()
        body = r"\W*".join(map(regex.escape, words))
        pattern = regex.compile(body if regex.search(r"\p{Han}", term) else f"(?V1)(?<!{_LETTER}){body}(?!{_LETTER})")
        return [row for row, text in enumerate(self._texts) if words[0] in text and pattern.search(text)]
