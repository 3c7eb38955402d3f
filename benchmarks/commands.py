"""How long the commands take as whole processes, beside those of another release in the same run.

python -m benchmarks.commands CORPORA_FOLDER [--beside OTHER_CHECKOUT]
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.corpora import load_corpus, load_task

WIDE_ROWS, WIDE_CATEGORIES = 20_000, 200


def write_inputs(corpora: Path, folder: Path) -> None:
    posts = load_task(corpora, "newsgroups")
    headlines = load_corpus(corpora, "nyt_sports")["text"][:WIDE_ROWS]
    counts = Counter(word for text in headlines for word in text.lower().split() if re.fullmatch("[a-z]{5,}", word))
    common = [word for word, _ in counts.most_common() if word not in ENGLISH_STOP_WORDS][:WIDE_CATEGORIES]
    for name, texts, names in (("posts", posts.texts, posts.names), ("wide", headlines, common)):
        pd.DataFrame({"text": texts}).to_csv(folder / f"{name}.csv", index=False)
        (folder / f"{name}.txt").write_text("\n".join(names), encoding="utf-8")
    pd.DataFrame({"text": headlines[:2000]}).to_csv(folder / "small.csv", index=False)
    (folder / "small.txt").write_text("\n".join(common[:3]), encoding="utf-8")


def measure(checkout: Path, inputs: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve() / "engine"), "NUMBA_CACHE_DIR": scratch}

        def seconds(*arguments: object) -> float:
            start, command = time.perf_counter(), [sys.executable, "-m", "catelab", *map(str, arguments)]
            subprocess.run(command, check=True, capture_output=True, cwd=scratch, env=environment)
            return time.perf_counter() - start

        def train(name: str, project: str) -> float:
            return seconds("train", inputs / f"{name}.csv", "--categories", inputs / f"{name}.txt", "--out", project)

        return {
            "train on 2,000 headlines, with an empty Numba cache": train("small", "first"),
            "the same again": train("small", "second"),
            "train on 18,846 posts": train("posts", "posts"),
            "code them to CSV": seconds("code", "posts", "--out", "posts.csv"),
            "train on 20,000 headlines in 200 categories": train("wide", "wide"),
            "code them to a workbook": seconds("code", "wide", "--out", "wide.xlsx"),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--beside", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as inputs:
        write_inputs(options.corpora, Path(inputs))
        table = pd.DataFrame({"seconds": measure(Path(__file__).parent.parent, Path(inputs))})
        if options.beside:
            table["beside"] = pd.Series(measure(options.beside, Path(inputs)))
            table["times as fast"] = table["beside"] / table["seconds"]
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
