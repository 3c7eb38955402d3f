"""How long each page of the real app takes to open on a million short rows, in Chromium.

python -m benchmarks.app_pages CORPORA_FOLDER [--project FOLDER] [--shots FOLDER]
"""

from __future__ import annotations

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks import scale
from benchmarks.driving import PATIENCE, opened
from catelab.embedding.methods import method_of
from catelab.project.library import OPENED_PROJECT
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.storage.state import DEFAULT_SET

PAGES = {
    "Text": "text=Use other text",
    "Categories": ".bench .chip.term",
    "Themes": "text=Train your categories",
    "Explore": "text=Back to the workbench",
    "History": "text=Round 1",
    "Codes": "text=Teach the coder from the keyboard",
    "Teach": "text=Rows by code",
    "Check": "text=Stop and see the scores",
    "Profiles": "text=Main codes only",
    "Compare": "text=Code the documents",
    "Export": "text=Vectors, for other tools",
}
"""Each link, in an order in which it can be reached, and something at the end of its page."""


def train(corpora: Path, project: Path, scratch: Path) -> None:
    """The short rows of benchmarks.scale, with a date and a group as a survey would have."""
    table, names, rng = scratch / "in.csv", scratch / "names.txt", random.Random(0)
    texts = scale.documents(scale.source_words(corpora), *scale.SIZES["short"])
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("id", "date", "region", "text"))
        for at, text in enumerate(texts):
            writer.writerow((at, date(2020, 1, 1) + timedelta(rng.randrange(1500)), rng.choice("NESW"), text))
    names.write_text("\n".join(scale.NAMES), encoding="utf-8")
    subprocess.run(
        [sys.executable, "-m", "catelab", "train", table, "--categories", names, "--out", project], check=True
    )


def add_baseline(project: Project) -> None:
    with project.store.working():
        runner.run(project, runner.comparison_round(project, project.rounds.result(), method_of("word2vec")))


def seen(target: Locator) -> float:
    """When it showed. Playwright's own wait looks only twice a second."""
    deadline = time.perf_counter() + PATIENCE
    while not target.is_visible():
        if time.perf_counter() > deadline:
            sys.exit(f"Never saw {target}")
        time.sleep(0.05)
    return time.perf_counter()


def visit(page: Page, name: str, shots: Path | None) -> str:
    """The seconds until the page shows either its content or its work, and until it is complete if that is later."""
    link, end = page.get_by_role("link", name=name, exact=True).first, page.locator(PAGES[name]).first
    link.hover()
    start = time.perf_counter()
    link.click()
    shown, is_complete = seen(end.or_(page.get_by_role("progressbar")).first) - start, end.is_visible()
    if shots and not is_complete:
        page.screenshot(path=shots / f"{name} working.png")
    complete = seen(end) - start
    if shots:
        page.screenshot(path=shots / f"{name}.png")
    return f"{shown:5.1f} s" + f", complete after {complete:.1f} s" * (not is_complete)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--project", type=Path, help="where to keep the trained project, for the next time")
    parser.add_argument("--shots", type=Path, help="a folder for screenshots")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = options.project or Path(scratch, "project")
        if not project.exists():
            train(options.corpora, project, Path(scratch))
        if not Project.open(project).state.comparison(DEFAULT_SET, method_of("word2vec")):
            add_baseline(Project.open(project))
        os.environ[OPENED_PROJECT] = str(project)
        with opened(Path(scratch)) as (server, page):
            page.goto(f"{server.url}/projects")
            page.get_by_role("button", name="New project").wait_for()
            server.settle()
            for turn in ("first", "second"):
                for name in PAGES:
                    print(f"{name:12}{turn:8}{visit(page, name, options.shots)}", flush=True)
            print(f"Peak memory: {server.peak / 1e9:.1f} GB")


if __name__ == "__main__":
    main()
