"""Literature searches, as RIS, Web of Science, PubMed and BibTeX files: a row for each reference."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from catelab.text.reading.records import from_records
from catelab.text.table import Table, counted

_STARTS = {
    "ris": re.compile(r"^TY  - \w+ *\n+[A-Z][A-Z\d]  - ", re.MULTILINE),
    "wos": re.compile(r"\A(?:FN .*\nVR .*\n+)?PT [A-Z]\n[A-Z][A-Z\d] "),
    "pubmed": re.compile(r"\APMID- \d+\n"),
    "bibtex": re.compile(r"^@[a-zA-Z]+ ?\{[^\s,]*,\s*\w+\s*=", re.MULTILINE),
}
_PUBMED_TAG = re.compile(r"([A-Z]{2,4}) {0,2}- (.*)")
_PUBMED_FIELDS = {"PMID": "pmid", "TI": "title", "AB": "abstract", "DP": "year", "JT": "journal", "AU": "authors"}
_SYNONYMS = {
    "primary_title": "title",
    "document_title": "title",
    "notes_abstract": "abstract",
    "publication_year": "year",
}
_HEAD_LINES = 30


def is_references(lines: Sequence[str]) -> bool:
    return _form(lines) is not None


def read_references(lines: Iterable[str]) -> Table | None:
    stripped = [line.rstrip().lstrip("\ufeff") for line in lines]
    if not (form := _form(stripped)):
        return None
    entries, opener = {
        "ris": (_ris, r"TY  -"),
        "wos": (_web_of_science, r"PT "),
        "pubmed": (_pubmed, r"PMID-"),
        "bibtex": (_bibtex, r"(?i)@(?!string|comment|preamble)\w+ ?\{"),
    }[form]
    table = from_records(map(_tidied, entries(stripped))).with_options(layout="references")
    if (lost := sum(bool(re.match(opener, line)) for line in stripped) - len(table)) > 0:
        return table.with_warnings(f"{counted(lost, 'reference')} could not be read. Export the search again.")
    return table


def _form(lines: Sequence[str]) -> str | None:
    head = "\n".join(line.rstrip() for line in lines[:_HEAD_LINES]).lstrip()
    return next((form for form, start in _STARTS.items() if start.search(head)), None)


def _tidied(entry: dict[str, Any]) -> dict[str, Any]:
    fields = {_SYNONYMS.get(name, name): value for name, value in entry.items() if name != "unknown_tag"}
    if year := re.search(r"\d{4}", str(fields.get("year", ""))):
        fields["year"] = year[0]
    return fields


def _ris(lines: list[str]) -> list[dict[str, Any]]:
    import rispy

    return rispy.RisParser(enforce_list_tags=False).parse_lines(filter(None, lines))


def _web_of_science(lines: list[str]) -> list[dict[str, Any]]:
    import rispy

    return rispy.WokParser().parse_lines(filter(None, lines))


def _pubmed(lines: list[str]) -> Iterator[dict[str, Any]]:
    for record in re.split(r"\n(?=PMID-)", re.sub(r"\n {6}", " ", "\n".join(lines).strip())):
        entry: dict[str, list[str]] = {}
        for match in filter(None, map(_PUBMED_TAG.fullmatch, record.split("\n"))):
            entry.setdefault(_PUBMED_FIELDS.get(match[1], match[1]), []).append(match[2])
        yield entry


def _bibtex(lines: list[str]) -> Iterator[dict[str, Any]]:
    import bibtexparser

    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # Scopus leaves per cent signs bare, and to LaTeX the rest of such a line is a comment.
    text = re.sub(r"(?<!\\)(?<!^)([%&])", r"\\\1", "\n".join(lines), flags=re.MULTILINE)
    decoding = bibtexparser.middlewares.LatexDecodingMiddleware()
    for entry in bibtexparser.parse_string(text, append_middleware=[decoding]).entries:
        yield {"key": entry.key} | {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}
