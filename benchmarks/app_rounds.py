"""Drive the real app in Chromium: how long an analyst waits, and whether many rounds stay small.

python -m benchmarks.app_rounds [--rounds 50] [--corpora CORPORA_FOLDER]
"""

from __future__ import annotations

import argparse
import re
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.corpora import load_task
from benchmarks.driving import PATIENCE, button, finished, open_example, opened, terms
from catelab.codebook.categories import Categories
from catelab.ingest.table import Table
from catelab.project.library import Library
from catelab.project.storage.state import DEFAULT_SET

CLICKS = 5
READING = 500  # milliseconds between a result and the next click

Sight = tuple[str, str]
"""A selector inside the workbench, and some text that its element holds."""

# From the next click to the frame after the one in which each sight first appears, by the browser's own clock.
_STOPWATCH = """(bench, [sights, patience]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const clicked = new Promise((resolve) => addEventListener("click", resolve, { capture: true, once: true }));
  const isSeen = ([selector, text]) => [...bench.querySelectorAll(selector)].some((e) => e.textContent.includes(text));
  window.stopwatch = Promise.all(sights.map(async (sight) => {
    const { timeStamp } = await clicked;
    while (!isSeen(sight)) if ((await frame()) - timeStamp > 1000 * patience) throw new Error(`Never saw ${sight}`);
    await frame();
    return (performance.now() - timeStamp) / 1000;
  }));
}"""


def timed(target: Locator, *sights: Sight) -> list[float]:
    target.page.locator(".bench").evaluate(_STOPWATCH, [sights, PATIENCE])
    target.click()
    return target.page.evaluate("window.stopwatch")


def pick(page: Page, at: int) -> tuple[str, float]:
    """A listed term, and the seconds until it is marked and its sentences show."""
    chip = terms(page).nth(at % terms(page).count())
    term = chip.inner_text()
    return term, max(timed(chip, (".chip.picked", term), (".inspector blockquote:not(.question *)", "")))


def report(what: str, *seconds: float) -> None:
    spread = f"  (median of {len(seconds)}; slowest {max(seconds):.2f} s)" if len(seconds) > 1 else ""
    print(f"{what:<52}{median(seconds):7.2f} s{spread}", flush=True)


def example(home: Path, rounds: int) -> None:
    with opened(home) as (server, page):
        open_example(server, page)
        first, last = timed(button(page, "Train"), (".caption", ""), (".story", finished(1)))
        report("Train to first lists and map", first)
        report("Train to finished", last)
        server.settle()
        at_first = server.memory()
        print(f"After one round: {at_first / 1e9:.2f} GB in memory (peak {server.peak / 1e9:.2f} GB)", flush=True)

        waits = []
        for number in range(2, rounds + 1):
            page.wait_for_timeout(READING)
            term, picking = pick(page, number * 7)
            action, chip = ("Reject", ".chip.rejected") if number % 2 else ("Make seed", ".chip.seed")
            edit = button(page.locator(".inspector"), action)
            waits.append((picking, *timed(edit, (chip, term), (".story", finished(number)))))
        names = "Pick a term to its sentences", "Edit to seeing it", "Edit to retrained result"
        for name, seconds in zip(names, zip(*waits, strict=True), strict=True):
            report(name, *seconds)
        server.settle()
        print(f"After {rounds} rounds: {server.memory() / at_first:.2f} times the memory after one", flush=True)
        answers = []
        for number in range(rounds + 1, rounds + 1 + CLICKS):
            page.keyboard.press("Escape")
            page.wait_for_timeout(READING)
            answers += timed(
                button(page.locator(".question"), "No" if number % 2 else "Yes"), (".story", finished(number))
            )
        report("Answer to retrained result", *answers)
        server.settle()
        folder = next(Library(home).folder.iterdir())
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        print(
            f"After {number} rounds: {server.memory() / 1e9:.2f} GB in memory (peak {server.peak / 1e9:.2f} GB), "
            f"{size / 1e6:.0f} MB on disk, {len(list(folder.glob('items/model-*')))} stored models"
        )


def newsgroups(home: Path, corpora: Path) -> None:
    task, library = load_task(corpora, "newsgroups"), Library(home)
    project = library.open(id := library.create("Newsgroups"))
    project.texts.change(Table.from_texts(task.texts))
    project.sets.edit(DEFAULT_SET, lambda _: Categories.of(task.names))
    with opened(home) as (server, page):
        page.goto(f"{server.url}/train?project={id}")
        button(page, "Train").click()
        page.get_by_text(finished(1)).wait_for()
        server.settle()
        clicks(page, "idle")
        project.change_settings(iterations=1000)  # so that training outlasts the clicks
        page.get_by_text(re.compile(r"Training.*Iteration ([2-9]|\d\d)")).wait_for()
        clicks(page, "training")


def clicks(page: Page, state: str) -> None:
    picks, tables = [], []
    for at in range(CLICKS):
        picks.append(pick(page, at * 7)[1])
        page.keyboard.press("Escape")
        tables += timed(button(page, "Broad to specific"), (".bands .chip", ""))
        button(page, "Words").click()
        page.locator(".headings div").first.wait_for(state="detached")
    report(f"Newsgroups, {state}: pick a term", *picks)
    report(f"Newsgroups, {state}: broad to specific", *tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5, help="rounds on the example, the first among them")
    parser.add_argument("--corpora", type=Path, help="also time ordinary clicks on newsgroups")
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("Timing an edit needs two rounds or more.")
    with tempfile.TemporaryDirectory() as scratch:
        example(Path(scratch, "example"), options.rounds)
        if options.corpora:
            newsgroups(Path(scratch, "newsgroups"), options.corpora)


if __name__ == "__main__":
    main()
