"""Time reading, tokenising and phrase finding against gensim, and on ten times the text.

python benchmarks/text_speed.py CORPORA_FOLDER
"""

from __future__ import annotations

import argparse
import csv
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from gensim.utils import simple_preprocess

from catelab.ingest.reading import read_table
from catelab.text.building import build_corpus

COPIES = 10
MIN_SPEEDUP = 1.5
MAX_GROWTH = 12


def with_catelab(path: Path) -> int:
    return build_corpus(read_table([path]).iter_texts).n_tokens


def with_gensim(path: Path) -> int:
    documents = [simple_preprocess(text) for text in pd.read_csv(path, keep_default_na=False)["text"]]
    for _ in range(2):
        phrases = Phrases(documents, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
        documents = [phrases[document] for document in documents]
    return sum(map(len, documents))


def distinct_copy(text: str, copy: int) -> str:
    """The text with every line marked, or else it would be dropped as a duplicate or as boilerplate."""
    return "\n".join(f"{line} {copy}" if len(line) > 3 else line for line in text.split("\n"))


def write_csv(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(texts))
    return path


def timed(name: str, job: Callable[[Path], int], path: Path) -> float:
    start = time.perf_counter()
    n_tokens = job(path)
    seconds = time.perf_counter() - start
    print(f"{name:20} {seconds:6.1f} s {n_tokens:12,} tokens", flush=True)
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="a folder that holds newsgroups.parquet")
    texts = pq.read_table(parser.parse_args().corpora / "newsgroups.parquet")["text"].to_pylist()
    with tempfile.TemporaryDirectory() as scratch:
        path = write_csv(Path(scratch, "newsgroups.csv"), texts)
        ours = timed("catelab", with_catelab, path)
        speedup = timed("gensim", with_gensim, path) / ours
        seconds = []
        for copies in (1, COPIES):
            copied = (distinct_copy(text, copy) for copy in range(copies) for text in texts)
            path = write_csv(Path(scratch, f"{copies}.csv"), copied)
            seconds.append(timed(f"catelab, marked x{copies}", with_catelab, path))
    growth = seconds[1] / seconds[0]
    print(f"{speedup:.1f} times as fast as gensim (at least {MIN_SPEEDUP} wanted)")
    print(f"{COPIES} times the text takes {growth:.1f} times as long (at most {MAX_GROWTH} wanted)")
    return speedup < MIN_SPEEDUP or growth > MAX_GROWTH


if __name__ == "__main__":
    sys.exit(main())
