"""Where the text is in tables from Twitter, Reddit and literature databases, whose longest column misleads."""

from dataclasses import replace

import pyarrow.compute as pc

from catelab.text.table import TEXT, Table, counted

_FULL_TEXT = "full_text"
# The fuller comes first. A retweet's own text is always cut short.
_TWEET_TEXTS = (
    *("retweeted_status.extended_tweet.full_text", "retweeted_status.full_text", "retweeted_status.text"),
    *("note_tweet.text", "extended_tweet.full_text", _FULL_TEXT, "fullText", TEXT),
)
_BIBLIOGRAPHIC = ("doi", "eid", "pmid", "issn", "source title", "authors", "author", "journal", "publication year")


def with_whole_tweets(table: Table) -> Table:
    """Twitter keeps a long tweet in one field and a short one in another. `full_text` gets the whole of each."""
    columns = [name for each in _TWEET_TEXTS if (name := table.find(each))]
    if len(columns) < 2:
        return table
    whole = table.data[columns[0]]
    for name in columns[1:]:
        whole = pc.if_else(pc.greater(pc.binary_length(whole), 0), whole, table.data[name])
    if name := table.find(_FULL_TEXT):
        return replace(table, data=table.data.set_column(table.columns.index(name), name, whole))
    return replace(table, data=table.data.append_column(_FULL_TEXT, whole))


def abstract_column(table: Table) -> str | None:
    return table.find("abstract", "abstract note") or (table.find("PT", "UT") and table.find("AB"))


def with_known_text_columns(table: Table) -> Table | None:
    if full := table.find(_FULL_TEXT):
        note = f'"{full}" was taken for the text column, since "{TEXT}" may be cut short.'
        return table.with_text_columns(full).with_notes(*[note] * bool(table.find(TEXT)))
    if table.find("selftext") and table.find("title"):
        columns = [name for each in ("title", "selftext", "body") if (name := table.find(each))]
        return table.with_text_columns(columns).with_notes("Each post's title and body were taken for its text.")
    is_bibliography = table.options.layout == "references" or (table.find(*_BIBLIOGRAPHIC) and not table.find(TEXT))
    abstract = abstract_column(table)
    if not abstract or not (is_bibliography or table.find("PT", "UT")):
        return None
    title = table.find("TI", "title", "article title", "document title")
    lacking = sum(not cell.strip() for cell in table.column(abstract))
    if lacking == len(table):
        return (
            table.with_text_columns(title).with_notes("There are no abstracts, so titles are the text.")
            if title
            else None
        )
    note = f'The abstracts, in "{abstract}", were taken for the text.'
    if lacking and title:
        note += f' There is none in {counted(lacking, "row")}. You can choose "{title}" too.'
    return table.with_text_columns(abstract).with_notes(note)
