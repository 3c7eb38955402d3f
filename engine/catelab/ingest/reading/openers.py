"""The lines that open a turn. A time and a label can stand in few orders, and a file repeats one of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import regex

from catelab.ingest.reading.speakers import INTERVIEWER, is_name, names_among

_HALF_DAY = r"(?:[AaPp]\.? ?[Mm]\b\.?|[上下中]午|[早晚]上|凌晨|午[前後]|오[전후]|[صم]\b)"
_DIGITS = r"\d{1,3}(?::\d\d?(?::\d\d?)?|\.\d\d\.\d\d\b)(?:[.,:-]\d{1,3}\b(?!:\d))?"
CLOCK = rf"(?:{_HALF_DAY} ?)?{_DIGITS}(?: ?{_HALF_DAY})?"
_NAMED_DAY = r"(?:\d\d?\.? \p{L}{3,10}\.?,?|\p{L}{3,10}\.? \d\d?,) \d{4}|\d\d?[-/]\p{L}{3}[-/]\d{2,4}"
_DAY = rf"(?P<day>\d{{1,4}}[-./年년] ?\d\d?(?:[-./月월] ?\d{{1,4}})?[.日일]?|{_NAMED_DAY})"
# Beside a date, a clock may have any marks and words: "klo 14.05", "14 h 05", "2:05 da tarde".
_ANY_CLOCK = (
    rf"(?P<time>(?:{_HALF_DAY} ?)?\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
    rf"(?: ?{_HALF_DAY}|(?: ?\p{{Lu}}{{2}}|[^\d\p{{Lu}}:\]-]{{1,20}})(?=\]| - ))?)"
)
_SPAN = rf"(?P<time>{CLOCK})(?:\s*(?:-->|->|[-–])\s*{CLOCK})?"
_WHEN = rf"(?>{_DAY}[,،(\s]\D{{0,13}}?{_ANY_CLOCK}|{_ANY_CLOCK},? {_DAY}|{_SPAN})"
_STAMP = rf"[\[(#]?{_WHEN}[\])#]?+"
_LABEL = r"(?P<name>[^\s:：][^:：\t]{0,149}?)"
_COLON = r"\s?(?::(?:\s+|$)|：\s*)"
_SAID = r"(?P<said>.*)"
# A label before a tab counts only where the line could not be a row of a wider or dated table.
_SENDER = rf"(?:<(?P<name>[^<>]{{1,150}})>\s+|{_LABEL}(?:{_COLON}|(?(day)(?!))\t(?!.*\t)))"

_ORDERS = [
    _STAMP_FIRST := regex.compile(rf"{_STAMP}\s*+(?:[-–:,]\s+)?+(?:~\s?)?+{_SENDER}{_SAID}"),
    regex.compile(rf"(?:\[{_LABEL}\]|{_LABEL},?)\s*[\[(]{_WHEN}[\])](?:{_COLON}|\s*){_SAID}"),
    regex.compile(rf"(?:\[{_LABEL}\]\s*{_STAMP}:?\s*|{_LABEL}\s+{_STAMP}{_COLON}){_SAID}"),
    regex.compile(rf"{_LABEL}(?:(?P<apart>\s\s+|\t)(?:{_STAMP}|(?P<time>\d+\.\d\d))|\s(?:[-–—|•]\s+)?{_STAMP})"),
    _FRAME_FIRST := regex.compile(rf"{_LABEL}:\s+{_STAMP}"),
    _NAME_AFTER := regex.compile(rf"{_STAMP}\s+(?:[-–]\s+)?\[?{_LABEL}\]?"),
    regex.compile(rf"\[(?P<name>[^\]\d][^\]]{{0,60}})\]:?\s+{_SAID}"),
    regex.compile(rf"(?:\d{{1,4}}\.?\s+)?{_LABEL}{_COLON}(?:{_STAMP}(?<=[\])#])\s*)?{_SAID}"),  # lines may be numbered
]
# A name alone, or before a tab, could be anything. It opens a turn only among names such as "Interviewer".
_BARE = regex.compile(rf"{_LABEL}(?:\t+|$|(?<=^[QA])\.\s+){_SAID}")
_STAMPED, _MAY_OPEN = regex.compile(_STAMP), regex.compile(r"\[|.{0,200}?(?:[:：]|\d\.\d\d)")

# "10:30 was too late" starts with a time too, so a bare one must stand alone, or have seconds or an end.
TIMED_LINE = regex.compile(
    rf"(?=[\[(#][^\])#]+[\])#]|[\d:.,]+(?:$|\t|\s*-->)|\d+:\d\d:\d\d\b)(?=\D?\d+:)"
    rf"[\[(#]?{_SPAN}[\])#]?\s*(?:[-–] )?{_SAID}"
)
DATED_LINE = regex.compile(rf"\[?{_WHEN}(?(day)|(?!))(?:\] | - |: ){_SAID}")


class Opener(NamedTuple):
    name: str
    time: str
    day: str
    said: str


def find_openers(lines: Sequence[str]) -> list[Opener | None]:
    """For each line, how it opens a turn: in the file's usual order, or in another for a speaker who comes back."""
    found = [_in_order(lines, order) for order in _ORDERS]
    usual = max([*found, _in_order(lines, _BARE)], key=lambda openers: sum(map(bool, openers)))
    opened = list(filter(None, usual))
    if usual is found[0] and any(opener.day for opener in opened):
        return usual  # a chat app writes every one alike, and the lines between are what people typed
    counts = Counter(opener.name for openers in found for opener in openers if opener)
    known = {name for name in counts if counts[name] > 1} & {*filter(is_name, counts), *(each.name for each in opened)}
    others = (next((each for each in own if each and each.name in known), None) for own in zip(*found, strict=True))
    are_words = (bool(above and not above.said) for above in [None, *usual])  # below a label that stands alone
    return [own or (None if is_said else other) for own, other, is_said in zip(usual, others, are_words, strict=False)]


