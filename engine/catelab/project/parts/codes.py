"""What the user has said about codes: corrections, answers to the blind check, and how strict Other is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from catelab.analysis.coding.codes import STRICTNESS
from catelab.analysis.coding.labels import as_codes
from catelab.errors import InputError
from catelab.project.storage.contents import Contents
from catelab.project.storage.drafts import CategorySet, Offer
from catelab.project.storage.state import Round
from catelab.project.storage.store import Store
from catelab.text.categories.codebook import OTHER

Changes = Mapping[int, str | Sequence[str] | None]


class Codes:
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

    def answers(self, round: Round) -> dict[int, tuple[str, ...]]:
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
        return {row: codes for row, codes in self.answers(round).items() if row not in outdated}

    def correct(self, round: Round, codes: Changes) -> None:
        """Give rows one or several of the round's labels, or Other. None takes a correction back."""
        self._record("corrections", round, codes)

    def answer(self, round: Round, codes: Changes) -> None:
        self._record("answers", round, codes)

    def labelled(self, round: Round) -> set[int]:
        """The rows whose answers were taken from a column of labels."""
        offers = self._store.read().set(round.set_name).offers
        rows = {row for offer in offers if offer.labelled and offer.table == round.text.table for row in offer.rows}
        return rows & self.answers(round).keys()

    def take_labels(self, round: Round, labels: Changes) -> None:
        """Have these labels, or none, in the sample in place of any earlier ones. What the user coded blind stays."""
        earlier = self.labelled(round)
        blind = self.answers(round).keys() - earlier
        new = {row: codes for row, codes in labels.items() if row not in blind}
        self._record("answers", round, dict.fromkeys(earlier) | new, labelled=True)

    def _record(
        self, kind: Literal["corrections", "answers"], round: Round, codes: Changes, labelled: bool = False
    ) -> None:
        n_rows = len(self._contents.table(round.text))
        if outside := [row for row in codes if not 0 <= row < n_rows]:
            raise InputError(f"There is no row {outside[0]}. Rows are numbered from 0 to {n_rows - 1}.")
        given = {
            int(row): None if code is None else tuple(map(round.draft.key_of, as_codes(code)))
            for row, code in codes.items()
        }

        def change(old: CategorySet) -> CategorySet:
            tables = getattr(old, kind)
            rows = {row: key for row, key in (tables.get(round.text.table, {}) | given).items() if key}
            new = replace(old, **{kind: tables | {round.text.table: rows}})
            offer = Offer(round.text.table, tuple(sorted(round.draft.keys.values())), tuple(given), labelled)
            return new.with_offer(offer) if kind == "answers" else new

        self._store.update(lambda state: state.with_set(round.set_name, change(state.set(round.set_name))))


def checked_strictness(strictness: float) -> float:
    if not 0 <= strictness <= 1:
        raise InputError(f"Strictness is {strictness}. Give a number from 0 to 1.")
    return float(strictness)
