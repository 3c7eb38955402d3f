"""The large things in a project: how each is stored, and kept in memory so that a click never reloads one."""

from __future__ import annotations

import gzip
import hashlib
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from catelab import __version__
from catelab.coder.labels import Told
from catelab.coder.scoring import Scored
from catelab.embedding.model import Model
from catelab.embedding.settings import Plan
from catelab.embedding.warmup import WarmUp
from catelab.errors import InputError
from catelab.findings.snapshot import Snapshot
from catelab.ingest.table import Table
from catelab.project.memory import Memory
from catelab.project.storage.code_files import save_codes
from catelab.project.storage.encoding import MALFORMED, from_json, to_json
from catelab.project.storage.items import Item, Text, item_for
from catelab.project.storage.model_files import load_model, save_model
from catelab.project.storage.state import Round, State
from catelab.project.storage.store import Store, new_item
from catelab.text.corpus import Corpus

_TABLE, _SNAPSHOT = "table.arrow", "snapshot.json.gz"
_ROWS_AT_A_TIME = 4096

Loaded = TypeVar("Loaded")


def warm_up_item(text: Text, plan: Plan) -> Item:
    source = Path(plan.pretrained or "")
    changed = source.stat().st_mtime_ns if source.is_file() else None
    return item_for("warmup", text.corpus, plan.unguided(), changed, __version__)


class Contents:
    def __init__(self, store: Store, memory: Memory) -> None:
        self._store, self.memory = store, memory

    def table(self, text: Text) -> Table:
        path = self._store.path(text.table) / _TABLE
        return self.memory.recall("tables", path, lambda: Table.load(path)).with_text_columns(text.columns)

    def corpus(self, text: Text) -> Corpus:
        path = self._store.path(text.corpus)
        return self.memory.recall("corpora", path, lambda: Corpus.load(path))

    def model(self, round: Round) -> Model:
        if round.model is None:
            raise InputError("The model of this round was removed to save space. Restore the round first.")
        path = self._store.path(round.model)
        return self.memory.recall("models", path, lambda: load_model(path, self.corpus(round.text)))

    def warm_up(self, item: Item) -> WarmUp | None:
        """None if it is missing or damaged, since it can be made again."""
        return self.if_sound(item, WarmUp.load)

    def has_codes(self, round: Round) -> bool:
        return bool(round.codes and self._store.path(round.codes).exists())

    def keep_codes(self, round: Round, answers: str, scored: Scored) -> None:
        self.keep(round.codes, partial(save_codes, scored, answers, answers == round.answers))

    def snapshot(self, item: Item) -> Snapshot:
        path = self._store.path(item) / _SNAPSHOT
        try:
            return self.memory.recall(
                "snapshots", path, lambda: from_json(gzip.decompress(path.read_bytes()), Snapshot)
            )
        except (OSError, EOFError, zlib.error, *MALFORMED) as error:
            raise InputError(f"The results in {path} are missing or damaged. Train again.") from error

    def stage_table(self, table: Table) -> Item:
        """Named after its cells, so that the same rows find their corpus and their corrections again."""
        digests = [hashlib.sha256() for _ in table.columns]
        for batch in table.data.to_batches(_ROWS_AT_A_TIME):
            for digest, cells in zip(digests, batch.columns, strict=True):
                digest.update("\0".join([*cells.to_pylist(), ""]).encode())
        item = item_for("table", table.columns, [digest.hexdigest() for digest in digests])
        if self.if_sound(item, lambda folder: Table.load(folder / _TABLE)) is None:
            self._store.stage(item, lambda folder: table.save(folder / _TABLE))
        return item

    def staged_table(self, text: Text) -> Table:
        """Also one that is yet to be taken in."""
        staged = self._store.staged(text.table) / _TABLE
        return Table.load(staged).with_text_columns(text.columns) if staged.exists() else self.table(text)

    def save_round(self, round: Round, model: Model, snapshots: Iterable[Snapshot]) -> Round:
        """Store a round with its model and further snapshots. Call it while `working`."""
        item = self._store.stage(new_item("model"), partial(save_model, model))
        with self._store.locked():
            state = self._store.read()
            # The stored ones may have gained a better map meanwhile.
            kept = next((each.snapshots for each in state.rounds if each.number == round.number), round.snapshots)
            added = {snapshot.iteration: self._put_snapshot(snapshot) for snapshot in snapshots}
            round = replace(round, model=item, iteration=model.iteration, snapshots=kept | added, upgraded=False)
            round = replace(round, codes=item_for("codes", item), answers=Told(answers=model.answers).digest)
            self._store.update(lambda state: state.with_round(round))
        if model.passages and round.passages and not self._store.path(round.passages).exists():
            self.keep(round.passages, model.passages.save)
        return round

    def remember(self, round: Round, model: Model) -> None:
        """Spare the round's next reader from loading its model. It takes the place of those before it."""
        for earlier in self._store.read().history(round.set_name) if not round.comparison else ():
            if earlier.model and earlier.number < round.number:
                self.memory.drop("models", self._store.path(earlier.model))
        if round.model:
            self.memory.keep("models", self._store.path(round.model), model)

    def add_snapshot(self, number: int, snapshot: Snapshot) -> None:
        """Put one of an earlier iteration among a round's stored ones."""

        def added(round: Round) -> Round:
            return replace(round, snapshots=round.snapshots | {snapshot.iteration: self._put_snapshot(snapshot)})

        def change(state: State) -> State:
            return replace(state, rounds=tuple(added(r) if r.number == number else r for r in state.rounds))

        self._store.update(change)

    def keep(self, item: Item | None, save: Callable[[Path], object]) -> None:
        """Something that can be made again, so that a project which is read-only, or on a full disk, still works."""
        with suppress(InputError), self._store.locked():
            if item and item in self._store.read().items():
                self._store.put(item, save)

    def if_sound(self, item: Item, load: Callable[[Path], Loaded]) -> Loaded | None:
        """An item that the state doesn't name is left over from a kill, and could be swept away at any moment."""
        with suppress(InputError):
            return load(self._store.path(item)) if item in self._store.read().items() else None
        return None

    def _put_snapshot(self, snapshot: Snapshot) -> Item:
        data = gzip.compress(to_json(snapshot), compresslevel=3)
        item = self._store.put(new_item("snapshot"), lambda folder: (folder / _SNAPSHOT).write_bytes(data))
        self.memory.keep("snapshots", self._store.path(item) / _SNAPSHOT, snapshot)
        return item
