"""How long work reports its progress."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
ROWS_PER_REPORT = 500

Progress = Callable[[str, float], None]
"""Called with what is being done, in plain words, and the share of it that is finished (0 to 1)."""


class Training(str):
    """A stage that also says which of a run's passes over the text it makes, counted from the warm-up's first."""

    passes: range

    @classmethod
    def of(cls, words: str, passes: range) -> "Training":
        stage = cls(words)
        stage.passes = passes
        return stage


class Stopped(Exception):
    """Raised by a progress callback to end the work. Whatever was finished before stays valid."""


def silent(stage: str, share: float) -> None:
    """Report nothing."""


def reporting(rows: Iterable[T], report: Callable[[int], None]) -> Iterator[T]:
    """The rows, with a report now and then of how many have gone by."""
    for done, row in enumerate(rows):
        if done % ROWS_PER_REPORT == 0:
            report(done)
        yield row
