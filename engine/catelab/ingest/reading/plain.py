"""Cutting prose into documents."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from catelab.ingest.reading.columns import from_rows
from catelab.ingest.table import TEXT, ReadOptions, Table, Unit

WRAPPED_WIDTHS = range(35, 121)
SENTENCE_END = re.compile(r"[.!?:。！？।؟…][\"'”’»)]*$")


def from_lines(lines: Iterable[str], unit: Unit) -> Table:
    texts: Iterable[str] = (line.rstrip("\x1a").strip() for line in lines)  # old Windows tools end with Ctrl-Z
    if unit != "line":
        texts = map(" ".join, blocks(texts)) if unit == "paragraph" else ["\n".join(texts).strip()]
    data = from_rows((text,) for text in texts if text)
    return Table(data.rename_columns([TEXT][: data.num_columns]), ReadOptions(unit=unit, layout="prose"))


def blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    """The runs of lines between empty ones."""
    return (list(block) for has_text, block in groupby(lines, bool) if has_text)


def detect_unit(sample: str) -> Unit:
    """Paragraphs if blank lines part blocks of wrapped lines, or part many short blocks; otherwise lines."""
    runs = list(blocks(map(str.strip, sample.split("\n"))))
    breaks = [pair for run in runs for pair in pairwise(run)]
    if len(runs) < 2 or not breaks:
        return "line" if len(runs) < 2 else "paragraph"
    # A wrapped line stops in mid-sentence, where the next word would not have fitted.
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    full = (line for line, following in breaks if len(line) + len(following.split()[0]) >= 0.85 * width)
    is_wrapped = width in WRAPPED_WIDTHS and sum(not SENTENCE_END.search(line) for line in full) >= 0.6 * len(breaks)
    return "paragraph" if is_wrapped or (len(runs) >= 10 and len(breaks) < 4 * len(runs)) else "line"
