"""Cutting a text into the clauses, or longer passages, that can each earn a code."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import regex

Span = tuple[int, int]

SHORT_TEXT = 400
"""Characters. A longer text is cut into passages of about a sentence, and not into clauses."""

_TERSE_TEXT = 50  # "Great pizza, rude staff"

# Each kind of cut starts at a character, and only then looks back, so that the search can skip over words.
_CUT = regex.compile(
    r"""
      \s(?<=[.!?…;,:؟।]["”’')]?\s)(?<!\b(?i:\p{L}|mr|mrs|ms|dr|st|mt|prof)\.\s)\s*
    | [。！？；，]\K
    | \s[-–—]+\s | \n[ \t\r]*\n | (?:<[bB][rR]\ ?/?>)+
    | \s(?=(?i:but|and|although|though|however|while|whereas|yet)\s)
    """,
    regex.VERBOSE,
)
_SENTENCE_END = r"""
      (?<=[.!?…؟।]["”’')]?)(?<!\b(?:\p{L}|mr|mrs|ms|dr|st|mt|prof)\.)\s+
    | (?<=[。！？]) | \n[ \t\r]*\n | (?:<br\ ?/?>)+
"""
_TURN = r"\b(?:but|although|though|however|whereas|yet|except)\b"
_SENTENCES = regex.compile(_SENTENCE_END, regex.VERBOSE | regex.IGNORECASE)
_STATEMENTS = regex.compile(f"{_SENTENCE_END} | (?<=[;；]) | (?={_TURN})", regex.VERBOSE | regex.IGNORECASE)
_TURNS = regex.compile(f"{_SENTENCE_END} | {_TURN}", regex.VERBOSE | regex.IGNORECASE)
_WORD = r"\s*+(?>[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\S+)"
_WORDS = {count: regex.compile(f"(?:{_WORD}){{{count}}}") for count in (2, 3, 8)}


def clauses(text: str) -> list[Span]:
    """Cut at punctuation and conjunctions, wherever that leaves enough words before the cut and two after it."""
    return list(each_clause(text))


def each_clause(text: str) -> Iterator[Span]:
    start, least = 0, 2 if len(text) <= _TERSE_TEXT else 3 if len(text) <= SHORT_TEXT else 8
    for cut in _CUT.finditer(text, concurrent=False):
        if _has_words(text, start, cut.start(), least) and _has_words(text, cut.end(), len(text), 2):
            yield _trimmed(text, start, cut.start())
            start = cut.end()
    yield _trimmed(text, start, len(text))


def passages(text: str, allowance: int) -> list[Span]:
    """The clauses; of a text with more than so many characters, evenly spaced ones of about that length in all."""
    return clauses(text)[:: max(1, round(len(text) / allowance))]


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCES.split(text) if sentence.strip()]


def sentence_around(text: str, clause: Span) -> Span:
    """The clause's sentence, or as much of an endless one as lies near it."""
    return _widened(text, clause, _near(text, clause), _SENTENCES)


def context_of(text: str, clause: Span, others: Collection[Span] = ()) -> Span:
    """All that is said along with a clause: a short text, or a sentence of a long one.

    If `others` of its clauses are about something else, it stops short of them, and at a turn such as "but".
    """
    if not (others := [span for span in others if span[1] <= clause[0] or span[0] >= clause[1]]):
        return _trimmed(text, 0, len(text)) if len(text) <= SHORT_TEXT else sentence_around(text, clause)
    start, end = _near(text, clause)
    start = max([start, *(last for _, last in others if last <= clause[0])])
    end = min([end, *(first for first, _ in others if first >= clause[1])])
    return _widened(text, clause, (start, end), _STATEMENTS)


def sides_of(passage: str) -> list[str]:
    """Its sentences, cut at turns such as "but": the parts that may differ in tone."""
    sides = [side.strip() for side in _TURNS.split(passage) if _has_words(side, 0, len(side), 2)]
    return sides if len(sides) > 1 else [passage]


def _near(text: str, clause: Span) -> Span:
    start, end = max(0, clause[0] - SHORT_TEXT // 2), min(len(text), clause[1] + SHORT_TEXT // 2)
    start = start and max(start, text.find(" ", start, clause[0]) + 1)
    return start, end if end == len(text) or (space := text.rfind(" ", clause[1], end)) < 0 else space


def _widened(text: str, clause: Span, within: Span, bounds: regex.Pattern[str]) -> Span:
    start, end = within
    for bound in bounds.finditer(text, start, end):
        if bound.end() <= clause[0]:
            start = bound.end()
        elif bound.start() >= clause[1]:
            return _trimmed(text, start, bound.start())
    return _trimmed(text, start, end)


def _has_words(text: str, start: int, end: int, least: int) -> bool:
    return bool(_WORDS[least].match(text, start, end, concurrent=False))


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())
