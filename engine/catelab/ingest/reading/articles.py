"""Downloads from Nexis, Factiva and ProQuest: a row for each article, without the lines that the database adds."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from catelab.ingest.reading.columns import named_rows
from catelab.ingest.reading.notices import LEFT_OUT
from catelab.ingest.table import TEXT, Table

Article = dict[str, str]

_COLUMNS = ("title", "source", "date", "section", "byline", LEFT_OUT, TEXT)
_DATE = re.compile(r"[^\W\d]{3,10}\.? \d\d?,? \d{4}|\d\d?\.? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}|\d{4}-\d\d-\d\d")
_MONTH = re.compile(r"[^\W\d]{3,10},? \d{4}")
_LONGEST_DATE_LINE = 70
_COPYRIGHT = re.compile(r"(?i)copyright\b|\(c\)|©|.*(?:rights reserved|rechte vorbehalten|droits réservés)\.?$")

_NEXIS_END = re.compile(r"End of Document|Ende des Dokuments|Fin du document|Einde van document|Fin del documento")
_NEXIS_START = re.compile(r"(?:Do[ck]ument )?\d+ (?:of|von|de|van) \d+(?: DOCUMENTS?| DOKUMENTE?N?)?", re.I)
_NEXIS_BODY = re.compile(r"Body|Text|Texte|Corps|Hoofdtekst|Cuerpo")
_NEXIS_FIELDS = {"rubrik": "section", "rubrique": "section", "autor": "byline", "auteur": "byline"}
_NEXIS_LENGTH = re.compile(r"(?:LENGTH|LÄNGE|LONGUEUR):.*")
_NEXIS_HEAD = re.compile(
    rf"(?i)(section|byline|{'|'.join(_NEXIS_FIELDS)}|length|länge|longueur|dateline|highlight):(.*)"
)
_NEXIS_TAIL = re.compile(
    r"(?:Classification|Klassifizierung|Graphic|Grafik)$|(?:Load-Date|LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|SPRACHE):"
    r"|UPDATE: \d\d?\. \w+ \d{4}$"
)

_FACTIVA_END = re.compile(r"(?:AN\s+)?Do[ck]umento? (?=\S*\d{8})[A-Za-z0-9]{18,30}")
_FACTIVA_LENGTH = re.compile(r"(?:WC\s+)?[\d,. ]+ (?:words|Wörter|mots|palabras|parole|palavras|woorden)")
_FACTIVA_LANGUAGE = re.compile(r"English|German|Deutsch|French|Français|Spanish|Español|Italian|Italiano|Portuguese")
_FACTIVA_TAG = re.compile(
    r"(SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|N?GC|ED|PG|VOL|LA|CY|LP|TD|ART|CT|RF|IPC|IPD|PUB"
    r"|(?:CO|IN|NS|RE|AN)(?=$|\s+\w+ ?:))(?:\s+|$)(.*)"
)
_FACTIVA_FIELDS = {"HD": "title", "SN": "source", "PD": "date", "SE": "section", "BY": "byline", "LP": TEXT, "TD": TEXT}
_FACTIVA_HEAD_LINES = 12
_BY = re.compile("(?i)(?:by|von|par|por) ")

_PROQUEST_RULE = re.compile(r"_{30,}")
_PROQUEST_FIELD = re.compile(
    r"(Full text|Abstract|Title|Publication title|Publication date|Section|Author|Publication info|Links|Subject"
    r"|Credit|Location|People|Company / organization|Publication year|Publisher|Pages|ProQuest document \w+"
    r"|Copyright|Last updated|Database|Source type|Document type|Language of publication|Place of publication|ISSN"
    r"|Country of publication|Publication subject|First page|Volume|Issue|Business indexing term|Document URL):\s*(.*)"
)
_PROQUEST_FIELDS = {"Full text": TEXT, "Abstract": "abstract", "Title": "title", "Section": "section"}
_PROQUEST_FIELDS |= {"Publication title": "source", "Publication date": "date", "Author": "byline"}


def read_articles(lines: Iterable[str]) -> Table | None:
    """It takes two of a database's marks to be believed, the first of which parts the articles."""
    stripped = [line.replace("\xa0", " ").strip() for line in lines]
    for edge, mark, read in (
        (_NEXIS_END, _NEXIS_BODY, _nexis),
        (_NEXIS_START, _NEXIS_LENGTH, _old_nexis),
        (_FACTIVA_END, _FACTIVA_LENGTH, _factiva),
        (_PROQUEST_RULE, re.compile("ProQuest document .*"), _proquest),
    ):
        if any(map(edge.fullmatch, stripped)) and any(map(mark.fullmatch, stripped)):
            articles = (read(list(piece)) for is_edge, piece in groupby(stripped, edge.fullmatch) if not is_edge)
            rows = ([article.get(name, "").strip() for name in _COLUMNS] for article in articles if article)
            note = f'The database\'s own lines are not text. Those of an article are in the column "{LEFT_OUT}".'
            return named_rows(_COLUMNS, rows).with_options(layout="articles").with_notes(note)
    return None


