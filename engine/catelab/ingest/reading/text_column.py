"""Which column holds the documents. In tables from Twitter, Reddit and literature databases, the longest misleads."""

import re
from collections import Counter
from dataclasses import replace

import pyarrow.compute as pc

from catelab.ingest.reading.notices import LEFT_OUT
from catelab.ingest.table import TEXT, Table, counted, listing, name_key

_NAMES = """text comment response answer review body content message feedback verbatim document description abstract
    tweet post sentence note kommentar texte texto"""
USUAL_NAMES = frozenset(name + plural for name in _NAMES.split() for plural in ("", "s"))
_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 2000
_CODE = re.compile(r"[\d/@_]|\.\w")  # in a cell without spaces: an id, a date, an address or a file name
_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_REPLYING = frozenset(("reply", "replies", "developer", "owner", "seller", "management", "company", "agent", "support"))
_FULL_TEXT = "full_text"
# The fuller comes first. A retweet's own text is always cut short.
_TWEET_TEXTS = (
    *("retweeted_status.extended_tweet.full_text", "retweeted_status.full_text", "retweeted_status.text"),
    *("note_tweet.text", "extended_tweet.full_text", _FULL_TEXT, "fullText", TEXT),
)
_BIBLIOGRAPHIC = ("doi", "eid", "pmid", "issn", "source title", "authors", "author", "journal", "publication year")


def with_guessed_text_column(table: Table) -> Table:
    """The column where a known source keeps it, the one called "text", or else the one with the most varied prose."""
    if known := _with_known_columns(table):
        return known
    named = [name for name in table.columns if name_key(name) == TEXT]
    if named or len(table.columns) == 1:
        return table.with_text_columns(named or table.columns)
    words = {name: {word.lower() for word in _WORD.findall(name)} for name in table.columns}
    prose = Counter({name: 0 if name == LEFT_OUT else _prose(table, name) for name in table.columns})
    scores = {name: prose[name] * (3 if name_key(name) in USUAL_NAMES else 1) for name in prose}
    # A business's replies are often longer than what they answer.
    replies = {name for name in scores if words[name] & _REPLYING and len(words[name]) < 5}
    answered = max((scores[name] for name in scores.keys() - replies if words[name] & USUAL_NAMES), default=0)
    best = max(scores, key=lambda name: 0 if name in replies and scores[name] < 20 * answered else scores[name])
    table, note = table.with_text_columns([best]), f'"{best}" was taken for the text column.'
    if not scores[best]:
        return table.with_warnings(f"No column has words in it. {note} Check the file.")
    rivals = [name for name, amount in prose.most_common() if name != best and 5 * amount > prose[best]]
    note += f" There is text in {listing(rivals, 5)} too: check the choice (--text-column)." * bool(rivals)
    return table.with_warnings(note) if rivals and 2 * prose[rivals[0]] > prose[best] else table.with_notes(note)


def _prose(table: Table, name: str) -> int:
    column = table.data[name]
    rows = range(0, len(table), max(1, len(table) // _SAMPLE_ROWS))
    cells = {column[row].as_py()[:_SAMPLE_CHARACTERS] for row in rows}
    prose = (cell for cell in cells if " " in cell or not cell.isascii() or not _CODE.search(cell))
    return sum(map(str.isalpha, "".join(prose)))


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


def _with_known_columns(table: Table) -> Table | None:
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
        note = "There are no abstracts, so titles are the text."
        return table.with_text_columns(title).with_notes(note) if title else None
    note = f'The abstracts, in "{abstract}", were taken for the text.'
    if lacking and title:
        note += f' There is none in {counted(lacking, "row")}. You can choose "{title}" too.'
    return table.with_text_columns(abstract).with_notes(note)
