"""What commands say on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from catelab.progress import Progress

_BAR = "{desc:<28}{percentage:3.0f}%|{bar:24}| {elapsed}<{remaining}"


def tell(*messages: str | None) -> None:
    for message in filter(None, messages):
        print(message, file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """On a terminal, a bar for each stage that gives way to the next. In a log, a line for each."""
    current: str | None = None
    bar = tqdm(disable=True)

    def report(stage: str, share: float) -> None:
        nonlocal current, bar
        if stage != current:
            bar.close()
            current, bar = stage, tqdm(desc=stage, total=1, bar_format=_BAR, leave=False, disable=None)
            if bar.disable:
                tell(f"{stage}...")
        bar.update(share - bar.n)

    try:
        yield report
    finally:
        bar.close()
