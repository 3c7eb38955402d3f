"""A dictionary: built with a model's help, and counted without one."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from catelab.api.inputs import CategoryNames, categories_of, table_of
from catelab.coder.coding import Coding, code_rows
from catelab.coder.labels import Told, answers_in
from catelab.dictionary.candidates import Adviser, Candidate
from catelab.dictionary.counting import code_exactly
from catelab.dictionary.editing import with_entries
from catelab.dictionary.entries import shuffled
from catelab.dictionary.lookup import Lookup
from catelab.dictionary.senses import senses_of
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.export.dictionary import appendix_sheet, write_dictionary
from catelab.export.sheets import Sheet
from catelab.ingest.table import Table
from catelab.text.corpus import NEW_TEXT
from catelab.text.scanning import scan


class Dictionary:
    """`categories` are as for `CatE`. `texts` are those that the methods go by, unless they are given others.

    One from an estimator's `dictionary()` has its training texts, and also `candidates`, `missed` and `senses`.
    Pass its `categories` to a new estimator to learn from the entries.
    """

    def __init__(self, categories: CategoryNames, texts: Iterable[str] | None = None) -> None:
        self.categories = categories_of(categories)
        self._table = None if texts is None else table_of(texts)
        self._answers: dict[str, dict[int, bool]] = {}
        self._dropped: dict[str, set[str]] = {}
        self._lookup: Lookup | None = None
        self._coder: tuple[Model, Coding, float] | None = None

    def keep(self, category: str, *entries: str) -> Self:
        self.categories = with_entries(self.categories, category, entries, self._coder and self._coder[0].unseeded)
        return self

    def remove(self, category: str, *entries: str) -> Self:
        self.categories = self.categories.remove_seeds(category, entries)
        return self

    def drop(self, category: str, *candidates: str) -> Self:
        """Have them offered no more."""
        self._dropped.setdefault(self.categories[category].label, set()).update(candidates)
        return self

    def leave_out(self, category: str, *terms: str) -> Self:
        """Forms of a wildcard, or phrases inside which an entry is not to count."""
        self.categories = self.categories.reject(category, terms)
        return self

    def count(self, texts: Iterable[str] | None = None) -> pd.DataFrame:
        """Texts by categories: the matches, as quanteda's `tokens_lookup` counts them."""
        return pd.DataFrame(self._code(texts).counts, columns=self.categories.labels)

    def predict(self, texts: Iterable[str] | None = None) -> np.ndarray:
        """Each text's category with most matches, or "Other", "(blank)" or "(non-answer)"."""
        return self._code(texts).categories()

    def entries(self, texts: Iterable[str] | None = None) -> pd.DataFrame:
        """The appendix: each entry with its matched forms, its texts and, where it was checked, its precision."""
        sheet = self._appendix() if texts is None else appendix_sheet(Lookup.of(table_of(texts)), self.categories, {})
        return pd.DataFrame(list(sheet.rows), columns=list(sheet.header))

    def forms(self, entry: str) -> dict[str, int]:
        """All that an entry such as "school*" would match, with the uses of each."""
        return dict(self._own()[1].find(entry).forms)

    def ask(self, category: str, entry: str, top: int = 5) -> pd.DataFrame:
        """Random texts that the entry matches: `category`, `row` (from 0) and `text`."""
        table, lookup = self._own()
        rows = shuffled(lookup.kept(entry, self.categories[category].rejected).rows).tolist()
        rows = [row for row in rows if row not in self._answers.get(category, {})][: max(top, 0)]
        return pd.DataFrame({"category": category, "row": rows, "text": table.texts(rows)})

    def answer(self, answers: pd.DataFrame) -> Self:
        """The table of `ask`, with a further column `answer`. From three on, they give the entry its precision."""
        for label, said in answers_in(
            answers, self.categories, len(self._own()[0]), "the answers", first_row=0
        ).items():
            self._answers.setdefault(label, {}).update(said)
        return self

    def candidates(self, category: str, top: int = 20) -> pd.DataFrame:
        """The best first: each `term`, its `texts`, the `new` ones among them, and those of the coder's `caught`."""
        found = self._adviser(category).candidates(self.categories[category], self._dropped.get(category, ()))
        return pd.DataFrame(found[: max(top, 0)], columns=list(Candidate._fields))

    def missed(self, category: str, top: int = 20) -> pd.DataFrame:
        """Texts that the coder gives to the category and no entry matches, with the `terms` that would catch them."""
        adviser, own = self._adviser(category), self.categories[category]
        rows, candidates = adviser.missed(own)[: max(top, 0)].tolist(), adviser.candidates(own)
        terms = [adviser.catching(row, candidates) for row in rows]
        return pd.DataFrame({"row": rows, "text": self._own()[0].texts(rows), "terms": terms})

    def senses(self, entry: str) -> pd.DataFrame:
        """One row or two: the `uses`, the `words` around them, and the `phrases` by which to leave them out."""
        found = senses_of(self._own()[1].find(entry), self._trained()[0])
        rows = [(len(each.uses), each.words, list(each.phrases)) for each in found]
        return pd.DataFrame(rows, columns=["uses", "words", "phrases"])

    def save(self, path: str | PathLike[str]) -> None:
        """As .csv, .xlsx, .txt, quanteda's .yaml or LIWC's .dic. A warning says what the format can't hold."""
        for note in write_dictionary(Path(path), self.categories, lambda: self._own()[1]):
            warnings.warn(note, stacklevel=2)

    def _adopt(self, table: Table, model: Model, told: Told, strictness: float) -> None:
        self._table, self._coder = table, (model, code_rows(model, told), strictness)
        self._answers = {label: dict(said) for label, said in told.answers.items()}

    def _appendix(self) -> Sheet:
        return appendix_sheet(self._own()[1], self.categories, self._answers)

    def _code(self, texts: Iterable[str] | None) -> Coding:
        table, lookup = self._own() if texts is None else (other := table_of(texts), Lookup.of(other))
        settings = self._coder[0].corpus.settings if self._coder else NEW_TEXT
        return code_exactly(lookup, self.categories, scan(table.iter_texts(), settings, frozenset()).row_status)

    def _own(self) -> tuple[Table, Lookup]:
        if self._table is None:
            raise InputError(
                "This dictionary has no texts of its own. Make it with some: Dictionary(categories, texts)."
            )
        self._lookup = self._lookup or Lookup.of(self._table)
        return self._table, self._lookup

    def _trained(self) -> tuple[Model, Coding, float]:
        if not self._coder:
            raise InputError("That needs a model. Make the dictionary with CatE(categories).fit(texts).dictionary().")
        return self._coder

    def _adviser(self, category: str) -> Adviser:
        model, coding, strictness = self._trained()
        return Adviser(self._own()[1], model, coding, model.categories[category].label, strictness)
