"""Who speaks: telling a speaker's label from other words before a colon, and leaving a speaker out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from catelab.errors import InputError
from catelab.ingest.table import Table, counted, listing, name_key, strings

SPEAKER = "speaker"
_SPEAKER_COLUMNS = (SPEAKER, "speaker name", "speaker_name", "sprecher", "locuteur", "hablante")
_ASKING = (
    r"interviewer(?:in)?|intervieweu(?:r|se)|enquêt(?:eur|rice)|entrevistadora?|intervistat(?:ore|rice)|moderator(?:in)?"
    r"|facilitator|researcher|question|frage|int|mod|[iq]"
)
_ANSWERING = r"interviewee|respondent|participant|befragter?|speaker|sprecher|agent|customer|answer|[abprs]"
INTERVIEWER = re.compile(rf"(?:{_ASKING})[ _]?\d*", re.IGNORECASE)
ROLE = re.compile(rf"(?:{_ASKING}|{_ANSWERING})[ _]?\d*", re.IGNORECASE)
_FIELD_NAMES = """from to cc bcc subject sent re fw fwd date time duration location place venue title author source url
    link http https id name age gender email phone address organization lines keywords tags category label topic type
    status rating score text comment comments review summary abstract body description content feedback note notes nb
    ps p.s. edit update updated breaking video photo watch opinion analysis report exclusive example warning error info
    debug tip pros cons pro con good bad likes dislikes positive negative neutral overall verdict problem solution issue
    action present attendees participants speakers agenda background objective objectives aim purpose method methods
    results conclusion conclusions ingredients step chapter section article figure table page day week item case datum
    betreff von an titel ort dauer hinweis vorteile nachteile objet titre fecha"""
_FIELDS = frozenset(_FIELD_NAMES.split())
_PARTICLES = frozenset(["de", "del", "della", "da", "di", "du", "la", "le", "van", "von", "der", "den", "al", "bin"])
_ASIDE = re.compile(r"\([^()]*\)")
_NAME = re.compile(r"(?:[^\W\d][^!?\"“”;=<>/。，\[\]]*)?[^\s!?\"“”;=<>/,。，\[\]]|\+\d[\d -]{6,}")
_MOST_WORDS = 5


def is_name(label: str, recurs: bool = False) -> bool:
    """Capitalised words, as in "Dr. Ann de Vries (Guest)". A label that keeps coming back may be much odder."""
    bare = _ASIDE.sub("", label).strip()
    words = bare.split()
    if not words or _is_field(bare):
        return False
    small = sum(word[0].islower() and word not in _PARTICLES for word in words)
    is_sentence = bare.endswith((".", "!", "?")) and (len(words[-1]) > 3 or len(words) == 1)
    if recurs and any(map(str.isalpha, bare)) and not is_sentence and (len(words) <= 2 or 3 * small <= len(words)):
        return True
    is_initial = bare.endswith(".") and len(words[-1]) <= 3
    return bool(_NAME.fullmatch(bare)) and len(words) <= _MOST_WORDS and not small and (is_initial or not is_sentence)


def names_among(labels: Counter[str], *, is_marked: bool, is_each: bool = False) -> set[str]:
    """Beside a time, any label that comes back is a name. If each time has one and most are names, all are."""
    repeated = {label for label, count in labels.items() if count > 1 and not _is_field(label)}
    names = {label for label in labels if is_name(label, label in repeated) or (is_marked and label in repeated)}
    return set(labels) if is_each and 2 * sum(labels[name] for name in names) >= labels.total() else names


def _is_field(label: str) -> bool:
    return name_key(label).rstrip("0123456789 #") in _FIELDS


def speakers(table: Table) -> dict[str, int]:
    """Each speaker's number of rows, in order of appearance; empty if there is no such column."""
    column = table.find(*_SPEAKER_COLUMNS)
    return dict(Counter(filter(None, table.column(column)))) if column else {}


def without_speakers(table: Table, names: Sequence[str]) -> Table:
    column, present = table.find(*_SPEAKER_COLUMNS), speakers(table)
    if not column:
        raise InputError("No speakers were found, so none can be left out. Check that it is read as a transcript.")
    known = set(map(name_key, [*present, *table.options.without_speakers]))
    if unknown := [name for name in names if name_key(name) not in known]:
        raise InputError(f"There is no speaker {listing(unknown)}. Choose among: {listing(list(present))}.")
    chosen = [name for name in present if name_key(name) in map(name_key, names)]
    if not chosen:
        return table
    data = table.data.filter(pc.invert(pc.is_in(table.data[column], strings(chosen))))
    if not len(data):
        raise InputError("Every speaker is left out, so there is no text. Keep at least one.")
    shorter = replace(table, data=data).with_options(without_speakers=(*table.options.without_speakers, *chosen))
    return shorter.with_notes(f"Left out {counted(len(table) - len(data), 'turn')} by {listing(chosen)}.")
