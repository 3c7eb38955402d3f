"""Literature searches, as RIS, Web of Science, PubMed and BibTeX files: a row for each reference."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from catelab.ingest.reading.records import from_records
from catelab.ingest.table import Table, counted

Fields = list[tuple[str, str]]

_STARTS = {
    "ris": re.compile(r"^TY +- .*\n+[A-Z][A-Z\d] +-(?: |$)", re.MULTILINE),
    "wos": re.compile(r"\A(?:.*FN .*\n)?(?:VR .*\n)?\n*PT \w+\n[A-Z][A-Z\d] "),
    "pubmed": re.compile(r"\APMID- \d+\n"),
    "bibtex": re.compile(r"^ *@[a-zA-Z]+ ?\{[^\n,]*,\s*[\w-]+\s*=", re.MULTILINE),
}
_RIS_TAG = re.compile(r"([A-Z][A-Z\d](?= {1,2}-)|\w{2,4}(?=  -)) +-(?: +|$)(.*)")
_WOS_TAG = re.compile(r"([A-Z][A-Z\d])(?:\s|$)(.*)")
_PUBMED_TAG = re.compile(r"([A-Z]{2,4}) {0,2}-(?: |$)(.*)")
_PUBMED_FIELDS = {"PMID": "pmid", "TI": "title", "AB": "abstract", "DP": "year", "JT": "journal", "AU": "authors"}
_STAND_INS = {"primary_title": "title", "document_title": "title", "publication_year": "year"}
_STAND_INS |= {"notes_abstract": "abstract", "OAB": "abstract"}
_BIBTEX_FIELD = re.compile(r"^[\s,]*(\w[\w -]*?) *= *(?=[{\"\d])", re.MULTILINE)
_TEX = re.compile(r"\\(?:[`'^\"~=.]|[bcdHkruv](?=[ {])) ?(?:\{\\?\w\}|\\?\w)|\\[a-zA-Z]+(?:\{\}?)?|\\.|[{}]")
_TEX_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "copyright": "©", "par": " "}
_TEX_FONTS = ("it", "bf", "em", "rm", "sc", "tt", "sl", "sf")
_HEAD_LINES = 5000


def read_references(lines: Iterable[str]) -> Table | None:
    stripped = [line.rstrip().lstrip("\ufeff") for line in lines]
    head = "\n".join(stripped[:_HEAD_LINES]).lstrip()
    if not (form := next((form for form, start in _STARTS.items() if start.search(head)), None)):
        return None
    cut: list[str] = []
    between: list[str] = []
    entries = _bibtex("\n".join(stripped), cut) if form == "bibtex" else _tagged(stripped, form, cut, between)
    table = from_records(map(_record, entries)).with_options(layout="references")
    if between:
        table = table.with_notes(f'Left out {counted(len(between), "line")} between references: "{between[0][:60]}".')
    unended = f"{counted(len(cut), 'reference')} could not be read to a proper end, and may be cut short"
    return table.with_warnings(f'{unended}, as at "{cut[0][-60:]}". If so, export it again.') if cut else table


def _record(fields: Fields) -> dict[str, list[str]]:
    """A field that comes again gains a line."""
    record: dict[str, list[str]] = {}
    filled = {name for name, value in fields if value.strip()}
    for name, value in fields:
        column = name if _STAND_INS.get(name, name) in filled else _STAND_INS.get(name, name)
        record.setdefault(column, []).extend(filter(None, [value.strip()]))
    if year := re.search(r"\d{4}", " ".join(record.get("year", ()))):
        record["year"] = [year[0]]
    return record


def _tagged(lines: Iterable[str], form: str, cut: list[str], between: list[str]) -> Iterator[Fields]:
    """rispy gives the tags their names. Its parser keeps one value of a repeated tag, and no record without an end."""
    from rispy import config

    tag, opener, names, lists = {
        "ris": (_RIS_TAG, "TY", config.TAG_KEY_MAPPING, config.LIST_TYPE_TAGS),
        "wos": (_WOS_TAG, "PT", config.WOK_TAG_KEY_MAPPING, config.WOK_LIST_TYPE_TAGS),
        "pubmed": (_PUBMED_TAG, "PMID", _PUBMED_FIELDS, []),
    }[form]
    fields: list[list[str]] = []  # each a tag, and then its lines
    is_open = False
    for line in (*filter(None, lines), None):
        found = tag.fullmatch(line or "")
        name = found[1] if found else None
        if fields and (line is None or name == "ER" or (name == opener and is_open)):
            cut += [fields[-1][-1]] * (name != "ER" and form != "pubmed")
            yield [(names.get(own, own), ("\n" if own in lists else " ").join(value)) for own, *value in fields]
            fields, is_open = [], False
        if line is None or name == "ER" or (form == "wos" and name in ("FN", "VR", "EF") and not fields):
            continue
        if found:
            fields.append(list(found.groups()))
            is_open = is_open or name == opener
        else:
            (fields[-1] if fields else between).append(line.strip())


def _bibtex(text: str, cut: list[str]) -> Iterator[Fields]:
    import bibtexparser
    from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock

    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    for block, following in pairwise([*bibtexparser.parse_string(text).blocks, None]):
        entry = block
        while isinstance(entry, ParsingFailedBlock) and entry.ignore_error_block:  # a key or a field comes twice
            entry = entry.ignore_error_block
        rest = following.comment if isinstance(following, ImplicitComment) and following.comment.endswith("}") else ""
        if isinstance(entry, Entry) and not (rest and rest[0] != "%"):
            fields = [("key", entry.key), *((each.key, str(each.value)) for each in entry.fields)]
        elif isinstance(entry, Entry | ParsingFailedBlock):  # its braces don't pair up, so its lines are the guide
            cut.append(str(entry.raw).partition("\n")[0])
            parts = _BIBTEX_FIELD.split(f"{entry.raw} {rest}")[1:] or ["note", f"{entry.raw} {rest}"]
            fields = [(name, value.rstrip(", \n}")) for name, value in zip(parts[::2], parts[1::2], strict=True)]
        else:
            continue
        yield [(name.lower(), _from_tex(value.strip('"') if entry is not block else value)) for name, value in fields]


def _from_tex(value: str) -> str:
    """Only the commands are read as TeX, because exports leave %, $ and & bare."""
    text = _TEX.sub(lambda found: _command(found[0]), re.sub(r"(?<=[\w.])~(?=\w)", " ", value))
    return " ".join(re.sub("``|''", '"', text).replace("---", "—").replace("--", "–").split())


@lru_cache(1024)
def _command(tex: str) -> str:
    """One that sets its argument in some way leaves nothing, and an unknown one leaves its name."""
    from pylatexenc.latex2text import LatexNodes2Text

    name = tex.strip("\\{}")
    if tex in "{}" or (name and tex.endswith("{") and name not in _TEX_SIGNS) or name in _TEX_FONTS:
        return ""
    with suppress(Exception):  # it fails in many ways on a command that lacks its arguments
        if (sign := _TEX_SIGNS.get(name) or LatexNodes2Text().latex_to_text(tex)) and "%s" not in sign:
            return sign.replace("\xad", "")
    return f" {name}" if name.isalnum() else ""
