"""How right the tone is, how often shuffled groups seem to differ, and how long a profile takes to open.

    python -m benchmarks.profiles FOLDER [--projects FOLDER]

FOLDER holds opinions.parquet: the training sentences of SemEval-2014 Task 4, with `labels` and `tones`. The other
figures are from the example.
"""

from __future__ import annotations

import argparse
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.corpora import load_corpus
from catelab.cli import main as catelab
from catelab.export.report.profile_html import part
from catelab.findings.profiles.breakdown import Choices
from catelab.findings.profiles.mentions import Mentions
from catelab.findings.profiles.opinions import Opinions
from catelab.findings.profiles.sentences import findings_of
from catelab.findings.profiles.tone import ToneReading, Tones, fetch_tone_models, read_tone
from catelab.findings.profiles.wording import compare_wording
from catelab.project.project import Project
from catelab.project.views.coded import Coded
from catelab.project.views.tones import opinions_for, storing

ASPECTS = ["food", "service", "price", "ambience"]
POLICIES = ["immigration", "economy", "education", "health", "military"]
POLES = ["positive", "negative"]
TAUGHT, SHUFFLES = 100, 20


def trained(folder: Path, names: list[str], *flags: str) -> Coded:
    if not (folder / "project.json").exists():
        (codebook := folder.with_suffix(".txt")).write_text("\n".join(names), encoding="utf-8")
        catelab(["train", *flags, "--categories", str(codebook), "--out", str(folder)])
    project = Project.open(folder)
    return Coded.of(project, project.rounds.result())


def scored(tones: Tones, judged: pd.DataFrame) -> dict[str, float]:
    """`judged` has a line for each code that people gave: its row, label and tone."""
    names = pd.DataFrame(tones.names(), columns=tones.labels)
    said = np.array([names.at[row, label] for row, label in zip(judged.row, judged.label, strict=True)])
    polar = judged.tone.isin(POLES)
    ours = names.apply(lambda own: (own[own.isin(POLES)] == "negative").mean())
    theirs = (judged[polar].tone == "negative").groupby(judged.label).mean()
    given = polar & (said != "")
    return {
        "macro-F1": f1_score(judged.tone[given], said[given], labels=POLES, average="macro"),
        "right of four": np.mean((judged.tone == said)[said != ""]),
        "error of negative shares": (ours - theirs).abs().mean(),
    }


def tone_figures(coded: Coded, corpus: pd.DataFrame) -> pd.DataFrame:
    lines = corpus.explode(["labels", "tones"]).query("labels in @ASPECTS")
    tones = lines.tones.replace("conflict", "mixed").to_numpy()
    judged = pd.DataFrame({"row": lines.index, "label": lines.labels.to_numpy(), "tone": tones})

    def read(opinions: Opinions) -> ToneReading:
        return read_tone(coded.table, coded.coding, coded.strictness, coded.model.corpus, opinions)

    fetch_tone_models(coded.model)
    with storing(coded.project, opinions := opinions_for(coded.project, coded.model)):
        reading = read(opinions)
    untaught = reading.corrected({})
    certainty = pd.Series(untaught.certainty[judged.row, judged.label.map(untaught.labels.index)])
    asked = judged.loc[certainty[certainty > 0].nsmallest(TAUGHT).index]
    taught, rest = (
        reading.corrected({(row, label): tone for row, label, tone in asked.to_numpy()}),
        judged.drop(asked.index),
    )
    figures = {
        "both models": scored(untaught, judged),
        "the encoder alone": scored(read(Opinions(opinions.encoder, False)).corrected({}), judged),
        f"without the {TAUGHT} least certain": scored(untaught, rest),
        "the same, once those are taught": scored(taught, rest),
    }
    return pd.DataFrame(figures).T


def example_figures(coded: Coded) -> pd.DataFrame:
    figures, random = {}, np.random.default_rng(0)
    for label in coded.study().labels:
        start = time.process_time()
        study = coded.study(Choices(row_name=label))  # a study of its own, so that nothing is known yet
        profile = study.profile(label)
        findings_of(study, label)
        for wording in profile.by_group, profile.by_era:
            part("wording", study, profile, wording, "group")
        seconds, groups = time.process_time() - start, study.breakdown.groups
        mentions = Mentions.of(study.model, profile.described, lambda row: coded.table.texts([row])[0])
        shuffled = (replace(groups, places=random.permutation(groups.places)) for _ in range(SHUFFLES))
        terms = [
            sum(len(group.terms) for group in compare_wording(study.model.corpus, mentions, each).groups)
            for each in (groups, *shuffled)
        ]
        figures[label] = {"rows": profile.size, "processor seconds": seconds, "terms by party": terms[0]}
        figures[label] |= {"terms when shuffled": np.mean(terms[1:]), "shuffles with any": np.mean(np.sign(terms[1:]))}
    return pd.DataFrame(figures).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--projects", type=Path, help="keep the trained projects here, and reuse them")
    options = parser.parse_args()
    corpus = load_corpus(options.folder, "opinions")
    with TemporaryDirectory() as scratch:
        (home := options.projects or Path(scratch)).mkdir(exist_ok=True)
        corpus[["text"]].to_parquet(texts := Path(scratch, "texts.parquet"))
        print(
            tone_figures(trained(home / "opinions", ASPECTS, str(texts), "--pretrained"), corpus).round(3).to_string()
        )
        print(example_figures(trained(home / "example", POLICIES, "--example")).round(2).to_string())


if __name__ == "__main__":
    main()
