"""Cutting prose into documents."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from catelab.text.reading.columns import from_rows
from catelab.text.table import TEXT, ReadOptions, Table, Unit

WRAPPED_WIDTHS = range(35, 121)
SENTENCE_END = re.compile(r"[.!?:。！？।؟…][\"'”’»)]*$")


def from_lines(lines: Iterable[str], unit: Unit) -> Table:
    data = from_rows((text,) for text in _documents(lines, unit) if text)
    return Table(data.rename_columns([TEXT][: data.num_columns]), ReadOptions(unit=unit, layout="prose"))


def _documents(lines: Iterable[str], unit: Unit) -> Iterator[str]:
    stripped = (line.rstrip("\x1a").strip() for line in lines)  # old Windows tools end a file with Ctrl-Z
    if unit == "line":
        yield from stripped
    elif unit == "paragraph":
        yield from (" ".join(block) for has_text, block in groupby(stripped, bool) if has_text)
    else:
        yield "\n".join(stripped).strip()


def detect_unit(sample: str) -> Unit:
    """Paragraphs if blank lines part blocks of wrapped lines, or part many short blocks; otherwise lines."""
    blocks = [list(block) for has_text, block in groupby(map(str.strip, sample.split("\n")), bool) if has_text]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    if len(blocks) < 2:
        return "line"
    if not breaks:
        return "paragraph"
    # A wrapped line stops in mid-sentence, where the next word would not have fitted.
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    wrapped = sum(
        len(line) + len(following.split()[0]) >= 0.85 * width and not SENTENCE_END.search(line)
        for line, following in breaks
    )
    is_wrapped = width in WRAPPED_WIDTHS and wrapped >= 0.6 * len(breaks)
    return "paragraph" if is_wrapped or (len(blocks) >= 10 and len(breaks) < 4 * len(blocks)) else "line"
