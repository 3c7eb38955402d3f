"""The main job, and the pages that look at its results."""

import samples
from playwright.sync_api import expect
from train_page import button, chips, status, word_map

from catelab.project.storage.state import DEFAULT_SET as SET

# Iterations that are slow enough to watch, and too many to finish.
ENDLESS = {"iterations": 1000, "warmup": 0, "dimensions": 256, "negatives": 50, "window": 10, "subsample": 0.0}


def wait_for_a_new_map(chart):
    before = [chart.element_handle(), chart.evaluate("chart => String(chart.data[0].x)")]
    chart.page.wait_for_function("([chart, dots]) => String(chart.data[0].x) != dots", arg=before)


def test_the_whole_job(page, visit, server):
    visit()
    text = "\n".join(samples.documents()[0]).encode()
    page.locator("input[type=file]").set_input_files({"name": "reviews.txt", "mimeType": "text/plain", "buffer": text})
    button(page, "Use this text").click()
    page.get_by_role("link", name="name your categories").click()
    page.get_by_label("Add categories, one a line").fill("\n".join(samples.NAMES))
    button(page, "Add").click()
    expect(page.get_by_role("link", name="Next: train")).to_be_visible()
    project = server.library.open(page.url.split("project=")[1])
    project.change_settings(**ENDLESS)
    page.get_by_role("link", name="Next: train").click()
    button(page, "Run").click()

    chart = word_map(page)
    expect(chips(page, "food").first).to_be_visible()
    chart.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("chart => !chart.layout.xaxis.autorange", arg=chart.element_handle())
    zoom = chart.evaluate("chart => chart.layout.xaxis.range")
    wait_for_a_new_map(chart)
    assert chart.evaluate("chart => chart._fullLayout.xaxis.range") == zoom

    # Picks outlive the redraws, and edits reach the run in progress.
    terms = []
    for label in samples.NAMES:
        chips(page, label).first.click()
        terms.append(page.locator(".st-key-edit_bar strong").inner_text())
        if label == "food":
            wait_for_a_new_map(chart)
        button(page, "Reject").click()
        expect(page.locator(".st-key-edit_bar")).to_have_count(0)
    expect(status(page)).not_to_contain_text("your edits")
    for label, term in zip(samples.NAMES, terms, strict=True):  # the lists change without a click
        expect(chips(page, label).get_by_text(term, exact=True)).to_have_count(0)

    page.reload()
    expect(status(page)).to_contain_text("Iteration")
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    second_tab.locator(".st-key-stop-job button").click()
    expect(status(page)).to_contain_text("is paused at iteration")
    paused = project.state.latest(SET)
    assert [category.rejected for category in paused.draft.categories] == [(term,) for term in terms]
    button(page, "One iteration").click()
    expect(status(page)).to_contain_text(f"is paused at iteration {paused.iteration + 1} of")


def test_a_paused_round_is_continued_and_replayed(page, visit, server, untrained):
    project = server.library.open(untrained)
    visit("train", untrained)
    button(page, "Settings").click()
    page.get_by_role("spinbutton", name="Iterations").fill("4")
    page.keyboard.press("Enter")
    page.get_by_role("heading", level=1).click()
    button(page, "One iteration").click()
    expect(status(page)).to_contain_text("iteration 1 of 4")
    button(page, "Continue").click()
    expect(status(page)).to_contain_text("Round 1 (CatE) is finished")
    page.get_by_role("slider", name="Replay").press("Home")
    first = project.rounds.snapshots(project.rounds.result(SET))[0].lists()[0]
    expect(chips(page, first.label)).to_have_text([term.text for term in first.terms])


def test_a_seed_that_never_occurs_gets_a_plain_message(page, visit, server, untrained):
    server.library.open(untrained).sets.edit(SET, lambda old: old.add("umbrela"))
    visit("train", untrained)
    button(page, "Run").click()
    expect(status(page).get_by_role("alert")).to_contain_text("umbrella")


def test_stability_on_request(page, visit, trained):
    visit("explore", trained)
    page.get_by_role("tab", name="Stability").click()
    button(page, "Measure stability").click()
    expect(page.get_by_text("In every rerun")).to_be_visible()
    expect(page.get_by_role("group", name="food").locator(".chip").first).to_be_visible()
