"""Words that software put among a person's. They move to a column of their own, and a note says so."""

import re
from collections.abc import Sequence
from dataclasses import replace

import regex

from catelab.text.table import Table, counted, strings, unique_names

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
_QUOTING = regex.compile(
    r"(?P<before>[^\n\"“„«「]{0,50})[\"“„«「](?P<quoted>(?s:.{1,100}?))[\"”“»」](?P<after>[^\n\"]{0,40})$", regex.M
)
_ENGLISH_QUOTING = re.compile(
    r"Reacted to (?s:.{1,100}?) with \S{1,12}$|Removed an? \S+ reaction from .*|Replying to \".*\":?$", re.M
)
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_QUOTED_CHARACTERS = 15  # Zoom quotes about twenty

_SENTENCE_START = r"(?:(?<=[.!?。)\]\"”’%])\s*|\n)"
_YEAR = r"(?:19|20)\d\d\b"
_RIGHTS = re.compile(
    rf"(?:\s*(?:(?:Crown )?Copyright:? ?)?(?:©|\([Cc]\)),? ?(?:{_YEAR}|The Author)|\s*\[ABSTRACT FROM \w+\]"
    rf"|{_SENTENCE_START}(?:©|(?:Crown )?(?i:Copyright:? ?(?:©|\(c\)|{_YEAR}|of .{{1,200}} is the property of))"
    r"|Published by [A-Z].{0,100}$|All [Rr]ights [Rr]eserved|This article is protected by copyright"
    r"|\((?i:PsycInfo Database Record|Author abstract))).*",
    re.DOTALL,
)
_LEADING_RIGHTS = re.compile(
    rf"(?:Copyright )?© ?{_YEAR}(?:.{{0,160}}All rights reserved|(?:[\s,.]+(?:[A-Z&(]\S*|of|for|and|by)){{0,14}}?"
    r"[\s,.]+(?:Ltd|Inc|B\.V|GmbH|LLC|IEEE|Nature|Group|Society|Authors?|Author\(s\)))\.?\s*"
)
_LONGEST_RIGHTS = 900


class Chat:
    """Takes a chat's messages in order, and tells what each person wrote from what the app added."""

    def __init__(self) -> None:
        self._openings: set[str] = set()

    def split(self, message: str) -> tuple[str, str]:
        if _EVENT.fullmatch(message):
            return _NOTICE, message
        quoting = self._quoting(message)
        rest = message.removeprefix(quoting)
        own = _ATTACHMENT.sub("", rest).strip()
        self._openings.add(own[:_QUOTED_CHARACTERS].strip())
        added = "\n".join(filter(None, [quoting, *map(str.strip, _ATTACHMENT.findall(rest))]))
        return own or (_REACTION if quoting else _FILE if added else ""), added

    def _quoting(self, message: str) -> str:
        """In any language, a reply or a reaction opens with a line that quotes the start of an earlier message."""
        if (found := _QUOTING.match(message)) and (frame := found["before"] + found["after"]).strip():
            quoted = found["quoted"].strip()
            start = quoted.removesuffix("...").removesuffix("…")
            is_echo = start[:_QUOTED_CHARACTERS].strip() in self._openings
            is_reply, is_reaction = found.end() < len(message), bool(_EMOJI.search(frame))
            if (is_reply or is_reaction) and is_echo and (start != quoted or len(frame.split()) < 5):
                return found[0]
        known = _ENGLISH_QUOTING.match(message)
        return known[0] if known else ""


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
    start = found.end() if (found := _LEADING_RIGHTS.match(abstract)) else 0
    end = (
        found.start() if (found := _RIGHTS.search(abstract, max(start + 20, len(abstract) - _LONGEST_RIGHTS))) else None
    )
    return abstract[start:end], f"{abstract[:start]} {abstract[end:] if end else ''}".strip()
