"""Terms and labels as people type them: lists, quotes, paths, and telling a list from a description."""

import re

QUOTED = r'"(?:[^"]|"")*+"'
BULLETS = "-*+•◦▪▫■□●○‣⁃·–—➢➤►→\uf0b7\uf0a7"  # the last two are what Word's bullets paste as
LONGEST_SEED = 4
"""In words. Anything longer reads as prose."""

_SEPARATORS = ",;\t\n，、；،|"
_TERM = re.compile(rf"\s*(-?{QUOTED}(?= *(?:[{_SEPARATORS}]|$))|[:;]-?[()](?= *(?:,|$))|[^{_SEPARATORS}]+)")
_ODD_TERM = re.compile(rf'[{_SEPARATORS}:："]|^[-%*•\ufeff]|^#(?!\w)|(?:^| )--(?: |$)')
_ODD_LABEL = re.compile(rf'[{_SEPARATORS}:："\\=]|^\W|[>›→] |>>| [-–—]|^\w{{1,4}}[.)]|^\d|[*_]$')
_STEP = re.compile(rf"\s*({QUOTED}|.+?)\s*(?:(?<=\s)(?:>|›|→|->)\s(?!\s*[\d$€£])|>>(?=.)|\\+(?=\w)|$)")
_DESCRIBING = re.compile(
    r"(?:use (?:when|for|if|this)|any(?:thing)? (?:about|on|comment|mention)"
    r"|(?:comment|mention|reference|statement|refer)s? (?:about|of|on|to))\s",
    re.IGNORECASE,
)


def indent_of(line: str) -> int:
    return len(spaced := line.expandtabs(4)) - len(spaced.lstrip())


def split_terms(text: str) -> list[str]:
    """Terms as typed, with their quotes and with the minus before a rejected one."""
    return [term.strip() for term in _TERM.findall(text) if term.strip()]


def quote(text: str) -> str:
    return in_quotes(text) if _ODD_TERM.search(text) else text


def quote_label(label: str) -> str:
    return in_quotes(label) if _ODD_LABEL.search(label) or is_sentence(label) else label


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquote(text: str) -> str:
    if re.fullmatch(QUOTED, text):
        return text[1:-1].replace('""', '"')
    return text[1:-1] if re.fullmatch("“[^“”]+”", text) else text


def split_path(label: str) -> tuple[str, ...]:
    r"""The steps of "Food > Taste", of "Food\Taste" from MAXQDA and NVivo, or of "Food>>Taste". "Age > 65" is one."""
    if not re.search(r"[>›→\\]", label):
        return (unquote(label.strip()),)
    return tuple(map(unquote, _STEP.findall(" ".join(label.split()))))


def is_prose(text: str) -> bool:
    """Whether what follows a label describes it, rather than lists its seeds."""
    lengths = [len(term.split()) for term in split_terms(text) if not term.endswith('"')]
    if not lengths:
        return False
    longest, is_capital = max(lengths), text[0].isupper()
    if text.endswith("。") or _DESCRIBING.match(text):
        return True
    if longest > LONGEST_SEED:  # one long seed may stand among short ones
        return len(lengths) == 1 or longest > LONGEST_SEED + 2 or is_capital or text[-1] == "."
    return is_capital and text[-1] in ".!?" and longest >= min(3, len(lengths) + 1) and not text.istitle()


def is_sentence(text: str) -> bool:
    """Whether a line of its own is too much like a sentence to be a name."""
    n_words = len(text.split())
    return n_words > 12 or (n_words > 2 and text.endswith(".")) or text.endswith("。")
