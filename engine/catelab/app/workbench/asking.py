"""Texts for the analyst to judge: a category's next questions, and those on either side of its line."""

from __future__ import annotations

from typing import Any

import numpy as np

from catelab.app.workbench.word import pieces
from catelab.coder.coder import Texts, coder_of
from catelab.coder.evidence import telling_terms
from catelab.coder.questions import edge, questions
from catelab.progress import Progress
from catelab.project.project import Project
from catelab.project.running.results import Results
from catelab.text.highlighting import find_spans

SETTLING = 5
"""Answers. The questions stay with one category until it has so many."""

_QUESTIONS, _EDGE_TEXTS = 8, 3  # one is asked at a time; the others are for whoever is quick, or can't say
_LONGEST, _BEFORE = 700, 160  # characters of a text, and before its first telling word


def asked_label(results: Results, key: str) -> str | None:
    """The category with this key, or else the one that is due."""
    signs = results.snapshot.signs
    labels = results.round.draft.categories.labels
    chosen = (label for label in labels if results.round.draft.keys[label] == key)
    due = min(labels, key=lambda label: signs[label].answers // SETTLING if label in signs else 0, default=None)
    return next(chosen, due)


def questions_part(project: Project, results: Results, label: str, _: Progress) -> dict[str, Any]:
    rows = questions(results.model, label, _QUESTIONS)
    return {"key": results.round.draft.keys[label], "texts": _texts(project, results, label, rows)}


def edge_part(project: Project, results: Results, label: str, _: Progress) -> dict[str, Any]:
    inside, outside = (_texts(project, results, label, rows) for rows in edge(results.model, label, _EDGE_TEXTS))
    return {"key": results.round.draft.keys[label], "inside": inside, "outside": outside}


def _texts(project: Project, results: Results, label: str, rows: list[int]) -> list[dict[str, Any]]:
    """Each with the words marked that speak for the category."""
    model = results.model
    coder, own = coder_of(model), Texts.of(model)
    if not rows:
        return []
    documents = own.read(model, coder.classifier.reader, own.of_rows[rows])
    telling = telling_terms(coder, documents, np.arange(len(rows)), np.full(len(rows), model.labels.index(label)))[0]
    found = zip(rows, project.texts.table(results.round).texts(rows), telling.tolist(), strict=True)
    return [
        {"row": row, "pieces": excerpt(text, [model.corpus.terms[term] for term in terms if term >= 0])}
        for row, text, terms in found
    ]


def excerpt(text: str, terms: list[str]) -> list[str]:
    text = " ".join(text[: 100 * _LONGEST].split())
    if len(text) > _LONGEST:
        first = next((start for start, _, _ in find_spans(text, terms[:1])), 0)
        start = text.rfind(" ", 0, max(0, min(first - _BEFORE, len(text) - _LONGEST))) + 1
        start = start if first - start < _LONGEST // 2 or start + _LONGEST > len(text) - _BEFORE else first
        stop = start + _LONGEST
        text = "… " * (start > 0) + text[start:stop] + " …" * (stop < len(text))
    return pieces(text, find_spans(text, terms))
