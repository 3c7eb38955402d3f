"""What the user has said about codes: corrections, answers, the blind check, and how strict Other is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from catelab.codebook.categories import OTHER
from catelab.coder.coding import STRICTNESS
from catelab.coder.labels import Told, as_codes
from catelab.errors import InputError
from catelab.project.storage.contents import Contents
from catelab.project.storage.drafts import CategorySet, Offer, Verdict, with_offer
from catelab.project.storage.state import Round
from catelab.project.storage.store import Store

Changes = Mapping[int, str | Sequence[str] | None]


class Answers:
    def __init__(self, store: Store, contents: Contents) -> None:
        self._store, self._contents = store, contents

    @property
    def strictness(self) -> float:
        return STRICTNESS if (chosen := self._store.read().strictness) is None else chosen

    def set_strictness(self, strictness: float) -> None:
        self._store.set(strictness=checked_strictness(strictness))

    def corrections(self, round: Round) -> dict[int, tuple[str, ...]]:
        """The user's codes for some rows of the round's table, under the labels that the round knows."""
        return round.draft.codes(self._store.read().set(round.set_name).corrections.get(round.text.table, {}))

    def told(self, round: Round) -> Told:
        """Those, and the answers to questions: all that teaches the coder."""
        return self._store.read().set(round.set_name).told(round.draft, round.text.table)

    def blind(self, round: Round) -> dict[int, tuple[str, ...]]:
        """As `corrections`, for the blind check. Nothing learns from these.

        An answer whose categories were all deleted is Other: without it the sample would no longer be random.
        """
        stored = self._store.read().set(round.set_name).answers.get(round.text.table, {})
        return dict.fromkeys(stored, (OTHER,)) | round.draft.codes(stored)

    def sample(self, round: Round) -> dict[int, tuple[str, ...]]:
        """The answers that can judge this round. One that predates a category would deny that any text is about it."""
        offers, keys = self._store.read().set(round.set_name).offers, set(round.draft.keys.values())
        short = (offer for offer in offers if offer.table == round.text.table and not keys <= set(offer.keys))
        outdated = {row for offer in short for row in offer.rows}
        return {row: codes for row, codes in self.blind(round).items() if row not in outdated}

    def correct(self, round: Round, codes: Changes) -> None:
        """Give rows one or several of the round's labels, or Other. None takes a correction back."""
        self._record("corrections", round, codes)

    def judge(self, round: Round, answers: Mapping[str, Mapping[int, bool]]) -> None:
        """Say, by label and row, whether a text is about a category. It adds to the earlier answers."""
        self._check_rows(round, (row for said in answers.values() for row in said))
        verdicts = [
            Verdict(round.text.table, round.draft.key_of(label), int(row), bool(is_yes))
            for label, said in answers.items()
            for row, is_yes in said.items()
        ]
        self._change(round, lambda old: old.with_verdicts(verdicts))

    def record(self, round: Round, told: Told) -> None:
        """Store all of it. A correction is given among the categories that it has answers for."""
        among: dict[frozenset[str], dict[int, tuple[str, ...]]] = {}
        for row, codes in told.codes.items():
            among.setdefault(frozenset(label for label, own in told.answers.items() if row in own), {})[row] = codes
        for labels, rows in among.items():
            self._record("corrections", round, rows, among=labels)
        implied = self.told(round).answers
        rest = {label: dict(own.items() - implied.get(label, {}).items()) for label, own in told.answers.items()}
        self.judge(round, rest)

    def judge_one(self, round: Round, key: str, row: int, is_yes: bool) -> None:
        """As a step that undo takes back."""
        self._check_rows(round, [row])
        self._change(round, lambda old: old.answered(Verdict(round.text.table, key, row, is_yes)))

    def code_blind(self, round: Round, codes: Changes) -> None:
        self._record("answers", round, codes)

    def labelled(self, round: Round) -> set[int]:
        """The rows whose answers were taken from a column of labels."""
        offers = self._store.read().set(round.set_name).offers
        rows = {row for offer in offers if offer.labelled and offer.table == round.text.table for row in offer.rows}
        return rows & self.blind(round).keys()

    def take_labels(self, round: Round, labels: Changes) -> None:
        """Have these labels, or none, in the sample in place of any earlier ones. What the user coded blind stays."""
        earlier = self.labelled(round)
        blind = self.blind(round).keys() - earlier
        new = {row: codes for row, codes in labels.items() if row not in blind}
        self._record("answers", round, dict.fromkeys(earlier) | new, labelled=True)

    def _record(
        self,
        kind: Literal["corrections", "answers"],
        round: Round,
        codes: Changes,
        labelled: bool = False,
        among: Iterable[str] = (),
    ) -> None:
        self._check_rows(round, codes)
        given = {
            int(row): None if code is None else tuple(map(round.draft.key_of, as_codes(code)))
            for row, code in codes.items()
        }

        keys = tuple(sorted(round.draft.keys[label] for label in among or round.draft.keys))

        def change(old: CategorySet) -> CategorySet:
            tables = getattr(old, kind)
            rows = {row: key for row, key in (tables.get(round.text.table, {}) | given).items() if key}
            new = replace(old, **{kind: tables | {round.text.table: rows}})
            offer = Offer(round.text.table, keys, tuple(given), labelled)
            if kind == "answers":
                return replace(new, offers=with_offer(new.offers, offer))
            coded = [row for row, own in given.items() if own]  # which outdates what was answered of them
            new = new.with_verdicts(Verdict(offer.table, key, row, None) for key in offer.keys for row in coded)
            return replace(new, correction_offers=with_offer(new.correction_offers, offer))

        self._change(round, change)

    def _check_rows(self, round: Round, rows: Iterable[int]) -> None:
        n_rows = len(self._contents.table(round.text))
        if outside := [row for row in rows if not 0 <= row < n_rows]:
            raise InputError(f"There is no row {outside[0]}. Rows are numbered from 0 to {n_rows - 1}.")

    def _change(self, round: Round, change: Callable[[CategorySet], CategorySet]) -> None:
        self._store.update(lambda state: state.with_set(round.set_name, change(state.set(round.set_name))))


def checked_strictness(strictness: float) -> float:
    if not 0 <= strictness <= 1:
        raise InputError(f"Strictness is {strictness}. Give a number from 0 to 1.")
    return float(strictness)
