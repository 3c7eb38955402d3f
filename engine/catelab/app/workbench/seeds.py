"""The categories as they are stored, with what the text says of each seed."""

from __future__ import annotations

import time
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from catelab.codebook.categories import Category
from catelab.codebook.matching import is_wildcard
from catelab.codebook.seeds import SeedCheck, check_seed, name_terms
from catelab.embedding.pretrained.start import is_encoder
from catelab.export.figures.style import css_colour, look_of
from catelab.project.edits import edits_between, some
from catelab.project.project import Project
from catelab.project.storage.drafts import Setup
from catelab.text.corpus import Corpus
from catelab.text.stemming import stem_key

CHECKING_SECONDS = 0.1
"""A long codebook is checked over several answers, so that the first doesn't wait for it."""

_CHECKED_SEEDS, _OFFERED_FORMS = 20, 4  # of a category; the latest seeds


@dataclass(frozen=True)
class _Findings:
    check: SeedCheck
    forms: list[str]


def other_forms(corpus: Corpus, seed: str) -> list[str]:
    """Such as "prices" and "priced" for "price", the commonest first."""
    stem = stem_key(seed, corpus.languages)
    alike = (term for term in corpus.terms if term[0] == seed[0] and term != seed)
    forms = [term for term in alike if stem_key(term, corpus.languages) == stem]
    usable = [term for term in forms if not corpus.is_stop[corpus.index[term]]]
    return sorted(usable, key=lambda term: -corpus.counts[corpus.index[term]])


class SeedBook:
    def __init__(self, project: Project, set_name: str) -> None:
        state = project.state
        self._project, self._own = project, state.set(set_name)
        self._item, self._corpus = project.texts.current.corpus, project.texts.corpus()
        self._has_encoder = is_encoder(state.settings.pretrained)
        self._findings: dict[str, _Findings] = {}
        self._wanted = [seed for each in self._own.categories for seed in each.seeds[-_CHECKED_SEEDS:]]
        self._stand_ins: dict[str, list[tuple[str, int]]] = {}

    @property
    def unchecked(self) -> int:
        return len(self._wanted) - len(self._findings)

    def check_some(self) -> None:
        if not self.unchecked:
            return
        deadline = time.monotonic() + CHECKING_SECONDS
        for seed in self._wanted[len(self._findings) :]:
            key = self._item, seed
            self._findings[seed] = self._project.memory.recall("seed checks", key, partial(self._look_up, seed))
            if time.monotonic() > deadline:
                break
        names = (name for each in self._own.categories for name in each.names if name in self._findings)
        if not self.unchecked and any(self._state(name) != "found" for name in names):
            self._stand_ins = name_terms(self._corpus, self._own.categories)

    def absent(self) -> list[tuple[Category, str, list[str]]]:
        """The seeds that stand in the way of training, with what to use instead."""
        seeds = ((each, seed) for each in self._own.categories for seed in each.seeds if not self.unchecked)
        return [(each, seed, self._suggestions(seed)) for each, seed in seeds if self._state(seed) == "absent"]

    def why_absent(self, seed: str) -> str:
        return f"“{seed}” {(self._findings[seed].check.obstacle or 'is not in the text').rstrip('.')}."

    def part(self) -> dict[str, Any]:
        draft, earlier = self._own.draft, self._own.earlier
        look = look_of(draft.colours)
        rows = [
            {
                "label": entry.label,
                "key": draft.keys.get(entry.label),
                "depth": depth,
                "parent": entry.parent,
                "description": entry.description,
                "colour": css_colour(look, entry.label),
                **(self._terms(entry) if isinstance(entry, Category) else {"heading": True}),
            }
            for depth, entry in draft.categories.outline()
        ]
        undone = edits_between(earlier[-1], draft) if earlier else []
        replaced = self._own.last_replaced or Setup()
        undone = ["the restore"] if replaced.is_restore or replaced.settings else undone
        undone += ["your last answer"] * bool(replaced.verdict)
        undo = (some(undone, between="; ") or "the last edit") if earlier else None
        return {"rows": rows, "undo": undo, "answered": replaced.verdict and asdict(replaced.verdict)}

    def _terms(self, category: Category) -> dict[str, Any]:
        found = [self._findings[seed] for seed in category.seeds if seed in self._findings]
        covered = {term for each in found for term, _ in each.check.matches}
        taken = {*self._own.categories.seeds, *category.rejected, *covered}
        forms = dict.fromkeys(form for each in reversed(found) for form in each.forms if form not in taken)
        return {
            "seeds": [self._seed(seed) for seed in category.seeds],
            "rejected": category.rejected,
            "examples": category.examples,
            "reach": category.reach,
            "forms": list(forms)[:_OFFERED_FORMS],
        }

    def _seed(self, seed: str) -> dict[str, Any]:
        if seed not in self._findings:
            return {"text": seed}
        check, state = self._findings[seed].check, self._state(seed)
        others = self._suggestions(seed)
        through = some([term for term, _ in self._stand_ins.get(seed) or check.matches], 8)
        notes = {
            "found": f"It matches {through}." if is_wildcard(seed) else "",
            "rare": "It is rare, so it is a weak guide." + f" Try {some(others, 3)}." * bool(others),
            "absent": self.why_absent(seed),
            "stood in": f"It is found through {through}." if through else "Words of like meaning stand in for it.",
        }
        count = None if state == "stood in" else check.count
        return {"text": seed, "count": count, "state": state, "note": notes[state], "others": others}

    def _state(self, seed: str) -> str:
        found = self._findings.get(seed)
        if seed in self._stand_ins:
            return "stood in"
        if found is None or found.check.count:
            return "rare" if found and found.check.rare else "found"
        return "stood in" if self._has_encoder else "absent"

    def _suggestions(self, seed: str) -> list[str]:
        suggested = self._findings[seed].check.suggestions
        return [term for term in suggested if term not in self._own.categories.seeds]

    def _look_up(self, seed: str) -> _Findings:
        return _Findings(check_seed(self._corpus, seed), [] if is_wildcard(seed) else other_forms(self._corpus, seed))
