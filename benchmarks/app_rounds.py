"""Drive the real app in Chromium: how long an analyst waits, and whether many rounds stay small.

python -m benchmarks.app_rounds [--rounds 50] [--corpora CORPORA_FOLDER]
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from threading import Thread

import psutil
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.corpora import load_task
from catelab.project.library import HOME, Library
from catelab.project.storage.state import DEFAULT_SET
from catelab.text.categories.codebook import Categories
from catelab.text.table import Table

PATIENCE = 600  # seconds
CLICKS = 5
QUIET_PERCENT = 10  # of a core


class Server:
    """The app with its children, watched for memory. Resident sizes are summed, so shared pages count twice."""

    def __init__(self, home: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url, self.peak = f"http://127.0.0.1:{port}", 0
        environment = os.environ | {HOME: str(home), "STREAMLIT_SERVER_HEADLESS": "true"}
        command = [sys.executable, "-m", "catelab", "app", f"--port={port}"]
        self._process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        Thread(target=self._watch, daemon=True).start()
        while self._process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.1)
        sys.exit("The app did not start.")

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self._family())

    def settle(self) -> None:
        """Wait until nothing is compiling or drawing in the background."""
        family = self._family()
        while max(process.cpu_percent(1) for process in family) > QUIET_PERCENT:
            pass

    def stop(self) -> None:
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
                process.wait()

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def _watch(self) -> None:
        while self._process.is_running():
            with suppress(psutil.Error):
                self.peak = max(self.peak, self.memory())
            time.sleep(0.1)


@contextmanager
def opened(home: Path) -> Iterator[tuple[Server, Page]]:
    server = Server(home)
    try:
        with sync_playwright() as playwright:
            path = os.environ.get("CATELAB_BROWSER") or shutil.which("chromium")
            page = playwright.chromium.launch(executable_path=path).new_page(viewport={"width": 1400, "height": 1000})
            page.set_default_timeout(PATIENCE * 1000)
            yield server, page
    finally:
        server.stop()


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=re.compile(rf"(^| ){name}$")).first


def terms(page: Page) -> Locator:
    return page.locator(".st-key-lists .chip:is(.term, .new)")


def finished(page: Page, number: int) -> Locator:
    return page.get_by_text(f"Round {number} (CatE) is finished")


def press(target: Locator) -> float:
    """Click, and return when that was. The browser's wait for the target to hold still is left out."""
    target.hover()
    started = time.perf_counter()
    target.click(force=True)
    return started


def since(started: float, *awaited: Locator) -> float:
    for each in awaited:
        while not each.count():  # Playwright's own waits look only twice a second after a while
            if time.perf_counter() - started > PATIENCE:
                sys.exit(f"Gave up waiting for {each}.")
            time.sleep(0.03)
    return time.perf_counter() - started


def report(what: str, *seconds: float) -> None:
    spread = f"  (median of {len(seconds)}; slowest {max(seconds):.2f} s)" if len(seconds) > 1 else ""
    print(f"{what:<52}{median(seconds):7.2f} s{spread}", flush=True)


def example(home: Path, rounds: int) -> None:
    with opened(home) as (server, page):
        page.goto(server.url)
        button(page, "Open the example").click()
        page.wait_for_url(re.compile("project="))
        page.get_by_role("link", name="Train", exact=True).click()
        button(page, "Run").wait_for()
        server.settle()
        started = press(button(page, "Run"))
        report("Run to first lists and map", since(started, terms(page), page.locator(".st-key-map .textpoint")))
        report("Run to finished", since(started, finished(page, 1)))
        server.settle()
        print(f"Peak memory so far: {server.peak / 1e9:.2f} GB", flush=True)

        previews, retrained = [], []
        for number in range(2, rounds + 1):
            terms(page).nth(number * 7 % terms(page).count()).click()
            started = press(button(page, "Reject" if number % 2 else "Make seed"))
            previews.append(since(started, page.get_by_text("Preview", exact=True)))
            press(button(page, "Retrain"))
            retrained.append(since(started, finished(page, number)))
        report("Edit to preview", *previews)
        report("Edit to retrained result", *retrained)
        server.settle()
        folder = next(Library(home).folder.iterdir())
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        print(
            f"After {rounds} rounds: {server.memory() / 1e9:.2f} GB in memory (peak {server.peak / 1e9:.2f} GB), "
            f"{size / 1e6:.0f} MB on disk, {len(list(folder.glob('items/model-*')))} stored models"
        )


def newsgroups(home: Path, corpora: Path) -> None:
    task, library = load_task(corpora, "newsgroups"), Library(home)
    project = library.open(id := library.create("Newsgroups"))
    project.texts.change(Table.from_texts(task.texts))
    project.sets.edit(DEFAULT_SET, lambda _: Categories.of(task.names))
    with opened(home) as (server, page):
        page.goto(f"{server.url}/train?project={id}")
        button(page, "Run").click()
        finished(page, 1).wait_for()
        server.settle()
        clicks(page, "idle")
        project.change_settings(iterations=1000)  # so that training outlasts the clicks
        page.reload()
        button(page, "Retrain").click()
        page.get_by_text(re.compile(r"Iteration ([2-9]|\d\d)")).first.wait_for()
        clicks(page, "training")


def clicks(page: Page, state: str) -> None:
    def pick() -> float:
        seconds = since(press(terms(page).first), button(page, "Clear"))
        button(page, "Clear").click()
        button(page, "Clear").wait_for(state="detached")
        return seconds

    def lengthen() -> float:
        eleventh = page.locator(".st-key-lists .cell > :nth-child(11)").first
        seconds = since(press(page.get_by_role("radio", name="20", exact=True)), eleventh)
        page.get_by_role("radio", name="10", exact=True).click()
        eleventh.wait_for(state="detached")
        return seconds

    def switch() -> float:
        page.get_by_role("link", name="History", exact=True).click()
        page.locator(".st-key-round_1").wait_for()
        terms(page).first.wait_for(state="detached")
        return since(press(page.get_by_role("link", name="Train", exact=True)), terms(page))

    kinds: dict[str, Callable[[], float]] = {"pick a term": pick, "longer lists": lengthen, "open Train": switch}
    for name, click in kinds.items():
        report(f"Newsgroups, {state}: {name}", *(click() for _ in range(CLICKS)))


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