def _in_order(lines: Sequence[str], order: regex.Pattern[str]) -> list[Opener | None]:
    matches = (order.fullmatch(line) if order is _BARE or _MAY_OPEN.match(line) else None for line in lines)
    parts = [defaultdict(str, match.groupdict("")) if match else None for match in matches]
    found = list(filter(None, parts))
    senders = _senders(Counter(each["name"] for each in found)) if order in (_STAMP_FIRST, _FRAME_FIRST) else {}
    for each in found:
        each["name"] = (senders.get(each["name"]) or each["name"]).strip()
    labels = Counter(each["name"] for each in found)
    if order is _STAMP_FIRST:
        is_each = any(each["day"] for each in found) or len(found) >= 0.9 * sum(map(bool, map(_STAMPED.match, lines)))
        names = names_among(labels, is_marked=True, is_each=is_each)
    elif order is _FRAME_FIRST:  # without "from" and "to" around a name, it is a field such as "Start: 9:00"
        names = set(senders.values())
    elif order is _BARE:
        names = {name for name, count in labels.items() if count > 1 and is_name(name)}
        names = names if any(map(INTERVIEWER.fullmatch, names - {"I"})) else set()
    elif _COLON in order.pattern:
        names = names_among(labels, is_marked=order is not _ORDERS[-1])
    elif order is _NAME_AFTER:  # "[0:01] Yes" is none among other such lines
        names = names_among(labels, is_marked=False, is_each=all(each["day"] for each in found))
        names = names if sum(labels[name] for name in names) >= 0.8 * len(found) else set()
    else:  # without a colon or a gap, "Closed at 17:00" would pass for a label
        apart = Counter(each["name"] for each in found if each["apart"])
        names = {*filter(is_name, labels), *names_among(apart, is_marked=True, is_each=True)}
    return [Opener(*(own[key] for key in Opener._fields)) if own and own["name"] in names else None for own in parts]


def _senders(labels: Counter[str]) -> dict[str, str]:
    """The name in each label. In "From Ann to Everyone", the words that all labels share are none, in any language."""
    words = {label: label.split() for label in labels}
    openings = Counter(words[label][0] for label in labels.elements())
    inner = Counter(word for label in labels.elements() for word in set(map(str.lower, words[label][2:-1])))
    shared = [word for word, count in inner.items() if count >= 0.8 * labels.total()]
    opening, count = openings.most_common(1)[0] if openings else ("", 0)
    is_framed = opening in ("From", "from", "Von") or (shared and len({own[-1] for own in words.values()}) < len(words))
    if count < 0.9 * labels.total() or not is_framed:
        return {}
    to = "to" if "to" in inner or not shared else min(shared, key=len)
    frame = regex.compile(rf"{regex.escape(opening)}\s+(.+?)(?:\s+(?i:{regex.escape(to)})\s.*)?")
    return {label: found[1] for label in labels if (found := frame.fullmatch(label))}
