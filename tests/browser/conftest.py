"""A real server, a real browser, and a page that fails its test on any error or outside request."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import projects
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from catelab.project.library import HOME, Library

PATIENCE = 90  # seconds; a busy machine may still be compiling the engine
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = [
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # nothing else is reached
    "--process-per-site",  # tabs share the scripts that were compiled
    "--js-flags=--max-optimized-bytecode-size=0",  # no page lives long enough to gain from optimising them
]


class Server:
    """`catelab app` on a free loopback port, with a home of its own."""

    def __init__(self, home):
        self.home, self.library = home, Library(home)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *arguments):
        command = [sys.executable, "-m", "catelab", "app", f"--port={self.port}", *map(str, arguments)]
        offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(self.home / "models")}
        environment = os.environ | offline | {HOME: str(self.home), "STREAMLIT_SERVER_HEADLESS": "true"}
        log = self.home / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, env=environment, cwd=self.home, stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
                return
            time.sleep(0.1)
        self.stop()
        pytest.fail(f"The server did not start:\n{log.read_text(encoding='utf-8')}")

    def stop(self):
        with suppress(psutil.NoSuchProcess):
            for process in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.kill()
        self.process.wait()

    def restart(self, *arguments):
        """Leave the app's page first, or the browser logs the lost connection as an error."""
        self.stop()
        self.start(*arguments)

    def add(self, folder):
        """Copy a project into the library, and return its id."""
        id = self.library.create("Copy")
        shutil.copytree(folder, self.library.folder / id, dirs_exist_ok=True)
        return id


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """One profile for all tests, since its caches spare each of them the compiling of megabytes of scripts."""
    path = os.environ.get("CATELAB_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on PATH. Install it, or set CATELAB_BROWSER to its path.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=path,
            args=FLAGS,
            viewport={"width": 1400, "height": 1000},
        )
        context.set_default_timeout(PATIENCE * 1000)
        yield context


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"))
    server.start()
    browser.new_page().goto(f"{server.url}/_stcore/health")  # keeps the site's process between tests
    yield server
    server.stop()


@pytest.fixture
def page(browser, server):
    blank, page, problems = browser.pages, browser.new_page(), []

    def check_message(message):
        # On a deep link, Streamlit looks for its server under the page's path first.
        is_probe = message.location["url"].endswith(("/_stcore/health", "/_stcore/host-config"))
        if message.type == "error" and not is_probe:
            problems.append(f"console: {message.text} ({message.location['url']})")

    def check_request(request):
        if not request.url.startswith((f"{server.url}/", "blob:", "data:")):
            problems.append(f"outside request: {request.url}")

    browser.on("request", check_request)
    page.on("console", check_message)
    page.on("pageerror", lambda error: problems.append(f"script: {error}"))
    yield page
    problems += page.get_by_test_id("stException").all_inner_texts()
    found = list(problems)
    browser.set_offline(False)
    browser.remove_listener("request", check_request)
    browser.new_cdp_session(page).send(
        "Storage.clearDataForOrigin", {"origin": server.url, "storageTypes": "local_storage"}
    )
    for own in set(browser.pages) - set(blank):
        own.close()
    assert not found


@pytest.fixture
def visit(page, server):
    """`visit("train", id)` opens a page of a project; `visit()` is the first screen."""

    def visit(name="", project_id=None):
        page.goto(f"{server.url}/{name}" + (f"?project={project_id}" if project_id else ""))
        expect(page.get_by_role("heading", level=1)).to_be_visible()

    return visit


@pytest.fixture(scope="session")
def trained_folder(tmp_path_factory):
    project = projects.untrained(tmp_path_factory.mktemp("trained") / "Reviews")
    projects.train(project, watch=lambda *_: None)  # watched, so that every iteration keeps its snapshot
    return project.folder


@pytest.fixture
def trained(server, trained_folder):
    """The id of this test's own trained project. `server.library.open(id)` gives the project."""
    return server.add(trained_folder)


@pytest.fixture
def untrained(server, tmp_path):
    """The id of a project with text and categories."""
    return server.add(projects.untrained(tmp_path / "Reviews").folder)
