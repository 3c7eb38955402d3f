"""Time and peak memory of `catelab train` on 10M tokens, on 100M, and on a million short documents.

python -m benchmarks.scale CORPORA_FOLDER [--keep FOLDER]
"""

from __future__ import annotations

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.corpora import load_corpus
from catelab.project.project import Project

SOURCES = ("newsgroups", "reuters", "wiki", "imdb", "yelp")
NAMES = ("oil", "baseball", "film", "restaurant", "church", "computer")
SIZES = {"10M": (40_000, 290), "100M": (400_000, 290), "short": (1_000_000, 20)}
"""Documents, and words in each. Phrases and rare words leave fewer tokens than words."""


def documents(words: list[str], count: int, length: int) -> Iterator[str]:
    """Stretches of the text from random places, so that few are duplicates."""
    rng = random.Random(0)
    for _ in range(count):
        start = rng.randrange(len(words) - length)
        yield " ".join(words[start : start + length])


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds and peak resident bytes, mapped files included."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the projects in")
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=list(SIZES))
    options = parser.parse_args()
    texts = (text for name in SOURCES for text in load_corpus(options.corpora, name)["text"])
    words = [sys.intern(word) for text in texts for word in text.split()]
    with tempfile.TemporaryDirectory() as scratch:
        table, names = Path(scratch, "in.csv"), Path(scratch, "names.txt")
        names.write_text("\n".join(NAMES), encoding="utf-8")
        for size in options.sizes:
            with table.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text")])
                csv.writer(file).writerows(enumerate(documents(words, *SIZES[size])))
            out = (options.keep or Path(scratch)) / size
            arguments = ["train", table, "--categories", names, "--out", out]
            seconds, peak = measure([sys.executable, "-m", "catelab", *map(str, arguments)])
            corpus = Project.open(out).texts.corpus()
            vectors = (2 * len(corpus.terms) + corpus.n_documents) * 100 * 4
            print(f"{corpus}: {seconds:.0f} s, peak {peak / 1e9:.2f} GB, vectors {vectors / 1e9:.2f} GB", flush=True)


if __name__ == "__main__":
    main()
