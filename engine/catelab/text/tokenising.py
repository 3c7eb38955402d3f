"""Text to words. One pattern serves the corpus, the seeds and highlighting, so that they always agree."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import regex

from catelab.text.word_lists import ACRONYMS

GAP = ""
"""Stands among words for punctuation, which no phrase may cross."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}ʼ]]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*+"
_TOKEN = regex.compile(
    rf"""
      (?P<word>
          [\p{{Lu}}\p{{Ll}}](?:\.[\p{{Lu}}\p{{Ll}}](?!{_LETTER}))++\.?         # u.k.
        | [a-zA-Z](?:\+\+|\#)(?![a-zA-Z+\#])                                   # c++
        | (?i:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:a|da|de|ne|su)ll)['’](?=(?i:[aeiouhàâéèêîôœ]))  # French l'
        | {_RUN}(?:(?:[\-‐‑&_]|['’ʼ´](?![sS](?!{_LETTER}))|(?<=\d)[.,](?=\d)){_RUN})*+
        | (?<!\S)&(?!\S)
        | \p{{Hiragana}}++ | [\p{{Katakana}}ーｰﾞﾟ]++
      )
    | (?P<han>\p{{Han}}++)
    | ['’ʼ´][sS](?!{_LETTER})                                                  # a possessive leaves a gap
    | [^\s\p{{L}}\p{{N}}]
    """,
    regex.VERBOSE | regex.V1,
)
_PICTURE = r"[[\p{Extended_Pictographic}★☆✓✗]--[©®™\p{L}]]"
_DRESS = r"[\ufe0e\ufe0f\p{Emoji_Modifier}]"  # a thumb is the same thumb in any colour
_SYMBOL = regex.compile(
    rf"""(
      {_PICTURE}{_DRESS}*+(?:\u200d{_PICTURE}{_DRESS}*+|[\U000e0020-\U000e007f])*+
    | \p{{Regional_Indicator}}{{2}}                                             # a flag
    | (?:[:;]-?(?:\)++|\(++)|(?<!\S)(?:[:;]-?[dDpP/]|<3))(?!\S)                # :-)
    | (?<![\w&\#@])[\#@](?=\w)                                                 # the start of a hashtag or handle
    | \p{{Sc}}
    )""",
    regex.VERBOSE | regex.V1,
)
_MAY_START_SYMBOL = re.compile(r"[:;<#@$]|[^\x00-\x7f]")  # far quicker than the pattern above
_SYMBOL_VARIANT = regex.compile(rf"{_DRESS}|-|(?<=[()])[()]")
_SIGN = regex.compile(r"[#@\p{Sc}]")
_RESPELLING = str.maketrans({"’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-", "\u00ad": None})
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "st", "mt", "ft", "prof"])
_KEPT_WHOLE = rf"[^[:ascii:]]|\b(?:{'|'.join(ACRONYMS)})\b|(?i:{'|'.join(_ABBREVIATIONS)})\.$"
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_LETTERS, _TURKISH = re.compile(r"\w+"), re.compile(r"\b\w*[ıİşŞğĞ]\w*")
_SKIPPED, _PERSON = re.compile("[\u0300-\u036f]|\u200d[♀♂]"), re.compile("^[👨👩](?=\u200d)")
_CHUNK = re.compile(r"\S+")
_PLAIN_MARKS = '"()[]<>{},.:;!?*|-_=/\\~^$%@`'
_UNSPACED_LETTER = regex.compile(rf"[{_UNSPACED}]")
_UNSEGMENTED = {"Japanese": r"[\p{Hiragana}\p{Katakana}]", "Burmese": r"\p{Myanmar}"}
_UNSEGMENTED |= {script: rf"\p{{{script}}}" for script in ("Thai", "Lao", "Khmer", "Tibetan")}


def mark_paragraphs(text: str) -> str:
    """Put a mark where a paragraph ends, so that cutting at white space doesn't lose the gap."""
    return _PARAGRAPH_END.sub(" ; ", text)


def simplified(chunks: pa.Array) -> pa.Array:
    """Chunks with the same words, of which far fewer differ: `("Price"),` becomes `,price,`. It takes no GIL."""
    kept = pc.match_substring_regex(chunks, _KEPT_WHOLE)
    plain = pc.replace_substring_regex(pc.ascii_lower(chunks), r'^["(\[>*]+([a-z0-9])', r",\1")
    plain = pc.replace_substring_regex(plain, r'^(,?[a-z0-9]{2,})(?:[",.!?)\]*]+|[:;])$', r"\1,")
    return pc.if_else(kept, chunks, plain)


