"""Whether kappa puts the general word below the specific one more often than frequency does, on WordNet's nouns."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import binomtest, spearmanr

from benchmarks.papers.common import parser, print_table
from benchmarks.papers.studies import CategoryStudy
from catelab.training.model import Model

TASKS = ("topics", "cuisines", "sentiment")  # one for each corpus
FEWEST_USES = 20


def records(path: Path) -> Iterator[list[str]]:
    """The fields of each line. Those of the licence start with a space."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def hypernym_pairs(wordnet: Path) -> list[tuple[str, str]]:
    """(general, specific), where the commonest sense of one noun is a direct hypernym of the other's."""
    nouns: dict[str, list[str]] = {}
    for fields in records(wordnet / "index.noun"):
        first_sense = fields[-int(fields[2])]
        nouns.setdefault(first_sense, []).append(fields[0].replace("_", " "))
    return [
        (general, specific)
        for fields in records(wordnet / "data.noun")
        for at, field in enumerate(fields)
        if field == "@"
        for general in nouns.get(fields[at + 1], [])
        for specific in nouns.get(fields[0], [])
    ]


def compare(model: Model, pairs: list[tuple[str, str]]) -> list[object]:
    corpus, kappa = model.corpus, model.vectors.kappa
    usable = (corpus.counts >= FEWEST_USES) & ~corpus.is_stop
    ids = np.array([[corpus.index.get(word, -1) for word in pair] for pair in pairs])
    ids = ids[((ids >= 0) & usable[ids]).all(axis=1)]
    general, specific = ids[corpus.counts[ids[:, 0]] != corpus.counts[ids[:, 1]]].T  # frequency can't call a tie
    by_kappa, by_count = kappa[general] < kappa[specific], corpus.counts[general] > corpus.counts[specific]
    chance = binomtest(int((by_kappa & ~by_count).sum()), int((by_kappa != by_count).sum())).pvalue
    kinship = spearmanr(kappa[usable], corpus.counts[usable]).statistic
    return [f"{len(general):,}", by_kappa.mean(), by_count.mean(), f"{chance:.1g}", f"{kinship:.2f}"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("wordnet", type=Path, help="the folder with WordNet's index.noun and data.noun")
    options = arguments.parse_args()
    pairs = hypernym_pairs(options.wordnet)
    print_table(
        ["Task", "Pairs", "κ right", "Frequency right", "p, sign test", "Spearman of κ and count"],
        ([task, *compare(CategoryStudy(options.corpora, task, options.cache).ours(), pairs)] for task in TASKS),
    )


if __name__ == "__main__":
    main()
