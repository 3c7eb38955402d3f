"""The topics beside a round's categories: those that may be part of one, and those under Other."""

from __future__ import annotations

from typing import Any

from catelab.analysis.questions import Topic
from catelab.analysis.terms.contexts import sentence_with
from catelab.project.project import Project
from catelab.project.views.results import Results
from catelab.project.workbench.word import pieces

_QUESTIONS = 5  # one is asked at a time; the others are for whoever can't say


def topics_part(project: Project, results: Results) -> dict[str, Any]:
    """Of the round's end. Until then they would change while they are being read."""
    round, last = results.round, results.snapshot
    if not round.finished:
        return {"questions": [], "others": []}
    table = project.texts.table(round)

    def shown(topic: Topic) -> dict[str, Any]:
        (text,) = table.texts([topic.row])
        found = next(
            filter(None, (sentence_with(term, topic.row, text) for term in (*topic.seeds, *topic.terms))), None
        )
        return {
            "key": round.draft.keys.get(topic.label or ""),
            "terms": topic.terms,
            "seeds": topic.seeds,
            "share": topic.share,
            "sentence": pieces(found) if found else [],
        }

    return {"questions": list(map(shown, last.questions[:_QUESTIONS])), "others": list(map(shown, last.other_topics))}
