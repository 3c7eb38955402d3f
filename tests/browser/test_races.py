"""Races, each forced by holding a run or a message back, and none left to timing."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import plots
import pytest
import samples
from playwright.sync_api import expect
from workbench_page import ENDLESS, add_seed, button, chips, pick, row, saved, story, word_map

from catelab.home import app_folder
from catelab.ingest.table import Table
from catelab.project.storage.state import DEFAULT_SET as SET


def until(page, find):
    """What `find` returns, once that is something."""
    for _ in range(3000):
        if found := find():
            return found
        page.wait_for_timeout(30)
    return pytest.fail("It never happened.")


class Wire:
    """The page's connection to the server. While it is cut, what the page says is only noted."""

    def __init__(self, page):
        self.page, self.said, self.is_cut = page, [], False
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, route):
        self.server = route.connect_to_server()
        route.on_message(self._pass_on)

    def _pass_on(self, message):
        self.said.append(message)
        if not self.is_cut:
            self.server.send(message)

    def last_with(self, content):
        return until(self.page, lambda: [message for message in self.said if content in message])[-1]


@pytest.fixture
def wire(page):
    return Wire(page)


@contextmanager
def own_app(browser, name, argument):
    """A page of one of this folder's small apps."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    app, flags = Path(__file__).with_name(name), [f"--server.port={port}", "--server.headless=true"]

    def is_listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    # From the app's folder, so that it runs with the app's own configuration.
    server = subprocess.Popen([sys.executable, "-m", "streamlit", "run", app, *flags, argument], cwd=app_folder())
    try:
        with browser.new_page() as page:
            until(page, is_listening)
            page.goto(f"http://127.0.0.1:{port}")
            yield page
    finally:
        server.kill()
        server.wait()


def test_a_run_that_is_being_replaced_cannot_wipe_a_download(browser, tmp_path):
    clicked = tmp_path / "clicked"
    with own_app(browser, "overlapping_app.py", clicked) as page:
        expect(button(page, "Download")).to_be_visible()
        button(page, "Redraw").click()
        clicked.touch()
        expect(page.get_by_text("Redrawing")).to_be_visible()
        with page.expect_download() as download:
            button(page, "Download").click()
        assert download.value.path().read_bytes() == b"codes"


def test_long_work_shows_its_progress_and_can_be_stopped_and_started_again(browser, tmp_path):
    with own_app(browser, "slow_app.py", tmp_path) as page:

        def stop_and_finish(name, again):
            expect(page.get_by_text(f"Halfway through {name}")).to_be_visible()
            button(page.get_by_test_id("stMain"), "Stop").click()
            until(page, (tmp_path / f"{name} stopped").exists)
            button(page, again).click()
            expect(page.get_by_text(f"Halfway through {name}")).to_be_visible()
            (tmp_path / f"{name} may end").touch()

        stop_and_finish("coding", "Start again")
        expect(page.get_by_text("Finished coding")).to_be_visible()
        button(page, "Write the table").click()
        stop_and_finish("writing", "Write the table")
        expect(page.get_by_text("A note")).to_be_visible()
        with page.expect_download() as started:
            button(page, "Download the table").click()
        assert started.value.path().read_text(encoding="utf-8") == "Finished writing"
        expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_late_poll_cannot_draw_into_a_page_that_ended_early(page, wire, visit, server, untrained):
    visit("train", untrained)
    poll = wire.last_with(b"serial")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("There are no rounds yet")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    log = server.home / "server.log"
    seen = len(log.read_bytes())
    wire.server.send(poll)

    def is_dropped():
        assert page.get_by_text("There are no rounds yet").is_visible()
        assert not page.locator(".bench").count()
        return b"does not exist anymore" in log.read_bytes()[seen:]  # Streamlit's words for it

    until(page, is_dropped)


def test_settings_open_whole_even_if_the_server_never_hears_of_it(page, wire, visit, trained):
    visit("train", trained)
    expect(chips(page, "food").first).to_be_visible()
    wire.is_cut = True
    button(page, "Settings").click()
    expect(page.get_by_role("spinbutton", name="Iterations")).to_be_visible()


def test_quick_edits_show_at_once_and_are_kept_if_only_the_last_message_arrives(page, wire, visit, server, trained):
    visit("train", trained)
    project, terms = server.library.open(trained), []
    expect(chips(page, "staff").nth(2)).to_be_visible()
    wire.is_cut = True
    for at in range(3):
        terms.append(pick(page, "staff", at))
        page.keyboard.press("x")
    add_seed(page, "food", "pizza")
    expect(chips(page, "staff", "rejected")).to_have_text(terms)
    assert project.sets.categories(SET)["staff"].rejected == ()
    wire.server.send(wire.last_with(b"reseed"))
    expect(story(page)).not_to_contain_text("Saving")
    assert project.sets.categories(SET)["staff"].rejected == tuple(terms)
    wire.is_cut = False
    expect(story(page)).to_contain_text("Round 2 (CatE) is finished")


def test_two_tabs_and_a_reload_during_a_run_lose_no_edit(page, wire, visit, server, untrained):
    project = server.library.open(untrained)
    project.change_settings(**ENDLESS)
    visit("train", untrained)
    button(page, "Train without it").click()
    expect(chips(page, "food").first).to_be_visible()
    second = page.context.new_page()
    second.goto(page.url)

    wire.is_cut = True
    add_seed(page, "food", "pizza")  # it never leaves this tab before the reload
    button(second, "Edit food").click()
    second.locator(".details").get_by_label("Name").fill("Meals")
    button(second.locator(".details"), "Save").click()
    add_seed(second, "staff", "waiter")
    saved(second)
    assert "pizza" not in project.sets.categories(SET).seeds
    page.goto("about:blank")
    wire.is_cut = False
    page.go_back()
    for tab in (page, second):
        expect(chips(tab, "Meals", "seed")).to_have_text(["food", "pizza"])
        expect(chips(tab, "staff", "seed")).to_have_text(["staff", "waiter"])
    plots.until(word_map(page), "(div) => div.data[1].ids.includes(' food')")  # the run has taken the second seed in
    expect(row(page, "Meals").locator(".chip.term").first).to_be_visible()
    button(second, "Stop").click()
    expect(story(page)).to_contain_text(re.compile("Round 1 .* is paused"))
    assert project.state.latest(SET).draft.categories == project.sets.categories(SET)


def test_a_list_holds_still_under_a_moving_pointer_until_it_rests(page, visit, trained):
    visit("train", trained)
    expect(chips(page, "food").first).to_be_visible()
    first = row(page, "food").locator(".chip.term").first
    first.hover()
    # By the page's own clock: a busy machine can pause the test for long enough that the pointer counts as resting.
    moving = row(page, "food").evaluate(
        """(row) => setInterval(
            () => row.querySelector(".words").dispatchEvent(new PointerEvent("pointermove", {bubbles: true})), 50)"""
    )
    first.locator(".quick").last.click()
    listed = chips(page, "food").all_inner_texts()
    expect(story(page)).to_contain_text("Round 2 (CatE) is finished")
    expect(first).to_contain_class("refused")
    assert chips(page, "food").all_inner_texts() == listed
    page.evaluate("clearInterval", moving)
    expect(chips(page, "food", "rejected")).to_have_text(listed[:1])


def test_a_replaced_text_has_no_terms_and_the_old_one_can_be_deleted(page, visit, server, trained):
    project = server.library.open(trained)
    project.texts.change(Table.from_texts(samples.documents(100, seed=1)[0]))
    visit("explore", trained)
    expect(page.get_by_text("The text was replaced")).to_be_visible()
    visit("history", trained)
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("There are no rounds yet")).to_be_visible()
    assert not project.state.earlier_texts
