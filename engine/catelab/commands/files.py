"""Reading the CORPUS arguments, and saying how they were read."""

from __future__ import annotations

from argparse import Namespace

from catelab.commands.console import progress_bars, tell
from catelab.errors import InputError
from catelab.ingest.reading import read_table
from catelab.ingest.reading.speakers import speakers
from catelab.ingest.table import LAYOUTS, ReadOptions, Table
from catelab.text.corpus import Corpus
from catelab.text.non_answers import taken_as_non_answers

_AS_GIVEN = ("encoding", "sheet", "header_row", "header_rows", "unit", "layout", "mend")
_MOST_NAMED = 10


def read_corpus(options: Namespace, like: Table | None = None) -> Table:
    """Unless the options say otherwise, the text is found as in the table that it is `like`."""
    if options.question and options.text_column:
        raise InputError("--text-column joins columns, and --question keeps them apart. Give only one of the two.")
    how = ReadOptions(
        separator="\t" if options.separator == r"\t" else options.separator,
        text_columns=tuple(options.text_column),
        questions=tuple(options.question),
        without_speakers=tuple(options.without_speaker),
        **{name: getattr(options, name) for name in _AS_GIVEN},
    )
    with progress_bars() as progress:
        table = read_table(options.corpus, how, ReadOptions() if like is None else like.usual, progress)
    if (layout := table.options.layout) not in (None, "prose") and not how.layout:
        tell(f"Read as {LAYOUTS[layout].lower()}, in {len(table):,} rows. --layout prose reads it as running text.")
    tell(*table.notes, *table.warnings)
    if len(turns := speakers(table)) > 1 and not how.without_speakers:
        tell(f"Speakers: {_with_counts(list(turns.items()))}. --without-speaker NAME leaves one out.")
    return table


def tell_non_answers(table: Table, corpus: Corpus) -> None:
    if taken := taken_as_non_answers(table, corpus):
        tell(f"Taken as non-answers: {_with_counts(taken)}. --answer TEXT keeps one, and --non-answer TEXT adds one.")


def _with_counts(counts: list[tuple[str, int]]) -> str:
    named = ", ".join(f'"{text[:40]}" ({count:,})' for text, count in counts[:_MOST_NAMED])
    return f"{named} and {len(counts) - _MOST_NAMED:,} more" if counts[_MOST_NAMED:] else named
