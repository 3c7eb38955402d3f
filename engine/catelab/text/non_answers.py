"""Rows that say nothing: "n/a", a survey's code for a missing value, the mark of a deleted post."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from catelab.ingest.table import Table, name_key
from catelab.text.corpus import Corpus, RowStatus, TextSettings
from catelab.text.tokenising import tokenise
from catelab.text.word_lists import NON_ANSWERS, NOTHING_ANSWERS

_LONGEST_PHRASE = 30
_LONGEST_CODE = 80
_LONGEST_ROW = 2000  # of several text columns, each with a code
_LABELS = """missing, missing value, missing data, system missing, sysmis, empty, undefined, refused, refusal, skipped,
    not answered, unanswered, not asked, not shown, not displayed, not provided, no data, no reply, no answer given,
    question skipped, respondent skipped this question, seen but not answered, seen but unanswered, inapplicable,
    prefer not to answer, declined to answer, dk/na, dk/ref, don't know/refused, fehlend, leer, keine antwort,
    nicht beantwortet, verweigert, trifft nicht zu, manquant, vide, sans réponse, pas de réponse, non renseigné,
    nsp/nr, sin respuesta, no contesta, no sabe, no responde, sem resposta, nessuna risposta, geen antwoord"""
_MISSING_LABELS = frozenset(re.split(r",\s+", _LABELS))
_CODE = r"(?:[-−–]\d{1,4}|9{1,5}[6-9]|6{2,4}|7{2,4}|8{2,4})(?:[.,]0+)?"
_LABELLED_CODE = re.compile(rf"[(\[]?{_CODE}[)\]]?(?:\s*[-=:.]\s*|\s+|$)(?P<label>.*)")
_SOFTWARE_MARK = re.compile(
    r"#(?:n/a|nv|null[!#]|name\?|nom\?|value!|wert!|valeur!|ref!|bezug!|div/0!|num!|zahl!|spill!|error!)"
    r"|\\n|\.[a-z]|nat|na_character_|\$null\$"
)
_NOTICE = (
    r"(?:(?:this |the )?(?:comment|post|message|tweet|review|content|text) (?:was |has been |is )?)?"
    r"(?:deleted|removed|redacted|withheld|unavailable|gelöscht|entfernt|supprimé|eliminado|borrado|rimosso)"
    r"(?: by [\w ]{1,30})?"
    r"|(?:media|image|video|audio|sticker|gif|document) omitted|no (?:abstract|text|title)(?: available)?"
)
_SOUND = r"inaudible|unintelligible|crosstalk|silence|pause|music|applause|laughter|laughs|blank_audio|unverständlich"
# Without brackets, "removed by staff" is something that a person might answer.
_MARK = re.compile(
    rf"[\[(<] ?(?:{_NOTICE}|{_SOUND}) ?[\])>]|(?=this |.* omitted)(?:{_NOTICE})\.?|you deleted this message\.?"
    r"|\[(?:notice|reaction|attachment)\]"
)
_DELETED_PART = re.compile(r"^\[ ?(?:deleted|removed)(?: by [\w ]{1,30})? ?\]$", re.IGNORECASE | re.MULTILINE)


def status_test(settings: TextSettings) -> Callable[[str, str], RowStatus]:
    """Judges a row that isn't blank by its text as typed and as cleaned. The user's word comes first."""
    verdicts = _verdicts(settings.non_answers, settings.answers)
    longest = max(2 * max(map(len, verdicts), default=0), _LONGEST_CODE)

    def is_empty(cell: str) -> bool:
        if len(cell) > longest:
            return False
        key = name_key(cell)
        return verdicts[key] if key in verdicts else _is_missing_code(key) or _is_empty_phrase(cell)

    def test(typed: str, cleaned: str) -> RowStatus:
        if verdicts and len(typed) <= longest and (key := name_key(typed)) in verdicts:
            return RowStatus.NON_ANSWER if verdicts[key] else RowStatus.USED
        cells = typed.strip().split("\n\n") if settings.missing_codes and len(typed) <= _LONGEST_ROW else []
        if not ((cells and all(map(is_empty, cells))) or _is_empty_phrase(cleaned)):
            return RowStatus.USED
        said = ("".join(tokenise(cell)) for cell in (cleaned, *cells) if not verdicts.get(name_key(cell)))
        is_nothing = settings.nothing_answers and not NOTHING_ANSWERS.isdisjoint(said)
        return RowStatus.NOTHING if is_nothing else RowStatus.NON_ANSWER

    return test


def without_deletion_marks(text: str) -> str:
    """A post whose body was removed still has its title."""
    return _DELETED_PART.sub("", text) if "[" in text else text


def taken_as_non_answers(table: Table, corpus: Corpus) -> list[tuple[str, int]]:
    """Each text that was taken for a non-answer, with its number of rows, the commonest first."""
    return _tally(table.texts(np.flatnonzero(corpus.row_status == RowStatus.NON_ANSWER)))


def short_answers(table: Table, corpus: Corpus, most: int) -> list[tuple[str, int]]:
    """The commonest short texts that count as answers, among which a survey's own codes would be."""
    lengths = sum(pc.utf8_length(table.data[name]).to_numpy() for name in table.text_columns)
    is_answer = ~np.isin(corpus.row_status, [RowStatus.BLANK, RowStatus.NON_ANSWER])
    return _tally(table.texts(np.flatnonzero(is_answer & (lengths <= _LONGEST_CODE))))[:most]


def with_verdicts(settings: TextSettings, non_answers: Iterable[str], answers: Iterable[str]) -> TextSettings:
    """The settings with more of the user's verdicts, which overrule the earlier ones."""
    verdicts = _verdicts(settings.non_answers, settings.answers) | _verdicts(non_answers, answers)
    taken = tuple(filter(verdicts.get, verdicts))
    return replace(settings, non_answers=taken, answers=tuple(text for text in verdicts if not verdicts[text]))


def _verdicts(non_answers: Iterable[str], answers: Iterable[str]) -> dict[str, bool]:
    return dict.fromkeys(map(name_key, non_answers), True) | dict.fromkeys(map(name_key, answers), False)


def _is_empty_phrase(text: str) -> bool:
    """Whether the whole text is "n/a", "don't know", a dash or the like."""
    text = text.strip()
    if not text or len(text) > _LONGEST_PHRASE:
        return False
    if words := "".join(tokenise(text)):
        return words in NON_ANSWERS or words in NOTHING_ANSWERS
    return "…" not in text and all(unicodedata.category(mark)[0] in "PZ" for mark in text)


def _is_missing_code(key: str) -> bool:
    key = key.removeprefix("\u200e")  # WhatsApp starts its notices with a direction mark
    if coded := _LABELLED_CODE.fullmatch(key):
        label = coded["label"].strip("()[] ")
        return not label or label in _MISSING_LABELS or (label[0].isalpha() and _is_empty_phrase(label))
    return key.strip("()[]<>.-_* ") in _MISSING_LABELS or bool(_SOFTWARE_MARK.fullmatch(key) or _MARK.fullmatch(key))


def _tally(texts: Iterable[str]) -> list[tuple[str, int]]:
    """Spellings that differ only in case and spacing count as the commonest of them."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in Counter(texts).most_common():
        counts[spellings.setdefault(name_key(text), " ".join(text.split()))] += count
    return counts.most_common()
