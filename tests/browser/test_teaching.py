"""Coding from the keyboard: the teaching queue and the blind check."""

import re

import projects
import samples
from playwright.sync_api import expect

from catelab.codebook.categories import Categories
from catelab.findings.checks.truth import blind_sample

TOPICS = samples.documents(300)[1]
KEYS = {"food": ["1", "Enter"], "staff": ["2", "Enter"], "price": ["3", "Enter"], "weather": ["0"]}


def shown_row(page):
    return int(page.locator(".pad[data-row]:not([data-row=''])").get_attribute("data-row"))


def answer(page, *keys):
    """Returns the row that was in view. Nothing waits for the server."""
    row = shown_row(page)
    for key in keys or KEYS[TOPICS[row]]:
        page.keyboard.press(key)
    return row


def answer_rightly(page, count):
    rows = [answer(page) for _ in range(count)]
    return {row: (TOPICS[row] if TOPICS[row] in samples.NAMES else "Other",) for row in rows}


def test_quick_keys_are_all_kept_even_on_leaving_the_page(page, visit, server, trained):
    project = server.library.open(trained)
    visit("teach", trained)
    expected = answer_rightly(page, 20)
    expected[answer(page, "3", "1", "2", "2", "Enter")] = ("price", "food")
    skipped = answer(page, "ArrowRight")
    slip = answer(page, "0", "ArrowLeft")
    assert answer(page, "2", "Enter") == slip
    expected[slip] = ("staff",)
    expect(page.get_by_text("You have taught 22 texts")).to_be_visible()
    expect(page.get_by_text(re.compile(r"About \d+ of 10 right")).first).to_be_visible()

    suggested = page.locator(".pad .save .label").inner_text().removeprefix("Accept: ")
    expected[answer(page, "Enter")] = tuple(suggested.split(", "))
    expected |= answer_rightly(page, 3)
    page.get_by_role("link", name="Profiles", exact=True).click()
    expect(page.get_by_role("heading", name="Shares")).to_be_visible()
    assert project.answers.corrections(project.rounds.result()) == expected
    assert len(expected) == 26 and skipped not in expected


def test_unsent_answers_survive_a_reload_but_not_a_newer_correction(page, visit, server, trained):
    project = server.library.open(trained)
    page.set_viewport_size({"width": 720, "height": 800})
    visit("teach", trained)
    shown_row(page)
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    expected = answer_rightly(page, 3)
    expect(page.get_by_text("Learning…")).to_be_visible()
    assert page.locator(".pad .save .label").evaluate("(label) => label.scrollWidth <= label.clientWidth")
    page.get_by_role("link", name="Export", exact=True).click(trial=True)
    expected |= (newer := {next(iter(expected)): ("price", "staff")})
    project.answers.correct(project.rounds.result(), newer)
    page.reload()
    expect(page.get_by_text("You have taught 3 texts")).to_be_visible()
    assert project.answers.corrections(project.rounds.result()) == expected


def test_an_answer_counts_after_the_row_was_changed_elsewhere(page, visit, server, trained):
    project = server.library.open(trained)
    visit("teach", trained)
    row = answer(page, "1", "Enter")
    expect(page.get_by_text("You have taught 1 text")).to_be_visible()
    project.answers.correct(project.rounds.result(), {row: "price"})
    answer(page, "ArrowLeft", "1", "2", "Enter")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert project.answers.corrections(project.rounds.result()) == {row: ("staff",)}


def test_many_categories_are_found_by_typing(page, visit, server, untrained):
    project = server.library.open(untrained)
    project.sets.edit(projects.SET, lambda _: Categories.of(samples.WORDS["food"][:12]))
    projects.train(project)
    visit("teach", untrained)
    row = answer(page, *"chee", "Enter", *"sou", "1", "Enter")
    expect(page.get_by_text("You have taught 1 text")).to_be_visible()
    assert project.answers.corrections(project.rounds.result()) == {row: ("cheese", "soup")}


def test_the_blind_check_scores_the_codes_corrects_the_shares_and_teaches_nothing(page, visit, server, trained):
    project = server.library.open(trained)
    round = project.rounds.result()
    visit("check", trained)
    first = answer(page, "Enter", "ArrowRight", "1", "3", "Enter")  # no suggestion to accept, and no skipping
    assert not page.locator(".pad mark, .pad .suggested").count()
    answers = {first: ("food", "price")} | answer_rightly(page, 21)
    expect(page.get_by_text("Text 23 of 50")).to_be_visible()
    page.reload()  # in the middle of a batch, it goes on
    expect(page.get_by_text("Text 23 of 50")).to_be_visible()
    expect(page.get_by_text("Saving…")).to_have_count(0)
    page.get_by_role("button", name="Stop and see the scores").click()
    expect(page.get_by_text(re.compile(r"The main code is right for \d+% of 22 checked texts"))).to_be_visible()
    page.reload()
    expect(page.get_by_text("of 22 checked texts")).to_be_visible()
    assert list(answers) == blind_sample(project.codings.own(round), 22)
    assert project.answers.blind(round) == answers and not project.answers.corrections(round)
    page.get_by_role("link", name="See the corrected shares").click()
    expect(page.locator(".catelab-chart")).to_contain_text("Corrected share of 300 texts")
    expect(page.get_by_text("check at least 100 before you quote a share")).to_be_visible()
