"""Words that software put among a person's. They move to a column of their own, and a note says so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from catelab.ingest.table import Table, counted, strings, unique_names

LEFT_OUT = "left out"
MARKS = _NOTICE, _REACTION, _FILE = "[notice]", "[reaction]", "[attachment]"
"""Stand for a message that is all the app's. They are non-answers."""
IPHONE_MARK = "\u200e"
"""WhatsApp on an iPhone writes it before its own words, in every language."""

_SUFFIX = r"\.(?:jpe?g|png|webp|gif|mp[34]|mov|opus|ogg|m4a|aac|pdf|docx?|xlsx?|pptx?|vcf|zip|txt|csv)"
_ATTACHMENT = re.compile(
    rf"^(?:<[^<>\n]{{3,200}}>|.{{1,200}}{_SUFFIX} ?[(（][^()\d\n]{{2,30}}[)）]|\w+: https://maps\.google\.com/\S+)$"
    rf"| <[^\W\d]+(?: [^\W\d]+){{1,5}}\.?>\Z|^.{{1,200}}{_SUFFIX} (?:• )?{IPHONE_MARK}.*"
    rf"|{IPHONE_MARK}(?:<[^<>\n]*>|\S+(?: \S+){{0,3}})$",
    re.MULTILINE,
)
_EVENT = re.compile(
    r"(?:missed (?:group )?(?:voice|video) call|live location shared|waiting for this message|verpasster \w+anruf"
    r"|live-standort wird geteilt|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|ce message a été supprimé|vous avez supprimé ce message|se eliminó este mensaje|eliminaste este mensaje"
    r"|mensagem apagada|questo messaggio è stato eliminato|dit bericht is verwijderd)\.?",
    re.IGNORECASE,
)
_QUOTING = re.compile(r"(?m)([^\n\"“„«「]{0,50})[\"“„«「]((?s:.{1,100}?))[\"”“»」]([^\n\"]{0,40})$")
_IN_ENGLISH = re.compile(
    r'(?m)Reacted to (?s:.{1,100}?) with \S{1,12}$|Removed an? \S+ reaction .*|Replying to ".*":?$'
)
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_QUOTED_CHARACTERS = 15  # Zoom quotes about twenty

_YEAR = r"(?:19|20)\d\d\b"
_SIGN = "(?:Â?©|[Ⓒⓒª]|&copy;)"  # as databases garble it
_FIRM = r"(?:Ltd|Inc|B\.V|GmbH|LLC)\b"
_NAMES = r"(?:(?:[A-Z&(]\S*|of|for|and|by|the) ){1,10}"
_RIGHTS = re.compile(
    r"(?m)(?=[©ÂⒸⓒª&(\[CPAT12])(?<=[\s\S]{20})"
    rf"((?:(?:(?:Crown )?Copyright:? ?)?(?:{_SIGN}|\([Cc]\)),? ?(?:{_YEAR}|The Author)"
    rf"|\[ABSTRACT FROM |(?:(?<=[.!?。)\]\"”’%\n])|(?<=[.!?。)\]\"”’% ] ))(?:{_SIGN}|Published by [A-Z].{{0,100}}$"
    rf"|{_YEAR},? {_NAMES}{_FIRM}\.?(?:$| All )|Copyright {_NAMES}{_YEAR}\.?$"
    rf"|(?:Published {_YEAR}\. )?This (?:article )?is an? (?:(?i:open.access article)|U\.?S\.? Government work)"
    rf"|(?:Crown )?(?i:Copyright:? ?(?:©|\(c\)|{_YEAR}|of .{{1,200}} is the property of))|All [Rr]ights [Rr]eserved"
    r"|This article is protected by copyright|\((?i:PsycInfo Database Record|Author abstract))).{0,900})$"
)
_LEADING_RIGHTS = re.compile(
    rf"(?:Copyright )?© ?{_YEAR}(?:.{{0,160}}All rights reserved|(?:[\s,.]+(?:[A-Z&(]\S*|of|for|and|by)){{0,14}}?"
    r"[\s,.]+(?:Ltd|Inc|B\.V|GmbH|LLC|IEEE|Nature|Group|Society|Authors?|Author\(s\)))\.?\s*"
)


def split_messages(messages: Iterable[str]) -> Iterator[tuple[str, str]]:
    """For each message of a chat, what the person wrote, and what the app added."""
    openings: set[str] = set()
    for message in messages:
        quoting = _quoting(message, openings)
        rest = message.removeprefix(quoting)
        own = _ATTACHMENT.sub("", rest).strip()
        openings.add(own[:_QUOTED_CHARACTERS].strip())
        added = "\n".join(filter(None, [quoting, *map(str.strip, _ATTACHMENT.findall(rest))]))
        mark = _REACTION if quoting else _FILE if added else ""
        yield (_NOTICE, message) if _EVENT.fullmatch(own) else (own or mark, added)


def _quoting(message: str, openings: set[str]) -> str:
    """In any language, a reply or a reaction opens with a line that quotes the start of an earlier message."""
    if (found := _QUOTING.match(message)) and (frame := found[1] + found[3]).strip():
        start = (quoted := found[2].strip()).removesuffix("...").removesuffix("…")
        is_echo = start[:_QUOTED_CHARACTERS].strip() in openings and (start != quoted or len(frame.split()) < 5)
        if is_echo and (found.end() < len(message) or _EMOJI.search(frame)):
            return found[0]
    return known[0] if (known := _IN_ENGLISH.match(message)) else ""


def is_group_notice(sender: str, said: str) -> bool:
    """Android's have no sender, unless a colon in a group's quoted name seems to end one. An iPhone's have a mark."""
    is_marked = said.startswith(IPHONE_MARK) and not re.search(r"<.*>|omitted$", said)
    return is_marked or len(re.findall(r"[\"“”„«»]", sender)) % 2 == 1


def without_copyright(table: Table, column: str) -> Table:
    """Publishers end most abstracts with a notice, and start a few with one."""
    texts, notices = zip(*map(_split_rights, table.column(column)), strict=True)
    if not any(notices):
        return table
    name = unique_names([*table.columns, LEFT_OUT])[-1]
    data = table.data.set_column(table.columns.index(column), column, strings(texts))
    shorter = replace(table, data=data.append_column(name, strings(notices)))
    return shorter.with_notes(moved_note("Copyright notices", notices, name))


def moved_note(what: str, cells: Sequence[str], column: str = LEFT_OUT) -> str:
    filled = list(filter(None, cells))
    example = " ".join(filled[0][:70].split())
    return f'{what} were moved from the text to the column "{column}" in {counted(len(filled), "row")}: "{example}".'


def _split_rights(abstract: str) -> tuple[str, str]:
    leading = found[0] if (found := _LEADING_RIGHTS.match(abstract)) else ""
    pieces = _RIGHTS.split(abstract.removeprefix(leading))
    notices = " ".join(map(str.strip, [leading, *pieces[1::2]])).strip()
    return "".join(pieces[::2]).strip() if notices else abstract, notices
