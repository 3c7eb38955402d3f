"""Lines that many documents share, such as signatures and disclaimers."""

from collections import Counter
from collections.abc import Iterable

MIN_DOCUMENTS = 4
LONG_LINE = 40
MIN_LINES_FOR_SIGNATURE = 4
MIN_LENGTH_FOR_SIGNATURE = 200
BANNER_SHARE = 0.2
HEAD, TAIL = 3, 12
MAX_LINES_HELD = 1_000_000
_MARGIN = "> \t\r"


def learn_boilerplate(texts: Iterable[str]) -> frozenset[str]:
    """The lines that recur near the start or the end of distinct documents."""
    seen: set[int] = set()
    first_lines: Counter[str] = Counter()
    other_lines: Counter[str] = Counter()
    for text in texts:
        if "\n" not in text or (fingerprint := hash(text)) in seen:
            continue
        seen.add(fingerprint)
        # Replies repeat what they quote, and that is no boilerplate.
        lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] not in ">:|"]
        if len(lines) < 2:
            continue
        if len(lines[0]) >= LONG_LINE:
            first_lines[lines[0]] += 1
        edges = {*lines[1:HEAD], *lines[1:][-TAIL:]}
        other_lines.update(edges if _may_be_signed(text) else (line for line in edges if len(line) >= LONG_LINE))
        for counter in (first_lines, other_lines):
            if len(counter) > MAX_LINES_HELD:
                commonest = dict(counter.most_common(MAX_LINES_HELD // 4))
                counter.clear()
                counter.update(commonest)
    # A first line is a title or a subject, which says what a text is about, unless it is all over the corpus.
    banners = {line for line, n in first_lines.items() if n >= max(MIN_DOCUMENTS, BANNER_SHARE * len(seen))}
    return frozenset(banners | {line for line, n in other_lines.items() if n >= MIN_DOCUMENTS})


def drop_boilerplate(text: str, boilerplate: frozenset[str]) -> str:
    """Remove long boilerplate lines anywhere, and short ones where they close a message. Never remove everything."""
    if not boilerplate:
        return text
    lines = text.split("\n")
    bare = [line.strip(_MARGIN) for line in lines]
    if boilerplate.isdisjoint(bare):
        return text
    end = len(lines)
    if _may_be_signed(text):
        while end > 1 and (not bare[end - 1] or bare[end - 1] in boilerplate):
            end -= 1
    kept = "\n".join("" if len(bare[i]) >= LONG_LINE and bare[i] in boilerplate else lines[i] for i in range(end))
    return kept if kept.strip() else text


def drop_signature(text: str) -> str:
    """Remove the few lines after "-- ", which by convention starts the signature of a message."""
    body, _, signature = text.rpartition("\n-- \n")
    return body if body.strip() and signature.count("\n") <= TAIL else text


def _may_be_signed(text: str) -> bool:
    """Short lines of a short text are answers, however many people give them."""
    return len(text) >= MIN_LENGTH_FOR_SIGNATURE and text.count("\n") + 1 >= MIN_LINES_FOR_SIGNATURE
