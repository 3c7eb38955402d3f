"""What commands say on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from catelab.progress import Progress

_BAR = "{desc:<28}{percentage:3.0f}%|{bar:24}| {elapsed}<{remaining}"
_LOG_SECONDS = 10.0  # between updates of a bar that goes to a file


def tell(*messages: str | None) -> None:
    for message in filter(None, messages):
        print(message, file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage. On a terminal it gives way to the next; in a log it stays."""
    bars: dict[str, tqdm] = {}
    is_log = not sys.stderr.isatty()

    def report(stage: str, share: float) -> None:
        if stage not in bars:
            close(finished=True)
            interval = _LOG_SECONDS if is_log else 0.1
            bars[stage] = tqdm(desc=stage, total=1, bar_format=_BAR, leave=is_log, mininterval=interval)
        bars[stage].update(share - bars[stage].n)

    def close(finished: bool) -> None:
        if bars:
            bar = bars.popitem()[1]
            bar.n = 1 if finished else bar.n
            bar.close()

    try:
        yield report
        close(finished=True)
    finally:
        close(finished=False)
