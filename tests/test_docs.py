"""The documented commands and examples run, and the links lead somewhere.

A page's blocks run in order, in a folder with the files of `inputs`. Python blocks are given `texts`.
"""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest
import samples

from catelab.cli import main
from catelab.commands import app, train
from catelab.commands.grammar import parse
from catelab.ingest.table import Table
from catelab.project.example import example_category_sets

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TEXTS = samples.documents(300)[0]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = pd.DataFrame({"Comment": TEXTS})
    answers.to_excel("answers.xlsx", index=False)
    answers.to_csv("answers.csv", index=False)
    answers[:40].to_csv("next-month.csv", index=False)
    Path("names.txt").write_text("\n".join(samples.NAMES), encoding="utf-8")

    # The real example is too large to train here, so a small text with its seeds stands in.
    seeds = [seed.rstrip("*") for each in example_category_sets().values() for seed in each.seeds]
    example = [f"{text} {seeds[at % len(seeds)]}" for at, text in enumerate(TEXTS)]
    monkeypatch.setattr(train, "example_table", lambda: Table.from_texts(example))

    # `catelab app` does everything but serve.
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    monkeypatch.setattr(app, "_free", int)
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setenv("CATELAB_PROJECT", "")


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("catelab ")]


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md", "docs/dictionary.md"])
def test_examples_run(inputs, page):
    names = {"texts": TEXTS}
    for language, block in BLOCK.findall((ROOT / page).read_text("utf-8")):
        if language == "python":
            exec(compile(block, page, "exec"), names)
        for words in commands(block):
            if "--pretrained" in words:  # it would download a model
                parse(words)
            else:
                assert main(words) == 0, words


@pytest.mark.parametrize("command", ["app", "train", "terms", "code", "profile", "export"])
def test_every_flag_is_documented(command, capsys):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    flag = re.compile(r"--[a-z][a-z-]+")
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert set(flag.findall(usage)) <= set(flag.findall((ROOT / "docs/command-line.md").read_text("utf-8")))


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