def _nexis(lines: list[str]) -> Article:
    """Title, source, date, copyright and fields, then "Body". A list of all the articles may come first."""
    body = _first(lines, _NEXIS_BODY.fullmatch)
    head = list(filter(None, lines[:body]))
    fields_at = _first(head, lambda line: _NEXIS_HEAD.match(line) or _COPYRIGHT.match(line))
    if fields_at == len(head) and body == len(lines):
        return {}
    dated = max((at for at in range(1, fields_at) if _date(head[at])), default=None)
    titles = head[: max(1, (dated or 0) - 1)]
    found = {"title": " ".join(titles if len(titles) < 4 else titles[-1:])}
    found |= {"date": _date(head[dated]), "source": head[dated - 1] * (dated > 1)} if dated else {}
    return found | _nexis_parts(head[fields_at:], lines[body + 1 :])


def _old_nexis(lines: list[str]) -> Article:
    """Source, date, title and fields in capitals, each a block of wrapped lines."""
    blocks = [list(block) for has_text, block in groupby(lines, bool) if has_text]
    flat = [" ".join(block) for block in blocks]
    fields_at = _first(flat, _NEXIS_HEAD.match)
    if fields_at == len(flat):
        return {}
    body = fields_at + _first(flat[fields_at:], lambda block: not _NEXIS_HEAD.match(block))
    dated = _first([block[0] for block in blocks[:fields_at]], _date)
    found = {"source": flat[0], "title": " ".join(flat[dated + 1 : fields_at])}
    found["date"] = _date(blocks[dated][0]) if dated < fields_at else ""
    return found | _nexis_parts(flat[fields_at:body], [line for block in flat[body:] for line in (block, "")])


def _nexis_parts(head: list[str], body: list[str]) -> Article:
    fields = ((match[1].lower(), match[2]) for match in map(_NEXIS_HEAD.match, head) if match)
    tail = _first(body, _NEXIS_TAIL.match)
    parts = {TEXT: _joined(body[:tail]), LEFT_OUT: "\n".join(filter(None, head + body[tail:]))}
    return {_NEXIS_FIELDS.get(name, name): value for name, value in fields} | parts


def _factiva(lines: list[str]) -> Article:
    """Section, title, byline, length, date, time, source, codes, language and copyright, tagged or not."""
    filled = [at for at, line in enumerate(lines) if line]
    head = [lines[at] for at in filled]
    if {"HD", "PD"} <= {match[1] for match in map(_FACTIVA_TAG.fullmatch, head) if match}:
        return _tagged(lines, _FACTIVA_TAG, _FACTIVA_FIELDS)
    length = _first(head, _FACTIVA_LENGTH.fullmatch)
    above, below = head[:length][-3:], head[length + 1 : length + _FACTIVA_HEAD_LINES]
    if not below:
        return {}
    ends = [at for mark in (_COPYRIGHT.match, _FACTIVA_LANGUAGE.fullmatch) if (at := _first(below, mark)) < len(below)]
    body = filled[length + 1 + (ends[0] if ends else min(1, len(below) - 1))] + 1
    is_signed = len(above) == 3 or (len(above) == 2 and (_BY.match(above[1]) or len(above[1]) < len(above[0])))
    byline = above.pop() if is_signed else ""
    source = next((line for line in below[1:] if not re.match(r"\d\d?:\d\d", line)), "")
    found = {"title": "".join(above[-1:]), "section": "".join(above[:-1]), "byline": byline, "source": source}
    left_out = "\n".join(filter(None, lines[filled[length] : body]))
    return found | {"date": _date(below[0]), LEFT_OUT: left_out, TEXT: _joined(lines[body:])}


def _proquest(lines: list[str]) -> Article:
    found = _tagged(lines, _PROQUEST_FIELD, _PROQUEST_FIELDS)
    text, abstract = found.get(TEXT, ""), found.get("abstract", "")
    if text in ("", "Not available."):
        return found and found | {TEXT: abstract}
    return found | {LEFT_OUT: f"{abstract}\n{found.get(LEFT_OUT, '')}"}


def _tagged(lines: Sequence[str], tag: re.Pattern[str], names: dict[str, str]) -> Article:
    """A field runs from its tag to the next. A line of the text may start like a tag that the article has elsewhere."""
    matches = list(map(tag.fullmatch, lines))
    last = {match[1]: at for at, match in enumerate(matches) if match}
    fields: dict[str, list[str]] = {}
    name, seen = "", set()
    for at, (line, match) in enumerate(zip(lines, matches, strict=True)):
        if match and not (name == TEXT and (match[1] in seen or at < last[match[1]])):
            name = names.get(match[1], LEFT_OUT)
            seen.add(match[1])
            fields.setdefault(name, []).append(line if name == LEFT_OUT else match[2])
        elif name:
            fields[name].append(line)
    return {name: _joined(value) for name, value in fields.items()}


def _date(line: str) -> str:
    """Without the weekday, time or edition beside it."""
    match = len(line) <= _LONGEST_DATE_LINE and (_DATE.search(line) or _MONTH.fullmatch(line))
    return match[0] if match else ""


def _first(lines: Sequence[str], test: Callable[[str], object]) -> int:
    return next((at for at, line in enumerate(lines) if test(line)), len(lines))


def _joined(lines: Iterable[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
