"""What entries match, and how a category counts them: the rules of quanteda's `tokens_lookup`, with glob patterns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

import numpy as np
import pyarrow.compute as pc

from catelab.codebook.categories import MAX_CATEGORIES, Category
from catelab.dictionary.tokens import Tokens, folded, spans
from catelab.ingest.table import Table, strings
from catelab.progress import Progress, silent
from catelab.text.tokenising import is_unspaced

_KEPT = 20_000  # entries whose uses are remembered


@dataclass(frozen=True, eq=False)
class Uses:
    """Runs of tokens, in the order of their starts."""

    tokens: Tokens
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of_all(cls, tokens: Tokens, parts: Iterable[Uses]) -> Uses:
        bounds = np.hstack([np.empty((2, 0), int), *([part.starts, part.ends] for part in parts)])
        return cls(tokens, *bounds[:, np.argsort(bounds[0], kind="stable")])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: np.ndarray | slice) -> Uses:
        return Uses(self.tokens, self.starts[which], self.ends[which])

    @cached_property
    def rows(self) -> np.ndarray:
        """Those with a use, each once."""
        return np.unique(self.tokens.rows_at(self.starts))

    @cached_property
    def spellings(self) -> list[str]:
        return list(map(self.tokens.spelled, self.starts.tolist(), self.ends.tolist()))

    @cached_property
    def forms(self) -> dict[str, int]:
        """With their uses, the commonest first."""
        return dict(Counter(self.spellings).most_common())

    def outside(self, others: Uses) -> Uses:
        """Without those that lie wholly inside one of the others."""
        reach = np.append(0, np.maximum.accumulate(others.ends))
        inside = reach[np.searchsorted(others.starts, self.starts, side="right")] >= self.ends
        return self[~inside] if inside.any() else self

    def counted(self) -> Uses:
        """A token counts once: the longest run takes it, and of equal ones the first."""
        lengths, kept = self.ends - self.starts, np.zeros(len(self), bool)
        taken: set[int] = set()
        phrases = np.flatnonzero(lengths > 1)
        for at in phrases[np.argsort(-lengths[phrases], kind="stable")].tolist():
            if taken.isdisjoint(own := range(self.starts[at], self.ends[at])):
                taken.update(own)
                kept[at] = True
        words = np.flatnonzero((lengths == 1) & ~np.isin(self.starts, list(taken)))
        kept[words[np.unique(self.starts[words], return_index=True)[1]]] = True
        return self[kept]


class Lookup:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self._types = tokens, strings(tokens.types)
        self.find = lru_cache(_KEPT)(self._find)
        self.matches = lru_cache(MAX_CATEGORIES)(self._matches)
        self.rows = lru_cache(MAX_CATEGORIES)(self._rows)
        self.forms = lru_cache(MAX_CATEGORIES)(self._forms)

    @classmethod
    def of(cls, table: Table, progress: Progress = silent) -> Lookup:
        return cls(Tokens(table.iter_texts(), len(table), progress))

    def counted(self, category: Category) -> Uses:
        return Uses.of_all(self.tokens, self.matches(category).values()).counted()

    def unmatched(self, category: Category) -> np.ndarray:
        """By row."""
        free = np.ones(len(self.tokens), bool)
        free[self.rows(category)] = False
        return free

    def kept(self, entry: str, rejected: Iterable[str]) -> Uses:
        """Its uses, without those that are left out."""
        left_out = [self.find(term) for term in rejected if excludes(term, entry)]
        return self.find(entry).outside(Uses.of_all(self.tokens, left_out)) if left_out else self.find(entry)

    def _matches(self, category: Category) -> dict[str, Uses]:
        return {entry: self.kept(entry, category.rejected) for entry in category.entries}

    def _rows(self, category: Category) -> np.ndarray:
        return np.unique(np.concatenate([uses.rows for uses in self.matches(category).values()]))

    def _forms(self, category: Category) -> set[str]:
        return {form for uses in self.matches(category).values() for form in uses.forms}

    def _find(self, entry: str) -> Uses:
        """A phrase also matches its words joined by underscores."""
        words = folded(entry).split()
        if is_unspaced(entry) and words[0] not in self.tokens.index and not is_pattern(entry):
            words = [entry[slice(*span)] for span in spans(entry)]
        return Uses.of_all(self.tokens, map(self._run, {tuple(words), ("_".join(words),)}))

    def _run(self, words: tuple[str, ...]) -> Uses:
        starts = self.tokens.places(self._like(words[0]))
        for step, word in enumerate(words[1:], 1):
            starts = starts[np.isin(self.tokens.ids[starts + step], self._like(word))]
        return Uses(self.tokens, starts, starts + len(words))

    def _like(self, word: str) -> list[int]:
        if not is_pattern(word):
            return [self.tokens.index[word]] if word in self.tokens.index else []
        in_sql = re.sub(r"[\\%_]", r"\\\g<0>", word).replace("*", "%").replace("?", "_")
        return pc.indices_nonzero(pc.match_like(self._types, in_sql)).to_pylist()


def is_pattern(entry: str) -> bool:
    return "*" in entry or "?" in entry


@lru_cache(1 << 18)
def excludes(rejected: str, entry: str) -> bool:
    """Whether a rejected term is a form of the entry, or a phrase that holds it. A pattern yields to a plain entry."""
    outer, inner = rejected.split(), entry.replace("[", "[[]").split()
    if len(outer) == len(inner):
        return is_pattern(entry) and all(map(fnmatchcase, outer, inner))
    runs = (outer[at : at + len(inner)] for at in range(len(outer) - len(inner) + 1))
    return any(all(fnmatchcase(a, b) or fnmatchcase(b, a) for a, b in zip(run, inner, strict=True)) for run in runs)


def exclusions(category: Category) -> list[str]:
    """Its rejected terms that take uses from an entry. The others only matter to the coder."""
    return [term for term in category.rejected if any(excludes(term, entry) for entry in category.entries)]
