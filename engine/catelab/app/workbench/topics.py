"""The topics under Other."""

from __future__ import annotations

from typing import Any

from catelab.app.workbench.word import pieces
from catelab.findings.contexts import sentence_with
from catelab.findings.topics.other_topics import Topic
from catelab.project.project import Project
from catelab.project.running.results import Results


def topics_part(project: Project, results: Results) -> list[dict[str, Any]]:
    """Of the round's end. Until then they would change while they are being read."""
    round, last = results.round, results.snapshot
    if not round.finished:
        return []
    table = project.texts.table(round)

    def shown(topic: Topic) -> dict[str, Any]:
        (text,) = table.texts([topic.row])
        found = next(
            filter(None, (sentence_with(term, topic.row, text) for term in (*topic.seeds, *topic.terms))), None
        )
        return {
            "terms": topic.terms,
            "seeds": topic.seeds,
            "share": topic.share,
            "sentence": pieces(found.text, found.spans) if found else [],
        }

    return list(map(shown, last.other_topics))
