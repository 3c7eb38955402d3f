"""Time and peak memory of `catelab train` by stage, on generated text of up to a billion tokens.

python -m benchmarks.scale CORPORA_FOLDER [--sizes 1B] [--keep FOLDER] [FLAGS OF catelab train]
"""

from __future__ import annotations

import argparse
import csv
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import stages
from benchmarks.corpora import load_corpus
from catelab.project.project import Project

SOURCES = ("newsgroups", "reuters", "wiki", "imdb", "yelp")
NAMES = ("oil", "baseball", "film", "restaurant", "church", "computer")
SIZES = {
    "10M": (40_000, 290),
    "40M": (160_000, 290),
    "100M": (400_000, 290),
    "1B": (4_100_000, 290),
    "short": (1_000_000, 20),
}
"""Documents, and words in each. Phrases and rare words leave fewer tokens than words."""


def documents(words: list[str], count: int, length: int) -> Iterator[str]:
    """Stretches of the text from random places, so that few are duplicates."""
    rng = random.Random(0)
    for _ in range(count):
        start = rng.randrange(len(words) - length)
        yield " ".join(words[start : start + length])


def source_words(corpora: Path) -> list[str]:
    texts = (text for name in SOURCES for text in load_corpus(corpora, name)["text"])
    return [sys.intern(word) for text in texts for word in text.split()]


def write_table(path: Path, corpora: Path, count: int, length: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text")])
        csv.writer(file).writerows(enumerate(documents(source_words(corpora), count, length)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the projects in")
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=["10M", "100M", "short"])
    options, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        table, names = Path(scratch, "in.csv"), Path(scratch, "names.txt")
        names.write_text("\n".join(NAMES), encoding="utf-8")
        for size in options.sizes:
            write_table(table, options.corpora, *SIZES[size])
            out = (options.keep or Path(scratch)) / size
            costs = stages.measure("train", table, "--categories", names, "--out", out, *flags)
            corpus = Project.open(out).texts.corpus()
            vectors = (2 * len(corpus.terms) + corpus.n_documents) * 100 * 4
            print(f"{corpus}: file {table.stat().st_size / 1e9:.2f} GB, vectors {vectors / 1e9:.2f} GB")
            stages.show(costs)


if __name__ == "__main__":
    main()
