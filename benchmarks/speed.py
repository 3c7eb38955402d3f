"""Speed on newsgroups as ratios against gensim's skip-gram: the same tokens and settings, in one run.

python -m benchmarks.speed CORPORA_FOLDER
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from numba import njit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import stages
from benchmarks.corpora import Task, load_task
from benchmarks.papers.common import mean_vectors
from catelab.codebook.categories import Categories
from catelab.coder.learning import guided, train
from catelab.embedding.kernels.simd import LANES, fma, splat, total
from catelab.embedding.loop import begin, iterate
from catelab.embedding.passes import keep_chances
from catelab.embedding.settings import SHARDS, Plan, Settings
from catelab.embedding.warmup import warm_up
from catelab.text.building import build_corpus
from catelab.text.corpus import Corpus, TextSettings

THREADS, TURNS = 2, 5

GENSIM_JOB = """
import sys, pandas, gensim
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
table, names, tokens, passes, sample, alpha, threads = sys.argv[1:]
documents = [gensim.utils.simple_preprocess(text) for text in pandas.read_csv(table, keep_default_na=False).text]
for _ in range(2):
    phrases = Phrases(documents, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
    documents = [phrases[document] for document in documents]
gensim.utils.save_as_line_sentence(documents, tokens)
settings = dict(epochs=int(passes), sample=float(sample), alpha=float(alpha), workers=int(threads))
model = gensim.models.Word2Vec(corpus_file=tokens, sg=1, **settings)
print([model.wv.most_similar(name) for name in open(names).read().split()])
"""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of so many runs."""
    taken = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def our_iteration(corpus: Corpus, names: Categories, plan: Plan, with_guidance: bool = False) -> float:
    """A pass, and with it the learning and guidance that follow one in the app."""
    models = [begin(corpus, names, plan, warm_up(corpus, replace(plan, warmup=1)))]

    def step() -> None:
        model = iterate(last := models.pop())
        models.append(guided(model, last) if with_guidance else model)

    step()
    return seconds(step, repeats=3)


def gensim_passes(tokens: Path, corpus: Corpus, plan: Plan, passes: int) -> tuple[float, np.ndarray]:
    """The seconds a pass, and the vectors."""
    settings = {"window": plan.window, "negative": plan.negatives, "sample": plan.subsample}
    model = Word2Vec(sg=1, min_count=1, alpha=plan.learning_rate, workers=plan.threads, **settings)
    model.build_vocab(corpus_file=str(tokens))
    taken = seconds(lambda: model.train(corpus_file=str(tokens), total_words=corpus.n_tokens, epochs=passes))
    return taken / passes, model.wv[[str(term) for term in range(len(corpus.terms))]]


def probe(task: Task, corpus: Corpus, words: np.ndarray) -> float:
    rows = np.flatnonzero(corpus.row_document >= 0)
    features = mean_vectors(corpus, words)[corpus.row_document[rows]]
    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))
    return float(cross_val_score(classifier, features, task.labels.iloc[rows], cv=3).mean())


@njit
def multiply_add(steps: int, factor: float) -> float:
    """Twelve independent chains, enough to keep the multiply-add units full."""
    x, y = splat(factor), splat(1 - factor)
    a, b, c, d, e, f = splat(1), splat(2), splat(3), splat(4), splat(5), splat(6)
    g, h, i, j, k, m = splat(7), splat(8), splat(9), splat(10), splat(11), splat(12)
    for _ in range(steps):
        a, b, c, d, e, f = fma(a, x, y), fma(b, x, y), fma(c, x, y), fma(d, x, y), fma(e, x, y), fma(f, x, y)
        g, h, i, j, k, m = fma(g, x, y), fma(h, x, y), fma(i, x, y), fma(j, x, y), fma(k, x, y), fma(m, x, y)
    return total(a + b + c + d + e + f + g + h + i + j + k + m)


def report_peak(corpus: Corpus, plan: Plan, pass_seconds: float) -> None:
    steps = 100_000_000
    peak = 12 * LANES * steps / seconds(lambda: multiply_add(steps, 0.5), repeats=3)
    kept = keep_chances(corpus.counts, plan.subsample) @ corpus.counts
    # A window holds window + 1 words on average, and each pair takes one product and two updates.
    useful = kept * (plan.window + 1) * (plan.negatives + 1) * 3 * plan.dimensions / pass_seconds
    print(
        f"skip-gram, one thread: {useful / 1e9:.0f}G of {peak / 1e9:.0f}G multiply-adds a second, {useful / peak:.0%}"
    )


def compare(what: str, ours: float, theirs: float, peer: str = "gensim") -> None:
    print(f"{what}: {ours:.2f} s, {peer} {theirs:.2f} s, {theirs / ours:.1f}x", flush=True)


