"""Cutting a text into the clauses, or longer passages, that can each earn a code."""

from __future__ import annotations

import regex

Span = tuple[int, int]

SHORT_TEXT = 400
"""Characters. A longer text is cut into passages of about a sentence, and not into clauses."""

_TERSE_TEXT = 50  # "Great pizza, rude staff"

_CUT = regex.compile(
    r"""
      (?<=[.!?…;,:؟।]["”’')]?)(?<!\b(?:\p{L}|mr|mrs|ms|dr|st|mt|prof)\.)\s+
    | (?<=[。！？；，])
    | \s[-–—]+\s | \n[ \t\r]*\n | (?:<br\ ?/?>)+
    | \s(?=(?:but|and|although|though|however|while|whereas|yet)\s)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\S+")


def clauses(text: str) -> list[Span]:
    """Cut at punctuation and conjunctions, wherever that leaves enough words before the cut and two after it."""
    spans, start, least = [], 0, 2 if len(text) <= _TERSE_TEXT else 3 if len(text) <= SHORT_TEXT else 8
    for cut in _CUT.finditer(text):
        if _has_words(text, start, cut.start(), least) and _has_words(text, cut.end(), len(text), 2):
            spans.append(_trimmed(text, start, cut.start()))
            start = cut.end()
    return [*spans, _trimmed(text, start, len(text))]


def passages(text: str, allowance: int) -> list[Span]:
    """The clauses; of a text with more than so many characters, evenly spaced ones of about that length in all."""
    return clauses(text)[:: max(1, round(len(text) / allowance))]


def _has_words(text: str, start: int, end: int, least: int) -> bool:
    return any(count == least for count, _ in enumerate(_WORD.finditer(text, start, end), 1))


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())
