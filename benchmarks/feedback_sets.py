"""The tasks of feedback.json, each trained from its names, and the options that choose them."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from benchmarks.corpora import load_corpus
from catelab.cli import main as catelab
from catelab.coder.labels import Codes, as_codes
from catelab.project.project import Project


class FeedbackSet(NamedTuple):
    name: str
    project: Project
    right: list[Codes]  # by row
    taught: int  # the labels that the task hands over


def parse_options(description: str | None, draws: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--pretrained", action="store_true")
    parser.add_argument("--projects", type=Path, help="keep the trained projects here, and reuse them")
    parser.add_argument("--draws", type=int, default=draws, help="random samples of each size")
    return parser.parse_args()


def feedback_sets(options: argparse.Namespace) -> Iterator[FeedbackSet]:
    specs = json.loads((options.folder / "feedback.json").read_text(encoding="utf-8"))
    with TemporaryDirectory() as scratch:
        for name in options.tasks or specs:
            spec, folder = specs[name], (options.projects or Path(scratch)) / name
            table = load_corpus(options.folder, spec["corpus"]).sample(frac=1, random_state=0)
            right = [as_codes(filter(None, map(spec["names"].get, labels))) for labels in table["labels"]]
            names = list(dict.fromkeys(spec["names"].values()))
            project = trained(folder, table["text"].tolist(), names, ["--pretrained"] * options.pretrained)
            yield FeedbackSet(name, project, right, spec["taught"])


def trained(folder: Path, texts: list[str], names: list[str], flags: list[str]) -> Project:
    if not (folder / "project").exists():
        folder.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"text": texts}).to_csv(folder / "texts.csv", index=False)
        (folder / "names.txt").write_text("\n".join(names), encoding="utf-8")
        files = [folder / "texts.csv", "--categories", folder / "names.txt", "--out", folder / "project"]
        catelab(["train", *map(str, files), "--text-column", "text", *flags])
    return Project.open(folder / "project")
