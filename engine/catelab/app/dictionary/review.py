"""The conversation with the Dictionary page. Nothing trains here until the analyst asks for more candidates."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import Struct, to_builtins

from catelab.app.workbench.asking import excerpt
from catelab.app.workbench.operations import Inbox, Operation
from catelab.app.workbench.parts import Parts, changed_parts
from catelab.codebook.categories import Category
from catelab.dictionary.candidates import Adviser
from catelab.dictionary.entries import FEWEST_CHECKED, entries_of, passages, shuffled, wildcard_for
from catelab.dictionary.lookup import Lookup, Uses, exclusions
from catelab.dictionary.senses import senses_of
from catelab.export.figures.style import css_colour, look_of
from catelab.progress import Progress
from catelab.project.edits import edits_between, some
from catelab.project.project import Project
from catelab.project.running.jobs import Job
from catelab.project.storage.state import Round
from catelab.project.views.dictionary import describing_model, trained_round

_CANDIDATES, _MISSED = 100, 30
_PASSAGES, _QUESTIONS, _FORMS, _CATCHING = 5, 8, 200, 4


class Message(Struct, frozen=True):
    serial: int = 0
    operations: tuple[Operation, ...] = ()
    key: str = ""  # of the category
    batch: int = 0  # a list holds still until this changes
    missed: bool = False  # whether those texts are in view
    listed: tuple[str, ...] = ()  # the candidates on the screen, whose counts are wanted
    term: str = ""  # the picked one
    held: dict[str, int] = {}


def answer(project: Project, job: Job, inbox: Inbox, set_name: str, message: Message) -> dict[str, Any]:
    receipts, status, round = inbox.take(message.operations), job.status, project.rounds.new(set_name)
    labels = {key: label for label, key in round.draft.keys.items()}
    review = _Review(project, round, labels.get(message.key) or round.draft.categories.labels[0])
    state = review.version, review.trained and review.trained.model
    parts: Parts = {
        "counts": ((state, message.listed), partial(review.counts, message.listed)),
        "term": ((state, message.term), lambda: message.term and review.term(message.term)),
    }
    if not status.running:
        batch = review.key, message.batch, bool(review.adviser)
        parts["candidates"] = batch, review.candidates
        parts |= {"missed": (batch, review.missed)} if message.missed else {}
    about = project.folder, round.text, message.term
    is_coming = bool(message.term) and project.memory.prepare("senses", about, partial(review.senses, message.term))
    parts["senses"] = (about, is_coming), partial(project.memory.peek, "senses", about)
    return {
        "serial": message.serial,
        "receipts": to_builtins(receipts),
        **changed_parts(parts, message.held),
        "status": {"running": status.running, "stage": status.stage, "error": status.error}
        | {"busy": status.running or is_coming},
    }


@dataclass(frozen=True)
class _Review:
    project: Project
    round: Round  # the one to come, which has the dictionary as it is now
    label: str

    @property
    def key(self) -> str:
        return self.round.draft.keys[self.label]

    @property
    def version(self) -> Hashable:
        said = frozenset(self._answers.items())
        return self.round.text, self.round.draft.categories, self.key, said, self._dropped, self._undo

    @cached_property
    def trained(self) -> Round | None:
        return trained_round(self.project, self.round)

    @cached_property
    def adviser(self) -> Adviser | None:
        """Kept for its round, so that an answer doesn't wait for the coder."""
        project, trained = self.project, self.trained
        if not trained or not (label := trained.draft.codes({0: self.key}).get(0)):
            return None

        def make() -> Adviser:
            model, coding = project.codings.taught(trained), project.codings.task(trained).result()
            return Adviser(self._lookup, model, coding, label[0], project.answers.strictness)

        return project.memory.recall(
            "advisers", (project.folder, trained.model, label, project.answers.strictness), make
        )

    def counts(self, listed: tuple[str, ...]) -> dict[str, Any]:
        draft, lookup, adviser = self.round.draft, self._lookup, self.adviser
        look, free = look_of(draft.colours), lookup.unmatched(self._category)
        return {
            "key": self.key,
            "categories": [
                {"key": draft.keys[each.label], "label": each.label, "colour": css_colour(look, each.label)}
                | {"texts": len(lookup.rows(each))}
                for each in draft.categories
            ],
            "entries": [
                {"text": each.text, "texts": each.texts, "alone": each.alone, "shared": each.shared}
                | {"checked": each.checked, "precision": each.precision}
                for each in entries_of(lookup, draft.categories, self.label, self._answers)
            ],
            "leftOut": {term: len(lookup.find(term)) for term in exclusions(self._category)},
            "dropped": self._dropped,
            "listed": adviser and {term: adviser.measured(term, free)._asdict() for term in listed},
            "coded": adviser and int(adviser.members.sum()),
            "missed": adviser and int((adviser.members & free).sum()),
            "undo": self._undo,
        }

    def candidates(self) -> dict[str, Any]:
        found = self.adviser.candidates(self._category, self._dropped)[:_CANDIDATES] if self.adviser else []
        free, languages = self._lookup.unmatched(self._category), self._languages
        items = [
            each._asdict()
            | {"wildcard": wildcard_for(self._lookup, each.term, languages)}
            | {"passages": self._passages(uses := self._lookup.find(each.term), uses.rows[free[uses.rows]])}
            for each in found
        ]
        return {"key": self.key, "items": items, "trained": bool(self.adviser)}

    def missed(self) -> dict[str, Any]:
        items = []
        if adviser := self.adviser:
            rows = adviser.missed(self._category)[:_MISSED].tolist()
            candidates = adviser.candidates(self._category, self._dropped)
            for row, text in zip(rows, self.project.texts.table().texts(rows), strict=True):
                terms = adviser.catching(row, candidates)[:_CATCHING]
                items.append({"row": row, "terms": terms, "pieces": excerpt(text, terms)})
        return {"key": self.key, "items": items}

    def term(self, term: str) -> dict[str, Any]:
        lookup = self._lookup
        uses, wildcard = lookup.kept(term, self._category.rejected), wildcard_for(lookup, term, self._languages)
        unanswered = uses.rows[~np.isin(uses.rows, list(self._answers))]
        return {
            "term": term,
            "forms": list(lookup.find(term).forms.items())[:_FORMS],
            "wildcard": wildcard and {"text": wildcard, "forms": list(lookup.find(wildcard).forms.items())[:_FORMS]},
            "passages": self._passages(uses, unanswered, _QUESTIONS),
            "needed": min(FEWEST_CHECKED, len(uses.rows)),
        }

    def senses(self, term: str, _: Progress) -> dict[str, Any]:
        found = senses_of(self._lookup.find(term), describing_model(self.project, self.round))
        senses = [
            {
                "uses": len(each.uses),
                "reached": each.reached,
                "words": each.words,
                "phrases": list(each.phrases.items()),
            }
            | {"passages": self._passages(each.uses, each.uses.rows, 1)}
            for each in found
        ]
        return {"term": term, "senses": senses}

    def _passages(self, uses: Uses, rows: np.ndarray, count: int = _PASSAGES) -> list[dict[str, Any]]:
        return [each._asdict() for each in passages(self.project.texts.table(), uses, shuffled(rows)[:count])]

    @property
    def _category(self) -> Category:
        return self.round.draft.categories[self.label]

    @property
    def _languages(self) -> tuple[str, ...]:
        return self.project.texts.corpus().languages

    @cached_property
    def _lookup(self) -> Lookup:
        return self.project.codings.lookup(self.round.text)

    @cached_property
    def _answers(self) -> dict[int, bool]:
        return dict(self.project.answers.told(self.round).answers.get(self.label, {}))

    @cached_property
    def _dropped(self) -> tuple[str, ...]:
        return self.project.state.set(self.round.set_name).dropped.get(self.key, ())

    @cached_property
    def _undo(self) -> str | None:
        own = self.project.state.set(self.round.set_name)
        return (
            (some(edits_between(own.earlier[-1], own.draft), between="; ") or "the last step") if own.earlier else None
        )
