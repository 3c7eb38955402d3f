"""What project.json says: everything about a project that is small. Large things are items, named here."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, NewType

from msgspec import Meta

from catelab.analysis.profiles.breakdown import Choices
from catelab.errors import InputError
from catelab.project.storage.drafts import CategorySet, Draft
from catelab.text.corpus import TextSettings
from catelab.training.methods import Method
from catelab.training.settings import Plan, Settings

KEPT_MODELS = 3
LONGEST_NAME = 200
DEFAULT_SET = "Categories"

ITEM_PATTERN = r"[a-z]+-[0-9a-f]{20}"

Item = NewType("Item", Annotated[str, Meta(pattern=rf"\A{ITEM_PATTERN}\Z")])
"""The name of a folder in the store. Its contents never change."""


def item_for(kind: str, *recipe: object) -> Item:
    """The same recipe gives the same name, which is how work that was done before is found."""
    return Item(f"{kind}-{hashlib.sha256(json.dumps(recipe, default=asdict).encode()).hexdigest()[:20]}")


def checked_name(name: str) -> str:
    if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise InputError(f"The name is {'too long' if name else 'empty'}. Type 1 to {LONGEST_NAME} characters.")
    return name


@dataclass(frozen=True)
class Text:
    """A table, and how it becomes a corpus."""

    table: Item
    columns: tuple[str, ...]
    settings: TextSettings
    # Stored, and not compared, because a release with one more text setting would work out another name.
    corpus: Item = field(compare=False)

    @classmethod
    def of(cls, table: Item, columns: tuple[str, ...], settings: TextSettings) -> Text:
        return cls(table, columns, settings, item_for("corpus", table, columns, settings))


@dataclass(frozen=True)
class Round:
    """One run of training, as far as it has come."""

    number: int
    set_name: str
    draft: Draft
    text: Text
    settings: Settings
    plan: Plan
    warm_up: Item
    started: float  # seconds since 1970
    seconds: float = 0.0
    iteration: int = 0
    model: Item | None = None  # None once it is pruned
    snapshots: dict[int, Item] = field(default_factory=dict)  # by iteration
    comparison: bool = False  # a baseline beside the user's own rounds
    restored_from: int | None = None
    codes: Item | None = None  # where the scores of its own rows are kept. They outlive the model
    answers: str = ""  # the digest of those that it was taught
    upgraded: bool = False  # an earlier release trained it

    @property
    def finished(self) -> bool:
        return self.iteration >= self.plan.iterations

    @property
    def passages(self) -> Item | None:
        """Where the encoder's vectors of the text are kept, once they are made. Rounds on one text share them."""
        return (
            item_for("passages", self.text.corpus, self.plan.pretrained, "own pooling")
            if self.plan.pretrained
            else None
        )

    @property
    def iterations_left(self) -> int:
        """A finished round can always take one more."""
        return max(1, self.plan.iterations - self.iteration)


@dataclass(frozen=True)
class State:
    name: str
    text: Text | None = None
    settings: Settings = field(default_factory=Settings)
    strictness: float | None = None  # None leaves it to the coder's default
    sets: dict[str, CategorySet] = field(default_factory=lambda: {DEFAULT_SET: CategorySet()})
    active_set: str = DEFAULT_SET
    rounds: tuple[Round, ...] = ()  # the oldest first
    rounds_made: int = 0
    warm_up: Item | None = None  # the latest, which may have no round yet
    profile_choices: Choices = field(default_factory=Choices)
    tones: dict[str, dict[str, dict[int, str]]] = field(default_factory=dict)  # the user's: by table, category key, row
    opinions: dict[str, Item] = field(default_factory=dict)  # what the tone's models have read, by their names

    def __post_init__(self) -> None:
        if self.active_set not in self.sets or any(each.set_name not in self.sets for each in self.rounds):
            raise ValueError("a category set is missing")

    @property
    def current_text(self) -> Text:
        if self.text is None:
            raise InputError("This project has no text yet. Give it some first.")
        return self.text

    def set(self, name: str) -> CategorySet:
        if name not in self.sets:
            raise InputError(f'There is no category set "{name}". Choose one of: {", ".join(self.sets)}.')
        return self.sets[name]

    def round(self, number: int) -> Round:
        for each in self.rounds:
            if each.number == number:
                return each
        raise InputError(f"There is no round {number}. Choose one from the project's history.")

    def history(self, set_name: str | None = None) -> list[Round]:
        """The user's own rounds, of one set or all, the oldest first."""
        return [each for each in self.rounds if not each.comparison and set_name in (None, each.set_name)]

    def place_of(self, round: Round) -> int:
        """A round's number as users see it: within its set. `Round.number` also counts other sets and comparisons."""
        return 1 + sum(each.number < round.number for each in self.history(round.set_name))

    def latest(self, set_name: str | None = None, *, finished: bool = False) -> Round | None:
        return next((each for each in reversed(self.history(set_name)) if each.finished or not finished), None)

    def comparison(self, set_name: str, method: Method) -> Round | None:
        """The set's latest baseline of this method. It may predate an edit: see its draft, text and settings."""
        found = (each for each in reversed(self.rounds) if each.comparison and each.finished)
        return next((each for each in found if (each.set_name, each.plan.method) == (set_name, method)), None)

    def with_set(self, name: str, changed: CategorySet) -> State:
        return replace(self, sets=self.sets | {name: changed})

    def with_round(self, new: Round) -> State:
        """Add a round or bring it up to date, and let go of the models that are no longer worth their space."""
        rounds = {each.number: each for each in (*self.rounds, new)}.values()
        # A later round takes the place of an earlier one of the same kind.
        newest = {(each.set_name, each.comparison and each.plan.method, each.finished): each.number for each in rounds}
        kept = {*newest.values(), *[each.number for each in rounds if not each.comparison][-KEPT_MODELS:]}
        pruned = (
            each if each.number in kept else replace(each, model=None)
            for each in rounds
            if each.number in kept or not each.comparison
        )
        return replace(self, rounds=tuple(pruned), rounds_made=max(self.rounds_made, new.number))

    def items(self) -> frozenset[Item]:
        """Everything in the store that is still wanted. Tables can't be made again, so any mention keeps one."""
        wanted = [self.warm_up, *self.opinions.values(), *((self.text.table, self.text.corpus) if self.text else ())]
        for each in self.rounds:
            wanted += [each.text.table, each.codes, *each.snapshots.values()]
            wanted += [each.model, each.text.corpus, each.warm_up, each.passages] if each.model else []
        return frozenset(filter(None, wanted))
