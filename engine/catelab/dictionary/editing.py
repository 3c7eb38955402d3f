"""Keeping an entry, and a dictionary as a format without exclusions can hold it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse

from catelab.codebook.categories import Categories, Category, plain
from catelab.codebook.matching import resolve
from catelab.dictionary.lookup import Lookup, excludes, exclusions, is_pattern
from catelab.ingest.table import listing
from catelab.text.corpus import Corpus

_NAMED = 20


def with_entries(categories: Categories, label: str, entries: Iterable[str], corpus: Corpus | None) -> Categories:
    """Each is a seed too, unless the text lacks it or another category has it."""
    entries, own = list(map(plain, entries)), categories[label]
    usable = list(filterfalse(set(categories.seeds).__contains__, entries))
    if corpus and (unknown := [entry for entry in usable if entry not in corpus.index]):
        found = resolve(corpus, unknown)
        usable = [entry for entry in usable if found.get(entry, True)]
    stands_in = usable and own.seeds[0] not in own.entries
    seeded = categories.unreject(label, entries).add_spare(label, entries).add_seeds(label, usable)
    return seeded.remove_seeds(label, own.seeds) if stands_in else seeded


def with_wildcard(categories: Categories, label: str, pattern: str, corpus: Corpus | None) -> Categories:
    """It takes the place of the entries that it matches."""
    covered = [entry for entry in categories[label].entries if _is_form(entry, pattern) and entry != pattern]
    widened = with_entries(categories, label, [pattern], corpus)
    return widened.remove_seeds(label, covered) if pattern in widened[label].seeds else widened


def without_exclusions(lookup: Lookup, categories: Categories) -> tuple[Categories, list[str]]:
    """A wildcard with a form left out gives way to its other forms in this text. Also says what was changed or lost."""
    patterns, lost = list[str](), list[str]()

    def spelled_out(category: Category) -> Category:
        entries, left_out = [], exclusions(category)
        for entry in category.entries:
            if forms := [term for term in left_out if _is_form(term, entry)]:
                patterns.append(entry)
            entries += list(lookup.kept(entry, forms).forms) if forms else [entry]
        lost.extend(exclusions(spelled := replace(category, seeds=tuple(entries), spare=())))
        seeds = tuple(entry for entry in category.seeds if entry in spelled.seeds)
        return replace(category, seeds=seeds, spare=tuple(entries), rejected=())

    members, notes = tuple(map(spelled_out, categories)), []
    if patterns:
        notes.append(
            f"This format can't leave a form out, so the forms in this text stand for {listing(patterns, _NAMED)}. "
            "It counts the same here, and misses forms that only another text has."
        )
    if lost:
        notes.append(
            f"This format can't leave a use out, so it also counts {listing(lost, _NAMED)}. CSV and Excel keep such "
            "exclusions. In quanteda, first remove these phrases: tokens_remove(x, phrase(...), padding = TRUE)."
        )
    return replace(categories, members=members), notes


def _is_form(term: str, entry: str) -> bool:
    return is_pattern(entry) and len(term.split()) == len(entry.split()) and excludes(term, entry)
