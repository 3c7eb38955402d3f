"""What the analyst does at the workbench. Each operation is one step of undo, and is carried out at most once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from threading import Lock
from typing import cast

from cachetools import LRUCache
from msgspec import Struct

from catelab.codebook.categories import Categories, Reach, as_seed
from catelab.codebook.files import parse_lines, parse_seeds
from catelab.codebook.seeds import check_seed
from catelab.dictionary.editing import with_entries, with_wildcard
from catelab.errors import InputError
from catelab.project import edits
from catelab.project.edits import Pick, set_aside_notes
from catelab.project.project import Project
from catelab.project.running.jobs import Job
from catelab.project.storage.drafts import CategorySet
from catelab.text.corpus import Corpus

_RECEIPTS = 2000

Edit = Callable[[Categories], Categories]


class Operation(Struct, frozen=True):
    """It names terms and categories, never places in a list, so it means the same whenever it arrives."""

    id: str
    kind: str
    set_name: str
    picks: tuple[Pick, ...] = ()
    label: str = ""  # the category that it acts on; for an answer, its key
    text: str = ""  # what was typed, or the category to merge into
    description: str | None = None  # these three are None unless they were changed
    examples: tuple[str, ...] | None = None
    parent: str | None = None
    row: int = 0  # that an answer is about, in the table of the round with this number, or with 0 the current one
    round: int = 0
    is_yes: bool = False


class Receipt(Struct, frozen=True):
    refusal: str | None = None
    notes: str = ""  # on what was done otherwise than asked


class Inbox:
    """A browser repeats each operation until it has the receipt, even across a reload."""

    def __init__(self, project: Project, job: Job) -> None:
        self._project, self._job, self._lock = project, job, Lock()
        self._receipts: LRUCache[str, Receipt] = LRUCache(_RECEIPTS)

    def take(self, operations: Iterable[Operation]) -> dict[str, Receipt]:
        with self._lock:
            return {operation.id: self._once(operation) for operation in operations}

    def _once(self, operation: Operation) -> Receipt:
        if operation.id not in self._receipts:
            try:
                before = self._project.state.set(operation.set_name).draft
                self._do(operation)
                notes = parse_lines(operation.text).notes if operation.kind == "add" else ()
                notes = (*notes, *set_aside_notes(self._project, operation.set_name, before))
                self._receipts[operation.id] = Receipt(notes=" ".join(notes))
            except InputError as error:
                self._receipts[operation.id] = Receipt(str(error))
        return self._receipts[operation.id]

    def _do(self, operation: Operation) -> None:
        sets, name = self._project.sets, operation.set_name
        now = partial(_label_now, self._project.state.set(name))
        label, terms = now(operation.label), [pick.term for pick in operation.picks]
        match operation.kind:
            case "train":
                self._job.follow(name, start=True)
            case "resume":
                self._job.resume(name)
            case "stop":
                self._job.stop()
            case "learn":
                self._job.follow(name, start=not self._project.state.latest(name, finished=True))
            case "drop" | "offer":
                sets.drop(name, label, terms, operation.kind == "drop")
            case "keep":
                corpus, terms = self._project.texts.corpus(), terms + parse_seeds(operation.text)
                sets.edit(name, lambda old: with_entries(old, label, terms, corpus))
            case "widen":
                corpus = self._project.texts.corpus()
                sets.edit(name, lambda old: with_wildcard(old, label, operation.text, corpus))
            case "answer":
                number, project = operation.round, self._project
                round = project.state.round(number) if number else project.rounds.new(name)
                self._project.answers.judge_one(round, operation.label, operation.row, operation.is_yes)
            case "undo":
                sets.undo(name)
            case _:
                sets.edit(name, *self._respelling(operation, now) or [partial(_edited, operation, now)])

    def _respelling(self, operation: Operation, now: Callable[[str], str]) -> list[Edit]:
        """Where a name is its own seed and is misspelt, putting either right puts both right."""
        old, label = self._project.sets.categories(operation.set_name), now(operation.label)
        name = as_seed(label)
        if operation.kind not in ("respell", "describe") or label not in old.labels or name not in old[label].seeds:
            return []
        right = " ".join(operation.text.split())
        if operation.kind == "respell":
            if [pick.term for pick in operation.picks] != [name]:
                return []
            right = right[:1].upper() + right[1:] if label[:1].isupper() else right
            rename: Edit = partial(Categories.rename, label=label, new_label=right)
        elif _mends(self._project.texts.corpus(), name, as_seed(right)) and as_seed(right) not in old.seeds:
            rename = partial(_edited, operation, now)
        else:
            return []
        return [rename, lambda renamed: renamed.add_seeds(right, [right]).remove_seeds(right, [name])]


def _mends(corpus: Corpus, seed: str, new: str) -> bool:
    """Whether the text all but lacks the seed, and `new` is what was meant."""
    check = check_seed(corpus, seed)
    return seed != new and (new in check.suggestions or bool(not check.count and check_seed(corpus, new).count))


def _label_now(own: CategorySet, label: str) -> str:
    """Another tab may have renamed or merged the category since this one drew it."""
    knew = next((draft for draft in (own.draft, *reversed(own.earlier)) if label in draft.keys), own.draft)
    heirs = own.draft.codes({0: knew.keys[label]}) if label in knew.keys else {}
    return heirs[0][0] if heirs else label


def _edited(operation: Operation, now: Callable[[str], str], old: Categories) -> Categories:
    label, text = now(operation.label), operation.text
    picks = [Pick(term, shown and now(shown)) for term, shown in operation.picks]
    terms = [pick.term for pick in picks]
    match operation.kind:
        case "seed":
            return edits.seeded(old, picks)
        case "reject":
            return edits.rejected(old, picks)
        case "allow":
            return edits.allowed(old, picks)
        case "move":
            return edits.moved(old, picks, label)
        case "gather":
            return _gathered(old, picks)
        case "reseed" | "respell":  # typed seeds come, and picked ones go
            return old.add_seeds(label, parse_seeds(text)).remove_seeds(label, terms)
        case "add":
            return old.extend(parse_lines(text).categories)
        case "describe":
            return _described(old, label, operation)
        case "reach":
            return old.set_reach(label, cast(Reach | None, text or None))
        case "merge":
            return old.merge(label, now(text))
        case "delete":
            return old.delete(label)
    raise InputError("This page is from another version of catelab. Reload it.")


def _gathered(old: Categories, picks: list[Pick]) -> Categories:
    """A new category of the terms, named after the first."""
    terms = [pick.term for pick in picks]
    seeds = [Pick(seed, category.label) for category in old for seed in category.seeds if seed in terms]
    return edits.rejected(old, [*picks, *seeds]).add(terms[0], terms)


def _described(categories: Categories, label: str, operation: Operation) -> Categories:
    if operation.description is not None:
        categories = categories.describe(label, operation.description)
    if operation.examples is not None:
        categories = categories.set_examples(label, operation.examples)
    if operation.parent is not None:
        categories = categories.nest(label, operation.parent.strip() or None)
    return categories if operation.text == operation.label else categories.rename(label, operation.text)
