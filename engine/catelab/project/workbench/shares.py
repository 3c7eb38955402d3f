"""Each category's share of the documents, now and before the last edits. Categories go by key, and parents by label."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any

from catelab.analysis.coding.shares import count_shares
from catelab.analysis.snapshot import Snapshot
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.project.views.coded import Coded
from catelab.project.views.results import Results
from catelab.project.workbench.errands import Errands
from catelab.training.pretrained.start import is_encoder

Shares = dict[str, float]

_ROUNDS_BACK = 4  # quick edits make rounds that nobody counts


class ShareCounter:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.errands: Errands[Shares] = Errands()

    def count(self, round: Round) -> None:
        """Code the documents in the background."""
        if round.finished and round.model and round.draft.categories:
            self.errands.ask(self._key(round), partial(self._counted, round))

    def part(self, results: Results, shown: Snapshot) -> dict[str, Any]:
        """Until the codes are counted, the last count stands in, or else the snapshot's estimate from words alone."""
        round, history = results.round, self._project.state.history(results.round.set_name)
        estimate = {} if is_encoder(round.plan.pretrained) else _keyed(round, shown.shares)
        if shown is not results.snapshot or not round.finished:
            return {"now": estimate, "before": {}, "counted": False}
        earlier = [each for each in history if each.number < round.number and each.text == round.text]
        counts = (self.errands.result(self._key(each)) for each in reversed(earlier[-_ROUNDS_BACK:]))
        now, before = self.errands.result(self._key(round)), next(filter(None, counts), {})
        return {"now": now or before or estimate, "before": before, "counted": bool(now)}

    def _key(self, round: Round) -> Hashable:
        codes = self._project.codes
        return round.started, round.iteration, frozenset(codes.corrections(round).items()), codes.strictness

    def _counted(self, round: Round) -> Shares:
        coded = Coded.of(self._project, round)
        shares = count_shares(coded.coding, coded.strictness, categories=coded.categories)
        fractions = shares.counts[0] / max(1, shares.bases[0])
        return _keyed(round, dict(zip(shares.labels, fractions.tolist(), strict=True)))


def _keyed(round: Round, shares: Shares) -> Shares:
    return {round.draft.keys.get(label, label): share for label, share in shares.items()}
