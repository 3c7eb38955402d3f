"""The real app, in Chromium at 1440 by 900."""

from __future__ import annotations

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import psutil
from playwright.sync_api import Locator, Page, sync_playwright

from catelab.project.library import HOME

PATIENCE = 600  # seconds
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
            page = playwright.chromium.launch(executable_path=path).new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(PATIENCE * 1000)
            yield server, page
    finally:
        server.stop()


def button(page: Page | Locator, name: str) -> Locator:
    return page.get_by_role("button", name=re.compile(rf"(^| ){name}$")).first


def terms(page: Page) -> Locator:
    return page.locator(".bench .chip.term > .text")


def finished(number: int) -> str:
    return f"Round {number} (CatE) is finished"


def open_example(server: Server, page: Page) -> None:
    """At the workbench, with the policy areas ready to train and nothing compiling any more."""
    page.goto(server.url)
    button(page, "Open the example").click()
    page.get_by_role("combobox", name="Category set").click()
    page.get_by_role("option", name="Policy areas").click()
    page.get_by_role("link", name="Categories", exact=True).click()
    page.get_by_role("group", name="economy").wait_for()
    server.settle()