def chunk_words(chunk: str, symbols: bool = False) -> list[str]:
    """The words and gaps of a stretch of text without white space.

    With `symbols`, each emoji, emoticon, currency sign, and the # or @ before a word is a word between two gaps.
    """
    if chunk.isascii() and chunk.isalnum():
        return [chunk.lower()]
    if symbols and len(pieces := _around_symbols(chunk)) > 1:
        found = chunk_words(pieces[0]) if pieces[0] else []
        for symbol, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            found += [GAP, _symbol_spelling(symbol), GAP, *(chunk_words(rest) if rest else ())]
        return found
    if _is_abbreviation(chunk):
        return [chunk[:-1].lower()]
    # Most chunks are a plain word between marks, and don't need the pattern.
    if chunk.isascii():
        core = chunk.strip(_PLAIN_MARKS)
        if not core:
            return [GAP]
        if core.isalnum():
            return [GAP] * (chunk[0] != core[0]) + [core.lower()] + [GAP] * (chunk[-1] != core[-1])
    words: list[str] = []
    for word, han in _TOKEN.findall(chunk, concurrent=False):  # too brief to be worth giving up the GIL
        words += segment(han) if han else [word and _spelling(word)]
    return words


def tokenise(text: str, *, symbols: bool = False) -> list[str]:
    """The words of a text, with one GAP wherever punctuation parts two of them."""
    words: list[str] = []
    for chunk in mark_paragraphs(text).split():
        words.extend(word for word in chunk_words(chunk, symbols) if word or (words and words[-1]))
    return words if words and words[-1] else words[:-1]


def word_spans(text: str, *, symbols: bool = False) -> Iterator[tuple[int, int, str]]:
    """Each word and gap, with where it starts and ends in the text."""
    previous = 0
    for chunk in _CHUNK.finditer(text):
        at = chunk.start()
        if _PARAGRAPH_END.search(text, previous, at):
            yield previous, at, GAP
        previous = chunk.end()
        for number, piece in enumerate(_around_symbols(chunk[0]) if symbols else [chunk[0]]):
            end = at + len(piece)
            if number % 2:
                yield from ((at, at, GAP), (at, end, _symbol_spelling(piece)), (end, end, GAP))
            elif piece:
                yield from _plain_spans(piece, at)
            at = end


def lowered(text: str) -> str:
    """By Turkish rules in a word that has one of its letters."""
    if not text.isascii():
        text = _TURKISH.sub(lambda word: word[0].replace("I", "ı"), text)
    return text.lower().replace("i\u0307", "i")


def folded(word: str) -> str:
    """Without what people skip or vary: the accents of Latin, Greek and Cyrillic letters, and an emoji's gender."""
    if word.isascii():
        return word
    bare = _SKIPPED.sub("", unicodedata.normalize("NFD", word)).replace("ı", "i")
    return _PERSON.sub("🧑", unicodedata.normalize("NFC", bare))


def with_acronyms(chunk: str, words: list[str]) -> list[str]:
    """A chunk's words, with those in capitals that are typed so and would otherwise pass for ordinary words."""
    typed = ACRONYMS.intersection(_LETTERS.findall(chunk)) if not chunk.islower() else ()
    return [word.upper() if word.upper() in typed else word for word in words] if typed else words


def is_sign(word: str) -> bool:
    """Whether it is #, @ or a currency sign, which mean too little to be terms unless a seed asks for them."""
    return len(word) == 1 and bool(_SIGN.match(word))


def join_words(words: Sequence[str]) -> str:
    """Spell a phrase as the text does: with spaces, except after an elision and beside Chinese or Japanese."""
    phrase = words[0]
    for word in words[1:]:
        phrase += word if phrase[-1] == "'" or is_unspaced(phrase[-1]) or is_unspaced(word) else f" {word}"
    return phrase


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_UNSPACED_LETTER.match(word))


def unsegmented_scripts(words: Iterable[str]) -> list[str]:
    """The scripts, among more than a stray few of these distinct words, that we can't cut into words."""
    words = list(words)
    foreign = "".join(word[0] for word in words if not word.isascii())
    return [name for name, script in _UNSEGMENTED.items() if len(regex.findall(script, foreign)) > len(words) / 100]


def _plain_spans(chunk: str, at: int) -> Iterator[tuple[int, int, str]]:
    for match in _TOKEN.finditer(chunk[:-1] if _is_abbreviation(chunk) else chunk):
        start = at + match.start()
        if match["han"]:
            for word in segment(match[0]):
                yield start, start + len(word), word
                start += len(word)
        else:
            yield start, at + match.end(), _spelling(match[0]) if match["word"] else GAP


def _around_symbols(chunk: str) -> list[str]:
    """Every second piece is a symbol."""
    if not _MAY_START_SYMBOL.search(chunk) or chunk.strip('.,!?"').isalnum():
        return [chunk]
    return _SYMBOL.split(chunk, concurrent=False)


def _symbol_spelling(symbol: str) -> str:
    return _SYMBOL_VARIANT.sub("", symbol, concurrent=False).lower()


def _is_abbreviation(chunk: str) -> bool:
    return chunk[-1] == "." and chunk[:-1].lower() in _ABBREVIATIONS


def _spelling(word: str) -> str:
    if not word.isascii():
        composed = lowered(unicodedata.normalize("NFC", word)).translate(_RESPELLING)
        # A few compatibility characters unfold into several words.
        word = "".join(unicodedata.normalize("NFKC", composed).split())
    word = word.lower()
    # "U.K" and "U.K." are one word.
    return f"{word}." if len(word) > 2 and word[1] == word[-2] == "." and word[0].isalpha() else word


def segment(han: str) -> list[str]:
    import rjieba  # loads a dictionary, which only Chinese text should wait for

    return rjieba.cut(han)
