"""Finding terms in the text as it was written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

import regex

from catelab.text.tokenising import folded, is_unspaced, tokenise, word_spans
from catelab.text.word_lists import ACRONYMS

_SENTENCE_END = regex.compile(
    r"""
      (?<!\b(?:\p{L}|(?i:mr|mrs|ms|dr|st|mt|ft|prof)))\.["”’')]?(?=\s)
    | [!?؟…]["”’')]?(?=\s)
    | [。！？।][”」]?
    | \n[ \t\r]*\n
    | <br\ ?/?>
    """,
    regex.VERBOSE,
)
_BETWEEN_HYPHENS = regex.compile(r"[^\-‐‑]+")


def find_spans(text: str, terms: Iterable[str]) -> list[tuple[int, int, str]]:
    """The start, end and term of each use, in order and without overlaps. The longest term at a place wins.

    A hyphen counts as a space, and accents don't count, as for seeds.
    """
    wanted = {_key(words): term for term in terms if (words := tokenise(term, symbols=True))}
    prefixes = {key[:length] for key in wanted for length in range(1, len(key) + 1)}
    found = list(_part_spans(text)) if wanted else []
    spans: list[tuple[int, int, str]] = []
    for i, (start, _, word) in enumerate(found):
        if not word or (spans and start < spans[-1][1]):
            continue
        key, longest = "", None
        for j in range(i, len(found)):
            _, end, following = found[j]
            if following or found[j - 1][2]:
                key += _key([following])
            if key not in prefixes:
                break
            if key in wanted and (wanted[key] not in ACRONYMS or text[start:end] == wanted[key]):
                longest = (start, end, wanted[key])
        if longest:
            spans.append(longest)
    return spans


def sentences_with(text: str, term: str) -> list[str]:
    """The sentences that use a term, each on one line."""
    bounds = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    sentences = dict.fromkeys(
        (bounds[bisect_right(bounds, start) - 1], bounds[bisect_left(bounds, end)])
        for start, end, _ in find_spans(text, [term])
    )
    return [" ".join(regex.sub(r"<br ?/?>$", "", text[start:end]).split()) for start, end in sentences]


def _part_spans(text: str) -> Iterator[tuple[int, int, str]]:
    for start, end, word in word_spans(text, symbols=True):
        if "-" in word:
            places = _BETWEEN_HYPHENS.finditer(text, start, end)
            for place, part in zip(places, word.split("-"), strict=False):
                yield place.start(), place.end(), part
        else:
            yield start, end, word


def _key(words: list[str]) -> str:
    """Words run together. Chinese ones get no space, as a term may be cut differently alone than in a sentence."""
    parts = (part for word in words for part in word.split("-"))
    return "".join(part if is_unspaced(part) else f" {folded(part)} " for part in parts)
