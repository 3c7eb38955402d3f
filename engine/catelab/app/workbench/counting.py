"""Each category's share of the documents, now and before the last edits. Categories go by key, and parents by label."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from catelab.coder.coding import STRICTNESS
from catelab.findings.shares.tally import count_shares
from catelab.findings.snapshot import Snapshot
from catelab.progress import Progress
from catelab.project.project import Project
from catelab.project.running.results import Results, is_untaught
from catelab.project.storage.state import Round
from catelab.project.views.coded import Coded

Shares = dict[str, float]

_ROUNDS_BACK = 4  # quick edits make rounds that nobody counts


class Count(NamedTuple):
    shares: Shares
    cautions: tuple[str, ...] = ()  # on the codes as a whole
    failures: tuple[str, ...] = ()  # what the blind check found


class ShareCounter:
    def __init__(self, project: Project) -> None:
        self._project = project

    def count(self, round: Round) -> bool:
        """Code the documents in the background. Returns whether the count is still to come."""
        if not (round.finished and round.model and round.draft.categories) or is_untaught(self._project, round):
            return False
        return self._project.memory.prepare("counts", self._key(round), partial(self._counted, round))

    def part(self, results: Results, shown: Snapshot) -> dict[str, Any]:
        """Until the codes are counted, the snapshot's shares stand in, which know only the usual strictness."""
        round = results.round
        estimate = _keyed(round, shown.shares)
        if shown is not results.snapshot or not round.finished:
            return {"now": estimate, "before": {}, "counted": False}
        now, before = self._known(round), self._before(round)
        is_usual = self._project.answers.strictness == STRICTNESS
        meanwhile = estimate if is_usual or not before.shares else before.shares
        return {"now": now.shares if now else meanwhile, "before": before.shares, "counted": bool(now)}

    def latest(self, round: Round) -> Count:
        return self._known(round) or self._before(round)

    def _before(self, round: Round) -> Count:
        history = self._project.state.history(round.set_name)
        earlier = [each for each in history if each.number < round.number and each.text == round.text]
        counts = map(self._known, reversed(earlier[-_ROUNDS_BACK:]))
        return next(filter(None, counts), Count({}))

    def _known(self, round: Round) -> Count | None:
        return self._project.memory.peek("counts", self._key(round))

    def _key(self, round: Round) -> Hashable:
        said = self._project.answers
        blind = frozenset(said.blind(round).items())
        return self._project.folder, round.started, round.iteration, said.strictness, blind

    def _counted(self, round: Round, _: Progress) -> Count:
        self._project.codings.task(round).result()
        coded = Coded.of(self._project, round)
        shares = count_shares(coded.coding, coded.strictness, categories=coded.categories)
        fractions = shares.counts[0] / max(1, shares.bases[0])
        by_label = dict(zip(shares.labels, fractions.tolist(), strict=True))
        return Count(_keyed(round, by_label), coded.quality().cautions, coded.quality().failures)


def _keyed(round: Round, shares: Shares) -> Shares:
    return {round.draft.keys.get(label, label): share for label, share in shares.items()}
