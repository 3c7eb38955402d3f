"""The labelled corpora that benchmarks read: Parquet files with a `text` column, and the tasks in tasks.json."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True, eq=False)
class Task:
    """A corpus, and the category name that an analyst would type for each of its labels."""

    texts: list[str]
    labels: pd.Series  # each text's category name, missing where it has none; for scoring only
    names: list[str]
    flags: list[str]  # more for `catelab train`


def load_corpus(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_parquet((folder / name).with_suffix(".parquet"))


def load_task(folder: Path, name: str) -> Task:
    spec = task_specs(folder)[name]
    table = load_corpus(folder, spec["corpus"])
    table = table.sample(spec.get("rows", len(table)), random_state=0).reset_index(drop=True)
    labels = table[spec["label_column"]].map(spec["names"])
    return Task(table["text"].tolist(), labels, list(spec["names"].values()), spec.get("flags", []))


def task_specs(folder: Path) -> dict[str, dict]:
    return json.loads((folder / "tasks.json").read_text(encoding="utf-8"))
