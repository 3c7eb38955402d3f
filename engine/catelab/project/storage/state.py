"""What project.json says: everything about a project that is small. Large things are items, named here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from catelab.embedding.methods import Method
from catelab.embedding.settings import Plan, Settings
from catelab.errors import InputError
from catelab.findings.profiles.breakdown import Choices
from catelab.project.storage.drafts import CategorySet, Draft
from catelab.project.storage.items import Item, Text, item_for

KEPT_MODELS = 3
LONGEST_NAME = 200
DEFAULT_SET = "Categories"


def checked_name(name: str) -> str:
    if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise InputError(f"The name is {'too long' if name else 'empty'}. Type 1 to {LONGEST_NAME} characters.")
    return name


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
    after_undo: bool = False

    @property
    def finished(self) -> bool:
        return self.iteration >= self.plan.iterations

    @property
    def passages(self) -> Item | None:
        """Where the encoder's vectors of the text are kept, once they are made. Rounds on one text share them."""
        recipe = self.text.corpus, self.plan.pretrained, "own pooling", *filter(None, [self.plan.revision])
        return item_for("passages", *recipe) if self.plan.pretrained else None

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
    set_aside: tuple[Text, ...] = ()  # texts that had no round yet when another one was brought back
    inputs: Item | None = None  # marks of the files that it was made from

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

    @property
    def earlier_texts(self) -> dict[Item, Text]:
        """By table, each that isn't the current one, as it was last prepared."""
        texts = (*(each.text for each in self.rounds), *self.set_aside)
        return {text.table: text for text in texts if text.table != self.current_text.table}

    def with_text_back(self, text: Text) -> State:
        """The text that makes room for it stays in the project."""
        held = {each.text.table for each in self.rounds} | {text.table}
        aside = (each for each in (*self.set_aside, self.current_text) if each.table not in held)
        return replace(self, text=text, set_aside=tuple(aside))

    def changed_by_user(self, what: Literal["text", "settings"]) -> State:
        """From now on, no undo of an earlier restore takes that away."""
        return replace(self, sets={name: own.forgetting(what) for name, own in self.sets.items()})

    def without_rounds(self, numbers: Collection[int]) -> State:
        kept = (each for each in self.rounds if each.number not in numbers)
        rounds = (replace(each, restored_from=None) if each.restored_from in numbers else each for each in kept)
        return replace(self, rounds=tuple(rounds))

    def without_texts(self, tables: Collection[Item]) -> State:
        """With nothing left that was made of these earlier texts, but the categories."""
        return replace(
            self.without_rounds([each.number for each in self.rounds if each.text.table in tables]),
            sets={name: own.without(tables) for name, own in self.sets.items()},
            tones={table: own for table, own in self.tones.items() if table not in tables},
            set_aside=tuple(text for text in self.set_aside if text.table not in tables),
            warm_up=None,
            opinions={},
        )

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
        wanted += [self.inputs, *(text.table for text in self.set_aside)]
        for each in self.rounds:
            wanted += [each.text.table, each.codes, *each.snapshots.values()]
            wanted += [each.model, each.text.corpus, each.warm_up, each.passages] if each.model else []
        return frozenset(filter(None, wanted))