def prepare(task: Task, folder: Path) -> tuple[Corpus, Path, Plan]:
    """Our corpus, the same tokens in a file for gensim, and the default plan."""
    corpus, tokens = build_corpus(lambda: task.texts), folder / "tokens.txt"
    documents = np.split(corpus.tokens, corpus.offsets[1:-1])
    tokens.write_text("\n".join(" ".join(map(str, document.tolist())) for document in documents), encoding="ascii")
    return corpus, tokens, Settings(threads=THREADS).resolve(corpus.n_tokens)


def iterations(task: Task, corpus: Corpus, tokens: Path, cate: Plan) -> None:
    names, plain = Categories.of(task.names), replace(cate, model="word2vec")
    # By turns, so that a slow spell of the machine hits all alike.
    timings = [
        (
            gensim_passes(tokens, corpus, cate, 1)[0],
            our_iteration(corpus, names, cate, with_guidance=True),
            *(our_iteration(corpus, names, replace(plan, threads=n)) for plan in (cate, plain) for n in (THREADS, 1)),
        )
        for _ in range(TURNS)
    ]
    theirs, with_guidance, *passes = np.median(timings, axis=0)
    compare("CatE iteration with its guidance", with_guidance, theirs)
    for name, both, one in (("CatE pass", *passes[:2]), ("skip-gram pass", *passes[2:])):
        compare(name, both, theirs)
        compare(name, both, one, "one thread")
    report_peak(corpus, plain, one)
    racing, sharded = (our_iteration(corpus, names, replace(cate, shards=shards)) for shards in (1, SHARDS))
    compare("CatE pass, repeatable", sharded, racing, "racing threads")


def probes(task: Task, corpus: Corpus, tokens: Path, plan: Plan) -> None:
    theirs = gensim_passes(tokens, corpus, plan, plan.warmup + plan.iterations)[1]
    print(f"linear probe: {our_probes(task, corpus, task.names, plan)}, gensim {probe(task, corpus, theirs):.3f}")
    # Encoded attachments and little subsampling: a few tokens fill whole windows, which strains CatE's kappa.
    raw = build_corpus(lambda: task.texts, TextSettings(clean=False, phrases=False))
    harsh = Settings(iterations=12, subsample=1e-3, threads=THREADS).resolve(raw.n_tokens)
    print(f"linear probe, uncleaned text and four names: {our_probes(task, raw, task.names[::5], harsh)}")


def our_probes(task: Task, corpus: Corpus, names: list[str], plan: Plan) -> str:
    models = (train(corpus, Categories.of(names), replace(plan, model=model)) for model in ("cate", "word2vec"))
    return ", ".join(f"{each.plan.method.title} {probe(task, each.corpus, each.vectors.word):.3f}" for each in models)


def jose(task: Task, corpus: Corpus, tokens: Path, cate: Plan) -> None:
    plan = Settings("jose", window=10, threads=THREADS).resolve(corpus.n_tokens)
    ours = our_iteration(corpus, Categories(), plan)
    for negatives in (plan.negatives, cate.negatives):
        peer = gensim_passes(tokens, corpus, replace(plan, negatives=negatives), 1)[0]
        compare("JoSE pass", ours, peer, f"gensim with {negatives} negatives")


def processes(task: Task, corpus: Corpus, tokens: Path, plan: Plan) -> None:
    folder = tokens.parent
    table, names, project = folder / "in.csv", folder / "names.txt", folder / "project"
    pd.DataFrame({"text": task.texts}).to_csv(table, index=False)
    names.write_text("\n".join(task.names), encoding="utf-8")
    costs = stages.measure("train", table, "--categories", names, "--out", project)
    training = stages.total(costs).seconds
    listing = seconds(lambda: run("-m", "catelab", "terms", project), repeats=3)
    settings = plan.warmup + plan.iterations, plan.subsample, plan.learning_rate, plan.threads
    theirs = seconds(lambda: run("-c", GENSIM_JOB, table, names, folder / "words.txt", *settings))
    compare("file to term lists", training + listing, theirs)
    stages.show(costs)
    compare(
        "coding",
        seconds(lambda: run("-m", "catelab", "code", project, "--out", folder / "out.csv")),
        training,
        "training",
    )
    print(f"catelab terms: {listing:.2f} s, --help: {seconds(lambda: run('-m', 'catelab', '--help'), 3):.2f} s")


def main() -> None:
    parts = {part.__name__: part for part in (iterations, probes, jose, processes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    options = parser.parse_args()
    task = load_task(options.corpora, "newsgroups")
    with tempfile.TemporaryDirectory() as scratch:
        prepared = prepare(task, Path(scratch))
        for name in options.only:
            parts[name](task, *prepared)


if __name__ == "__main__":
    main()
