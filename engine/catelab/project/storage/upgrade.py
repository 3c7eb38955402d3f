"""All that is known of formats 1 to 3. They are upgraded as they are read, and nothing that they stored changes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from catelab.codebook.categories import OTHER
from catelab.coder.coder import Texts
from catelab.coder.labels import as_codes
from catelab.coder.scoring import Scored, assembled
from catelab.embedding.model import Model
from catelab.project.storage.code_files import UNREADABLE
from catelab.project.storage.drafts import CategorySet, Offer
from catelab.project.storage.items import item_for
from catelab.project.storage.state import State


def upgraded_record(record: dict[str, Any]) -> dict[str, Any]:
    """Format 3's undo of a restore named the text by a round that has it."""
    texts = {round["number"]: round["text"] for round in record.get("rounds", ())}
    for own in record.get("sets", {}).values():
        for setup in filter(None, own.get("replaced", ())):
            setup["text"] = texts.get(setup.get("text_of"))
    return record


def upgraded_state(state: State) -> State:
    sets = {name: replace(own, correction_offers=_offers(state, name, own)) for name, own in state.sets.items()}
    rounds = tuple(
        replace(
            round,
            codes=round.model and item_for("codes", round.model),
            answers=sets[round.set_name].told(round.draft, round.text.table).digest,
            upgraded=True,
        )
        for round in state.rounds
    )
    return replace(state, sets=sets, rounds=rounds)


def _offers(state: State, name: str, own: CategorySet) -> tuple[Offer, ...]:
    """Corrections didn't record their categories. They are taken to be the first round's that has all that they use."""
    offers = []
    for table, rows in own.corrections.items():
        used = {key for keys in rows.values() for key in as_codes(keys)} - {OTHER}
        known = (round.draft.keys.values() for round in state.history(name) if round.text.table == table)
        keys = next((keys for keys in known if used <= set(keys)), own.draft.keys.values())
        offers.append(Offer(table, tuple(sorted(keys)), tuple(sorted(rows))))
    return tuple(offers)


def upgraded_model(record: dict[str, Any]) -> dict[str, Any]:
    """Format 2 called guidance a pull, and format 3 stored a classifier that is no longer read."""
    learned = [*record.get("learned", ()), *["guidance"] * record.get("has_pull", False)]
    return record | {"learned": [name for name in learned if name != "classifier"]}


def upgraded_codes(folder: Path, load_model: Callable[[], Model]) -> Scored | None:
    """Format 3's, which have no weights for their words, and words only for the best category."""
    with suppress(*UNREADABLE), np.load(folder / "codes.npz") as stored:
        best, passages, model = stored["best"], stored["passages"], load_model()
        is_best = best[:, None] == np.arange(len(model.labels))
        scores = np.where(is_best | (best < 0)[:, None], stored["scores"], stored["further"])
        texts, categories = np.nonzero(is_best | bool(passages.size))
        words = np.where(is_best[texts, categories, None], stored["evidence"][texts], -1)
        clauses = passages[texts, categories] if passages.size else np.full(len(texts), -1)
        pairs, weights = texts * len(model.labels) + categories, np.zeros(words.shape, np.float16)
        own = Texts(model.corpus, model.passages if passages.size else None)
        scored = assembled(model, own, (best, scores, stored["probabilities"]), (pairs, words, weights, clauses))
        return scored if own.size < len(best) else None
    return None
